//! A database of one test's own.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use evenkeel_bench::Database;
use evenkeel_console::audit;
use evenkeel_core::db::Sql;
use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::{Db, Engine};
use evenkeel_domain::{Amount, millis};
use evenkeel_sandbox::Dialect;
use serde::de::DeserializeOwned;

pub struct Store {
    pub db: Db,
    pub url: String,
    pub engine: Engine,
    /// The protocol in which its shop's payments are made, if not Evenkeel's own.
    pub dialect: Option<Dialect>,
    database: Database,
    tampered: AtomicBool,
}

impl Store {
    pub async fn new(engine: Engine) -> Self {
        let store = Self::empty(engine).await;
        store.db.migrate().await.unwrap();
        store
    }

    pub async fn paid_through(dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..Self::new(Engine::Sqlite).await }
    }

    /// Without any table.
    pub async fn empty(engine: Engine) -> Self {
        let database = Database::empty(engine).await.unwrap();
        let (db, url) = (database.db.clone(), database.url.clone());
        Self { db, url, engine, dialect: None, database, tampered: AtomicBool::new(false) }
    }

    /// A view of a SQLite file that something else owns.
    pub async fn of_file(path: &Path) -> Self {
        let url = format!("sqlite:{}", path.display());
        let mut store = Self { db: Db::open(&url).await.unwrap(), url, ..Self::empty(Engine::Sqlite).await };
        store.database.db = store.db.clone();
        store
    }

    pub fn folder(&self) -> &Path {
        self.database.folder()
    }

    pub fn later(&self, by: Duration) {
        self.db.set_clock_offset_ms(self.db.clock_offset_ms() + millis(by));
    }

    pub async fn execute(&self, sql: impl Into<Sql>) {
        let sql = sql.into();
        self.db.transact(|tx| Box::pin(tx.execute(sql.clone()))).await.unwrap();
    }

    /// Breaks the stored data on purpose, past the triggers that guard it.
    pub async fn tamper(&self, sql: impl Into<Sql>) {
        if !self.tampered.swap(true, Ordering::Relaxed) {
            match self.engine {
                Engine::Postgres => self.execute("DROP FUNCTION ek_append_only CASCADE").await,
                Engine::Sqlite => {
                    for name in self.column::<String>("SELECT name FROM sqlite_schema WHERE type = 'trigger'").await {
                        self.execute(format!("DROP TRIGGER {name}")).await;
                    }
                }
                Engine::MySql => {}
            }
        }
        self.execute(sql).await;
    }

    pub async fn rows<T: DeserializeOwned + Send>(&self, sql: impl Into<Sql>) -> Vec<T> {
        let sql = sql.into();
        self.db.snapshot(|tx| Box::pin(tx.all(sql))).await.unwrap()
    }

    pub async fn column<T: DeserializeOwned + Send>(&self, sql: impl Into<Sql>) -> Vec<T> {
        self.rows::<(T,)>(sql).await.into_iter().map(|(value,)| value).collect()
    }

    /// `from` is a table, and perhaps a condition.
    pub async fn count(&self, from: &str) -> i64 {
        self.column(format!("SELECT COUNT(*) FROM {from}")).await[0]
    }

    pub async fn credit(&self, account: &str, value: i64, unit: &str) -> i64 {
        let posting = &Posting::credit(account, Amount::new(value, unit));
        self.db.transact(|tx| Box::pin(ledger::post(tx, posting))).await.unwrap()
    }

    pub async fn balance(&self, account: &str) -> i64 {
        self.db.snapshot(|tx| Box::pin(ledger::balance(tx, account))).await.unwrap().map_or(0, |balance| balance.value)
    }

    pub async fn assert_sound(&self) {
        self.database.verify().await.unwrap();
        assert_eq!(self.db.snapshot(|tx| Box::pin(audit::verify(tx, None))).await.unwrap().broken_at, None);
    }

    pub async fn finish(self) {
        if !self.tampered.load(Ordering::Relaxed) {
            self.assert_sound().await;
        }
        self.discard().await;
    }

    pub(crate) async fn discard(self) {
        self.database.discard().await.unwrap();
    }
}
