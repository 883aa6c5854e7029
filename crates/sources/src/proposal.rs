//! Proposes a mapping for a table, from its columns' names and types and the statuses that it holds.

use evenkeel_domain::{Epoch, Kind, State, StatusValue, TableDraft, TimeColumn, Trouble, TroubleKind};

use crate::catalog::{self, Class, Column, Index, Relation, word};
use crate::link::Visit;
use crate::time::{self, Written};
use crate::{Database, Result, value};

/// Statuses are counted among this many of the latest rows. One that only older rows have shows as unmapped.
const SAMPLED_ROWS: usize = 100_000;
const MOST_VALUES: usize = 50;
/// An epoch above this is in milliseconds: as seconds it would be past the year 5000.
const MOST_SECONDS: i64 = 100_000_000_000;

const ORDER_NUMBERS: &[&str] = &["orderno", "ordersn", "ordernumber", "ordernum", "ordercode", "orderid"];
const STATUSES: &[&str] = &["status", "state", "orderstatus", "orderstate", "statusname"];
/// An outbox without a status has one of these, which is NULL until its row is sent.
const SENT: &[&str] = &["publishedat", "sentat", "processedat", "dispatchedat", "deliveredat", "processedon"];
const CREATED: &[&str] = &["createdat", "createtime", "createdtime", "created", "gmtcreate", "addtime", "placedat"];
const AMOUNTS: &[&str] = &["payamount", "grandtotal", "total", "totalamount", "amount", "totalprice", "totalfee"];
const REFERENCES: &[&str] = &["outtradeno", "paymentreference", "paymentref", "payref", "paymentintentid", "reference"];

/// `status` is the column that the person has chosen, if not the proposed one.
pub async fn propose(
    database: &Database,
    schema: Option<&str>,
    table: &str,
    status: Option<&str>,
) -> Result<TableDraft> {
    let wrong = |problem: String| Trouble::new(TroubleKind::Mapping, problem);
    database
        .visit(async |visit| {
            let relation = catalog::relation(visit, schema, table).await?;
            let relation =
                relation.ok_or_else(|| wrong(format!("there is no table \"{table}\" that this account can read")))?;
            let status = match status {
                Some(name) => {
                    Some(relation.find(name).ok_or_else(|| wrong(format!("{table} has no column \"{name}\"")))?)
                }
                None => status_column(&relation),
            };
            let indexes = catalog::indexes(visit, &relation).await?;
            let primary = indexes.iter().find(|index| index.is_primary).map_or(&[][..], |index| &index.columns);
            let (kind, is_order) = kind(&relation.name);
            let number = named(&relation, ORDER_NUMBERS);
            let times = time_columns(visit, &relation).await?;
            let created = named(&relation, CREATED).map(|column| &column.name);
            let amount =
                named(&relation, AMOUNTS).filter(|column| matches!(column.class, Class::Integer | Class::Number));
            Ok(TableDraft {
                schema: relation.schema.clone(),
                table: relation.name.clone(),
                columns: relation.columns.iter().map(|column| column.name.clone()).collect(),
                kind,
                key: key(&relation, &indexes, number.filter(|_| is_order)),
                primary: primary.into(),
                order: number.filter(|_| !is_order).map(|column| column.name.clone()),
                status: status.map(|column| column.name.clone()),
                values: values(visit, &relation, status, primary).await?,
                since: times
                    .iter()
                    .find(|time| Some(&time.name) == created)
                    .or(times.first())
                    .map(|time| time.name.clone()),
                times,
                amount: amount.map(|column| column.name.clone()),
                currency: named(&relation, &["currency", "currencycode"]).map(|it| it.name.clone()).unwrap_or_default(),
                minor: amount.is_some_and(|column| column.class == Class::Integer),
                remote: None,
                reference: named(&relation, REFERENCES).or(number).map(|column| column.name.clone()),
                repair: None,
            })
        })
        .await
}

