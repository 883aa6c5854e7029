//! Asks which lanes have work. It is one query that locks nothing, since an idle worker asks all day.

use super::{Lane, pause};
use crate::db::Sql;
use crate::{Db, Result, Tx, sql};

const PAUSED: i64 = 0;
const CLEAR: i64 = 1;
const DUE: i64 = 2;

/// The lanes of one table. A paused one is in neither list.
#[derive(Debug, Default)]
pub struct Seen {
    pub due: Vec<Lane>,
    /// Nothing waits in these, so new work may have their room at once.
    pub clear: Vec<Lane>,
}

pub async fn at<const N: usize>(db: &Db, tables: [&str; N], lanes: &[Lane]) -> Result<[Seen; N]> {
    Ok(at_and(db, tables, lanes, None).await?.0)
}

/// Also says whether the query `more`, of at most one value, finds it.
pub(crate) async fn at_and<const N: usize>(
    db: &Db,
    tables: [&str; N],
    lanes: &[Lane],
    more: Option<&str>,
) -> Result<([Seen; N], bool)> {
    let (mut seen, mut is_found) = (tables.map(|_| Seen::default()), false);
    let more = more.map(|select| Sql::from(format!("CASE WHEN ({select}) IS NULL THEN {CLEAR} ELSE {DUE} END")));
    let standings = tables.iter().flat_map(|table| lanes.iter().map(|lane| standing(table, lane, db.clock())));
    let select = numbered(standings.chain(more));
    if !select.text.is_empty() {
        for (index, standing) in db.glance::<(usize, i64)>(&select).await? {
            match standing {
                _ if index == N * lanes.len() => is_found = standing == DUE,
                DUE => seen[index / lanes.len()].due.push(lanes[index % lanes.len()].clone()),
                CLEAR => seen[index / lanes.len()].clear.push(lanes[index % lanes.len()].clone()),
                _ => {}
            }
        }
    }
    Ok((seen, is_found))
}

pub async fn is_any_due(tx: &mut Tx<'_>, table: &str, lanes: &[Lane]) -> Result<bool> {
    let select = numbered(lanes.iter().map(|lane| standing(table, lane, sql!("?", tx.now()))));
    Ok(!lanes.is_empty() && tx.all::<(usize, i64)>(select).await?.iter().any(|(_, standing)| *standing == DUE))
}

fn standing(table: &str, lane: &Lane, now: Sql) -> Sql {
    let earliest = format!(
        "SELECT due_at FROM {table} [by {table}_due] WHERE lane = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1"
    );
    sql!("CASE WHEN NOT (")
        .then(pause::is_open(lane))
        .then(sql!(format!(") THEN {PAUSED} WHEN ({earliest}) <="), lane.name))
        .then(now)
        .then(format!("THEN {DUE} ELSE {CLEAR} END"))
}

fn numbered(values: impl Iterator<Item = Sql>) -> Sql {
    let select =
        |(index, value)| sql!(format!("SELECT CAST({index} AS [bigint]), CAST(")).then(value).then("AS [bigint])");
    Sql::join("UNION ALL", values.enumerate().map(select))
}
