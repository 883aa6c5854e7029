//! Puts Evenkeel together: configuration, logging, workers, the demo, and what the desktop app does outside its window.

pub mod config;
pub mod demo;
pub mod desktop;
mod plan;
pub mod workers;

use tracing_subscriber::EnvFilter;

/// Sends logs to stderr. `EVENKEEL_LOG` chooses them, in the syntax of `tracing-subscriber`'s filter.
pub fn start_logging() {
    let filter = EnvFilter::try_from_env("EVENKEEL_LOG").unwrap_or_else(|_| EnvFilter::new("warn,evenkeel=info"));
    // sqlx repeats the values of URL parameters that it does not know, and one may be a password.
    let filter = filter.add_directive("sqlx_postgres::options=off".parse().expect("a valid directive"));
    let colours = std::io::IsTerminal::is_terminal(&std::io::stderr());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_ansi(colours).init();
}
