//! `evenkeel grants`.

use anstream::println;
use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use evenkeel_core::Engine;
use evenkeel_core::db::Account;

#[derive(Args)]
pub struct Grants {
    kind: Kind,
    /// The account's name. On MySQL it may end in @HOST
    #[arg(long, value_name = "ACCOUNT")]
    to: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// For `serve`, `work`, a desktop app, and a program that uses the library
    Service,
    /// For a program that adds messages with a plain INSERT
    Producer,
    /// For `status`, `verify` and backups
    Reader,
}

impl Grants {
    pub fn print(self, engine: Engine) -> Result<()> {
        let is_plain = !self.to.is_empty() && self.to.chars().all(|c| c.is_alphanumeric() || "_-.@%:/".contains(c));
        ensure!(is_plain, "an account's name may have only letters, digits and _-.@%:/");
        let user = match (engine, self.to.rsplit_once('@')) {
            (Engine::Sqlite, _) => bail!("SQLite has no accounts; set the permissions of the file's folder instead"),
            (Engine::Postgres, _) => format!("\"{}\"", self.to),
            (Engine::MySql, Some((name, host))) => format!("'{name}'@'{host}'"),
            (Engine::MySql, None) => format!("'{}'", self.to),
        };
        let account = match self.kind {
            Kind::Service => Account::Service,
            Kind::Producer => Account::Producer,
            Kind::Reader => Account::Reader,
        };
        println!("{}", account.grants(engine, &user).join("\n"));
        Ok(())
    }
}
