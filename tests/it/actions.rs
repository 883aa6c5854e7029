//! What people do through the console.

use std::time::Duration;

use evenkeel_domain::{Action, Amount, Problem, Refusal, State};
use evenkeel_protocol::{Acted, Advice, CustomerLine, Deed, Failure, Role, Safety, Situation, ask};
use evenkeel_sandbox::{Quirk, Service, Weather};
use evenkeel_tests::{Cut, Shop, Staff, Store, Wire, on_every_engine, on_servers, refusal_of};
use futures_util::future::join_all;

on_every_engine!(
    a_status_check_by_support_completes_an_unknown_payment,
    a_preview_shows_the_effect_and_changes_nothing,
    one_command_sent_many_times_has_one_effect_and_one_audit_entry,
    of_two_operators_one_acts_and_the_other_is_told_who,
    roles_are_checked_in_the_back_end_and_refusals_audited,
    limits_cannot_be_got_round_by_splitting,
    a_limit_holds_when_compensations_race,
    entries_that_a_saga_holds_or_that_mirror_money_are_refused,
    cancelling_previews_its_refund_and_counts_against_the_limit,
    cancelling_a_payment_in_doubt_previews_the_refund_that_may_follow,
    a_refund_counts_once_however_often_the_saga_is_turned_round,
    a_rejected_message_is_sent_again,
    an_effect_does_not_commit_without_its_audit_entry,
);
on_servers!(a_command_whose_commit_is_cut_off_is_settled_by_sending_it_again);

/// A finished order, an operator, and the order's entry of −200 points.
async fn finished_order(store: &Store) -> (Shop<'_>, Staff, i64) {
    let shop = Shop::new(store).await;
    shop.place("A", &[]).await;
    store.set_limit("points", 1000, 1000).await;
    let entry = shop.entry("A", "points").await;
    (shop, Staff::new(&store.db, Role::Operator).await, entry)
}

/// The limit that has made a deed wait for a second person.
#[track_caller]
fn held_back(acted: Acted) -> Refusal {
    let Acted::AwaitingApproval(effect) = acted else { panic!("not proposed: {acted:?}") };
    effect.needs_approval.unwrap()
}

fn give_back(entry: i64, amount: i64) -> Deed {
    Deed::Compensate { entry, amount: Some(amount) }
}

fn command(entry: i64, amount: i64) -> ask::Act {
    ask::Act {
        previewed: None,
        command: "C1".into(),
        deed: give_back(entry, amount),
        version: 0,
        reason: "goodwill".into(),
    }
}

async fn audited(store: &Store, event: &str) -> i64 {
    store.count(&format!("ek_audit WHERE event LIKE '{{\"{event}\"%'")).await
}

async fn a_status_check_by_support_completes_an_unknown_payment(store: &Store) {
    let shop = Shop::new(store).await;
    shop.sandbox.set_weather(Service::Payments, Weather::LookupsDown);
    shop.place("A", &[(Service::Payments, Quirk::DropReply)]).await;
    shop.give_up().await;
    shop.sandbox.set_weather(Service::Payments, Weather::Fine);

    let support = Staff::new(&store.db, Role::Support).await;
    let answers = support.case("A").await.answers;
    assert_eq!(
        (answers.situation, answers.safety, answers.advice),
        (Situation::Unknown, Safety::SameReferenceOnly, Advice::AskFirst)
    );
    assert_eq!(answers.customer.unwrap().0, CustomerLine::ConfirmingPayment);
    let offer = answers.suggested.unwrap();
    assert!(matches!(support.act(offer.deed.clone(), offer.version).await, Acted::Applied(_)));
    let pulse = support.ask(ask::GetPulse).await.unwrap();
    assert_eq!(
        (pulse.workers, pulse.work_waits, shop.run("A").await.state),
        (0, true, State::Blocked),
        "an action calls nobody"
    );

    shop.retry().await;
    assert_eq!(support.case("A").await.answers.situation, Situation::Completed);
    assert_eq!(shop.booked(Service::Payments, "A").await, [16_800]);
    assert_eq!(refusal_of(support.act(offer.deed, offer.version).await), Refusal::Stale);
}

