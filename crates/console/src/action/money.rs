//! The deeds on a payment.

use evenkeel_core::{Result, Tx, valid};
use evenkeel_domain::{Action, Kind, Problem, Refusal, RowId};
use evenkeel_payments::by_hand::{self, Corrected, Correction};
use evenkeel_payments::refund::{self, REFUND, Request, Requested};
use evenkeel_payments::{Money, Requester, cases, checks, store};
use evenkeel_protocol::{Effect, PlannedCall, PlannedLink};
use evenkeel_watch::checks::Urgency;
use evenkeel_watch::remotes;
use evenkeel_watch::repair::Repairs;

use super::entries::movement;
use super::{steering, watched};
use crate::limit;
use crate::session::Permit;

pub(super) async fn check(tx: &mut Tx<'_>, case: &str) -> Result<Effect> {
    valid::key("case", case)?;
    let payments = store::in_cases(tx, &[case]).await?;
    let first = payments.first().ok_or(Refusal::NothingToCheck)?;
    remotes::step(tx, &first.remote).await?.ok_or_else(|| Refusal::NoSuchRemote { name: first.remote.clone() })?;
    evenkeel_watch::checks::compare_again(tx, case).await?;
    checks::want(tx, &Vec::from_iter(&payments)).await?;
    Ok(Effect { case: Some(case.into()), ..Effect::default() })
}

/// Also has a watched order's rows read again, since the shop may act on what follows.
async fn lock(tx: &mut Tx<'_>, payment: &str, version: i64) -> Result<(Money, usize)> {
    let case = store::find(tx, payment).await?.case.ok_or(Refusal::NoSuchRecord)?;
    evenkeel_watch::checks::compare_again(tx, &case).await?;
    Money::lock_for(tx, payment, Some(version)).await
}

pub(super) async fn refund(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    payment: &str,
    amount: Option<i64>,
    version: i64,
) -> Result<Effect> {
    let locked @ (money, at) = &lock(tx, payment, version).await?;
    let (payment, case) = (&money.facts.payments[*at], &money.facts.case);
    let refundable = money.verdict.payments[*at].refund.clone()?;
    Repairs::of(tx, case).await?.give_way_to_a_refund(tx, money).await?;
    let step = remotes::step(tx, &payment.remote).await?;
    let request = Request { requester: Requester::Person, amount, reason: None, step };
    let Requested { saga_id, amount, entry, .. } = refund::request(tx, locked, request).await?;
    let above_limit = limit::spend_on_refund(tx, permit, case, &amount, &saga_id).await?;
    let is_doubtful = refundable.needs_second_person && !permit.is_second_person;
    Ok(Effect {
        case: Some(case.clone()),
        needs_approval: is_doubtful.then_some(Refusal::DoubtfulRefund).or(above_limit),
        leaves_unpaid: money.verdict.would_leave_unpaid(&money.facts, &amount),
        movements: vec![movement(&entry, amount.value, entry.amount - entry.returned)],
        calls: vec![PlannedCall {
            remote: payment.remote.clone(),
            step: REFUND.into(),
            action: Some(Action::Execute),
            reference: Some(payment.reference().into()),
            refund: Some(amount),
            refund_if_charged: None,
        }],
        ..Effect::default()
    })
}

pub(super) async fn correct(
    tx: &mut Tx<'_>,
    permit: Permit<'_>,
    how: Correction,
    (payment, amount): (&str, Option<i64>),
    version: i64,
    request: &str,
) -> Result<Effect> {
    let locked = lock(tx, payment, version).await?;
    let Corrected { case, entry, amount, steered } = by_hand::correct(tx, how, &locked, amount, request).await?;
    let mut effect = match &steered {
        Some(steered) => steering::effect_of(tx, steered).await?,
        None => Effect::default(),
    };
    effect.movements.insert(0, movement(&entry, amount.value, entry.amount - entry.returned));
    limit::spend(tx, permit, &case, &amount).await?;
    Ok(Effect { case: Some(case), is_a_correction: true, ..effect })
}

pub(super) async fn link(tx: &mut Tx<'_>, payment: &str, order: &str, version: i64) -> Result<Effect> {
    let order = order.trim();
    valid::key("order", order)?;
    let locked @ (money, at) = &lock(tx, payment, version).await?;
    let (payment, balance) = (&money.facts.payments[*at], &money.verdict.payments[*at].balance);
    let row = match RowId::of_case(order) {
        None if cases::read_one(tx, order).await?.checkout.is_some() => None,
        None => Some(watched_order(tx, &payment.remote, order).await?),
        row => row,
    };
    let case = row.as_ref().map_or(order.into(), RowId::to_string);
    if let Some(row) = row.filter(|_| case != money.facts.case) {
        watched::ask_about(tx, &row, &case, Urgency::One).await?;
    }
    by_hand::link(tx, locked, &case).await?;
    let link = PlannedLink { payment: payment.number().into(), amount: balance.money(balance.held()), case };
    Ok(Effect { case: Some(money.facts.case.clone()), link: Some(link), ..Effect::default() })
}

/// The row with this key, in the one table of orders that is checked with the remote.
async fn watched_order(tx: &mut Tx<'_>, remote: &str, key: &str) -> Result<RowId> {
    let mut rows = Vec::new();
    for definition in evenkeel_watch::store::all(tx).await?.iter().filter_map(|source| source.definition().ok()) {
        let tables = definition
            .checked_with(remote)
            .into_iter()
            .filter(|table| table.kind == Kind::Order && table.order.is_none());
        rows.extend(tables.map(|table| RowId::new(&definition.name, &table.name, key)));
    }
    match <[RowId; 1]>::try_from(rows) {
        Ok([row]) => valid::require("order", row.fits(), Problem::Malformed).map(|()| row).map_err(Into::into),
        Err(rows) if rows.is_empty() => Err(Refusal::NoSuchRecord.into()),
        Err(_) => Err(Refusal::SeveralTables.into()),
    }
}
