//! The second look at a row, after the provider has answered.
//!
//! A row and an answer that were read at different times can disagree although nothing is wrong: the customer may have
//! paid in between. So "paid there" needs a row that is newer than the answer, and "unpaid there" an answer that is
//! newer than the row's claim to be paid.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Cause, Part, Timestamp};
use evenkeel_sources::Row;
use evenkeel_sources::mapping::Table;

use crate::KEYS_PER_STATEMENT;
use crate::checks::{self, Belief, Check, FOR_EVER};
use crate::findings::{self, Finding, Wanted, What};
use crate::remedies::{self, Booked};
use crate::{readings, verdict};

const BATCH: i64 = 2000;
/// After a refund, the shop may yet hear of the payment and ship.
const WATCHED_AFTER_REFUND: Duration = Duration::from_hours(7 * 24);

pub(crate) struct Second {
    pub keys: Vec<String>,
    pub rows: Vec<Row>,
    /// The time up to which the rows are sure to be true. `None` for a replica that has stopped.
    pub as_of: Option<Timestamp>,
}

/// The rows to read again: people's questions first, and then those that have waited longest.
pub(crate) async fn keys(tx: &mut Tx<'_>, source: &str, name: &str) -> Result<Vec<String>> {
    let select = "SELECT row_key FROM ek_checks [by ek_checks_compare] WHERE compare_until IS NOT NULL AND source = ? AND name = ?
                  ORDER BY COALESCE(wanted, 2), COALESCE(compared_at, 0) LIMIT ?";
    let mut keys: Vec<String> =
        tx.all(sql!(select, source, name, BATCH)).await?.into_iter().map(|(key,)| key).collect();
    keys.sort();
    keys.dedup();
    Ok(keys)
}

pub(crate) async fn compare(tx: &mut Tx<'_>, source: &str, table: &Table, second: &Second) -> Result<()> {
    let mut rows = HashMap::<&str, Vec<&Row>>::new();
    second.rows.iter().for_each(|row| row.id.iter().for_each(|id| rows.entry(&id.key).or_default().push(row)));
    let (mut compared, mut had_questions) = (Vec::new(), false);
    for keys in second.keys.chunks(KEYS_PER_STATEMENT) {
        let these =
            sql!("[by ek_checks_row] WHERE source = ? AND name = ? AND row_key IN", source, table.name).list(keys);
        let (questions, mut known): (Vec<_>, Vec<_>) =
            checks::select(tx, these.then("[lock]")).await?.into_iter().partition(|check| check.reference.is_empty());
        had_questions |= !questions.is_empty();
        take_questions(tx, table, &questions, &rows, &mut known).await?;
        compared.extend(known);
    }
    let mut open = findings::open(tx, source, &table.name).await?;
    let (ids, booked) =
        (HashSet::<_>::from_iter(compared.iter().map(|check| Some(check.id))), remedies::booked(tx, &compared).await?);
    open.retain(|finding| ids.contains(&finding.check));
    let (mut wanted, mut updates) =
        (Vec::new(), Rows::new("ek_checks", "id, version, belief, compare_until, compared_at, due_at"));
    for mut check in compared {
        let row = rows
            .get(check.row_key.as_str())
            .and_then(|rows| rows.iter().find(|row| row.reference.as_ref() == Some(&check.reference)));
        let (finding, booked) = (open.iter().find(|finding| finding.check == Some(check.id)), booked.get(&check.id));
        // An open row that has vanished may have been paid and then archived, unless it was seen unpaid after its payment.
        let may_have_moved_on = finding.is_none() && !rows.contains_key(check.row_key.as_str());
        believe(&mut check, row.copied(), may_have_moved_on, second.as_of, tx.now());
        wanted.extend(judge(&mut check, booked, finding, tx.now()));
        let belief = check.belief.as_ref().map(serde_json::to_string).transpose()?;
        updates.push(args![check.id, check.version, belief, check.compare_until, check.compared_at, check.due_at]);
    }
    tx.update(updates).await?;
    if had_questions {
        // There may be more of them than one batch.
        readings::wake(tx, source, &table.name, Part::Comparison).await?;
    }
    findings::reconcile(tx, open, wanted).await
}

/// Now that their rows' references are known, people's questions become checks that are due.
async fn take_questions(
    tx: &mut Tx<'_>,
    table: &Table,
    questions: &[Check],
    rows: &HashMap<&str, Vec<&Row>>,
    known: &mut [Check],
) -> Result<()> {
    let mut new = Vec::new();
    for question in questions {
        let due = Timestamp(question.wanted.unwrap_or_default());
        new.extend(rows.get(question.row_key.as_str()).into_iter().flatten().map(|row| (*row, due)));
        for check in known.iter_mut().filter(|check| check.row_key == question.row_key && check.lease.is_none()) {
            check.due_at = Some(due);
        }
    }
    if !questions.is_empty() {
        tx.execute(sql!("DELETE FROM ek_checks WHERE id IN").list(questions.iter().map(|question| question.id)))
            .await?;
    }
    checks::add(tx, table, &new).await
}

fn believe(check: &mut Check, row: Option<&Row>, may_have_moved_on: bool, as_of: Option<Timestamp>, now: Timestamp) {
    let belief = match row {
        Some(row) => Some(Belief::of(row, check.belief.as_ref(), now)),
        None => check.belief.clone().map(|last| Belief {
            is_lost: true,
            paid: last.paid.filter(|_| last.state.is_finished() || !may_have_moved_on),
            ..last
        }),
    };
    let has_changed = belief.as_ref().zip(check.belief.as_ref()).is_some_and(|(new, old)| new.differs_from(old));
    (check.belief, check.compared_at) = (belief, as_of.or(check.compared_at));
    check.version += i64::from(has_changed);
}

/// The finding that should be open, if any. Also decides whether the check is to be compared or asked again.
fn judge(check: &mut Check, booked: Option<&Booked>, open: Option<&Finding>, now: Timestamp) -> Option<Wanted> {
    let verdict = check
        .belief
        .as_ref()
        .zip(check.answer.as_ref())
        .and_then(|(belief, answer)| verdict::verdict(belief, answer, booked));
    let (Some((cause, amount, risk)), Some(belief)) = (verdict, &check.belief) else {
        let is_refunding = booked.is_some_and(|booked| booked.entry.reserved > 0);
        let after_refund = booked.filter(|it| it.while_unpaid).map(|it| it.entry.created_at + WATCHED_AFTER_REFUND);
        check.compare_until = if is_refunding { Some(FOR_EVER) } else { after_refund.filter(|until| *until > now) };
        return None;
    };
    check.compare_until = Some(FOR_EVER);
    let is_certain = match cause {
        Cause::UnpaidThere => check.asked_at >= Some(belief.held_since),
        _ => check.compared_at >= check.answered_at,
    };
    if !is_certain && cause == Cause::UnpaidThere && check.lease.is_none() && check.failing_since.is_none() {
        check.due_at = Some(check.due_at.map_or(now, |due| due.min(now)));
    }
    let risk = amount.as_ref().filter(|amount| amount.value > 0).map(|_| risk);
    (is_certain || open.is_some_and(|open| open.what.cause == cause)).then(|| Wanted {
        row: check.row(),
        case: check.case_key.clone(),
        check: Some(check.id),
        what: What { cause, label: belief.label.clone(), amount, risk, evidence: Vec::new() },
        stuck_after: Duration::ZERO,
    })
}
