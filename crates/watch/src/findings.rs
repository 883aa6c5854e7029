//! What is wrong with watched rows. A finding opens and closes only by what the sampler sees. One that is written off
//! stays open but out of sight, so that it is not found anew, until it says something else.

use std::collections::HashMap;
use std::time::Duration;

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Amount, Cause, Refusal, Risk, RowId, Timestamp};
use evenkeel_sources::Breach;
use evenkeel_sources::mapping::Rule;
use serde::Deserialize;

use crate::KEYS_PER_STATEMENT;

const MOST_IN_A_CASE: i64 = 100;

#[derive(Debug, Clone)]
pub struct Finding {
    pub id: i64,
    pub row: RowId,
    pub case: String,
    /// The check that found it, unless a rule did.
    pub check: Option<i64>,
    pub what: What,
    pub version: i64,
    pub since: Timestamp,
    pub stuck_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    /// It ended because its rule or table is no longer watched, and may not have been mended.
    pub abandoned: bool,
    pub written_off: bool,
}

/// What a finding says, which may change while it is open.
#[derive(Debug, Clone, PartialEq)]
pub struct What {
    pub cause: Cause,
    /// The rule's, or that of the row's state.
    pub label: String,
    pub amount: Option<Amount>,
    pub risk: Option<Risk>,
    /// The columns of the rule's row.
    pub evidence: Vec<(String, Option<String>)>,
}

/// A finding that should be open.
pub(crate) struct Wanted {
    pub row: RowId,
    pub case: String,
    pub check: Option<i64>,
    pub what: What,
    pub stuck_after: Duration,
}

pub(crate) async fn of_rule(tx: &mut Tx<'_>, source: &str, rule: &Rule, breaches: &[Breach]) -> Result<()> {
    let wanted = |breach: &Breach| Wanted {
        row: breach.id.clone(),
        case: breach.case.to_string(),
        check: None,
        what: What {
            cause: Cause::RuleBroken,
            label: rule.label().into(),
            risk: breach.amount.as_ref().map(|_| rule.risk.unwrap_or(Risk::Unconfirmed)),
            amount: breach.amount.clone(),
            evidence: breach.columns.clone(),
        },
        stuck_after: rule.stuck_after,
    };
    let open = open(tx, source, &rule.name).await?;
    reconcile(tx, open, breaches.iter().map(wanted).collect()).await
}

/// Opens those of `wanted` that are not among `open`, brings the others up to date, and closes the rest of `open`.
pub(crate) async fn reconcile(tx: &mut Tx<'_>, open: Vec<Finding>, wanted: Vec<Wanted>) -> Result<()> {
    let mut open: HashMap<_, _> =
        open.into_iter().map(|it| ((it.row.key.clone(), it.case.clone(), it.check, it.what.cause), it)).collect();
    let mut new = Rows::new(
        "ek_findings",
        "source, name, row_key, case_key, check_id, cause, since, stuck_at, label, amount, unit, risk, evidence",
    );
    let mut changed = Rows::new("ek_findings", "id, version, written_off, label, amount, unit, risk, evidence");
    for Wanted { row, case, check, what, stuck_after } in wanted {
        let (amount, unit) = what.amount.clone().map(|amount| (amount.value, amount.unit)).unzip();
        let said = args![what.label, amount, unit, what.risk, serde_json::to_string(&what.evidence)?];
        match open.remove(&(row.key.clone(), case.clone(), check, what.cause)) {
            Some(before) if before.what == what => {}
            Some(before) => {
                // A rule's row may have a column that never stands still, such as an age.
                let has_moved = (&before.what.label, &before.what.amount) != (&what.label, &what.amount);
                let standing =
                    args![before.id, before.version + i64::from(has_moved), before.written_off && !has_moved];
                changed.push([standing, said].concat());
            }
            None => {
                tracing::info!(case, cause = what.cause.code(), of = row.table, "something was found wrong");
                let (since, stuck_at) = (tx.now(), tx.now() + stuck_after);
                new.push(
                    [args![row.source, row.table, row.key, case, check, what.cause, since, stuck_at], said].concat(),
                );
            }
        }
    }
    tx.update(changed).await?;
    for gone in open.values().map(|finding| finding.id).collect::<Vec<_>>().chunks(KEYS_PER_STATEMENT) {
        let close =
            sql!("UPDATE ek_findings [by_key] SET finished_at = ?, version = version + 1 WHERE id IN", tx.now());
        tx.execute(close.list(gone)).await?;
    }
    tx.insert(new).await
}

