//! Which configuration and which database a command works with.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use evenkeel_app::config::{Config, ConfigError};
use evenkeel_core::db::Access;
use evenkeel_core::{Db, Error};
use secrecy::{ExposeSecret, SecretString};

const DEFAULT_CONFIG: &str = "evenkeel.toml";
/// Beside a configuration that has sources and names no database.
const DEFAULT_DATABASE: &str = "evenkeel.db";

#[derive(clap::Args)]
pub struct Options {
    /// The configuration file [default: evenkeel.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE", env = "EVENKEEL_CONFIG")]
    config: Option<PathBuf>,
    /// sqlite:PATH, postgres://… or mysql://…, instead of the configuration's
    #[arg(long, global = true, value_name = "URL", env = "EVENKEEL_DATABASE_URL", hide_env_values = true)]
    database: Option<String>,
}

pub struct Location {
    pub url: SecretString,
    /// No database is named, and the file that takes its place has yet to be made.
    pub is_unmade: bool,
}

impl Options {
    pub fn path(&self) -> Option<&Path> {
        self.config.as_deref().or(Some(Path::new(DEFAULT_CONFIG)).filter(|path| path.exists()))
    }

    pub fn config(&self) -> Result<Config, ConfigError> {
        Ok(self.path().map(Config::read).transpose()?.unwrap_or_default())
    }

    pub fn location(&self, config: &Config) -> Result<Location> {
        let named = self.database.as_deref().map_or_else(|| config.database(), |url| Ok(Some(url.into())))?;
        match (named, self.path()) {
            (Some(url), _) => Ok(Location { url, is_unmade: false }),
            (None, Some(path)) if config.has_sources() => {
                let file = path.with_file_name(DEFAULT_DATABASE);
                Ok(Location { url: format!("sqlite:{}", file.display()).into(), is_unmade: !file.exists() })
            }
            (None, Some(path)) => {
                bail!(
                    "{} has no source that is not commented out, and no `database`; or give --database",
                    path.display()
                )
            }
            (None, None) => {
                bail!("no database is named: give --database, or `database` or a source in the configuration")
            }
        }
    }
}

impl Location {
    /// Without a look at its schema.
    pub async fn connect(&self, config: &Config, access: Access) -> Result<Db> {
        let url = self.url.expose_secret();
        match (Db::connect_with(url, access, config.pool).await, url.strip_prefix("sqlite:")) {
            (Err(Error::NoSuchDatabase), Some(path)) => {
                bail!("there is no file {path}; `evenkeel migrate` creates one")
            }
            (connected, _) => Ok(connected?),
        }
    }

    pub async fn open(&self, config: &Config) -> Result<Db> {
        let db = self.connect(config, if self.is_unmade { Access::Create } else { Access::Existing }).await?;
        if self.is_unmade {
            db.migrate().await?;
            let file = self.url.expose_secret().trim_start_matches("sqlite:");
            eprintln!("No database is named, so Evenkeel's own data is kept in {file}.");
        }
        db.check_schema().await?;
        Ok(db)
    }
}