async fn a_preview_shows_the_effect_and_changes_nothing(store: &Store) {
    let (_shop, operator, entry) = finished_order(store).await;
    let preview = operator.ask(ask::Preview { deed: give_back(entry, 150), version: 0 }).await.unwrap();
    let movement = &preview.movements[0];
    assert_eq!(
        (movement.account.as_str(), movement.before().value, movement.after().value),
        ("points:•••0442", 4800, 4950)
    );
    assert_eq!(
        (store.balance(Shop::POINTS).await, store.count("ek_limit_usage").await, audited(store, "acted").await),
        (4800, 0, 0)
    );
    let too_much = operator.ask(ask::Preview { deed: give_back(entry, 201), version: 0 }).await;
    assert_eq!(too_much, Err(Failure::Refused(Refusal::ExceedsEntry { left: 200 })));

    let no_reason = operator.ask(ask::Act { reason: " ".into(), ..command(entry, 150) }).await.unwrap();
    assert_eq!(refusal_of(no_reason), Refusal::invalid("reason", Problem::Empty));
    assert_eq!(operator.ask(command(entry, 150)).await.unwrap(), Acted::Applied(preview));
    assert_eq!(store.balance(Shop::POINTS).await, 4950);
}

async fn one_command_sent_many_times_has_one_effect_and_one_audit_entry(store: &Store) {
    let (_shop, operator, entry) = finished_order(store).await;
    let replies = join_all((0..8).map(|_| operator.ask(command(entry, 50)))).await;
    assert_eq!(replies.iter().filter(|reply| matches!(reply, Ok(Acted::Applied(_)))).count(), 1);
    assert_eq!(replies.iter().filter(|reply| matches!(reply, Ok(Acted::AlreadyApplied(_)))).count(), 7);
    assert_eq!(refusal_of(operator.ask(command(entry, 51)).await.unwrap()), Refusal::KeyReused);
    assert_eq!(
        (store.balance(Shop::POINTS).await, audited(store, "acted").await, audited(store, "refused").await),
        (4850, 1, 1)
    );
}

async fn of_two_operators_one_acts_and_the_other_is_told_who(store: &Store) {
    let (_shop, operator, entry) = finished_order(store).await;
    let approver = Staff::new(&store.db, Role::Approver).await;
    let (winner, loser) =
        match tokio::join!(operator.act(give_back(entry, 50), 0), approver.act(give_back(entry, 50), 0)) {
            (Acted::Applied(_), loser) => ("operator", loser),
            (loser, _) => ("approver", loser),
        };
    assert_eq!(loser, Acted::Refused { refusal: Refusal::Stale, first: Some(winner.into()) });
    assert_eq!(store.balance(Shop::POINTS).await, 4850);
}

async fn roles_are_checked_in_the_back_end_and_refusals_audited(store: &Store) {
    let (shop, _, entry) = finished_order(store).await;
    let saga = shop.run("A").await.id;
    for role in Role::ALL {
        let staff = Staff::new(&store.db, *role).await;
        let operates = [Role::Operator, Role::Approver, Role::Admin].contains(role);
        for (deed, allowed) in [
            (Deed::Check { saga: saga.clone() }, *role != Role::Viewer),
            (Deed::Retry { saga: saga.clone() }, operates),
            (Deed::Undo { saga: saga.clone() }, operates),
            (Deed::GoOn { saga: saga.clone() }, operates),
            (Deed::Redeliver { delivery: 1 }, operates),
            (give_back(entry, 1), operates),
        ] {
            // With a wrong version, whoever gets past the role is refused for that.
            let expected = if allowed { Refusal::Stale } else { Refusal::Forbidden };
            assert_eq!(
                staff.ask(ask::Preview { deed: deed.clone(), version: -1 }).await,
                Err(Failure::Refused(expected.clone()))
            );
            assert_eq!(refusal_of(staff.act(deed, -1).await), expected);
        }
        let reads_audit = [Role::Finance, Role::Approver, Role::Admin].contains(role);
        assert_eq!(staff.ask(ask::ListAudit::default()).await.is_ok(), reads_audit);
        assert_eq!(staff.ask(ask::VerifyAudit).await.is_ok(), reads_audit);
    }
    assert_eq!((audited(store, "refused").await, store.balance(Shop::POINTS).await), (36, 4800));
}

