//! Findings, the differences that statements showed, and contradicted outcomes all become findings.
//!
//! A mismatch's `payment` is `?`, which the verdict takes to be whichever payment it finds for the same amount. So one
//! that was written off stays so.

use evenkeel_domain::{RowId, Timestamp};
use serde::Deserialize;

use super::{Batch, having, look_up, wake};
use crate::db::Rows;
use crate::{Result, Tx, args, sql};

const UNNAMED: &str = "?";

/// The cause that a kind of difference has now.
pub(super) fn cause(difference: &str) -> &str {
    match difference {
        "paid_here" => "unpaid_there",
        "other_amount" | "other_currency" => "amount_differs",
        "refunded_here" => "refund_missing",
        same => same,
    }
}

pub(super) async fn of_version_1(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let update = "UPDATE ek_findings [by_key] SET payment = CASE WHEN check_id IS NOT NULL THEN ? END,
                     at_risk = CASE WHEN risk IS NOT NULL AND written_off = 0 THEN COALESCE(amount, 0) ELSE 0 END
                  WHERE finished_at IS NULL AND";
    tx.execute(sql!(update, UNNAMED).then(batch.has("id"))).await?;
    let select = sql!("SELECT case_key FROM ek_findings [by_key] WHERE finished_at IS NULL AND").then(batch.has("id"));
    let cases: Vec<(String,)> = tx.all(select).await?;
    wake(tx, cases.iter().map(|(case,)| case.as_str())).await
}

#[derive(Deserialize)]
struct Difference {
    id: i64,
    party: String,
    remote: String,
    case_key: String,
    cause: String,
    amount: i64,
    unit: String,
    risk: String,
    evidence: String,
    statement_id: Option<String>,
    version: i64,
    since: Timestamp,
    written_off: bool,
    finished_at: Option<Timestamp>,
}

/// Until the old columns go, `check_id` has the difference's id with a minus, by which its proposals find it.
pub(super) async fn of_differences(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let differences: Vec<Difference> =
        tx.all(sql!("SELECT * FROM ek_differences [by_key] WHERE").then(batch.has("id"))).await?;
    let select = "SELECT case_key FROM ek_findings [by ek_findings_case] WHERE finished_at IS NULL AND at_risk > 0 AND case_key IN";
    let counted: Vec<(String,)> =
        having(tx, select, differences.iter().map(|difference| difference.case_key.as_str())).await?;
    let columns = "source, name, row_key, case_key, check_id, cause, payment, label, amount, unit, risk, at_risk, evidence, \
                   statement_id, version, since, stuck_at, written_off, finished_at";
    let mut rows = Rows::new("ek_findings", columns);
    for difference in &differences {
        let Difference { id, remote, case_key, amount, unit, risk, statement_id, version, since, written_off, .. } =
            difference;
        let has_no_order = difference.evidence.starts_with("[null");
        let cause =
            if has_no_order && difference.cause == "paid_there" { "orphaned" } else { cause(&difference.cause) };
        let is_at_risk = difference.finished_at.is_none() && counted.iter().all(|(case,)| case != case_key);
        let RowId { source, table, key } = RowId::of_case(case_key).unwrap_or_else(|| RowId::new("", remote, ""));
        let (at_risk, finished_at) =
            (if is_at_risk { *amount } else { 0 }, difference.finished_at.filter(|_| !written_off));
        rows.push(args![
            source,
            table,
            key,
            case_key,
            -id,
            cause,
            UNNAMED,
            "",
            amount,
            unit,
            risk,
            at_risk,
            "[]",
            statement_id,
            version,
            since,
            since,
            written_off,
            finished_at
        ]);
    }
    tx.insert(rows).await?;
    let unfinished =
        || differences.iter().filter(|difference| difference.finished_at.is_none() || difference.written_off);
    wake(tx, unfinished().map(|difference| difference.case_key.as_str())).await?;
    look_up(tx, unfinished().map(|difference| (difference.remote.as_str(), difference.party.as_str()))).await
}

/// Those of a batch of sagas.
pub(super) async fn of_attestations(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let blocked = sql!(
        "FROM ek_attestations a [by ek_attestations_open] JOIN ek_sagas s ON s.id = a.saga_id WHERE a.finished_at IS NULL AND a.state = 'blocked' AND"
    );
    let blocked = blocked.then(batch.has("a.saga_id"));
    let insert = "INSERT INTO ek_findings (source, name, row_key, case_key, cause, label, amount, unit, risk, evidence, version, since, stuck_at)
                  SELECT '', s.name, CAST(a.id AS [text]), a.subject, 'contradicted', a.step, a.amount, a.unit, a.risk, '[]', a.version, a.since, a.since";
    tx.execute(sql!(insert).then(blocked)).await.map(drop)
}
