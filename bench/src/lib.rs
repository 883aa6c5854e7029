//! What all benchmarks share.

mod database;
mod figures;

pub use self::database::{Database, engine_named, script};
pub use self::figures::{Row, Target, print};
