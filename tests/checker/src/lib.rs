//! Judges a run of the fault harness once it has settled. It has three witnesses, and takes none at its word: what
//! the clients were told, the remotes' own books, and the database, which it reads with plain SQL.

mod evidence;
mod journal;
mod rules;
pub mod watched;

pub use self::evidence::{Evidence, open_records};
pub use self::journal::{Answer, Credit, Journal, Purchase, Return, Sale};
pub use self::rules::{Breach, check};
