//! Compares providers' statements with the books: Evenkeel's own orders, and watched tables.
//!
//! A statement's [`rows`] are kept, each under its *party*: the number of the order that it belongs to, or else the
//! number that the row itself gives. Everything that any statement says of a party is compared with everything that
//! the books say, so it makes no difference which file a row came in, or how often. Each of its cases in which the
//! sides disagree has one of the [`differences`], which is looked at again until they agree. Nothing here changes the books.
//!
//! Only the holder of a remote's turn writes its rows and differences.

pub mod bills;
mod books;
mod compare;
mod coverage;
pub mod differences;
mod import;
pub mod mappings;
mod missing;
pub mod rows;
mod run;
pub mod statements;
mod turn;
pub mod uploads;
mod verdict;
pub mod withdrawal;
mod work;

use evenkeel_domain::{Flaw, FlawKind, Trouble};

pub use self::work::{pass, reconcile};

/// Keeps a list well below every engine's limit on arguments.
const BATCH: usize = 1000;

/// Why a run has ended early.
#[derive(Debug)]
enum Halt {
    Refused(Flaw),
    Failed(evenkeel_core::Error),
}

impl From<Flaw> for Halt {
    fn from(flaw: Flaw) -> Self {
        Self::Refused(flaw)
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        Self::Refused(Flaw::of(FlawKind::SourceFailed, trouble))
    }
}

impl From<evenkeel_core::Error> for Halt {
    fn from(error: evenkeel_core::Error) -> Self {
        Self::Failed(error)
    }
}

impl From<std::io::Error> for Halt {
    fn from(error: std::io::Error) -> Self {
        Self::Refused(Flaw::of(FlawKind::Unreadable, format_args!("no temporary file could be used: {error}")))
    }
}
