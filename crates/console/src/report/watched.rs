//! What a report can say of every source, watched ones too.

use std::ops::Range;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::Timestamp;
use evenkeel_protocol::Found;

/// `None` if no worker took a sample then.
pub(super) async fn most_stuck(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Option<i64>> {
    let select =
        sql!("SELECT MAX(stuck) FROM ek_samples WHERE sampled_at >= ? AND sampled_at < ?", times.start, times.end);
    Ok(tx.one::<(Option<i64>,)>(select).await?.0)
}

pub(super) async fn findings(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<Found>> {
    tx.all(sql!(
        "SELECT source, cause, label, COUNT(*) AS found, COUNT(CASE WHEN finished_at IS NULL AND written_off = 0 THEN 1 END) AS still_open
         FROM ek_findings [by ek_findings_time] WHERE since >= ? AND since < ? AND cause <> 'contradicted'
         GROUP BY source, cause, label ORDER BY found DESC, source, cause, label LIMIT 50",
        times.start,
        times.end
    ))
    .await
}
