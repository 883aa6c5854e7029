//! The payments that the checkout has booked, and those that checks have confirmed.

use std::collections::HashMap;

use evenkeel_domain::{Amount, Answer, Receipt, Timestamp};
use serde::Deserialize;

use super::{Batch, event, events, having};
use crate::db::Rows;
use crate::{Result, Tx, args, id, saga, sql, valid};

pub(super) const IN_METADATA: &str = r#"{"reference":"metadata"}"#;
const UNIQUE: &str = r#"{"reference":"unique"}"#;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub(super) struct Payment {
    pub id: String,
    pub remote: String,
    pub reference: Option<String>,
    pub payment_id: Option<String>,
    pub other_id: Option<String>,
    pub origin: String,
    pub case_key: Option<String>,
    pub link: String,
    pub account: Option<String>,
    pub answered_at: Option<Timestamp>,
    pub created_at: Timestamp,
}

/// Adds those that are new, and replaces the others.
pub(super) async fn save(tx: &mut Tx<'_>, payments: impl IntoIterator<Item = &Payment>) -> Result<()> {
    let columns =
        "id, remote, reference, payment_id, other_id, origin, case_key, link, account, answered_at, created_at";
    let values = |payment: &Payment| {
        let Payment {
            id,
            remote,
            reference,
            payment_id,
            other_id,
            origin,
            case_key,
            link,
            account,
            answered_at,
            created_at,
        } = payment;
        args![id, remote, reference, payment_id, other_id, origin, case_key, link, account, answered_at, created_at]
    };
    let rows = Rows::new("ek_payments", columns).with_all(payments.into_iter().map(values));
    let set = rows.all_but("id");
    tx.upsert(rows, "id", Some(&set)).await
}

/// Those that have one of these values in `column`, which is `case_key` or one of the three numbers.
pub(super) async fn with(
    tx: &mut Tx<'_>,
    column: &str,
    values: impl IntoIterator<Item = &str>,
) -> Result<Vec<Payment>> {
    let index = column.strip_suffix("_key").unwrap_or(column);
    having(tx, &format!("SELECT * FROM ek_payments [by ek_payments_{index}] WHERE {column} IN"), values).await
}

/// The id of the payment that an entry of the ledger has booked.
pub(super) async fn of_entry(tx: &mut Tx<'_>, entry: i64) -> Result<Option<String>> {
    let select = "SELECT p.id FROM ek_entries e JOIN ek_payments p [by ek_payments_case] ON p.case_key = e.subject AND p.account = e.account
                  WHERE e.id = ?";
    Ok(tx.optional(sql!(select, entry)).await?.map(|(id,)| id))
}

/// A checkout's payment gets the checkout's id.
pub(super) async fn of_checkouts(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let select = "SELECT saga_id, subject, account, amount, unit, created_at FROM ek_entries [by_key]
                  WHERE money = 1 AND original_id IS NULL AND saga_id IS NOT NULL AND account LIKE 'paid:%' AND";
    let entries: Vec<(String, String, String, i64, String, Timestamp)> =
        tx.all(sql!(select).then(batch.has("id"))).await?;
    let runs =
        saga::find_all(tx, "checkout", &Vec::from_iter(entries.iter().map(|(_, order, ..)| order.as_str()))).await?;
    let runs: HashMap<_, _> = runs.iter().map(|run| (&run.id, run)).collect();
    let mut payments = Vec::new();
    let mut captures = events();
    for (id, order, account, value, unit, created_at) in &entries {
        let paid_at = runs.get(id).and_then(|run| Some((run, run.definition.payment_step()?)));
        payments.push(Payment {
            id: id.clone(),
            remote: paid_at.and_then(|(run, step)| run.definition.steps[step].remote.clone()).unwrap_or_default(),
            reference: paid_at.map(|(run, step)| run.reference(step).0),
            payment_id: paid_at
                .and_then(|(run, step)| run.remote_id(step).cloned())
                .filter(|id| valid::key("id", id).is_ok()),
            origin: "{}".into(),
            case_key: Some(order.clone()),
            link: "checkout".into(),
            account: Some(account.clone()),
            created_at: *created_at,
            ..Payment::default()
        });
        captures.push(event(id, ("call", "captured", ""), &Amount::new(*value, unit), *created_at));
    }
    save(tx, &payments).await?;
    tx.insert(captures).await
}

