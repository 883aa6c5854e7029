//! Records what an answer says of all of a payment's refunds and disputes together.

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{EventKind, ItemState, PaymentEvent, PaymentReport, Timestamp, Total};

use crate::record::{Incoming, Source};
use crate::{Balance, Event, Payment, RefundState, store};

pub(crate) async fn record(tx: &mut Tx<'_>, source: Source<'_>, placed: &[(&Payment, &Incoming)]) -> Result<()> {
    let asked_at = if let Source::Check(at) = source { Some(at) } else { None };
    for (payment, Incoming { report, .. }) in placed {
        let has_totals = (report.refunds, report.disputes) != Default::default();
        // An answer may be overtaken by a later one on its way here.
        if has_totals && (asked_at.is_none() || asked_at >= payment.answered_at) {
            let payment = store::find(tx, &payment.id).await?;
            let events = [refunds(&payment, report, asked_at), disputes(&payment, report, asked_at)];
            let event = |fact: PaymentEvent| Event {
                key: format!("{}:{}", fact.kind.code(), fact.id.as_deref().unwrap_or_default()),
                fact,
                channel: source.channel(),
                file: None,
                learnt_at: tx.now(),
            };
            let events =
                events.into_iter().flatten().chain(asked_at.iter().flat_map(|_| closed_reviews(&payment, report)));
            let events: Vec<_> = events.map(event).collect();
            let rows = store::event_rows(events.iter().map(|event| (payment.id.as_str(), event)));
            let set = rows.all_but(store::EVENT_KEY);
            tx.upsert(rows, store::EVENT_KEY, Some(&set)).await?;
        }
        if asked_at > payment.answered_at && report.captured().is_some() {
            let if_whole = |total| asked_at.filter(|_| matches!(total, Total::Listed | Total::Sum(_)));
            let update = "UPDATE ek_payments SET answered_at = ?, refunds_known_at = COALESCE(?, refunds_known_at),
                          disputes_known_at = COALESCE(?, disputes_known_at) WHERE id = ?";
            tx.execute(sql!(update, asked_at, if_whole(report.refunds), if_whole(report.disputes), payment.id)).await?;
        }
    }
    Ok(())
}

/// An answer that tells of no review says that any which was open has been closed.
fn closed_reviews(payment: &Payment, report: &PaymentReport) -> Vec<PaymentEvent> {
    let is_over = Balance::confirmed(payment).is_under_review
        && report.events.iter().all(|event| event.kind != EventKind::ReviewOpened);
    let opened = payment.events.iter().filter(|event| is_over && event.is(EventKind::ReviewOpened));
    let ids: std::collections::BTreeSet<_> = opened.map(|event| event.fact.id.clone()).collect();
    ids.into_iter().map(|id| PaymentEvent { id, ..PaymentEvent::new(EventKind::ReviewClosed, None) }).collect()
}

/// A total has Evenkeel's own refunds in it, and what is kept is the rest.
fn refunds(payment: &Payment, report: &PaymentReport, asked_at: Option<Timestamp>) -> Option<PaymentEvent> {
    let balance = Balance::confirmed(payment);
    let has_left = |state| matches!(state, RefundState::Sent | RefundState::Succeeded);
    let ours = balance.refunds.iter().filter(|refund| refund.state != ItemState::Failed);
    let ours: Vec<_> =
        ours.filter_map(|refund| refund.record.as_ref()).filter(|record| has_left(record.state)).collect();
    let total = match report.refunds {
        Total::Sum(total) => Total::Sum((total - ours.iter().map(|record| record.amount).sum::<i64>()).max(0)),
        total => total,
    };
    // A refund that was in flight meanwhile may or may not be in the total, so the rest is at least this much.
    let is_exact =
        asked_at.is_some() && ours.iter().all(|record| record.settled_at.is_some() && record.settled_at < asked_at);
    changed(payment, &balance, EventKind::RefundedInTotal, total, is_exact || total == Total::Listed)
}

fn disputes(payment: &Payment, report: &PaymentReport, asked_at: Option<Timestamp>) -> Option<PaymentEvent> {
    changed(payment, &Balance::confirmed(payment), EventKind::DisputedInTotal, report.disputes, asked_at.is_some())
}

/// The event that replaces the stored total, if it says something else. A callback may be late, and lowers nothing.
fn changed(
    payment: &Payment,
    balance: &Balance,
    kind: EventKind,
    total: Total,
    may_lower: bool,
) -> Option<PaymentEvent> {
    let stored = payment.events.iter().find(|event| event.is(kind));
    let before = stored.map_or(Some(0), |event| event.fact.amount.as_ref().map(|amount| amount.value));
    let after = match total {
        Total::Unknown => return None,
        Total::Some => None,
        Total::Listed => Some(0),
        Total::Sum(sum) if may_lower => Some(sum),
        Total::Sum(sum) => Some(sum.max(before.unwrap_or(0))),
    };
    (after != before).then(|| PaymentEvent::new(kind, after.map(|value| balance.money(value))))
}
