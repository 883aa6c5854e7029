//! What a watched row says of one payment, beside what the provider says.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use evenkeel_core::db::{Rows, Sql};
use evenkeel_core::worker::{Settings, look};
use evenkeel_core::{Result, Tx, args, sql};
use evenkeel_domain::{Amount, Answer, Happening, Part, Refusal, RowId, State, Timestamp};
use evenkeel_sources::Row;
use evenkeel_sources::mapping::Table;
use serde::{Deserialize, Serialize};

use crate::KEYS_PER_STATEMENT;
use crate::{findings, readings};

/// A check is compared with its row until they agree.
pub(crate) const FOR_EVER: Timestamp = Timestamp(Amount::MAX);
/// An answer that found no payment is deleted this long after the last question.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const KEY: &str = "source, name, row_key, reference";

/// Who wants an answer. It is the time at which the question falls due, so that people go ahead of the sampler, and
/// one person's question ahead of a thousand.
#[derive(Debug, Clone, Copy)]
pub enum Urgency {
    One = 0,
    Many = 1,
}

/// What the row said when it was last read. Its JSON is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    pub state: State,
    pub label: String,
    pub paid: Option<bool>,
    pub amount: Option<Amount>,
    pub since: Option<Timestamp>,
    /// When it was first seen to say `paid` as it does now.
    pub held_since: Timestamp,
    /// The row is gone, or has another reference now.
    pub is_lost: bool,
}

impl Belief {
    pub(crate) fn of(row: &Row, before: Option<&Self>, now: Timestamp) -> Self {
        // A state that does not say `paid` is no news about the payment.
        let paid = row.paid.or(before.and_then(|it| it.paid));
        let held_since = before.filter(|it| it.paid == paid).map_or(now, |it| it.held_since);
        Self {
            state: row.state,
            label: row.label.clone(),
            paid,
            amount: row.amount.clone(),
            since: row.since,
            held_since,
            is_lost: false,
        }
    }

    /// Whether a person who saw one would have to look again.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        (&self.label, self.paid, &self.amount, self.is_lost) != (&other.label, other.paid, &other.amount, other.is_lost)
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Check {
    pub id: i64,
    pub source: String,
    pub name: String,
    pub row_key: String,
    /// Empty while a person's question waits for the row to be read.
    pub reference: String,
    pub case_key: String,
    /// The provider.
    pub lane: String,
    pub version: i64,
    #[serde(deserialize_with = "json")]
    pub belief: Option<Belief>,
    #[serde(deserialize_with = "json")]
    pub answer: Option<Answer>,
    /// Why the last question brought no answer.
    pub detail: Option<String>,
    pub asked_at: Option<Timestamp>,
    pub answered_at: Option<Timestamp>,
    pub failing_since: Option<Timestamp>,
    pub ask_until: Timestamp,
    pub wanted: Option<i64>,
    pub compare_until: Option<Timestamp>,
    /// The time as of which its belief is known to be true.
    pub compared_at: Option<Timestamp>,
    pub attempts: i64,
    pub due_at: Option<Timestamp>,
    pub lease: Option<i64>,
}

fn json<'de, D: serde::Deserializer<'de>, T: serde::de::DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?;
    text.map(|text| serde_json::from_str(&text).map_err(serde::de::Error::custom)).transpose()
}

impl Check {
    pub fn row(&self) -> RowId {
        RowId::new(&self.source, &self.name, &self.row_key)
    }

    /// What the provider has confirmed that it took.
    pub fn taken(&self) -> Option<&Amount> {
        if let Some(Answer::Succeeded(receipt)) = &self.answer { receipt.amount.as_ref() } else { None }
    }

    /// The provider's own number for the payment.
    pub fn remote_id(&self) -> Option<&String> {
        if let Some(Answer::Succeeded(receipt)) = &self.answer { receipt.id.as_ref() } else { None }
    }

    /// A payment at Stripe answers to several references. Only its own id, which no other payment anywhere has, tells
    /// that two rows mean the same one.
    pub(crate) fn unique_id(&self) -> Option<&String> {
        self.remote_id().filter(|id| id.starts_with("pi_"))
    }

