//! Reports, and the history behind the Overview's chart.

use std::time::Duration;

use chrono::NaiveDate;
use evenkeel_console::history;
use evenkeel_core::sql;
use evenkeel_domain::{Amount, Happening, Timestamp};
use evenkeel_protocol::{Grain, Period, Role, Span, ask};
use evenkeel_sandbox::{Quirk, Service, Weather};
use evenkeel_tests::{Shop, Staff, Store, on_every_engine};

on_every_engine!(a_day_is_reported_by_its_own_hours, a_year_of_history_keeps_each_hours_peak);

const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);

/// New York's clocks go back on 1 November 2026, so that day has 25 hours.
async fn a_day_is_reported_by_its_own_hours(store: &Store) {
    let midnight = Timestamp(1_793_505_600_000);
    store.set_clock(midnight - HOUR).await;
    let shop = Shop::new(store).await;
    shop.place("the day before", &[]).await;
    store.later(HOUR);
    shop.place("quick", &[]).await;
    shop.place("slow customer", &[(Service::Payments, Quirk::PendingFor(1))]).await;
    shop.work_after(MINUTE * 20).await;

    store.later(HOUR * 2);
    shop.sandbox.set_weather(Service::Payments, Weather::LookupsDown);
    shop.place("in doubt", &[(Service::Payments, Quirk::DropReply)]).await;
    shop.place("refused", &[(Service::Warehouse, Quirk::Refuse)]).await;
    shop.place("written off", &[(Service::Warehouse, Quirk::Refuse)]).await;
    shop.sandbox.set_weather(Service::Payments, Weather::Fine);
    shop.work_after(MINUTE * 10).await;
    let admin = Staff::new(&store.db, Role::Admin).await;
    admin.amend_policy(|policy| policy.approvals_waived = true).await;
    admin.take("written off", "write_off", |deed| deed).await;
    admin.take("quick", "refund", |deed| deed.of_amount(800)).await;
    shop.work_after(Duration::ZERO).await;
    shop.place("not paid yet", &[(Service::Payments, Quirk::PendingFor(u32::MAX))]).await;
    shop.work_after(MINUTE * 20).await;

    let period = Period {
        grain: Grain::Hour,
        day: NaiveDate::from_ymd_opt(2026, 11, 1).unwrap(),
        zone: "America/New_York".into(),
    };
    let (report, yuan) = (admin.ask(ask::GetReport { period }).await.unwrap(), |value| vec![Amount::new(value, "CNY")]);
    let (whole, [p50, p95, _]) = (&report.whole, report.whole.settle_ms.unwrap());
    assert_eq!(
        (report.slices.len(), report.slices[0].from, report.worst().unwrap().from),
        (25, midnight, midnight + HOUR * 2)
    );
    assert_eq!((whole.placed, whole.in_time, whole.late, whole.unknown), (6, 2, 3, [1, 0, 0, 0]));
    assert!(p50 < 60_000 && (600_000..660_000).contains(&p95), "{p50} {p95}");
    assert_eq!([&whole.paid, &whole.refunded, &whole.unreconciled], [&yuan(5 * 16_800), &yuan(800), &yuan(16_800)]);
    assert_eq!((report.before.placed, &report.before.paid), (1, &yuan(16_800)));
    assert_eq!((report.breakdown_before.slow_steps[0].calls, report.breakdown_before.by_hand.len()), (1, 0));
    let report = report.breakdown;
    let by_hand: Vec<_> =
        report.by_hand.iter().map(|it| (it.person.as_str(), it.deed.as_str(), it.money[0].value)).collect();
    assert_eq!(by_hand, [("admin", "refund", 800), ("admin", "write_off", 16_800)]);
    assert_eq!(
        (report.causes[0].happening, report.causes[0].orders, report.slow_steps.len()),
        (Happening::Failed, 2, 2)
    );
    assert_eq!((report.compensations[0].kind.as_str(), report.compensations[0].total.value), ("refund", 800));
}

async fn a_year_of_history_keeps_each_hours_peak(store: &Store) {
    let now = store.db.now().await.unwrap();
    let ago = |days: u32, minutes: u32| Timestamp(now.0 - now.0 % 86_400_000) - HOUR * 24 * days + MINUTE * minutes;
    for (at, backlog) in [
        (ago(401, 1), 1),
        (ago(300, 1), 2),
        (ago(300, 7), 90),
        (ago(300, 61), 3),
        (ago(9, 0), 4),
        (ago(9, 59), 1),
        (ago(1, 1), 5),
    ] {
        store.execute(sql!("INSERT INTO ek_samples VALUES (?, 0, 0, ?, 0)", at, i64::from(backlog))).await;
    }
    for _ in 0..3 {
        store.later(MINUTE);
        history::take_sample(&store.db).await.unwrap();
    }
    let kept =
        store.rows::<(Timestamp, i64)>("SELECT sampled_at, backlog FROM ek_samples WHERE backlog > 0 ORDER BY 1").await;
    assert_eq!(kept, [(ago(300, 0), 90), (ago(300, 60), 3), (ago(9, 0), 4), (ago(1, 1), 5)]);
    let year = Staff::new(&store.db, Role::Viewer).await.ask(ask::GetHistory { span: Span::Year }).await.unwrap();
    assert_eq!(Vec::from_iter(year.samples.iter().map(|it| it.backlog).filter(|it| *it > 0)), [90, 4, 5]);
}
