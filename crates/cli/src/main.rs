//! The `evenkeel` command. Results go to stdout, and logs and errors to stderr.

mod admin;
mod inspect;
mod service;
mod statement;
mod status;
mod user;
mod verify;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::println;
use anyhow::{Result, bail};
use clap::{Parser, Subcommand};
use evenkeel_app::config::Config;
use evenkeel_core::db::{Access, SCHEMA_VERSION};
use evenkeel_core::{Db, Error};
use secrecy::{ExposeSecret, SecretString};

const DEFAULT_CONFIG: &str = "evenkeel.toml";
/// Beside a configuration that has sources and names no database.
const DEFAULT_DATABASE: &str = "evenkeel.db";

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
    /// Serve the HTTP API and the console, and run the workers, until interrupted
    Serve(service::Listen),
    /// Run the workers alone, until interrupted
    Work,
    /// Serve the HTTP API and the console of the demo shop. It uses no configuration, and no database but its own
    Demo(service::DemoOptions),
    /// Look at a database, read-only, and print a configuration that watches it
    Inspect(inspect::Inspect),
    /// Count the open and stuck records, in every source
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
    /// Read a provider's statement and print its totals. It needs no database
    Statement(statement::File),
    /// Compare a statement with the books, and open a case for each difference
    Reconcile {
        #[command(flatten)]
        file: statement::File,
        /// The provider that it is from
        #[arg(long, value_name = "NAME")]
        remote: String,
    },
    /// Manage the console's users
    #[command(subcommand)]
    User(user::User),
    /// Manage how much may be compensated by hand
    #[command(subcommand)]
    Limit(admin::Limits),
    /// Manage the stored subscriptions
    #[command(subcommand)]
    Subscription(admin::Subscriptions),
    /// Manage the stored sources
    #[command(subcommand)]
    Source(admin::Sources),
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
    match command {
        Command::Demo(options) => return service::demo(options).await.map(|()| ExitCode::SUCCESS),
        Command::Inspect(inspect) => return inspect.run().await.map(|()| ExitCode::SUCCESS),
        Command::Statement(file) => return file.read().map(|()| ExitCode::SUCCESS),
        _ => {}
    }
    let path = config.as_deref().or(Some(Path::new(DEFAULT_CONFIG)).filter(|path| path.exists()));
    let config = path.map(Config::read).transpose()?.unwrap_or_default();
    let named = database.map_or_else(|| config.database(), |url| Ok(Some(url.into())))?;
    let local = path.filter(|_| config.has_sources()).map(|path| path.with_file_name(DEFAULT_DATABASE));
    let db = &match (named, local, &command) {
        (Some(url), _, command) => open(&url, matches!(command, Command::Migrate)).await?,
        (None, Some(file), Command::Status { json }) if !file.exists() => {
            return status::run(None, &config, *json).await;
        }
        (None, Some(file), command) => {
            let (url, is_new) = (format!("sqlite:{}", file.display()).into(), !file.exists());
            let db = open(&url, is_new || matches!(command, Command::Migrate)).await?;
            if is_new {
                db.migrate().await?;
                eprintln!("No database is named, so Evenkeel's own data is kept in {}.", file.display());
            }
            db
        }
        (None, None, _) if let Some(path) = path => {
            bail!("{} has no source that is not commented out, and no `database`; or give --database", path.display())
        }
        (None, None, _) => {
            bail!("no database is named: give --database, or `database` or a source in the configuration")
        }
    };
    let mut exit = ExitCode::SUCCESS;
    match command {
        Command::Migrate => match db.migrate().await? {
            SCHEMA_VERSION => println!("The schema is already at version {SCHEMA_VERSION}."),
            _ => println!("The schema is now at version {SCHEMA_VERSION}."),
        },
        Command::Serve(listen) => service::work(db, &config, Some(listen)).await?,
        Command::Work => service::work(db, &config, None).await?,
        Command::Demo(_) | Command::Inspect(_) | Command::Statement(_) => unreachable!("they need no database"),
        Command::Reconcile { file, remote } => exit = file.reconcile(db, &config, &remote).await?,
        Command::Status { json } => exit = status::run(Some(db), &config, json).await?,
        Command::Verify { head } => exit = verify::run(db, head).await?,
        Command::User(command) => command.run(db).await?,
        Command::Limit(command) => command.run(db).await?,
        Command::Subscription(command) => command.run(db).await?,
        Command::Source(command) => command.run(db).await?,
    }
    db.close().await;
    Ok(exit)
}

async fn open(url: &SecretString, to_migrate: bool) -> Result<Db> {
    let url = url.expose_secret();
    let opened = if to_migrate { Db::connect(url, Access::Create).await } else { Db::open(url).await };
    match (opened, url.strip_prefix("sqlite:")) {
        (Err(Error::NoSuchDatabase), Some(path)) => bail!("there is no file {path}; `evenkeel migrate` creates one"),
        (opened, _) => Ok(opened?),
    }
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    comfy_table::Table::new().load_preset(comfy_table::presets::NOTHING).set_header(header).add_rows(rows).trim_fmt()
}
