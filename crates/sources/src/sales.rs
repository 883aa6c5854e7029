//! What a table says of its payments and refunds, for comparing with what a provider says.

use std::ops::Range;
use std::time::Duration;

use evenkeel_domain::Timestamp;

use crate::catalog::{self, Column, Relation};
use crate::definition::Placed;
use crate::dialect::{Arguments, Engine};
use crate::guard::{self, Guarded};
use crate::link::{Cells, Visit};
use crate::mapping::{Statements, Time};
use crate::reader::Reader;
use crate::time::Clock;
use crate::{MOST_LISTED, Place, Result, Row, Source, Zone, value};

/// [`Clock::not_before`] may take in this much more.
const COARSE_BY: Duration = Duration::from_hours(3 * 24);
const KEYS_PER_QUERY: usize = 200;

/// A row, with all that it says of its money. Sums are in the smallest part of its amount's currency.
#[derive(Debug, Clone, PartialEq)]
pub struct Sale {
    pub row: Row,
    pub created: Option<Timestamp>,
    pub paid_at: Option<Timestamp>,
    pub other_tender: i64,
    /// `None` if the table does not tell.
    pub refunded: Option<i64>,
    pub refunded_at: Option<Timestamp>,
    /// It is not among the rows that are paid through the table's remote.
    pub is_paid_elsewhere: bool,
}

/// The columns that only a comparison reads, fitted to their table.
#[derive(Debug)]
pub(crate) struct Terms {
    reference: Option<Column>,
    created: Option<Clock>,
    paid_at: Option<Clock>,
    refunded_at: Option<Clock>,
    other_tender: Option<Column>,
    refunded: Option<Column>,
    pub only: Option<Guarded>,
}

impl Terms {
    pub fn fit(engine: Engine, placed: &Placed, relation: &Relation, zone: Option<Zone>) -> Result<Self> {
        let Placed { table, place, extension, .. } = placed;
        let none = Statements::default();
        let statements = table.check.as_ref().map_or(&none, |check| &check.statements);
        let at = |key| extension.at("check").at("statements").at(key);
        let column = |name: Option<&String>, place: Place| name.map(|name| relation.column(name, &place)).transpose();
        let clock = |time: &Option<Time>, place: Place| {
            let fit =
                |time: &Time| Clock::new(engine, relation.column(&time.column, &place)?, time, zone, place.clone());
            time.as_ref().map(fit).transpose()
        };
        let guarded = |sql: &String| guard::condition(engine, sql).map_err(|why| at("where").wrong(why));
        Ok(Self {
            reference: column(
                table.check.as_ref().map(|check| &check.reference),
                extension.at("check").at("reference"),
            )?,
            created: clock(&table.created, place.at("created"))?,
            paid_at: clock(&statements.paid_at, at("paid_at"))?,
            refunded_at: clock(&statements.refunded_at, at("refunded_at"))?,
            other_tender: column(table.other_tender.as_ref(), extension.at("other_tender"))?,
            refunded: column(statements.refunded.as_ref(), at("refunded"))?,
            only: statements.only.as_ref().map(guarded).transpose()?,
        })
    }
}

impl Reader {
    pub fn select_sales(&self, condition: &str) -> String {
        let Terms { created, paid_at, refunded_at, other_tender, refunded, only, .. } = &self.terms;
        let clocks = [created, paid_at, refunded_at].map(|clock| clock.as_ref().map(|clock| &clock.column));
        let columns = clocks.into_iter().chain([other_tender.as_ref(), refunded.as_ref()]);
        let mut more: Vec<_> =
            columns.map(|column| column.map_or("NULL".into(), |column| self.engine.read(column))).collect();
        more.extend(only.iter().map(|only| self.engine.text(&format!("CASE WHEN {only} THEN 1 ELSE 0 END"))));
        self.select(condition, &more)
    }

