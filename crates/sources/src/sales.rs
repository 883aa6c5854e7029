//! What a table says of its payments and refunds, for comparing with a provider's statement.

use std::ops::Range;
use std::time::Duration;

use evenkeel_domain::{Amount, Timestamp};

use crate::catalog::{self, Column};
use crate::dialect::Arguments;
use crate::guard::{self, Guarded};
use crate::link::{Cells, Visit};
use crate::mapping::{Statements, Time};
use crate::reader::Reader;
use crate::time::Clock;
use crate::{MOST_LISTED, Result, Row, Source, Zone, value};

/// [`Clock::not_before`] may take in this much more.
const COARSE_BY: Duration = Duration::from_hours(3 * 24);

#[derive(Debug, Clone, PartialEq)]
pub struct Sale {
    /// One that was paid through another provider is not paid.
    pub row: Row,
    pub paid_at: Option<Timestamp>,
    /// `None` if the table does not tell.
    pub refunded: Option<Amount>,
    pub refunded_at: Option<Timestamp>,
}

/// A check's `statements`, fitted to its table.
pub(crate) struct Terms {
    reference: Column,
    paid_at: Option<Clock>,
    refunded: Option<Column>,
    refunded_at: Option<Clock>,
    only: Option<Guarded>,
}

impl Terms {
    /// `None` for a table without a check.
    pub fn fit(reader: &Reader, zone: Option<Zone>) -> Result<Option<Self>> {
        let (Some(check), place) = (&reader.placed.table.check, reader.placed.extension.at("check")) else {
            return Ok(None);
        };
        let (Statements { paid_at, refunded, refunded_at, only }, at) =
            (&check.statements, |key| place.at("statements").at(key));
        let clock = |time: &Option<Time>, key| {
            let fit = |time: &Time| {
                Clock::new(reader.engine, reader.relation.column(&time.column, &at(key))?, time, zone, at(key))
            };
            time.as_ref().map(fit).transpose()
        };
        Ok(Some(Self {
            reference: reader.relation.column(&check.reference, &place.at("reference"))?,
            paid_at: clock(paid_at, "paid_at")?,
            refunded: refunded.as_ref().map(|name| reader.relation.column(name, &at("refunded"))).transpose()?,
            refunded_at: clock(refunded_at, "refunded_at")?,
            only: only
                .as_ref()
                .map(|sql| guard::condition(reader.engine, sql).map_err(|why| at("where").wrong(why)))
                .transpose()?,
        }))
    }

    pub async fn prove(visit: &mut Visit, reader: &Reader, zone: Option<Zone>) -> Result<()> {
        match Self::fit(reader, zone)?.and_then(|terms| terms.only) {
            Some(only) => {
                reader.prove_one(visit, &only, reader.placed.extension.at("check").at("statements").at("where")).await
            }
            None => Ok(()),
        }
    }

    fn select(&self, reader: &Reader, condition: &str) -> String {
        let clocks = [&self.paid_at, &self.refunded_at].map(|clock| clock.as_ref().map(|clock| &clock.column));
        let mut more: Vec<_> = clocks
            .into_iter()
            .chain([self.refunded.as_ref()])
            .map(|it| it.map_or("NULL".into(), |it| reader.engine.read(it)))
            .collect();
        more.extend(self.only.iter().map(|only| reader.engine.text(&format!("CASE WHEN {only} THEN 1 ELSE 0 END"))));
        reader.select(condition, &more)
    }

    fn sale(&self, reader: &Reader, cells: &Cells) -> Result<Sale> {
        let (mut row, text) = (reader.row(cells)?, |at: usize| reader.more(cells).get(at)?.as_deref().map(value::text));
        let time = |clock: &Option<Clock>, at| {
            clock.as_ref().zip(text(at)).map_or(Ok(None), |(clock, text)| clock.read(&text))
        };
        let is_minor = reader.placed.table.amount.as_ref().is_some_and(|money| money.minor);
        let refunded = self.refunded.as_ref().and(row.amount.as_ref()).and_then(|total| {
            value::amount(text(2).as_deref().map_or("0", |it| it.trim_start_matches('-')), &total.unit, is_minor)
        });
        if text(3).as_deref() == Some("0") {
            row.paid = Some(false);
        }
        Ok(Sale { row, paid_at: time(&self.paid_at, 0)?, refunded, refunded_at: time(&self.refunded_at, 1)? })
    }
}

impl Source {
    async fn with_terms<T>(
        &self,
        table: &str,
        work: impl AsyncFnOnce(&mut Visit, &Reader, Terms) -> Result<T>,
    ) -> Result<T> {
        self.visit(async |visit| {
            let absent = || catalog::no_table(None, table, &self.definition.place);
            let reader = self.reader(visit, table).await?.ok_or_else(absent)?;
            work(visit, &reader, Terms::fit(&reader, self.definition.mapping.timezone)?.ok_or_else(absent)?).await
        })
        .await
    }

    /// The rows that have these references, of which there may be a few hundred.
    pub async fn sales(&self, table: &str, references: &[&str]) -> Result<Vec<Sale>> {
        self.with_terms(table, async |visit, reader, terms| {
            let mut arguments = Arguments::new(reader.engine);
            let sql = terms.select(reader, &arguments.any_of(&terms.reference, references.iter().copied()));
            let rows = visit.all(&format!("{sql} LIMIT {MOST_LISTED}"), &arguments.values).await?;
            rows.iter().map(|cells| terms.sale(reader, cells)).collect()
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
        self.with_terms(table, async |visit, reader, terms| {
            let within = |clock: &Clock| {
                let [from, past] =
                    [times.start, times.end + COARSE_BY].map(|time| clock.not_before(reader.engine, time));
                format!("({from} AND NOT {past})")
            };
            let conditions: Vec<_> = terms.paid_at.iter().chain(&terms.refunded_at).map(within).collect();
            if conditions.is_empty() {
                return Ok(());
            }
            let is_in_time =
                |sale: &Sale| [sale.paid_at, sale.refunded_at].iter().flatten().any(|at| times.contains(at));
            let each = |cells| {
                terms.sale(reader, &cells).map(|sale| Some(sale).filter(is_in_time).into_iter().for_each(&mut take))
            };
            visit.each(&terms.select(reader, &conditions.join(" OR ")), &[], each).await
        })
        .await
    }
}
