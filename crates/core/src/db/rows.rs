//! Writes many rows in one round trip.

use super::{Engine, Sql, Tx, Value};
use crate::{Error, Result};

/// Keeps a statement well below every engine's limit on arguments, of which SQLite's 32,766 is the lowest.
const ROWS_PER_STATEMENT: usize = 500;
/// More rows than this go to PostgreSQL as one array for each column.
const FEW: usize = 2;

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

    /// Adds one row, with a value for each column: `args![…]`.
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

    /// The assignments by which [an upsert](Tx::upsert) replaces every column but those in `kept`.
    pub fn all_but(&self, kept: &str) -> String {
        let columns =
            self.columns.split(',').map(str::trim).filter(|it| kept.split(',').all(|kept| kept.trim() != *it));
        Vec::from_iter(columns.map(|column| format!("{column} = [new {column}]"))).join(", ")
    }

    fn chunks(self) -> impl Iterator<Item = Self> {
        let (table, columns, mut rows) = (self.table, self.columns, self.rows.into_iter());
        let chunk = move || Self::new(table, columns).with_all(rows.by_ref().take(ROWS_PER_STATEMENT));
        std::iter::repeat_with(chunk).take_while(|chunk| !chunk.rows.is_empty())
    }

    fn unnest(self) -> Sql {
        let mut columns = Vec::from_iter(self.rows[0].iter().map(|_| Vec::with_capacity(self.rows.len())));
        for row in self.rows {
            columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        }
        Sql::from("unnest").then(Sql::tuple(columns.into_iter().map(Value::List).collect()))
    }

    fn insert(self, engine: Engine) -> Sql {
        let insert = Sql::from(format!("INSERT INTO {} ({})", self.table, self.columns));
        if engine == Engine::Postgres && self.rows.len() > FEW {
            return insert.then("SELECT * FROM").then(self.unnest());
        }
        insert.then("VALUES").then(Sql::join(",", self.rows.into_iter().map(Sql::tuple)))
    }

    fn update(self, engine: Engine) -> Sql {
        let (table, all, rows) = (self.table, self.columns, &self.rows);
        let (key, columns) = all.split_once(',').unwrap_or((all, ""));
        if engine == Engine::Postgres {
            let assignments =
                Vec::from_iter(columns.split(',').map(|column| format!("{column} = v.{}", column.trim())));
            let update = Sql::from(format!("UPDATE {table} t SET {} FROM", assignments.join(",")));
            return update.then(self.unnest()).then(format!("v ({all}) WHERE t.{key} = v.{key}"));
        }
        let assignments = columns.split(',').zip(1..).map(|(column, index)| {
            let cases = rows.iter().flat_map(|row| [row[0].clone(), row[index].clone()]).collect();
            Sql::new(format!("{column} = CASE {key}{} END", " WHEN ? THEN ?".repeat(rows.len())), cases)
        });
        Sql::from(format!("UPDATE {table} [by_key] SET"))
            .then(Sql::join(",", assignments))
            .then(format!("WHERE {key} IN"))
            .then(Sql::tuple(rows.iter().map(|row| row[0].clone()).collect()))
    }
}

impl Tx<'_> {
    /// A key that is taken is an error. See [`Tx::insert_new`] and [`Tx::upsert`].
    pub async fn insert(&mut self, rows: Rows) -> Result<()> {
        self.in_chunks(rows, Rows::insert).await.map(drop)
    }

    /// Inserts one row, and returns the `id` that the database gave it.
    pub async fn insert_returning_id(&mut self, row: Rows) -> Result<i64> {
        self.generated_id(row.insert(self.engine())).await
    }

    /// Inserts one row unless a unique index holds its key, and says whether it did. If another transaction is
    /// inserting that key, this waits for it to end.
    ///
    /// Of several rows it says whether it inserted all. If not, it may have inserted some, so roll back.
    pub async fn insert_new(&mut self, rows: Rows) -> Result<bool> {
        let count = rows.rows.len() as u64;
        // On PostgreSQL a duplicate-key error would spoil the whole transaction.
        if self.engine() != Engine::MySql {
            let insert = |chunk: Rows, engine| chunk.insert(engine).then("ON CONFLICT DO NOTHING");
            return Ok(self.in_chunks(rows, insert).await? == count);
        }
        // MySQL reports an upsert that changed nothing as one matched row, just like an insert.
        match self.insert(rows).await {
            Err(Error::Database(sqlx::Error::Database(error))) if error.is_unique_violation() => {
                self.failed = false;
                Ok(false)
            }
            inserted => inserted.map(|()| true),
        }
    }

    /// Inserts the rows whose `key` is new. The others get the assignments in `set`, in which `[new column]` is the
    /// value that was offered, or stay as they are.
    pub async fn upsert(&mut self, rows: Rows, key: &str, set: Option<&str>) -> Result<()> {
        let clause = self.engine().on_conflict(key, set);
        self.in_chunks(rows, |chunk, engine| chunk.insert(engine).then(clause.as_str())).await.map(drop)
    }

    /// Updates existing rows. The first column is the primary key.
    pub async fn update(&mut self, rows: Rows) -> Result<()> {
        self.in_chunks(rows, Rows::update).await.map(drop)
    }

    async fn in_chunks(&mut self, rows: Rows, statement: impl Fn(Rows, Engine) -> Sql) -> Result<u64> {
        let mut matched = 0;
        for chunk in rows.chunks() {
            matched += self.execute(statement(chunk, self.engine())).await?;
        }
        Ok(matched)
    }
}
