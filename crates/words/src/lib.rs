//! Every word that the console shows, and the way it writes figures. It builds for wasm, and is tested without it.

mod catalogue;
mod figures;

pub use self::catalogue::{Arg, has, text};
pub use self::figures::{age, amount, amounts, change, count, parse_amount, plain_amount, took};
