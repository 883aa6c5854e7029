//! The proposals that are waiting get the deeds that version 2 has for them.

use serde_json::{Value, json};

use super::{Batch, payments};
use crate::db::{Rows, Sql};
use crate::{Result, Tx, args, sql};

/// Versions are counted otherwise now. One that was still current stays good if its effect is the one that was
/// previewed, and any other lapses.
const ANY_VERSION: i64 = -1;
const STALE: i64 = -2;

pub(super) async fn rewrite(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let select = sql!("SELECT id, proposal FROM ek_approvals WHERE decided_at IS NULL AND").then(batch.has("id"));
    let mut rewritten = Rows::new("ek_approvals", "id, proposal");
    for (id, proposal) in tx.all::<(String, String)>(select).await? {
        let mut proposal: Value = serde_json::from_str(&proposal)?;
        let Some((name, mut fields)) = proposal["deed"].as_object().and_then(|deed| deed.clone().into_iter().next())
        else {
            continue;
        };
        let Some(version) = retarget(tx, &mut fields).await? else { continue };
        let name = match name.as_str() {
            "compensate" => continue,
            "refund_order" => "refund",
            "row_refunded" => "refunded_elsewhere",
            same => same,
        };
        proposal["version"] = json!(if Some(version) == proposal["version"].as_i64() { ANY_VERSION } else { STALE });
        proposal["deed"] = json!({ name: fields });
        rewritten.push(args![id, proposal.to_string()]);
    }
    tx.update(rewritten).await
}

/// Has a deed's fields name their payment or finding, and returns the version that its record had. `None` for a deed
/// that is about neither.
async fn retarget(tx: &mut Tx<'_>, fields: &mut Value) -> Result<Option<i64>> {
    let id = |pointer: &str| fields.pointer(pointer).and_then(Value::as_i64);
    if let Some(entry) = id("/entry") {
        let select = sql!("SELECT returned + reserved FROM ek_entry_returns WHERE entry_id = ?", entry);
        fields["payment"] = json!(payments::of_entry(tx, entry).await?.unwrap_or_default());
        return Ok(Some(tx.optional(select).await?.map_or(0, |(version,)| version)));
    } else if let Some(check) = id("/check") {
        let select = "SELECT c.version, COALESCE(c.payment, p.id) FROM ek_checks c
                      LEFT JOIN ek_payments p [by ek_payments_payment_id] ON p.payment_id = c.remote_id AND p.case_key = c.case_key WHERE c.id = ?";
        let (version, payment) =
            tx.optional::<(i64, Option<String>)>(sql!(select, check)).await?.unwrap_or((STALE, None));
        fields["payment"] = json!(payment.unwrap_or_default());
        return Ok(Some(version));
    }
    let condition: Sql = match (id("/finding").or(id("/what/finding")), id("/what/statement"), id("/what/attestation"))
    {
        (Some(finding), ..) => sql!("id = ?", finding),
        (_, Some(difference), _) => sql!("check_id = ?", -difference),
        (.., Some(attestation)) => sql!("cause = 'contradicted' AND row_key = ?", attestation.to_string()),
        _ => return Ok(None),
    };
    let (finding, version) =
        tx.optional(sql!("SELECT id, version FROM ek_findings WHERE").then(condition)).await?.unwrap_or((0_i64, STALE));
    if fields.get("what").is_some() {
        fields["what"] = json!({"finding": finding});
    }
    Ok(Some(version))
}