#[derive(Deserialize)]
struct Check {
    id: i64,
    reference: String,
    case_key: String,
    lane: String,
    answer: String,
    remote_id: Option<String>,
    asked_at: Option<Timestamp>,
    compare_until: Option<Timestamp>,
    due_at: Option<Timestamp>,
}

impl Check {
    fn intent(&self) -> Option<&String> {
        self.remote_id.as_ref().filter(|id| id.starts_with("pi_"))
    }

    /// The account on which version 1 booked its payment, if it did.
    fn account(&self) -> String {
        let by_reference = || format!("{}:{}", self.reference, self.remote_id.as_ref().unwrap_or(&self.lane));
        let name = self.intent().cloned().unwrap_or_else(by_reference);
        format!("taken:{}", if name.len() + "taken:".len() <= valid::KEY_BYTES { name } else { id::sha256(name) })
    }

    fn is_of(&self, payment: &Payment) -> bool {
        match self.intent() {
            Some(_) => payment.payment_id == self.remote_id,
            None => {
                payment.reference.as_ref() == Some(&self.reference)
                    && (payment.remote == self.lane || payment.account == Some(self.account()))
            }
        }
    }

    /// At Stripe, a reference that is none of its ids was searched for in metadata, and may be another store's.
    fn payment(&self, booked_in: Option<&String>, at: Timestamp) -> Payment {
        let is_an_id = ["pi_", "ch_", "py_"].iter().any(|prefix| self.reference.starts_with(prefix));
        let is_from_metadata = self.intent().is_some() && !is_an_id;
        Payment {
            id: id::new(at),
            remote: self.lane.clone(),
            reference: Some(self.reference.clone()).filter(|_| self.intent().is_none() || !is_an_id),
            payment_id: self.remote_id.clone(),
            other_id: Some(self.reference.clone()).filter(|reference| is_an_id && !reference.starts_with("pi_")),
            origin: if self.intent().is_some() { IN_METADATA } else { UNIQUE }.into(),
            case_key: Some(booked_in.unwrap_or(&self.case_key).clone()),
            link: if is_from_metadata && booked_in.is_none() { "number" } else { "id" }.into(),
            account: booked_in.map(|_| self.account()),
            answered_at: self.asked_at,
            created_at: at,
        }
    }
}

/// One whose row is being compared is also asked about again, since version 1 never heard of refunds or disputes.
pub(super) async fn of_checks(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let select = sql!("SELECT * FROM ek_checks [by_key] WHERE happening = 'succeeded' AND answer IS NOT NULL AND");
    let checks: Vec<Check> = tx.all(select.then(batch.has("id")).then("ORDER BY id")).await?;
    let accounts = Vec::from_iter(checks.iter().map(Check::account));
    let select = "SELECT account, subject FROM ek_entries [by ek_entries_account] WHERE money = 1 AND original_id IS NULL AND account IN";
    let booked: HashMap<String, String> =
        having(tx, select, accounts.iter().map(String::as_str)).await?.into_iter().collect();
    let mut known = HashMap::<String, Vec<Payment>>::new();
    for payment in with(tx, "reference", checks.iter().map(|check| check.reference.as_str())).await? {
        known.entry(payment.reference.clone().unwrap_or_default()).or_default().push(payment);
    }
    for payment in with(tx, "payment_id", checks.iter().filter_map(|check| check.intent().map(String::as_str))).await? {
        known.entry(payment.payment_id.clone().unwrap_or_default()).or_default().push(payment);
    }
    let mut new = Vec::new();
    let mut captures = events();
    let mut updates = Rows::new("ek_checks", "id, payment, due_at");
    for (check, account) in checks.iter().zip(&accounts) {
        let Answer::Succeeded(Receipt { amount: Some(taken), .. }) = serde_json::from_str(&check.answer)? else {
            continue;
        };
        let near = known.entry(check.intent().unwrap_or(&check.reference).clone()).or_default();
        let at = near.iter().position(|payment| check.is_of(payment)).unwrap_or_else(|| {
            let payment = check.payment(booked.get(account), check.asked_at.unwrap_or(tx.now()));
            captures.push(event(&payment.id, ("check", "captured", ""), &taken, payment.created_at));
            new.push(payment.clone());
            near.push(payment);
            near.len() - 1
        });
        let due_at = if check.compare_until.is_some() { Some(tx.now()) } else { check.due_at };
        updates.push(args![check.id, Some(&near[at].id).filter(|_| near[at].link != "number"), due_at]);
    }
    save(tx, &new).await?;
    tx.insert(captures).await?;
    tx.update(updates).await
}