    pub(crate) fn is_same_payment(&self, other: &Self) -> bool {
        (&self.lane, &self.reference) == (&other.lane, &other.reference)
            || self.unique_id().is_some_and(|id| other.unique_id() == Some(id))
    }

    /// Whether a worker is about to ask, or is asking.
    pub fn is_asking(&self, now: Timestamp) -> bool {
        self.wanted.is_some() || self.lease.is_some() || self.due_at.is_some_and(|due| due <= now)
    }
}

pub(crate) async fn select(tx: &mut Tx<'_>, condition: Sql) -> Result<Vec<Check>> {
    tx.all(sql!("SELECT * FROM ek_checks").then(condition)).await
}

pub(crate) async fn find(tx: &mut Tx<'_>, id: i64) -> Result<Check> {
    Ok(select(tx, sql!("WHERE id = ?", id)).await?.pop().ok_or(Refusal::NoSuchRecord)?)
}

/// Has the provider asked about each of these rows that is new, or has moved on without being paid.
pub(crate) async fn enlist(tx: &mut Tx<'_>, source: &str, table: &Table, rows: &[Row]) -> Result<()> {
    let (Some(mapping), now) = (&table.check, tx.now()) else { return Ok(()) };
    for rows in rows.chunks(KEYS_PER_STATEMENT) {
        let keys = rows.iter().filter_map(|row| Some(&row.id.as_ref()?.key));
        let these = sql!("[by ek_checks_row] WHERE source = ? AND name = ? AND row_key IN", source, table.name);
        let known = select(tx, these.list(keys)).await?;
        let known: HashMap<_, _> = known.iter().map(|check| ((&check.row_key, &check.reference), check)).collect();
        let (mut new, mut moved) = (Vec::new(), HashMap::new());
        for row in rows {
            let (Some(id), Some(reference)) = (&row.id, &row.reference) else { continue };
            match known.get(&(&id.key, reference)).map(|check| (check.id, check.belief.as_ref())) {
                None => new.push((row, now)),
                Some((_, Some(before))) if !Belief::of(row, Some(before), now).differs_from(before) => {}
                Some((id, _)) => moved.extend([(id, row)]),
            }
        }
        move_on(tx, &moved, mapping.within).await?;
        add(tx, table, &new).await?;
    }
    let old = "DELETE FROM ek_checks WHERE source = ? AND name = ? AND ask_until BETWEEN ? AND ?
               AND compare_until IS NULL AND due_at IS NULL AND (happening IS NULL OR happening <> ?)";
    let expired = now - KEPT_FOR;
    tx.execute(sql!(old, source, table.name, expired - KEPT_FOR, expired, Happening::Succeeded)).await.map(drop)
}

/// Only these checks are locked. One that has found a payment is compared again, and any other is asked again.
async fn move_on(tx: &mut Tx<'_>, rows: &HashMap<i64, &Row>, within: Duration) -> Result<()> {
    let (now, mut moved) = (tx.now(), Rows::new("ek_checks", "id, version, belief, ask_until, due_at, compare_until"));
    if rows.is_empty() {
        return Ok(());
    }
    for check in select(tx, sql!("[by_key] WHERE id IN").list(rows.keys()).then("ORDER BY id [lock]")).await? {
        let belief = Belief::of(rows[&check.id], check.belief.as_ref(), now);
        let (due, compare) = match check.taken() {
            Some(_) => (check.due_at, Some(FOR_EVER)),
            None => (check.due_at.filter(|due| check.lease.is_some() || *due < now).or(Some(now)), check.compare_until),
        };
        let until = belief.since.unwrap_or(now) + within;
        moved.push(args![check.id, check.version + 1, serde_json::to_string(&belief)?, until, due, compare]);
    }
    tx.update(moved).await
}

