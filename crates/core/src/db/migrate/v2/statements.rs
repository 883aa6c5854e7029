//! The statements' rows become events of payments. Version 1 kept each under its party: the number of the order that it
//! belongs to, or else the best number that it has.

use std::collections::{BTreeSet, HashMap, HashSet};

use evenkeel_domain::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::payments::{self, IN_METADATA, Payment};
use super::{Batch, events, findings, having, look_up};
use crate::db::Rows;
use crate::{Result, Tx, args, id, sql};

pub(super) async fn files(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    for kind in ["payments", "refunds"] {
        // A file cannot list what happened more than half an hour after it was handed in.
        let insert = format!(
            "INSERT INTO ek_coverage (statement_id, kind, remote, listed_from, listed_to, learnt_at)
             SELECT id, '{kind}', remote, {kind}_from,
                    CASE WHEN {kind}_to < created_at + 1800000 THEN {kind}_to ELSE created_at + 1800000 END, created_at
             FROM ek_statements WHERE {kind}_to IS NOT NULL AND {kind}_from < created_at + 1800000 AND"
        );
        tx.execute(sql!(insert).then(batch.has("id"))).await?;
    }
    let select = sql!("SELECT id, outcome FROM ek_statements WHERE outcome IS NOT NULL AND").then(batch.has("id"));
    let mut outcomes = Rows::new("ek_statements", "id, outcome");
    for (id, outcome) in tx.all::<(String, String)>(select).await? {
        let mut outcome: Value = serde_json::from_str(&outcome)?;
        for difference in outcome.pointer_mut("/Ok/differences").and_then(Value::as_array_mut).into_iter().flatten() {
            difference[0] = findings::cause(difference[0].as_str().unwrap_or_default()).into();
        }
        outcomes.push(args![id, outcome.to_string()]);
    }
    tx.update(outcomes).await
}

#[derive(Deserialize)]
struct Row {
    id: i64,
    row_key: String,
    remote: String,
    party: String,
    kind: String,
    reference: Option<String>,
    payment_id: Option<String>,
    charge_id: Option<String>,
    amount: i64,
    unit: String,
    happened_at: Timestamp,
    statement_id: String,
    line: i64,
}

impl Row {
    fn is_stripe_s(&self) -> bool {
        self.charge_id.is_some()
            || self.payment_id.as_ref().is_some_and(|id| id.starts_with("pi_"))
            || self.row_key.contains(":txn_")
    }

    /// Its payment as the row alone has it. Only Stripe's files have the id that its API knows.
    fn payment(&self) -> Payment {
        let (payment_id, other_id) = match self.is_stripe_s() {
            true => (self.payment_id.clone(), self.charge_id.clone()),
            false => (None, self.payment_id.clone()),
        };
        let is_bare = self.reference.is_none() && payment_id.is_none() && other_id.is_none();
        Payment {
            remote: self.remote.clone(),
            reference: self.reference.clone(),
            payment_id,
            other_id: other_id.or(is_bare.then(|| self.party.clone())),
            origin: if self.is_stripe_s() { IN_METADATA } else { "{}" }.into(),
            link: "none".into(),
            created_at: self.happened_at,
            ..Payment::default()
        }
    }

    fn event_kind(&self) -> &'static str {
        match self.kind.as_str() {
            "payment" => "captured",
            "refund" if self.amount < 0 => "refund_failed",
            "refund" => "refunded",
            _ => "refunded_so_far",
        }
    }
}

fn numbers(payment: &Payment) -> impl Iterator<Item = &String> {
    [&payment.reference, &payment.payment_id, &payment.other_id].into_iter().flatten()
}

/// How well a known payment fits a row's, best first.
fn fit(known: &Payment, listed: &Payment, party: &str) -> Option<u8> {
    let ids = |payment: &Payment| [payment.payment_id.clone(), payment.other_id.clone()].into_iter().flatten();
    let differ = |one: &Option<String>, other: &Option<String>| one.is_some() && other.is_some() && one != other;
    let may_be = !differ(&known.payment_id, &listed.payment_id) && !differ(&known.other_id, &listed.other_id);
    match () {
        () if known.remote != listed.remote => None,
        () if ids(known).any(|id| ids(listed).any(|other| other == id)) => Some(0),
        () if may_be && known.reference.is_some() && known.reference == listed.reference => Some(1),
        () => (may_be && known.link == "checkout" && known.case_key.as_deref() == Some(party)).then_some(2),
    }
}