async fn limits_cannot_be_got_round_by_splitting(store: &Store) {
    let (shop, operator, entry) = finished_order(store).await;
    let (approver, unit) = (Staff::new(&store.db, Role::Approver).await, || "points".to_owned());
    store.set_limit("points", 100, 150).await;
    assert!(matches!(operator.act(give_back(entry, 70), 0).await, Acted::Applied(_)));
    assert_eq!(
        held_back(approver.act(give_back(entry, 31), 70).await),
        Refusal::AboveOrderLimit { left: 30, unit: unit() }
    );

    shop.place("B", &[]).await;
    let other = shop.entry("B", "points").await;
    assert_eq!(
        held_back(operator.act(give_back(other, 81), 0).await),
        Refusal::AboveDailyLimit { left: 80, unit: unit() }
    );
    assert_eq!(
        held_back(operator.act(give_back(shop.entry("B", "item").await, 1), 0).await),
        Refusal::NoLimit { unit: "item".into() }
    );
    assert_eq!(shop.holdings().await, [96, 98, 4670]);
    store.later(Duration::from_hours(24));
    assert!(matches!(
        Staff::new(&store.db, Role::Operator).await.act(give_back(other, 81), 0).await,
        Acted::Applied(_)
    ));
}

async fn a_limit_holds_when_compensations_race(store: &Store) {
    let (shop, operator, _) = finished_order(store).await;
    store.set_limit("item", 1, 100).await;
    let tea = shop.entry("A", "item").await;
    let replies = join_all([tea, tea + 1].map(|entry| operator.act(give_back(entry, 1), 0))).await;
    assert_eq!(replies.iter().filter(|reply| matches!(reply, Acted::Applied(_))).count(), 1);
    assert_eq!(shop.holdings().await[..2].iter().sum::<i64>(), 198);
}

async fn entries_that_a_saga_holds_or_that_mirror_money_are_refused(store: &Store) {
    let (shop, operator, _) = finished_order(store).await;
    store.set_limit("CNY", 99_999, 99_999).await;
    shop.place("B", &[(Service::Warehouse, Quirk::Refuse)]).await;
    assert_eq!(refusal_of(operator.act(give_back(shop.entry("B", "points").await, 1), 0).await), Refusal::HeldBySaga);
    assert_eq!(refusal_of(operator.act(give_back(shop.entry("A", "CNY").await, 1), 0).await), Refusal::MoneyEntry);
}

async fn cancelling_previews_its_refund_and_counts_against_the_limit(store: &Store) {
    let shop = Shop::new(store).await;
    let run = shop.place("A", &[(Service::Warehouse, Quirk::Refuse)]).await;
    let (operator, undo) = (Staff::new(&store.db, Role::Operator).await, || Deed::Undo { saga: run.id.clone() });
    store.set_limit("CNY", 16_799, 99_999).await;
    assert_eq!(
        held_back(operator.act(undo(), run.version).await),
        Refusal::AboveOrderLimit { left: 16_799, unit: "CNY".into() }
    );

    store.set_limit("CNY", 16_800, 99_999).await;
    let preview = operator.ask(ask::Preview { deed: undo(), version: run.version }).await.unwrap();
    let calls: Vec<_> =
        preview.calls.iter().map(|call| (call.remote.as_str(), call.action.unwrap(), call.refund.clone())).collect();
    assert_eq!(
        calls,
        [("warehouse", Action::Compensate, None), ("payments", Action::Compensate, Some(Amount::new(16_800, "CNY")))]
    );
    assert_eq!(preview.movements.iter().map(|it| it.after().value).collect::<Vec<_>>(), [0, 100, 100, 5000]);
    assert_eq!(operator.act(undo(), run.version).await, Acted::Applied(preview));
    shop.retry().await;
    assert_eq!((shop.booked(Service::Refunds, "A").await, shop.holdings().await), (vec![16_800], [100, 100, 5000]));
    assert_eq!(operator.case("A").await.answers.customer.unwrap().0, CustomerLine::Refunded);
}