/// Adds checks for rows that have none, each with the time at which it is due.
pub(crate) async fn add(tx: &mut Tx<'_>, table: &Table, rows: &[(&Row, Timestamp)]) -> Result<()> {
    let (Some(mapping), now) = (&table.check, tx.now()) else { return Ok(()) };
    let mut new = BTreeMap::new();
    for (row, due) in rows {
        if let (Some(id), Some(case), Some(reference)) = (&row.id, &row.case, &row.reference) {
            let (belief, until) =
                (serde_json::to_string(&Belief::of(row, None, now))?, row.since.unwrap_or(now) + mapping.within);
            let values =
                args![id.source, id.table, id.key, reference, case.to_string(), mapping.remote, belief, until, due];
            new.insert((&id.key, reference), values);
        }
    }
    let columns = "source, name, row_key, reference, case_key, lane, belief, ask_until, due_at";
    tx.upsert(Rows::new("ek_checks", columns).with_all(new.into_values()), KEY, None).await
}

/// Has the sampler read these rows of one table, and then the provider asked. Each key comes with its case.
pub async fn want(
    tx: &mut Tx<'_>,
    source: &str,
    table: &Table,
    rows: &[(String, String)],
    urgency: Urgency,
) -> Result<()> {
    let remote = &table.check.as_ref().ok_or(Refusal::NoProvider)?.remote;
    crate::remotes::step(tx, remote).await?.ok_or_else(|| Refusal::NoSuchRemote { name: remote.clone() })?;
    readings::wake(tx, source, &table.name, Part::Comparison).await?;
    let question = |(key, case): &(String, String)| {
        args![source, table.name, key, "", case, remote, tx.now(), urgency as i64, FOR_EVER]
    };
    let columns = "source, name, row_key, reference, case_key, lane, ask_until, wanted, compare_until";
    tx.upsert(Rows::new("ek_checks", columns).with_all(rows.iter().map(question)), KEY, Some("wanted = [new wanted]"))
        .await
}

/// Deletes a table's checks, but for those with the remote that it still names.
pub(crate) async fn forget(tx: &mut Tx<'_>, source: &str, name: &str, keep: Option<&str>) -> Result<()> {
    let these =
        sql!("FROM ek_checks WHERE source = ? AND name = ? AND lane <> ?", source, name, keep.unwrap_or_default());
    findings::abandon(tx, sql!("check_id IN (SELECT id").then(these.clone()).then(")")).await?;
    tx.execute(sql!("DELETE").then(these)).await.map(drop)
}

/// What has come of a question that was [wanted](want) at `asked`. `None` while it is still to be put.
pub async fn was_answered(tx: &mut Tx<'_>, row: &RowId, asked: Timestamp) -> Result<Option<bool>> {
    let these =
        sql!("[by ek_checks_row] WHERE source = ? AND name = ? AND row_key = ?", row.source, row.table, row.key);
    let checks = select(tx, these).await?;
    let is_answered = checks.iter().any(|check| check.answered_at >= Some(asked));
    Ok((is_answered || !checks.iter().any(|check| check.is_asking(tx.now()))).then_some(is_answered))
}

/// Whether a question is due for a worker.
pub async fn is_any_due(tx: &mut Tx<'_>) -> Result<bool> {
    let lanes: Vec<_> = crate::remotes::all(tx)
        .await?
        .into_iter()
        .map(|remote| Settings::default().lane(remote.name, Duration::ZERO))
        .collect();
    look::is_any_due(tx, "ek_checks", &lanes).await
}

/// For each table of each source: how many questions are going unanswered, and one of the reasons.
pub async fn failing(tx: &mut Tx<'_>) -> Result<Vec<(String, String, i64, String)>> {
    tx.all(
        "SELECT source, name, COUNT(*), MAX(detail) FROM ek_checks [by ek_checks_failing]
         WHERE failing_since IS NOT NULL GROUP BY source, name",
    )
    .await
}

/// How many of a table's recent rows have had each answer. `None` counts those that are yet to have one.
pub async fn answers(tx: &mut Tx<'_>, source: &str, name: &str) -> Result<Vec<(Option<Happening>, i64)>> {
    let select = "SELECT happening, COUNT(*) FROM ek_checks [by ek_checks_window]
                  WHERE source = ? AND name = ? AND ask_until > ? GROUP BY happening";
    let mut answers = tx.all(sql!(select, source, name, tx.now() - Duration::from_hours(24))).await?;
    answers.sort();
    Ok(answers)
}
