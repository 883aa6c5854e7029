//! The times for which a remote's statements, taken together, list everything.

use std::ops::Range;
use std::time::Duration;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::Timestamp;

/// What happened this near the edge of what is listed may be on the next statement.
pub(crate) const MARGIN: Duration = Duration::from_mins(30);
/// From one day's last row to the next day's first. A whole day that was left out is longer.
const LULL: Duration = Duration::from_hours(20);

#[derive(Debug, Default)]
pub(crate) struct Listed(Vec<Range<Timestamp>>);

impl Listed {
    fn new(mut times: Vec<Range<Timestamp>>) -> Self {
        times.sort_by_key(|times| times.start);
        let mut joined = Vec::<Range<Timestamp>>::new();
        for times in times {
            match joined.last_mut().filter(|last| times.start < last.end + LULL) {
                Some(last) => last.end = last.end.max(times.end),
                None => joined.push(times),
            }
        }
        Self(joined)
    }

    /// Whether something that happened between these times must be on a statement.
    pub fn has(&self, earliest: Timestamp, latest: Timestamp) -> bool {
        self.0.iter().any(|times| times.start <= earliest - MARGIN && latest + MARGIN <= times.end)
    }

    /// These times, and as much around them as they may have made certain.
    pub fn around(&self, times: &Range<Timestamp>) -> Range<Timestamp> {
        let whole = self.0.iter().find(|whole| whole.contains(&times.start)).unwrap_or(times);
        whole.start.max(times.start - LULL - MARGIN)..whole.end.min(times.end + LULL + MARGIN)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Coverage {
    pub payments: Listed,
    pub refunds: Listed,
}

impl Coverage {
    /// A file cannot list what happened after it was handed in.
    pub async fn of(tx: &mut Tx<'_>, remote: &str) -> Result<Self> {
        let mut listed = Vec::new();
        for what in ["payments", "refunds"] {
            let select = format!(
                "SELECT {what}_from, {what}_to, created_at FROM ek_statements [by ek_statements_remote] WHERE remote = ? AND {what}_to IS NOT NULL"
            );
            let rows: Vec<(Timestamp, Timestamp, Timestamp)> = tx.all(sql!(select, remote)).await?;
            let times = rows.into_iter().map(|(from, to, handed_in)| from..to.min(handed_in + MARGIN));
            listed.push(Listed::new(times.filter(|times| !times.is_empty()).collect()));
        }
        Ok(Self { refunds: listed.pop().unwrap_or_default(), payments: listed.pop().unwrap_or_default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_days_leave_no_edge_and_a_missing_day_leaves_a_hole() {
        let minute = |minute: i64| Timestamp(minute * 60_000);
        let listed =
            Listed::new([(4320, 5760), (1900, 2880), (0, 1300)].map(|(from, to)| minute(from)..minute(to)).into());
        let has = [10, 40, 1440, 2849, 2851, 3600, 5000].map(|at| listed.has(minute(at), minute(at)));
        assert_eq!(has, [false, true, true, true, false, false, true]);
        assert!(!listed.has(minute(2000), minute(5000)));
    }
}
