//! The rows of every statement that has been imported, each once.

use evenkeel_core::db::Sql;
use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Amount, RowKind, Timestamp};
use serde::Deserialize;

/// The columns that hold a number by which a shop may know a payment.
pub(crate) const NUMBERS: [&str; 3] = ["party", "payment_id", "charge_id"];

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Row {
    pub id: i64,
    pub row_key: String,
    pub party: String,
    pub kind: RowKind,
    pub reference: Option<String>,
    pub payment_id: Option<String>,
    pub charge_id: Option<String>,
    pub amount: i64,
    pub unit: String,
    pub happened_at: Timestamp,
    /// The file that last had it, and where.
    pub statement_id: String,
    pub line: i64,
}

impl Row {
    pub fn money(&self) -> Amount {
        Amount::new(self.amount, &self.unit)
    }

    /// The numbers by which a shop may know its payment, best first.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        [&self.reference, &self.payment_id, &self.charge_id].into_iter().flatten().map(String::as_str)
    }

    /// Its value in one of [`NUMBERS`].
    pub(crate) fn number_in(&self, column: &str) -> Option<&str> {
        match column {
            "party" => Some(&self.party),
            "payment_id" => self.payment_id.as_deref(),
            _ => self.charge_id.as_deref(),
        }
    }

    /// The provider's number for the row itself, if it has one.
    pub fn number(&self) -> Option<&str> {
        self.row_key.split_once(':')?.1.split(' ').next().filter(|number| !number.starts_with('~'))
    }

    /// Files of different kinds may number one payment differently: `txn_…`, `ch_…`, or only by its minute or its day.
    pub(crate) fn numbering(&self) -> &str {
        let prefix =
            self.row_key.split_once(':').and_then(|(_, number)| number.split_once('_')).map(|(prefix, _)| prefix);
        prefix
            .filter(|prefix| ["~", "~day", "txn", "ch", "py"].contains(prefix))
            .map_or("", |it| if it == "py" { "ch" } else { it })
    }
}

pub(crate) async fn select(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Row>> {
    let select = "SELECT id, row_key, party, kind, reference, payment_id, charge_id, amount, unit, happened_at, statement_id, line
                  FROM ek_statement_rows";
    tx.all(sql!(select).then(condition)).await
}

/// The remote's rows that have one of these values in an indexed column.
pub(crate) async fn having(tx: &mut Tx<'_>, remote: &str, column: &str, values: &[&str]) -> Result<Vec<Row>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let found = format!("[by ek_statement_rows_{column}] WHERE {column} IN");
    select(tx, sql!(found).list(values).then(sql!("AND remote = ?", remote))).await
}

/// A party's rows in the order of time, each with the name of its file.
pub async fn of_party(tx: &mut Tx<'_>, remote: &str, party: &str, most: usize) -> Result<Vec<(Row, String)>> {
    let mut rows = having(tx, remote, "party", &[party]).await?;
    rows.sort_by_key(|row| (row.happened_at, row.id));
    rows.truncate(most);
    let files =
        crate::statements::select(tx, sql!("WHERE id IN").list(rows.iter().map(|row| &row.statement_id))).await?;
    let name = |row: &Row| {
        files.iter().find(|file| file.id == row.statement_id).map(|file| file.name.clone()).unwrap_or_default()
    };
    Ok(rows.into_iter().map(|row| (name(&row), row)).map(|(name, row)| (row, name)).collect())
}