/// A name without its case and its separators.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn named<'r>(relation: &'r Relation, names: &[&str]) -> Option<&'r Column> {
    names.iter().find_map(|name| relation.columns.iter().find(|column| bare(&column.name) == *name))
}

pub(crate) fn status_column(relation: &Relation) -> Option<&Column> {
    named(relation, STATUSES)
        .or_else(|| relation.columns.iter().find(|column| bare(&column.name).ends_with("status")))
        .or_else(|| named(relation, SENT).filter(|_| kind(&relation.name).0 == Kind::Message))
}

/// Whether its name suggests that a table has to do with the course of an order.
pub(crate) fn is_promising(table: &str) -> bool {
    kind(table).0 != Kind::Saga
        || ["saga", "pay", "refund", "ship", "trade"].iter().any(|word| bare(table).contains(word))
}

/// The kind, and whether the rows are the orders themselves.
fn kind(table: &str) -> (Kind, bool) {
    let name = bare(table);
    if ["outbox", "inbox", "message", "event", "job", "queue", "task"].iter().any(|word| name.contains(word)) {
        (Kind::Message, false)
    } else if ["order", "orders", "orderinfo", "purchase", "purchases"].iter().any(|word| name.ends_with(word)) {
        (Kind::Order, true)
    } else {
        (Kind::Saga, false)
    }
}

/// An order is known by its number, if that is unique, since that is what customers and other tables have.
fn key(relation: &Relation, indexes: &[Index], number: Option<&Column>) -> Vec<String> {
    let by_number =
        indexes.iter().find(|index| index.is_unique && number.is_some_and(|it| index.columns == [it.name.as_str()]));
    let index =
        by_number.or(indexes.iter().find(|index| index.is_primary)).or(indexes.iter().find(|index| index.is_unique));
    let column = || number.or(relation.find("id")).or(relation.columns.first()).map(|column| column.name.clone());
    index.map_or_else(|| column().into_iter().collect(), |index| index.columns.clone())
}

/// A column that is not of a time's type is one if its name and one of its values say so.
async fn time_columns(visit: &mut Visit, relation: &Relation) -> Result<Vec<TimeColumn>> {
    let (engine, mut times) = (visit.engine(), Vec::new());
    for column in &relation.columns {
        let found = |epoch, needs_zone| TimeColumn { name: column.name.clone(), epoch, needs_zone };
        let is_typed = matches!(column.class, Class::LocalTime | Class::Instant);
        if is_typed && engine != crate::dialect::Engine::Sqlite {
            times.push(found(None, column.class == Class::LocalTime));
            continue;
        }
        let name = column.name.to_lowercase();
        if !is_typed
            && !column.name.ends_with("At")
            && !["_at", "_on", "_ms", "time", "date", "created"].iter().any(|end| name.ends_with(end))
        {
            continue;
        }
        let sql = format!("SELECT {} FROM {} LIMIT 200", engine.read_beginning(column), relation.sql(engine));
        let samples: Vec<_> = visit.all(&sql, &[]).await?.iter().map(|row| word(row, 0)).collect();
        let largest = samples.iter().filter_map(|sample| sample.split('.').next()?.parse::<i64>().ok()).max();
        times.extend(match (samples.iter().find_map(|sample| time::written(sample)), largest) {
            (Some(written), _) => Some(found(None, matches!(written, Written::Local(_)))),
            (None, Some(MOST_SECONDS..)) => Some(found(Some(Epoch::Ms), false)),
            (None, Some(100_000_000..)) => Some(found(Some(Epoch::S), false)),
            _ => is_typed.then(|| found(None, true)),
        });
    }
    Ok(times)
}