    pub fn sale(&self, cells: &Cells) -> Result<Sale> {
        let row = self.row(cells)?;
        let text = |at: usize| self.more(cells).get(at)?.as_deref().map(value::text);
        let time = |clock: &Option<Clock>, at| {
            clock.as_ref().zip(text(at)).map_or(Ok(None), |(clock, text)| clock.read(&text))
        };
        let is_minor = self.placed.table.amount.as_ref().is_some_and(|money| money.minor);
        let sum = |column: &Option<Column>, at| {
            let unit = &column.as_ref().and(row.amount.as_ref())?.unit;
            Some(
                value::amount(text(at).as_deref().map_or("0", |sum| sum.trim_start_matches('-')), unit, is_minor)?
                    .value,
            )
        };
        Ok(Sale {
            created: time(&self.terms.created, 0)?,
            paid_at: time(&self.terms.paid_at, 1)?,
            refunded_at: time(&self.terms.refunded_at, 2)?,
            other_tender: sum(&self.terms.other_tender, 3).unwrap_or(0),
            refunded: sum(&self.terms.refunded, 4),
            is_paid_elsewhere: text(5).as_deref() == Some("0"),
            row,
        })
    }
}

impl Source {
    async fn with_reader<T>(&self, table: &str, work: impl AsyncFnOnce(&mut Visit, &Reader) -> Result<T>) -> Result<T> {
        self.visit(async |visit| {
            let reader = self.reader(visit, table).await?;
            work(visit, &*reader.ok_or_else(|| catalog::no_table(None, table, &self.definition.place))?).await
        })
        .await
    }

    /// The rows that have these references, of which there may be a few hundred.
    pub async fn sales(&self, table: &str, references: &[&str]) -> Result<Vec<Sale>> {
        self.with_reader(table, async |visit, reader| {
            let Some(column) = &reader.terms.reference else { return Ok(Vec::new()) };
            select(visit, reader, |arguments| arguments.any_of(column, references.iter().copied())).await
        })
        .await
    }

    /// The rows that have these keys, in whatever state.
    pub async fn sales_with_keys(&self, table: &str, keys: &[String]) -> Result<Vec<Sale>> {
        self.with_reader(table, async |visit, reader| {
            let mut sales = Vec::new();
            for keys in keys.chunks(KEYS_PER_QUERY) {
                let found = select(visit, reader, |arguments| reader.has_key(keys, arguments)).await?;
                sales.extend(
                    found.into_iter().filter(|sale| sale.row.id.as_ref().is_some_and(|id| keys.contains(&id.key))),
                );
            }
            Ok(sales)
        })
        .await
    }

    /// The rows that belong to the orders with these keys, such as their attempts to pay.
    pub async fn sales_of_orders(&self, table: &str, orders: &[String]) -> Result<Vec<Sale>> {
        self.with_reader(table, async |visit, reader| {
            let Some(link) = &reader.order else { return Ok(Vec::new()) };
            let mut sales = Vec::new();
            for orders in orders.chunks(KEYS_PER_QUERY) {
                let any = |arguments: &mut Arguments| {
                    Vec::from_iter(orders.iter().map(|order| link.is(reader.engine, order, arguments))).join(" OR ")
                };
                sales.extend(select(visit, reader, any).await?);
            }
            Ok(sales)
        })
        .await
    }

    /// Goes through the rows that were paid or refunded in these times, as far as the table tells.
    pub async fn each_sale(
        &self,
        table: &str,
        times: &Range<Timestamp>,
        mut take: impl FnMut(Sale) + Send,
    ) -> Result<()> {
        self.with_reader(table, async |visit, reader| {
            let within = |clock: &Clock| {
                let [from, past] =
                    [times.start, times.end + COARSE_BY].map(|time| clock.not_before(reader.engine, time));
                format!("({from} AND NOT {past})")
            };
            let conditions: Vec<_> = reader.terms.paid_at.iter().chain(&reader.terms.refunded_at).map(within).collect();
            if conditions.is_empty() {
                return Ok(());
            }
            let is_in_time =
                |sale: &Sale| [sale.paid_at, sale.refunded_at].iter().flatten().any(|at| times.contains(at));
            let each =
                |cells| reader.sale(&cells).map(|sale| Some(sale).filter(is_in_time).into_iter().for_each(&mut take));
            visit.each(&reader.select_sales(&conditions.join(" OR ")), &[], each).await
        })
        .await
    }
}

async fn select(
    visit: &mut Visit,
    reader: &Reader,
    condition: impl FnOnce(&mut Arguments) -> String,
) -> Result<Vec<Sale>> {
    let mut arguments = Arguments::new(reader.engine);
    let sql = reader.select_sales(&condition(&mut arguments));
    let rows = visit.all(&format!("{sql} LIMIT {MOST_LISTED}"), &arguments.values).await?;
    rows.iter().map(|cells| reader.sale(cells)).collect()
}
