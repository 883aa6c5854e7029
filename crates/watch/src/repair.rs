//! A repair is a message to the shop's own endpoint. The shop changes its row; Evenkeel only sees that it has.

use evenkeel_core::db::Rows;
use evenkeel_core::outbox::{self, Message};
use evenkeel_core::{Result, Trace, Tx, args, sql};
use evenkeel_domain::{Amount, Cause, Happening, Part, Refusal, RowId};
use evenkeel_sources::mapping::Repair;
use serde_json::{Value, json};

use crate::checks::Check;
use crate::findings::{self, Finding};
use crate::remedies::{Booked, Remedies};
use crate::{mirror, readings, remotes, store};

/// The beginning of the name of a remote's subscription for repairs.
pub const LANE: &str = "repair:";

pub(crate) fn topic(repair: &str) -> String {
    format!("repair.{repair}")
}

#[derive(Debug)]
pub struct Repaired {
    pub case: String,
    pub remote: String,
    pub label: String,
    /// The money that it is about.
    pub amount: Option<Amount>,
}

/// Whether a repair is one for this finding, or without a finding for a row that is stuck.
pub fn applies(repair: &Repair, finding: Option<&Finding>) -> bool {
    match finding.map(|finding| finding.what.cause) {
        None | Some(Cause::RuleBroken) => repair.mends.is_empty(),
        Some(mismatch) => repair.mends.contains(&mismatch),
    }
}

/// Sends the repair called `name` for a finding, or else for a stuck row, unless that has changed since `version`.
pub async fn send(tx: &mut Tx<'_>, row: &RowId, finding: Option<i64>, name: &str, version: i64) -> Result<Repaired> {
    let definition = store::definition(tx, &row.source).await?;
    let finding = match finding {
        Some(id) => Some(Some(findings::find(tx, id).await?).filter(|it| it.row == *row).ok_or(Refusal::NoSuchRecord)?),
        None => None,
    };
    let repair = definition.repairs(&row.table).iter().find(|it| it.name == name && applies(it, finding.as_ref()));
    let repair = repair.ok_or(Refusal::NoSuchRecord)?;
    if remotes::all(tx).await?.iter().all(|known| known.name != repair.remote || !known.listens) {
        return Err(Refusal::NoSuchRemote { name: repair.remote.clone() }.into());
    }
    let (case, label, amount, seen_by) = match finding.clone() {
        Some(Finding { finished_at: Some(_), .. }) => return Err(Refusal::Stale.into()),
        Some(Finding { case, what, check, .. }) => {
            (case, what.label, what.amount, check.map_or(Part::Rule, |_| Part::Comparison))
        }
        None => {
            let stuck =
                mirror::lock(tx, row).await?.filter(|it| mirror::version(it) == version).ok_or(Refusal::Stale)?;
            if !stuck.is_stuck_at(tx.now()) {
                return Err(Refusal::RowNotStuck.into());
            }
            (stuck.case.ok_or(Refusal::NoSuchRecord)?.to_string(), stuck.label, stuck.amount, Part::Open)
        }
    };
    let remedies = Remedies::lock(tx, &case).await?;
    if let Some(finding) = &finding {
        findings::act_on(tx, finding.id, version).await?;
    }
    remedies.repairable(repair, finding.is_none().then_some(row))?;
    if !readings::is_current(tx, &row.source, &row.table, seen_by).await? {
        return Err(Refusal::RowNotFresh.into());
    }

    let order = RowId::of_case(&case).map(|order| order.key);
    let mut payload = json!({"repair": name, "source": row.source, "table": row.table, "key": row.key, "order": order, "label": label});
    if let Some(finding) = &finding {
        payload["cause"] = json!(finding.what.cause);
        payload["columns"] = finding.what.evidence.iter().cloned().collect();
        if let Some(payment) = remedies.payments.iter().find(|(check, _)| Some(check.id) == finding.check) {
            payload["payment"] = described(payment);
        }
    }
    let trace = Trace { correlation_id: Some(row.to_string()), traceparent: None };
    let message = Message { subject: Some(case.clone()), trace, ..Message::new(topic(name), payload) };
    let delivery = outbox::send_to(tx, &format!("{LANE}{}", repair.remote), message).await?;
    let open = args![delivery, row.source, row.table, row.key, finding.map(|finding| finding.id), version];
    tx.insert(Rows::new("ek_repairs", "delivery_id, source, name, row_key, finding_id, version").with(open)).await?;
    Ok(Repaired { case, remote: repair.remote.clone(), label: repair.label().into(), amount })
}

fn described((check, booked): &(Check, Option<Booked>)) -> Value {
    let (amount, currency) = check.taken().map(|taken| (taken.value, &taken.unit)).unzip();
    json!({
        "remote": check.lane,
        "reference": check.reference,
        "status": check.answer.as_ref().map(Happening::from),
        "id": check.remote_id(),
        "amount": amount,
        "currency": currency,
        "refunded": booked.as_ref().map_or(0, |booked| booked.entry.returned),
    })
}

/// Withdraws a source's undelivered repairs whose finding has closed or whose row has moved on.
pub(crate) async fn withdraw_needless(tx: &mut Tx<'_>, source: &str) -> Result<()> {
    let select =
        sql!("SELECT delivery_id, name, row_key, finding_id, version FROM ek_repairs WHERE source = ?", source);
    for (delivery, table, key, finding, version) in tx.all::<(i64, String, String, Option<i64>, i64)>(select).await? {
        let is_needed = match finding {
            Some(id) => findings::find(tx, id).await?.finished_at.is_none(),
            None => mirror::find(tx, &RowId::new(source, &table, &key))
                .await?
                .is_some_and(|row| mirror::version(&row) == version),
        };
        // One that is being sent right now is looked at again next time.
        if !is_needed && outbox::withdraw(tx, delivery).await?.is_some() {
            tx.execute(sql!("DELETE FROM ek_repairs WHERE delivery_id = ?", delivery)).await?;
        }
    }
    Ok(())
}