/// Without a status, there is one value that every row has.
async fn values(
    visit: &mut Visit,
    relation: &Relation,
    status: Option<&Column>,
    primary: &[String],
) -> Result<Vec<StatusValue>> {
    let engine = visit.engine();
    let is_mark = status.is_some_and(|column| SENT.contains(&bare(&column.name).as_str()));
    let read = |column: &Column| match is_mark {
        true => engine.text(&format!("CASE WHEN {} IS NOT NULL THEN 1 END", engine.quote(&column.name))),
        false => engine.read_beginning(column),
    };
    let latest = primary.first().map(|name| format!("ORDER BY {}.{} DESC", relation.sql(engine), engine.quote(name)));
    let sql = format!(
        "SELECT found, {} FROM (SELECT {} AS found FROM {} {} LIMIT {SAMPLED_ROWS}) AS latest GROUP BY found LIMIT {}",
        engine.text("COUNT(*)"),
        status.map_or(engine.text("1"), read),
        relation.sql(engine),
        latest.unwrap_or_default(),
        MOST_VALUES + 1
    );
    let mut rows = visit.all(&sql, &[]).await?;
    if let (Some(Column { name, .. }), true) = (status, rows.len() > MOST_VALUES) {
        let problem = format!("{name} holds more than {MOST_VALUES} different values, so it is not a status");
        return Err(Trouble::new(TroubleKind::Mapping, problem));
    }
    if is_mark && rows.iter().all(|row| row[0].is_some()) {
        rows.push(vec![None, Some(b"0".into())]);
    }
    rows.sort_by_key(|row| (word(row, 0).parse::<i64>().ok(), row[0].clone()));
    let value = |row: &crate::link::Cells| {
        let found = word(row, 0);
        let when = match status.map(|column| (column_in_sql(engine, &column.name), column.class)) {
            None => "1 = 1".into(),
            Some((name, _)) if row[0].is_none() => format!("{name} IS NULL"),
            Some((name, _)) if is_mark => format!("{name} IS NOT NULL"),
            Some((name, class)) if class != Class::Text && value::is_number(&found) && !is_enum(engine, class) => {
                format!("{name} = {found}")
            }
            Some((name, _)) => format!("{name} = {}", engine.string(&found)),
        };
        let marked = if row[0].is_none() { State::Waiting } else { State::Done };
        let (state, paid) = if is_mark { Some((marked, None)) } else { meaning(&found) }.unzip();
        // A job or a message that is cancelled says nothing of money.
        let paid = paid.filter(|_| kind(&relation.name).0 != Kind::Message);
        let label =
            if found.chars().any(char::is_alphabetic) { found.chars().take(30).collect() } else { String::new() };
        StatusValue {
            when,
            rows: word(row, 1).parse().unwrap_or(0),
            state,
            label,
            paid: paid.flatten(),
            stuck_after: String::new(),
        }
    };
    Ok(rows.iter().map(value).collect())
}

/// PostgreSQL compares an enum only with a string, even if its labels are digits.
fn is_enum(engine: crate::dialect::Engine, class: Class) -> bool {
    engine == crate::dialect::Engine::Postgres && class == Class::Other
}

/// The usual names need no quotes, and read better without.
fn column_in_sql(engine: crate::dialect::Engine, name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') && name.contains("stat");
    if is_plain { name.into() } else { engine.quote(name) }
}

/// Only words that mean the same everywhere. A number means nothing until a person says so.
fn meaning(status: &str) -> Option<(State, Option<bool>)> {
    Some(match bare(status).as_str() {
        "unpaid" | "awaitingpayment" | "pendingpayment" => (State::Waiting, Some(false)),
        "new" | "pending" | "queued" | "waiting" => (State::Waiting, None),
        "processing" | "running" | "inprogress" => (State::Running, None),
        "compensating" | "rollingback" | "refunding" => (State::Compensating, None),
        "dead" => (State::Blocked, None),
        "complete" | "completed" | "delivered" | "done" | "sent" | "succeeded" | "success" => (State::Done, None),
        "canceled" | "cancelled" => (State::Undone, Some(false)),
        "refunded" => (State::Undone, Some(true)),
        "compensated" | "rolledback" => (State::Undone, None),
        _ => return None,
    })
}
