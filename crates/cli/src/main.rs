//! The `evenkeel` command. Results go to stdout, and logs and errors to stderr.

mod admin;
mod service;
mod status;
mod verify;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use evenkeel_app::config::Config;
use evenkeel_core::db::{Access, SCHEMA_VERSION};
use evenkeel_core::{Db, Error};
use secrecy::{ExposeSecret, SecretString};

const DEFAULT_CONFIG: &str = "evenkeel.toml";

/// Keeps a shop's orders consistent across its database, payment provider and warehouse.
///
/// Exits with 0 when all is well, 1 when a check found something, and 2 when the command could not do its job.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The configuration file [default: evenkeel.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// sqlite:PATH, postgres://… or mysql://…, instead of the configuration's
    #[arg(long, global = true, value_name = "URL", env = "EVENKEEL_DATABASE_URL", hide_env_values = true)]
    database: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Create or upgrade Evenkeel's tables
    Migrate,
    /// Serve the HTTP API and run the workers, until interrupted
    Serve(service::Listen),
    /// Run the workers alone, until interrupted
    Work,
    /// Serve the HTTP API of the demo shop. It uses no configuration, and no database but its own
    Demo(service::DemoOptions),
    /// Count the open and stuck records
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check the guarantees against the stored data, and the audit log's chain
    Verify {
        /// A head that an earlier run printed, which exposes a log that has been cut off or rewritten since
        #[arg(long, value_name = "SEQ:HASH")]
        head: Option<verify::Head>,
    },
    /// Manage the console's users
    #[command(subcommand)]
    User(admin::User),
    /// Manage how much may be compensated by hand
    #[command(subcommand)]
    Limit(admin::Limits),
    /// Manage the stored subscriptions
    #[command(subcommand)]
    Subscription(admin::Subscriptions),
}

#[tokio::main]
async fn main() -> ExitCode {
    let arguments = Arguments::parse();
    evenkeel_app::start_logging();
    run(arguments).await.unwrap_or_else(|error| {
        eprintln!("evenkeel: {error:#}");
        ExitCode::from(2)
    })
}

async fn run(Arguments { config, database, command }: Arguments) -> Result<ExitCode> {
    if let Command::Demo(options) = command {
        return service::demo(options).await.map(|()| ExitCode::SUCCESS);
    }
    let path = config.as_deref().or(Some(Path::new(DEFAULT_CONFIG)).filter(|path| path.exists()));
    let config = path.map(Config::read).transpose()?.unwrap_or_default();
    let url: SecretString = match database {
        Some(url) => url.into(),
        None => {
            config.database()?.context("no database is named: give --database, or `database` in the configuration")?
        }
    };
    let db = &match command {
        Command::Migrate => Db::connect(url.expose_secret(), Access::Create).await?,
        _ => match (Db::open(url.expose_secret()).await, url.expose_secret().strip_prefix("sqlite:")) {
            (Err(Error::NoSuchDatabase), Some(path)) => {
                anyhow::bail!("there is no file {path}; `evenkeel migrate` creates one")
            }
            (opened, _) => opened?,
        },
    };
    let mut exit = ExitCode::SUCCESS;
    match command {
        Command::Migrate => match db.migrate().await? {
            SCHEMA_VERSION => println!("The schema is already at version {SCHEMA_VERSION}."),
            _ => println!("The schema is now at version {SCHEMA_VERSION}."),
        },
        Command::Serve(listen) => service::work(db, &config, Some(listen)).await?,
        Command::Work => service::work(db, &config, None).await?,
        Command::Demo(_) => unreachable!("it needs no database"),
        Command::Status { json } => status::print(db, json).await?,
        Command::Verify { head } => exit = verify::run(db, head).await?,
        Command::User(command) => command.run(db).await?,
        Command::Limit(command) => command.run(db).await?,
        Command::Subscription(command) => command.run(db).await?,
    }
    db.close().await;
    Ok(exit)
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    comfy_table::Table::new().load_preset(comfy_table::presets::NOTHING).set_header(header).add_rows(rows).trim_fmt()
}
