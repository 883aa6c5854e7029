//! How Evenkeel calls other services. Nothing here knows a table.

mod http;

pub use self::http::{HttpRemote, SetupError};
