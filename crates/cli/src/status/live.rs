//! The figures of a source, read from it here and now.

use std::collections::BTreeMap;

use evenkeel_core::finding::Finding;
use evenkeel_domain::{Amount, Figures, Kind, Part, State, Timestamp, Trouble, TroubleKind};
use evenkeel_sources::mapping::{self, Rule};
use evenkeel_sources::{Census, Source};

use super::report::{self, Report, Table, UNTOLD};

struct Reading<'s> {
    source: &'s Source,
    now: Timestamp,
    /// By case, so that each counts once.
    at_risk: BTreeMap<String, Amount>,
    of_unlisted: Vec<Amount>,
}

pub async fn read(source: &Source, mismatches: &[Finding], now: Timestamp) -> Report {
    let name = &source.definition.name;
    let mut at_risk = BTreeMap::new();
    for content in mismatches.iter().map(|finding| &finding.content).filter(|content| content.row.source == *name) {
        if let Some(amount) = content.amount.as_ref().filter(|_| content.at_risk > 0) {
            at_risk.entry(content.case.clone()).or_insert(Amount::new(0, &amount.unit)).value += content.at_risk;
        }
    }
    let (mut reading, mut tables) = (Reading { source, now, at_risk, of_unlisted: Vec::new() }, Vec::new());
    let lag = source.lag().await;
    // A database that is away is not waited for again for each of its tables.
    let away = lag.clone().err().filter(|trouble| trouble.kind == TroubleKind::Unreachable).map_or(Ok(()), Err);
    let failed = |mut table: Table, trouble: Trouble| {
        table.error = Some(trouble.to_string());
        table
    };
    for table in source.definition.tables() {
        let read = async {
            away.clone()?;
            reading.table(table).await
        };
        tables.extend(
            read.await.unwrap_or_else(|trouble| Some(failed(Table::new(name, &table.name, table.kind), trouble))),
        );
    }
    for rule in &source.definition.mapping.rules {
        let read = async {
            away.clone()?;
            reading.rule(rule).await
        };
        let table = Table::new(name, &rule.name, Kind::Finding);
        tables.push(match read.await {
            Ok(figures) => table.with(&figures),
            Err(trouble) => failed(table, trouble),
        });
    }
    Report {
        tables,
        sources: vec![report::Source::new(name, lag.ok())],
        at_risk: Amount::totals(reading.at_risk.values().chain(&reading.of_unlisted)),
        ..Report::default()
    }
}

impl Reading<'_> {
    /// `None` for a preset's table that is not there.
    async fn table(&mut self, mapped: &mapping::Table) -> Result<Option<Table>, Trouble> {
        let mut table = Table::new(&self.source.definition.name, &mapped.name, mapped.kind);
        let Some(open) = self.source.census(&mapped.name, Part::Open, self.now).await? else { return Ok(None) };
        if mapped.states.is_empty() {
            table.note = Some(UNTOLD);
            return Ok(Some(table));
        }
        for (row, _) in open.rows().filter(|(row, _)| row.is_stuck_at(self.now) && row.risk.is_some()) {
            match (&row.case, row.amount.clone()) {
                (Some(case), Some(amount)) => drop(self.at_risk.entry(case.to_string()).or_insert(amount)),
                (_, amount) => self.of_unlisted.extend(amount),
            }
        }
        Ok(Some(match self.source.census(&mapped.name, Part::Unmapped, self.now).await {
            Ok(unmapped) => table.with(&Census::figures([&open].into_iter().chain(&unmapped))),
            Err(trouble) => table.with(&Census::figures([&open])).without_unmapped(Some(trouble.to_string())),
        }))
    }

    /// One reading cannot tell how long a row has broken a rule, so a rule that allows some time has only waiting rows.
    async fn rule(&mut self, rule: &Rule) -> Result<Figures, Trouble> {
        let breaches = self.source.breaches(&rule.name).await?;
        let (rows, is_stuck) = (breaches.len() as i64, rule.stuck_after.is_zero());
        for (case, amount) in breaches.into_iter().filter_map(|it| Some((it.case, it.amount.filter(|_| is_stuck)?))) {
            self.at_risk.entry(case.to_string()).or_insert(amount);
        }
        let state = if is_stuck { State::Blocked } else { State::Waiting };
        let counts = (rows > 0).then_some((state, rows)).into_iter().collect();
        Ok(Figures { counts, stuck: if is_stuck { rows } else { 0 }, undated: rows, ..Figures::default() })
    }
}
