//! The saved column mappings.

use evenkeel_core::db::Rows;
use evenkeel_core::{Result, Tx, args, sql, valid};
use evenkeel_domain::{ColumnMapping, Problem, Refusal};

const MOST: usize = 100;

/// The latest first.
pub async fn all(tx: &mut Tx<'_>) -> Result<Vec<(String, ColumnMapping)>> {
    let rows: Vec<(String, String)> =
        tx.all("SELECT name, body FROM ek_statement_mappings ORDER BY created_at DESC, name").await?;
    rows.into_iter().map(|(name, body)| Ok((name, serde_json::from_str(&body)?))).collect()
}

/// Replaces any of that name.
pub async fn save(tx: &mut Tx<'_>, name: &str, mapping: &ColumnMapping) -> Result<()> {
    valid::key("name", name)?;
    evenkeel_statements::check_mapping(mapping).map_err(|_| Refusal::invalid("mapping", Problem::Malformed))?;
    let others = all(tx).await?.iter().filter(|(other, _)| other != name).count();
    valid::require("mapping", others < MOST, Problem::TooMany { max: MOST })?;
    let row = Rows::new("ek_statement_mappings", "name, body, created_at").with(args![
        name,
        serde_json::to_string(mapping)?,
        tx.now()
    ]);
    tx.upsert(row, "name", Some("body = [new body], created_at = [new created_at]")).await
}

pub async fn remove(tx: &mut Tx<'_>, name: &str) -> Result<()> {
    valid::key("name", name)?;
    let removed = tx.execute(sql!("DELETE FROM ek_statement_mappings WHERE name = ?", name)).await?;
    if removed == 1 { Ok(()) } else { Err(Refusal::NoSuchRecord.into()) }
}