pub(super) async fn rows(tx: &mut Tx<'_>, batch: &Batch) -> Result<()> {
    let rows: Vec<Row> = tx
        .all(sql!("SELECT * FROM ek_statement_rows [by_key] WHERE").then(batch.has("id")).then("ORDER BY id"))
        .await?;
    let listed = Vec::from_iter(rows.iter().map(Row::payment));
    let parties = || rows.iter().map(|row| row.party.as_str());
    let mut payments = payments::with(tx, "case_key", parties()).await?;
    payments.extend(
        payments::with(tx, "reference", listed.iter().filter_map(|payment| payment.reference.as_deref())).await?,
    );
    for column in ["payment_id", "other_id"] {
        let ids =
            listed.iter().flat_map(|payment| [&payment.payment_id, &payment.other_id]).filter_map(|id| id.as_deref());
        payments.extend(payments::with(tx, column, ids).await?);
    }
    payments.sort_by(|one, other| one.id.cmp(&other.id));
    payments.dedup();
    let stored = payments.clone();
    let select = "SELECT saga_key FROM ek_sagas [by ek_sagas_key] WHERE name = 'checkout' AND saga_key IN";
    let orders: HashSet<(String,)> = having(tx, select, parties()).await?.into_iter().collect();

    let mut places = HashMap::<String, BTreeSet<usize>>::new();
    for (at, payment) in payments.iter().enumerate() {
        numbers(payment)
            .chain(&payment.case_key)
            .for_each(|number| _ = places.entry(number.clone()).or_default().insert(at));
    }
    let mut of_rows = HashMap::new();
    for (row, listed) in rows.iter().zip(&listed) {
        let near = numbers(listed).chain([&row.party]).filter_map(|number| places.get(number)).flatten();
        let at = near
            .filter_map(|at| Some((fit(&payments[*at], listed, &row.party)?, *at)))
            .min()
            .map_or(payments.len(), |(_, at)| at);
        if at == payments.len() {
            // One that is no order's has the case that its difference had.
            let link = if orders.contains(&(row.party.clone(),)) { "id" } else { "none" };
            payments.push(Payment {
                id: id::new(row.happened_at),
                case_key: Some(row.party.clone()),
                link: link.into(),
                ..listed.clone()
            });
        }
        let payment = &mut payments[at];
        payment.reference = payment.reference.take().or(listed.reference.clone());
        payment.payment_id = payment.payment_id.take().or(listed.payment_id.clone());
        payment.other_id = payment.other_id.take().or(listed.other_id.clone());
        numbers(payment).for_each(|number| _ = places.entry(number.clone()).or_default().insert(at));
        of_rows.insert(row.id, (row, at));
    }
    payments::save(
        tx,
        payments
            .iter()
            .enumerate()
            .filter(|(at, payment)| stored.get(*at) != Some(payment))
            .map(|(_, payment)| payment),
    )
    .await?;
    let unowned = payments[stored.len()..].iter().filter(|payment| payment.link == "none");
    look_up(tx, unowned.filter_map(|payment| Some((payment.remote.as_str(), numbers(payment).next()?.as_str()))))
        .await?;

    let select =
        sql!("SELECT row_id, statement_id, line FROM ek_statement_repeats [by ek_statement_repeats_row] WHERE");
    let mut sightings: Vec<(i64, String, i64)> = tx.all(select.then(batch.has("row_id"))).await?;
    sightings.extend(rows.iter().map(|row| (row.id, row.statement_id.clone(), row.line)));
    let select = "SELECT id, created_at FROM ek_statements WHERE id IN";
    let handed_in: HashMap<String, Timestamp> =
        having(tx, select, sightings.iter().map(|(_, file, _)| file.as_str())).await?.into_iter().collect();
    let mut new = events();
    for (id, file, line) in &sightings {
        let Some(((row, at), learnt_at)) = of_rows.get(id).zip(handed_in.get(file)) else { continue };
        let is_settled = row.row_key.contains(":txn_");
        let Row { row_key, amount, unit, happened_at, .. } = row;
        let no_id = None::<String>;
        new.push(args![
            payments[*at].id,
            file,
            row_key,
            "statement",
            row.event_kind(),
            amount.abs(),
            unit,
            is_settled,
            happened_at,
            line,
            learnt_at,
            no_id
        ]);
    }
    tx.upsert(new, "payment, statement_id, event_key", None).await
}