pub(crate) async fn abandon(tx: &mut Tx<'_>, condition: Sql) -> Result<()> {
    let update =
        "UPDATE ek_findings SET finished_at = ?, abandoned = 1, version = version + 1 WHERE finished_at IS NULL AND";
    tx.execute(sql!(update, tx.now()).then(condition)).await.map(drop)
}

pub(crate) async fn open(tx: &mut Tx<'_>, source: &str, name: &str) -> Result<Vec<Finding>> {
    select(tx, sql!("[by ek_findings_open] WHERE finished_at IS NULL AND source = ? AND name = ? [lock]", source, name))
        .await
}

/// The open ones that checks have found.
pub async fn mismatches(tx: &mut Tx<'_>) -> Result<Vec<Finding>> {
    select(tx, sql!("[by ek_findings_open] WHERE finished_at IS NULL AND check_id IS NOT NULL AND written_off = 0"))
        .await
}

/// The latest, oldest first.
pub async fn of_case(tx: &mut Tx<'_>, case: &str) -> Result<Vec<Finding>> {
    let latest = "ORDER BY CASE WHEN finished_at IS NULL THEN 0 ELSE 1 END, id DESC LIMIT ?";
    let mut findings =
        select(tx, sql!("[by ek_findings_case] WHERE case_key = ?", case).then(sql!(latest, MOST_IN_A_CASE))).await?;
    findings.sort_by_key(|finding| finding.id);
    Ok(findings)
}

pub async fn find(tx: &mut Tx<'_>, id: i64) -> Result<Finding> {
    Ok(select(tx, sql!("WHERE id = ?", id)).await?.pop().ok_or(Refusal::NoSuchRecord)?)
}

/// Marks that a person has acted on it, unless it has changed since `version`.
pub(crate) async fn act_on(tx: &mut Tx<'_>, id: i64, version: i64) -> Result<()> {
    let update = sql!("UPDATE ek_findings SET version = version + 1 WHERE id = ? AND version = ?", id, version);
    if tx.execute(update).await? == 1 { Ok(()) } else { Err(Refusal::Stale.into()) }
}

/// Returns it as it was.
pub async fn write_off(tx: &mut Tx<'_>, id: i64, version: i64) -> Result<Finding> {
    act_on(tx, id, version).await?;
    let finding = find(tx, id).await?;
    if finding.finished_at.is_some() || finding.written_off {
        return Err(Refusal::Finished.into());
    }
    tx.execute(sql!("UPDATE ek_findings SET written_off = 1 WHERE id = ?", id)).await.map(|_| finding)
}

async fn select(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct Stored {
        id: i64,
        source: String,
        name: String,
        row_key: String,
        case_key: String,
        check_id: Option<i64>,
        cause: Cause,
        label: String,
        amount: Option<i64>,
        unit: Option<String>,
        risk: Option<Risk>,
        evidence: String,
        version: i64,
        since: Timestamp,
        stuck_at: Timestamp,
        abandoned: bool,
        written_off: bool,
        finished_at: Option<Timestamp>,
    }
    let finding = |it: Stored| {
        let (amount, evidence) = (Amount::of(it.amount, it.unit), serde_json::from_str(&it.evidence)?);
        Ok(Finding {
            id: it.id,
            row: RowId { source: it.source, table: it.name, key: it.row_key },
            case: it.case_key,
            check: it.check_id,
            what: What { cause: it.cause, label: it.label, amount, risk: it.risk, evidence },
            version: it.version,
            since: it.since,
            stuck_at: it.stuck_at,
            finished_at: it.finished_at,
            abandoned: it.abandoned,
            written_off: it.written_off,
        })
    };
    tx.all(sql!("SELECT * FROM ek_findings").then(condition)).await?.into_iter().map(finding).collect()
}
