//! Writes many rows in one round trip.

use super::{Engine, Sql, Tx, Value};
use crate::{Error, Result};

/// Keeps a statement well below every engine's limit on arguments, of which SQLite's 32,766 is the lowest.
const ROWS_PER_STATEMENT: usize = 500;

/// Rows for some columns of one table. Writing none costs nothing.
#[derive(Debug)]
pub struct Rows {
    table: &'static str,
    columns: &'static str,
    rows: Vec<Vec<Value>>,
}

impl Rows {
    /// `columns` are separated by commas.
    pub fn new(table: &'static str, columns: &'static str) -> Self {
        Self { table, columns, rows: Vec::new() }
    }

    pub fn push(&mut self, row: Vec<Value>) {
        self.rows.push(row);
    }

    pub fn with(mut self, row: Vec<Value>) -> Self {
        self.push(row);
        self
    }

    pub fn with_all(mut self, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        self.rows.extend(rows);
        self
    }

    fn insert(&self, rows: &[Vec<Value>]) -> Sql {
        Sql::from(format!("INSERT INTO {} ({}) VALUES", self.table, self.columns))
            .then(Sql::join(",", rows.iter().cloned().map(Sql::tuple)))
    }

    fn update(&self, rows: &[Vec<Value>]) -> Sql {
        let (key, columns) = self.columns.split_once(',').unwrap_or((self.columns, ""));
        let assignments = columns.split(',').zip(1..).map(|(column, index)| {
            let cases = rows.iter().flat_map(|row| [row[0].clone(), row[index].clone()]).collect();
            Sql::new(format!("{column} = CASE {key}{} END", " WHEN ? THEN ?".repeat(rows.len())), cases)
        });
        Sql::from(format!("UPDATE {} [by_key] SET", self.table))
            .then(Sql::join(",", assignments))
            .then(format!("WHERE {key} IN"))
            .then(Sql::tuple(rows.iter().map(|row| row[0].clone()).collect()))
    }
}

impl Tx<'_> {
    pub async fn insert(&mut self, rows: Rows) -> Result<()> {
        self.in_chunks(&rows, |chunk| rows.insert(chunk)).await
    }

    /// Inserts one row, and returns the `id` that the database gave it.
    pub async fn insert_returning_id(&mut self, row: Rows) -> Result<i64> {
        self.generated_id(row.insert(&row.rows)).await
    }

    /// Inserts one row unless a unique index holds its key, and says whether it did. If another transaction is
    /// inserting that key, this waits for it to end.
    pub async fn insert_new(&mut self, row: Rows) -> Result<bool> {
        let insert = row.insert(&row.rows);
        // On PostgreSQL a duplicate-key error would spoil the whole transaction.
        if self.engine() != Engine::MySql {
            return Ok(self.execute(insert.then("ON CONFLICT DO NOTHING")).await? == 1);
        }
        // MySQL reports an upsert that changed nothing as one matched row, just like an insert.
        match self.execute(insert).await {
            Err(Error::Database(sqlx::Error::Database(error))) if error.is_unique_violation() => {
                self.failed = false;
                Ok(false)
            }
            inserted => inserted.map(|_| true),
        }
    }

    /// Inserts the rows whose `key` is new. The others get the assignments in `set`, in which `[new column]` is the
    /// value that was offered, or stay as they are.
    pub async fn upsert(&mut self, rows: Rows, key: &str, set: Option<&str>) -> Result<()> {
        let clause = self.engine().on_conflict(key, set);
        self.in_chunks(&rows, |chunk| rows.insert(chunk).then(clause.as_str())).await
    }

    /// Updates existing rows. The first column is the primary key.
    pub async fn update(&mut self, rows: Rows) -> Result<()> {
        self.in_chunks(&rows, |chunk| rows.update(chunk)).await
    }

    async fn in_chunks(&mut self, rows: &Rows, statement: impl Fn(&[Vec<Value>]) -> Sql) -> Result<()> {
        for chunk in rows.rows.chunks(ROWS_PER_STATEMENT) {
            self.execute(statement(chunk)).await?;
        }
        Ok(())
    }
}
