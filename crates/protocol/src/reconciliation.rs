//! Statements, the differences that they show, and the remotes that they are from.

use evenkeel_domain::{Amount, ColumnMapping, Discrepancy, Flaw, Reconciled, RowKind, Side, Stage, Timestamp};

use crate::{Offer, messages};

/// A file is sent in parts of this size, which fit a request once they are in base64.
pub const PART_BYTES: usize = 256 * 1024;
/// That is 200 MiB. A larger file is gzipped, or given to the command.
pub const MOST_PARTS: u32 = 800;

messages! {
    pub struct Reconciliation {
        /// Those that a statement can be from.
        pub remotes: Vec<String>,
        /// The open differences of each kind, with their money.
        pub open: Vec<(Discrepancy, i64, Vec<Amount>)>,
        /// The latest first.
        pub statements: Vec<StatementView>,
        pub mappings: Vec<(String, ColumnMapping)>,
        /// Each remote whose statement could not be downloaded, and why.
        pub failing: Vec<(String, String)>,
    }

    pub struct StatementView {
        pub id: String,
        pub remote: String,
        pub name: String,
        pub actor: String,
        pub at: Timestamp,
        pub stage: Stage,
        /// How far it is in that stage, and out of how much. Both are 0 while that is not known.
        pub progress: (i64, i64),
        pub outcome: Option<Result<Reconciled, Flaw>>,
    }

    /// An open difference in a case.
    pub struct DifferenceView {
        pub remote: String,
        pub what: Discrepancy,
        pub by: Amount,
        /// `None` if no order has its number.
        pub here: Option<Side>,
        pub there: Side,
        pub rows: Vec<StatementRow>,
        pub write_off: Offer,
    }

    pub struct StatementRow {
        pub file: String,
        pub line: i64,
        pub kind: RowKind,
        pub at: Timestamp,
        pub amount: Amount,
        /// Every number that it has.
        pub numbers: Vec<String>,
    }

    pub struct RemoteTest {
        pub name: String,
        /// A worker has yet to do it.
        pub is_wanted: bool,
        /// When it was last done, and how many milliseconds it took.
        pub done: Option<(Timestamp, i64)>,
        pub fault: Option<String>,
    }
}
