//! The least that each kind of database account needs.

use super::{Db, Engine, dialect, migrate};
use crate::{Error, Result};

/// On MySQL, which has no triggers of ours, only the grants keep these from being rewritten.
const APPEND_ONLY: [&str; 2] = ["ek_entries", "ek_audit"];

/// A kind of account. The one that migrates owns the tables, and needs no grant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Account {
    /// A server, a worker, a desktop app or a program that uses this library.
    Service,
    /// A program that adds messages to the outbox with a plain `INSERT`.
    Producer,
    /// Whatever only looks: `status`, `verify` and backups.
    Reader,
}

impl Account {
    fn needs(self, table: &str) -> &'static [&'static str] {
        match self {
            Self::Service if APPEND_ONLY.contains(&table) => &["SELECT", "INSERT"],
            Self::Service if table != migrate::HISTORY => &["SELECT", "INSERT", "UPDATE", "DELETE"],
            Self::Service | Self::Reader => &["SELECT"],
            Self::Producer if table == "ek_outbox" => &["INSERT"],
            Self::Producer => &[],
        }
    }

    /// The statements that give `user` what this kind of account needs. `user` is SQL, as the server names an account.
    pub fn grants(self, engine: Engine, user: &str) -> Vec<String> {
        let needed = migrate::tables().map(|(table, _)| (table, self.needs(table))).filter(|(_, all)| !all.is_empty());
        let mut grants =
            Vec::from_iter(needed.map(|(table, all)| format!("GRANT {} ON {table} TO {user};", all.join(", "))));
        if (self, engine) == (Self::Reader, Engine::Postgres) {
            // pg_dump reads where each of them stands.
            let numbered = migrate::numbered_tables();
            grants.extend(numbered.map(|table| format!("GRANT SELECT ON SEQUENCE {table}_id_seq TO {user};")));
        }
        grants
    }
}

/// How a connection's privileges differ from those of an [`Account::Service`], each as in `INSERT on ek_audit`.
#[derive(Debug, Default, PartialEq)]
pub struct Privileges {
    pub missing: Vec<String>,
    pub needless: Vec<String>,
}

impl Db {
    /// Asks for the plan of each kind of statement on each table. That checks the privilege however it was granted,
    /// and runs nothing.
    pub async fn privileges(&self) -> Result<Privileges> {
        let mut found = Privileges::default();
        for (table, column) in migrate::tables() {
            for (privilege, statement) in [
                ("SELECT", format!("SELECT {column} FROM {table} WHERE 1 = 0")),
                ("INSERT", format!("INSERT INTO {table} ({column}) VALUES ('0')")),
                ("UPDATE", format!("UPDATE {table} SET {column} = {column} WHERE 1 = 0")),
                ("DELETE", format!("DELETE FROM {table} WHERE 1 = 0")),
            ] {
                let explain = &format!("EXPLAIN {statement}");
                let is_held = match self.rehearse(|tx| Box::pin(async move { Ok(tx.script(explain).await?) })).await {
                    Err(Error::Database(error)) if dialect::is_denied(&error) => false,
                    plan => plan.map(|()| true)?,
                };
                match (Account::Service.needs(table).contains(&privilege), is_held) {
                    (true, false) => found.missing.push(format!("{privilege} on {table}")),
                    (false, true) => found.needless.push(format!("{privilege} on {table}")),
                    _ => {}
                }
            }
        }
        Ok(found)
    }
}
