//! A file on its way from a console to a worker. It waits in the database, in parts, and is deleted once it is read.

use std::io::Write;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use evenkeel_core::db::Rows;
use evenkeel_core::{Db, Error, Result, Tx, args, sql, valid};
use evenkeel_domain::{Problem, Refusal, Stage};
use evenkeel_watch::remotes;
use tempfile::NamedTempFile;

use crate::Halt;
use crate::statements::{self, Handed, Stored};

/// One that is still arriving after this long has been given up.
pub(crate) const ARRIVES_WITHIN: Duration = Duration::from_hours(1);

pub struct Part<'a> {
    /// Chosen by the sender, and the same for every part.
    pub statement: &'a str,
    /// From 0.
    pub index: i64,
    pub of: i64,
    pub base64: &'a str,
}

/// Returns whether this part made the file whole. A part that is sent again changes nothing.
pub async fn receive(
    tx: &mut Tx<'_>,
    handed: &Handed,
    Part { statement, index, of, base64 }: &Part<'_>,
) -> Result<bool> {
    valid::text("statement", statement, 32)?;
    valid::key("name", &handed.remote)?;
    valid::require("part", (0..*of).contains(index) && BASE64_STANDARD.decode(base64).is_ok(), Problem::Malformed)?;
    if !remotes::all(tx).await?.iter().any(|known| known.name == handed.remote && known.answers) {
        return Err(Refusal::NoSuchRemote { name: handed.remote.clone() }.into());
    }
    statements::insert(tx, statement, handed, Stage::Arriving).await?;
    let stored =
        statements::select(tx, sql!("WHERE id = ? [lock]", statement)).await?.pop().ok_or(Refusal::NoSuchRecord)?;
    if (&stored.actor, &stored.remote) != (&handed.actor, &handed.remote) {
        return Err(Refusal::KeyReused.into());
    } else if stored.stage != Stage::Arriving || *index < stored.done {
        return Ok(false);
    } else if *index > stored.done {
        return Err(Refusal::Stale.into());
    }
    tx.insert(Rows::new("ek_statement_parts", "statement_id, line, body").with(args![statement, index, base64]))
        .await?;
    let is_whole = index + 1 == *of;
    statements::advance(tx, statement, if is_whole { Stage::Waiting } else { Stage::Arriving }, index + 1, *of).await?;
    Ok(is_whole)
}

/// `None` for a statement that was not uploaded.
pub(crate) async fn assemble(db: &Db, Stored { id, .. }: &Stored) -> Result<Option<NamedTempFile>, Halt> {
    let (mut file, mut index) = (NamedTempFile::new()?, 0_i64);
    let select = "SELECT body FROM ek_statement_parts WHERE statement_id = ? AND line = ?";
    while let Some((part,)) = db.snapshot(|tx| Box::pin(tx.optional::<(String,)>(sql!(select, id, index)))).await? {
        file.write_all(&BASE64_STANDARD.decode(part).map_err(|error| Error::Broken(error.to_string()))?)?;
        index += 1;
    }
    Ok((index > 0).then_some(file))
}
