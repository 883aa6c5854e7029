//! `evenkeel status`: the Overview's figures.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::{DateTime, SecondsFormat};
use evenkeel_console::{overview, records};
use evenkeel_core::Db;
use evenkeel_core::worker::presence;
use evenkeel_domain::{Amount, Kind, State, Tally};
use serde::Serialize;

#[derive(Serialize)]
struct Status {
    tables: Vec<Table>,
    at_risk: Vec<Amount>,
    workers: i64,
}

#[derive(Serialize)]
struct Table {
    source: &'static str,
    name: &'static str,
    kind: Kind,
    counts: BTreeMap<State, i64>,
    stuck: i64,
    oldest_since: Option<String>,
}

pub async fn print(db: &Db, json: bool) -> Result<()> {
    let (tallies, workers) = db
        .snapshot(|tx| Box::pin(async move { Ok((records::tallies(tx).await?, presence::alive(tx).await?)) }))
        .await?;
    let tables = [("orders", Kind::Order), ("sagas", Kind::Saga), ("outbox", Kind::Message)];
    let status = Status {
        tables: tables.into_iter().map(|(name, kind)| table(&tallies, name, kind)).collect(),
        at_risk: Amount::totals(tallies.iter().filter_map(|tally| tally.at_risk.as_ref())),
        workers,
    };
    if json {
        println!("{}", serde_json::to_string_pretty(&status)?);
        return Ok(());
    }
    let rows = status.tables.into_iter().map(|table| {
        let counts: Vec<_> = table.counts.iter().map(|(state, count)| format!("{count} {}", state.code())).collect();
        let open = if counts.is_empty() { "0".into() } else { counts.join(", ") };
        vec![table.name.into(), open, table.stuck.to_string(), table.oldest_since.unwrap_or_else(|| "-".into())]
    });
    println!("{}\n", crate::table(&["TABLE", "OPEN", "STUCK", "OLDEST SINCE"], rows));
    let causes = overview::groups(&tallies).into_iter().map(|group| {
        let place = group.step.map_or(group.flow.clone(), |step| format!("{}/{step}", group.flow));
        vec![
            group.count.to_string(),
            group.kind.code().into(),
            place,
            group.state.code().into(),
            group.cause.code().into(),
        ]
    });
    if causes.len() > 0 {
        println!("{}\n", crate::table(&["STUCK", "KIND", "WHERE", "STATE", "CAUSE"], causes));
    }
    println!(
        "Money at risk: {}",
        if status.at_risk.is_empty() { "none".into() } else { evenkeel_words::amounts(&status.at_risk) }
    );
    println!("Workers alive: {workers}");
    Ok(())
}

fn table(tallies: &[Tally], name: &'static str, kind: Kind) -> Table {
    let tallies = || tallies.iter().filter(|tally| tally.kind == kind);
    let mut counts = BTreeMap::new();
    for tally in tallies() {
        *counts.entry(tally.state).or_default() += tally.count;
    }
    let oldest = tallies().filter(|tally| tally.state != State::Scheduled).map(|tally| tally.oldest).min();
    let oldest = oldest.and_then(|oldest| DateTime::from_timestamp_millis(oldest.0));
    Table {
        source: "evenkeel",
        name,
        kind,
        counts,
        stuck: tallies().filter(|tally| tally.stuck).map(|tally| tally.count).sum(),
        oldest_since: oldest.map(|oldest| oldest.to_rfc3339_opts(SecondsFormat::Secs, true)),
    }
}
