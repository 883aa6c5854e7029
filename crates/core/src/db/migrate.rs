//! Creates and upgrades the `ek_` tables. sqlx's migrator is not used: it holds no lock on MariaDB or SQLite.

use std::time::Duration;

use super::{Db, Engine, Rows, Tx};
use crate::{Error, Result, args, id, sql};

/// For each version from 1: SQLite, PostgreSQL, MySQL.
const MIGRATIONS: &[[&str; 3]] = &[[
    include_str!("../../../../migrations/sqlite/0001_schema.sql"),
    include_str!("../../../../migrations/postgres/0001_schema.sql"),
    include_str!("../../../../migrations/mysql/0001_schema.sql"),
]];

/// The version that [`Db::migrate`] leads to, and [`Db::open`] insists on.
pub const SCHEMA_VERSION: i64 = MIGRATIONS.len() as i64;

/// The table of the versions that have been applied.
pub(super) const HISTORY: &str = "ek_migrations";

const LOCK_ATTEMPTS: u32 = 60;

/// Each table's name, and the rest of the statement that creates it.
fn definitions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let statements = scripts(Engine::Postgres).flat_map(|(_, script)| script.split("\nCREATE TABLE ").skip(1));
    statements.filter_map(|statement| statement.split_once(" (\n"))
}

/// Every table, with its first column.
pub(super) fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    let with_column = |(table, columns): (_, &'static str)| Some((table, columns.split_whitespace().next()?));
    definitions().filter_map(with_column).chain([(HISTORY, "version")])
}

/// The tables whose `id` the database gives.
pub(super) fn numbered_tables() -> impl Iterator<Item = &'static str> {
    let is_numbered = |columns: &str| columns.lines().next().is_some_and(|id| id.contains("IDENTITY"));
    definitions().filter(move |(_, columns)| is_numbered(columns)).map(|(table, _)| table)
}

fn scripts(engine: Engine) -> impl Iterator<Item = (i64, &'static str)> {
    (1..).zip(MIGRATIONS).map(move |(version, [sqlite, postgres, mysql])| match engine {
        Engine::Sqlite => (version, *sqlite),
        Engine::Postgres => (version, *postgres),
        Engine::MySql => (version, *mysql),
    })
}

impl Db {
    /// Succeeds if the schema is exactly the one that this program knows.
    pub async fn check_schema(&self) -> Result<()> {
        match self.snapshot(|tx| Box::pin(applied_version(tx))).await? {
            0 => Err(Error::NotMigrated),
            SCHEMA_VERSION => Ok(()),
            found => Err(Error::SchemaOlder { found, known: SCHEMA_VERSION }),
        }
    }

    /// Applies what is missing, and returns the version that it found. Safe from many processes at once.
    pub async fn migrate(&self) -> Result<i64> {
        for _ in 1..LOCK_ATTEMPTS {
            match self.migrate_once().await {
                Err(Error::Conflict) => tokio::time::sleep(Duration::from_millis(rand::random_range(20..200))).await,
                result => return result,
            }
        }
        self.migrate_once().await
    }

    async fn migrate_once(&self) -> Result<i64> {
        // A schema that is refused must be left as it is, down to its journal mode.
        self.snapshot(|tx| Box::pin(applied_version(tx))).await?;
        if self.engine() == Engine::Sqlite {
            Tx::new(self, self.pools.acquire(true).await?).script("PRAGMA journal_mode = WAL").await?;
        }
        // This connection is closed rather than released, which also frees MySQL's lock after a failure.
        let mut tx = self.begin(self.engine().begin_write(), "", true).await?;
        lock(&mut tx).await?;
        let found = applied_version(&mut tx).await?;
        for (version, script) in scripts(self.engine()).filter(|(version, _)| *version > found) {
            tx.script(
                "CREATE TABLE IF NOT EXISTS ek_migrations \
                 (version BIGINT PRIMARY KEY, checksum VARCHAR(64) NOT NULL, applied_at BIGINT NOT NULL)",
            )
            .await?;
            tx.script(script).await?;
            let row = args![version, id::sha256(script), tx.now()];
            tx.insert(Rows::new(HISTORY, "version, checksum, applied_at").with(row)).await?;
        }
        tx.script("COMMIT").await?;
        Ok(found)
    }
}

async fn lock(tx: &mut Tx<'_>) -> Result<()> {
    let held = match tx.engine() {
        Engine::Sqlite => true,
        // The number is "evenkeel" in ASCII.
        Engine::Postgres => tx.execute("SELECT pg_advisory_xact_lock(7311142570005194092)").await.map(|_| true)?,
        // The timeout is positive, because MariaDB answers NULL to a negative one. Names are server-wide.
        Engine::MySql => {
            let lock = "SELECT GET_LOCK(CONCAT('evenkeel:', LEFT(DATABASE(), 55)), 5)";
            tx.one::<(Option<i64>,)>(lock).await? == (Some(1),)
        }
    };
    if held { Ok(()) } else { Err(Error::Conflict) }
}

/// The database's version, 0 for none, unless it is one that this program cannot work with or upgrade.
async fn applied_version(tx: &mut Tx<'_>) -> Result<i64> {
    if tx.one::<(i64,)>(sql!(tx.engine().count_tables_named(), HISTORY)).await? == (0,) {
        return Ok(0);
    }
    let applied: Vec<(i64, String)> = tx.all("SELECT version, checksum FROM ek_migrations ORDER BY version").await?;
    let found = applied.last().map_or(0, |(version, _)| *version);
    if found > SCHEMA_VERSION {
        return Err(Error::SchemaNewer { found, known: SCHEMA_VERSION });
    }
    match scripts(tx.engine()).zip(applied).find(|((version, script), row)| *row != (*version, id::sha256(script))) {
        Some(((version, _), _)) => Err(Error::SchemaDiffers { version }),
        None => Ok(found),
    }
}
