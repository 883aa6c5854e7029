//! What people did to money and outcomes, from the audit log.

use std::collections::BTreeMap;
use std::ops::Range;

use evenkeel_core::{Result, Tx, sql};
use evenkeel_domain::{Amount, Timestamp};
use evenkeel_protocol::{AuditEvent, ByHand, Deed};

/// What was approved counts for whoever proposed it.
pub(super) async fn by_hand(tx: &mut Tx<'_>, times: &Range<Timestamp>) -> Result<Vec<ByHand>> {
    let select = "SELECT actor, event FROM ek_audit [by ek_audit_time] WHERE created_at >= ? AND created_at < ? AND event LIKE ?";
    let mut deeds = BTreeMap::<_, Vec<Option<Amount>>>::new();
    for (person, event) in tx.all::<(String, String)>(sql!(select, times.start, times.end, "{\"acted\"%")).await? {
        if let Ok(AuditEvent::Acted { deed, effect, .. }) = serde_json::from_str(&event)
            && (deed.always_needs_approval()
                || deed.takes_an_amount()
                || matches!(deed, Deed::Undo { .. } | Deed::Reopen { .. } | Deed::Repair { .. }))
        {
            deeds.entry((deed.code(), person)).or_default().push(effect.money());
        }
    }
    let row = |((deed, person), money): ((&str, _), Vec<Option<Amount>>)| ByHand {
        person,
        deed: deed.into(),
        times: money.len() as i64,
        money: Amount::totals(money.iter().flatten()),
    };
    Ok(deeds.into_iter().map(row).collect())
}
