//! What all benchmarks share.

mod database;
mod figures;

pub use self::database::{Database, script};
pub use self::figures::{Row, Target, print};
