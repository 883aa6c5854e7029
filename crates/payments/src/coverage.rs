//! The times for which a remote's statements, taken together, list everything.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::Timestamp;

/// What happened this near the edge of what is listed may be on the next statement.
pub const MARGIN: Duration = Duration::from_mins(30);

const PAYMENTS: &str = "payments";
const REFUNDS: &str = "refunds";

/// The times for which every payment is listed, or every refund.
#[derive(Debug, Default)]
pub struct Listed {
    /// What each file covers, with when it was handed in.
    files: Vec<(Range<Timestamp>, Timestamp)>,
    /// The same, joined where they touch, in order.
    joined: Vec<Range<Timestamp>>,
}

impl Listed {
    pub fn new(mut files: Vec<(Range<Timestamp>, Timestamp)>) -> Self {
        files.sort_by_key(|(times, _)| times.start);
        let mut joined = Vec::<Range<Timestamp>>::new();
        for (times, _) in &files {
            match joined.last_mut().filter(|last| times.start <= last.end) {
                Some(last) => last.end = last.end.max(times.end),
                None => joined.push(times.clone()),
            }
        }
        Self { files, joined }
    }

    /// If something that happened between these times must be on a statement: when the last that could have it came.
    pub fn covers(&self, earliest: Timestamp, latest: Timestamp) -> Option<Timestamp> {
        let wanted = earliest - MARGIN..latest + MARGIN;
        self.joined.iter().find(|times| times.start <= wanted.start && wanted.end <= times.end)?;
        let overlapping = self.files.iter().filter(|(times, _)| times.start < wanted.end && wanted.start < times.end);
        overlapping.map(|(_, handed_in)| *handed_in).max()
    }

    pub fn times(&self) -> &[Range<Timestamp>] {
        &self.joined
    }

    /// The times between two files that none covers, in order.
    pub fn gaps(&self) -> Vec<Range<Timestamp>> {
        self.joined.windows(2).map(|pair| pair[0].end..pair[1].start).collect()
    }
}

#[derive(Debug, Default)]
pub struct Coverage {
    pub payments: Listed,
    pub refunds: Listed,
}

/// By remote.
pub type Coverages = HashMap<String, Coverage>;

pub async fn of(tx: &mut Tx<'_>, remotes: &[&str]) -> Result<Coverages> {
    if remotes.is_empty() {
        return Ok(Coverages::new());
    }
    let select = sql!(
        "SELECT remote, kind, listed_from, listed_to, learnt_at FROM ek_coverage [by ek_coverage_remote] WHERE remote IN"
    );
    let rows: Vec<(String, String, Timestamp, Timestamp, Timestamp)> = tx.all(select.list(remotes)).await?;
    let listed = |remote: &str, kind: &str| {
        let own = rows.iter().filter(|row| (row.0.as_str(), row.1.as_str()) == (remote, kind));
        Listed::new(own.map(|(.., from, to, learnt_at)| (*from..*to, *learnt_at)).collect())
    };
    let coverage = |remote: &str| Coverage { payments: listed(remote, PAYMENTS), refunds: listed(remote, REFUNDS) };
    Ok(remotes.iter().map(|remote| (remote.to_string(), coverage(remote))).collect())
}

/// From now on, what the statement does not list in these times is missing. It cannot list what happens after today.
pub async fn add(
    tx: &mut Tx<'_>,
    remote: &str,
    statement: &str,
    payments: Option<&Range<Timestamp>>,
    refunds: Option<&Range<Timestamp>>,
) -> Result<()> {
    remove(tx, statement).await?;
    let mut rows = Rows::new("ek_coverage", "statement_id, kind, remote, listed_from, listed_to, learnt_at");
    for (kind, times) in [(PAYMENTS, payments), (REFUNDS, refunds)] {
        let times = times.map(|times| times.start..times.end.min(tx.now() + MARGIN));
        if let Some(times) = times.filter(|times| !times.is_empty()) {
            rows.push(args![statement, kind, remote, times.start, times.end, tx.now()]);
        }
    }
    tx.insert(rows).await
}

pub async fn remove(tx: &mut Tx<'_>, statement: &str) -> Result<()> {
    tx.execute(sql!("DELETE FROM ek_coverage WHERE statement_id = ?", statement)).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_touch_leave_no_edge_and_any_gap_between_them_is_a_gap() {
        let minute = |minute: i64| Timestamp(minute * 60_000);
        let files = [(3900, 5760), (1440, 2880), (0, 1440)].map(|(from, to)| (minute(from)..minute(to), minute(to)));
        let listed = Listed::new(files.into());
        let covered = [10, 40, 1440, 2849, 2851, 3400, 5000].map(|at| listed.covers(minute(at), minute(at)));
        let handed_in = [None, Some(1440), Some(2880), Some(2880), None, None, Some(5760)];
        assert_eq!(covered, handed_in.map(|at| at.map(minute)));
        assert_eq!(listed.covers(minute(2000), minute(5000)), None);
        assert_eq!(listed.gaps(), [minute(2880)..minute(3900)]);
    }
}
