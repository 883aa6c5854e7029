//! A statement as one engine's driver takes it.

use sqlx::{AssertSqlSafe, Database, Encode, MySql, Postgres, Sqlite, Type};

use super::Value;

type Bound<DB> = sqlx::query::Query<'static, DB, <DB as Database>::Arguments>;

pub(super) struct Query {
    pub text: String,
    pub args: Vec<Value>,
    /// Whether the connection keeps it prepared.
    pub keeps_plan: bool,
}

impl Query {
    pub fn bound<DB>(self) -> Bound<DB>
    where
        DB: Lists + sqlx::database::HasStatementCache,
        Option<i64>: Encode<'static, DB> + Type<DB>,
        Option<String>: Encode<'static, DB> + Type<DB>,
    {
        fn bind<DB: Lists>(query: Bound<DB>, arg: Value) -> Bound<DB>
        where
            Option<i64>: Encode<'static, DB> + Type<DB>,
            Option<String>: Encode<'static, DB> + Type<DB>,
        {
            match arg {
                Value::Int(number) => query.bind(number),
                Value::Text(text) => query.bind(text),
                Value::List(values) => DB::bind_list(query, values, bind),
            }
        }
        self.args.into_iter().fold(sqlx::query(AssertSqlSafe(self.text)), bind).persistent(self.keeps_plan)
    }
}

pub(super) trait Lists: Database {
    fn bind_list(query: Bound<Self>, values: Vec<Value>, bind: fn(Bound<Self>, Value) -> Bound<Self>) -> Bound<Self> {
        values.into_iter().fold(query, bind)
    }
}

impl Lists for Sqlite {}

impl Lists for MySql {}

impl Lists for Postgres {
    /// A list of mixed types ends up too short in both, and is sent as neither, so that its statement fails.
    fn bind_list(query: Bound<Self>, values: Vec<Value>, _: fn(Bound<Self>, Value) -> Bound<Self>) -> Bound<Self> {
        let (mut numbers, mut texts) = (Vec::new(), Vec::new());
        for value in values {
            match value {
                Value::Int(number) => numbers.push(number),
                Value::Text(text) => texts.push(text),
                Value::List(_) => return query,
            }
        }
        match (numbers.is_empty(), texts.is_empty()) {
            (_, true) => query.bind(numbers),
            (true, _) => query.bind(texts),
            _ => query,
        }
    }
}
