//! Evenkeel's own refunds, finished or in flight, and what people have booked by hand.

use evenkeel_domain::{Amount, Cause, Direction, State, Timestamp};
use serde::Deserialize;

use super::{Batch, event, events, payments, wake};
use crate::db::{Rows, Value};
use crate::ledger::{self, Reservation};
use crate::saga::{self, Knowledge, Run};
use crate::{Result, Tx, args, id, sql};

/// The place of a refund saga's call to the provider.
const CALL: usize = 1;

struct Refund<'a> {
    payment: &'a str,
    run: &'a Run,
    reference: String,
    amount: i64,
    state: &'static str,
    refund_id: Option<&'a String>,
    asked_at: Timestamp,
    settled_at: Option<Timestamp>,
}

impl Refund<'_> {
    /// Nobody's preview is known, so one of a saga of its own goes on if it still fits, as a program's does.
    fn values(&self) -> Vec<Value> {
        let Self { payment, run, reference, amount, state, refund_id, asked_at, settled_at } = self;
        let requester = if run.definition.name == "checkout" { "checkout" } else { "program" };
        // With two sends it is never taken for one that has not left.
        let sends = if *state == "reserved" { 0 } else { 2 };
        args![
            reference, payment, run.id, reference, amount, requester, state, refund_id, sends, false, asked_at,
            settled_at
        ]
    }
}

fn rows() -> Rows {
    let columns = "id, payment, saga_id, reference, amount, requester, state, refund_id, sends, is_attested, asked_at, settled_at";
    Rows::new("ek_refunds", columns)
}

fn may_have_left(run: &Run) -> bool {
    run.is_leased() || run.knowledge() != Knowledge::Nothing
}

async fn was_refused(tx: &mut Tx<'_>, run: &Run) -> Result<bool> {
    let select = "SELECT COUNT(*) FROM ek_saga_log WHERE saga_id = ? AND happening = 'failed'";
    Ok(tx.one::<(i64,)>(sql!(select, run.id)).await? != (0,))
}

pub(super) async fn of_sagas(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    #[derive(Deserialize)]
    struct Input {
        entry: i64,
        amount: Amount,
    }
    let select = "SELECT saga_key, input, finished_at FROM ek_sagas [by_key] WHERE name = 'refund' AND";
    let stored: Vec<(String, String, Option<Timestamp>)> = tx.all(sql!(select).then(batch.has("id"))).await?;
    let mut refunds = rows();
    let mut cases = Vec::new();
    for (key, input, settled_at) in stored {
        let (Some(run), Ok(Input { entry, amount })) =
            (saga::find_all(tx, "refund", &[&key]).await?.pop(), serde_json::from_str(&input))
        else {
            continue;
        };
        let Some(payment) = payments::of_entry(tx, entry).await? else { continue };
        let state = match run.state {
            State::Done => "succeeded",
            State::Undone if was_refused(tx, &run).await? => "refused",
            State::Undone => "cancelled",
            _ if may_have_left(&run) => "sent",
            _ => "reserved",
        };
        let asked_at = id::time(&run.id).unwrap_or(run.since);
        let refund_id = run.receipt(CALL).and_then(|receipt| receipt.id.as_ref());
        let reference = run.reference(CALL).0;
        refunds.push(
            Refund {
                payment: &payment,
                run: &run,
                reference,
                amount: amount.value,
                state,
                refund_id,
                asked_at,
                settled_at,
            }
            .values(),
        );
        cases.extend((!["succeeded", "cancelled"].contains(&state)).then_some(run.subject));
    }
    tx.insert(refunds).await?;
    wake(tx, cases.iter().map(String::as_str)).await?;
    of_open_checkouts(tx, batch).await
}

/// Version 1 reserved nothing for a checkout's refund, whose amount was all that was left once no other was in flight.
async fn of_open_checkouts(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let select = "SELECT saga_key FROM ek_sagas [by_key] WHERE name = 'checkout' AND finished_at IS NULL AND direction = 'backward' AND";
    let keys: Vec<(String,)> = tx.all(sql!(select).then(batch.has("id"))).await?;
    let runs = saga::find_all(tx, "checkout", &Vec::from_iter(keys.iter().map(|(key,)| key.as_str()))).await?;
    for run in runs.iter().filter(|run| run.is_refunding() && may_have_left(run)) {
        let entries = ledger::entries_about(tx, &run.subject).await?;
        let own = entries
            .iter()
            .find(|entry| entry.money && entry.original_id.is_none() && entry.saga_id.as_ref() == Some(&run.id));
        let Some(entry) = own.filter(|entry| entry.reserved == 0 && entry.left() > 0) else { continue };
        ledger::reserve_now(tx, Reservation::Make, entry.id, entry.left()).await?;
        let reference = run.reference_in_use().0;
        let refund = Refund {
            payment: &run.id,
            run,
            reference,
            amount: entry.left(),
            state: "sent",
            refund_id: None,
            asked_at: run.since,
            settled_at: None,
        };
        tx.insert(rows().with(refund.values())).await?;
    }
    // What was taken in another amount than the order's is owed, and not merely undelivered.
    let update = "UPDATE ek_sagas [by_key] SET risk = 'owed' WHERE name = 'checkout' AND finished_at IS NULL AND direction = ? AND cause = ? AND";
    tx.execute(sql!(update, Direction::Forward, Cause::AmountDiffers).then(batch.has("id"))).await.map(drop)
}

pub(super) async fn of_entries(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let select = sql!("SELECT id FROM ek_entries [by_key] WHERE money = 1 AND original_id IS NOT NULL AND");
    let mut refunds = rows();
    let mut by_hand = events();
    for (id,) in tx.all::<(i64,)>(select.then(batch.has("id"))).await? {
        let entry = ledger::entry(tx, id).await?;
        let Some(payment) = payments::of_entry(tx, id).await? else { continue };
        let money = |value: i64| Amount::new(value, &entry.unit);
        match entry.kind.as_str() {
            "correction" => by_hand.push(event(
                &payment,
                ("person", "never_taken", &id.to_string()),
                &money(-entry.amount),
                entry.created_at,
            )),
            // Such an event has all that was refunded elsewhere until then.
            "refund_elsewhere" => {
                let so_far = ledger::entries_of(tx, &entry.account)
                    .await?
                    .into_iter()
                    .filter(|other| other.id <= id && other.kind == entry.kind);
                let total = money(-so_far.map(|other| other.amount).sum::<i64>());
                by_hand.push(event(
                    &payment,
                    ("person", "refunded_elsewhere", &id.to_string()),
                    &total,
                    entry.created_at,
                ));
            }
            _ if entry.saga_id.as_ref() == Some(&payment) => {
                let run = saga::find_all(tx, "checkout", &Vec::from_iter(entry.subject.as_deref())).await?.pop();
                let Some((run, step)) = run.as_ref().and_then(|run| Some((run, run.definition.payment_step()?))) else {
                    continue;
                };
                let (reference, at) = (run.undo_reference(step).0, entry.created_at);
                let refund = Refund {
                    payment: &payment,
                    run,
                    reference,
                    amount: -entry.amount,
                    state: "succeeded",
                    refund_id: None,
                    asked_at: at,
                    settled_at: Some(at),
                };
                refunds.push(refund.values());
            }
            _ => {}
        }
    }
    tx.insert(refunds).await?;
    tx.insert(by_hand).await
}