async fn cancelling_a_payment_in_doubt_previews_the_refund_that_may_follow(store: &Store) {
    let shop = Shop::new(store).await;
    shop.sandbox.set_weather(Service::Payments, Weather::Down);
    shop.place("A", &[]).await;
    shop.give_up().await;
    store.set_limit("CNY", 16_800, 16_800).await;
    let (run, operator) = (shop.run("A").await, Staff::new(&store.db, Role::Operator).await);
    let preview = operator.ask(ask::Preview { deed: Deed::Undo { saga: run.id }, version: run.version }).await.unwrap();
    assert_eq!(
        (&preview.calls[0].refund, &preview.calls[0].refund_if_charged),
        (&None, &Some(Amount::new(16_800, "CNY")))
    );
}

async fn a_refund_counts_once_however_often_the_saga_is_turned_round(store: &Store) {
    let (shop, operator) = (Shop::new(store).await, Staff::new(&store.db, Role::Operator).await);
    let saga = shop.place("A", &[(Service::Warehouse, Quirk::Refuse), (Service::Refunds, Quirk::Refuse)]).await.id;
    store.set_limit("CNY", 16_800, 16_800).await;
    let mut promised = None;
    for deed in [Deed::Undo { saga: saga.clone() }, Deed::GoOn { saga: saga.clone() }, Deed::Undo { saga }] {
        shop.sandbox.set_quirk(Service::Warehouse, "A", Quirk::Refuse);
        let Acted::Applied(mut effect) = operator.act(deed, shop.run("A").await.version).await else {
            panic!("refused")
        };
        promised = effect.calls.pop().unwrap().reference;
        shop.retry().await;
    }
    let refunds = shop.sandbox.books().succeeded(Service::Refunds, "A").await.unwrap();
    assert_eq!(refunds.into_iter().map(|refund| Some(refund.reference)).collect::<Vec<_>>(), [promised]);
}

async fn a_rejected_message_is_sent_again(store: &Store) {
    let shop = Shop::new(store).await;
    shop.place("A", &[(Service::Crm, Quirk::Refuse)]).await;
    let operator = Staff::new(&store.db, Role::Operator).await;
    let answers = operator.case("A").await.answers;
    assert_eq!((answers.situation, answers.customer.unwrap().0), (Situation::MessageRejected, CustomerLine::Completed));
    let offer = answers.suggested.unwrap();
    assert!(matches!(operator.act(offer.deed, offer.version).await, Acted::Applied(_)));
    shop.retry().await;
    assert_eq!(shop.topics("A").await, ["order.created", "order.paid", "order.fulfilled"]);
}

async fn an_effect_does_not_commit_without_its_audit_entry(store: &Store) {
    let (_shop, operator, entry) = finished_order(store).await;
    store.execute("ALTER TABLE ek_audit RENAME TO hidden").await;
    assert!(matches!(operator.ask(command(entry, 50)).await, Err(Failure::Internal { .. })));
    store.execute("ALTER TABLE hidden RENAME TO ek_audit").await;
    assert_eq!(store.balance(Shop::POINTS).await, 4800);
}

async fn a_command_whose_commit_is_cut_off_is_settled_by_sending_it_again(store: &Store) {
    let ((_shop, _, entry), wire) = (finished_order(store).await, Wire::to(store).await);
    let operator = Staff::new(&evenkeel_core::Db::open(&wire.url).await.unwrap(), Role::Operator).await;
    wire.cut_next_commit(Cut::Reply);
    assert_eq!(operator.ask(command(entry, 50)).await, Err(Failure::OutcomeUnknown));
    assert!(matches!(operator.ask(command(entry, 50)).await, Ok(Acted::AlreadyApplied(_))));
    assert_eq!((store.balance(Shop::POINTS).await, audited(store, "acted").await), (4850, 1));
}
