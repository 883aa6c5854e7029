//! A database that lasts for one run or one test.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use evenkeel_core::db::Access;
use evenkeel_core::{Db, Engine, id, verify};
use sqlx::{AssertSqlSafe, Connection, MySqlConnection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use url::Url;

pub struct Database {
    pub db: Db,
    pub url: String,
    folder: TempDir,
    name: String,
}

/// Sends statements as they are, on a connection of their own.
pub async fn script(url: &str, statements: String) -> sqlx::Result<()> {
    let statements = sqlx::raw_sql(AssertSqlSafe(statements));
    match Engine::of_url(url).map_err(|error| sqlx::Error::Configuration(error.into()))? {
        Engine::Sqlite => statements.execute(&mut SqliteConnection::connect(url).await?).await.map(drop),
        Engine::Postgres => statements.execute(&mut PgConnection::connect(url).await?).await.map(drop),
        Engine::MySql => statements.execute(&mut MySqlConnection::connect(url).await?).await.map(drop),
    }
}

fn server(engine: Engine) -> Result<String> {
    let variable = if engine == Engine::Postgres { "EVENKEEL_TEST_POSTGRES" } else { "EVENKEEL_TEST_MYSQL" };
    std::env::var(variable).with_context(|| format!("{variable} is not set; scripts/with-servers sets it"))
}

impl Database {
    /// Without any table.
    pub async fn empty(engine: Engine) -> Result<Self> {
        let (folder, name) = (TempDir::new()?, format!("test_{}", id::random(12).to_lowercase()));
        let url = if engine == Engine::Sqlite {
            format!("sqlite:{}", folder.path().join("shop.db").display())
        } else {
            script(&server(engine)?, format!("CREATE DATABASE {name}")).await?;
            let mut url = Url::parse(&server(engine)?)?;
            url.set_path(&name);
            url.into()
        };
        Ok(Self { db: Db::connect(&url, Access::Create).await?, url, folder, name })
    }

    pub async fn new(engine: Engine) -> Result<Self> {
        let database = Self::empty(engine).await?;
        database.db.migrate().await?;
        Ok(database)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// `from` is a table, and perhaps a condition.
    pub async fn count(&self, from: &str) -> Result<i64> {
        let select = format!("SELECT COUNT(*) FROM {from}");
        Ok(self.db.long_snapshot(|tx| Box::pin(tx.one::<(i64,)>(select))).await?.0)
    }

    /// The rules of `evenkeel verify`.
    pub async fn verify(&self) -> Result<()> {
        for rules in [verify::RULES, evenkeel_payments::verify::RULES, evenkeel_orders::verify::RULES] {
            let breaches = self.db.long_snapshot(|tx| Box::pin(verify::check(tx, rules))).await?;
            ensure!(breaches.is_empty(), "the stored data breaks its guarantees: {breaches:?}");
        }
        Ok(())
    }

    pub async fn discard(self) -> Result<()> {
        let (engine, name) = (self.db.engine(), &self.name);
        self.db.close().await;
        match engine {
            Engine::Sqlite => {}
            Engine::Postgres => script(&server(engine)?, format!("DROP DATABASE {name} WITH (FORCE)")).await?,
            Engine::MySql => script(&server(engine)?, format!("DROP DATABASE {name}")).await?,
        }
        Ok(())
    }
}

/// Reads an `--engine` option.
pub fn engine_named(name: &str) -> evenkeel_core::Result<Engine> {
    Engine::of_url(&format!("{name}:"))
}
