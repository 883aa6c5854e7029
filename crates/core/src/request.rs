//! One request, one effect.
//!
#![doc = include_str!("example_db.md")]
//! use evenkeel_core::ledger::{self, Posting};
//! use evenkeel_core::request::{self, Key, Request, Status};
//! use evenkeel_domain::Amount;
//!
//! let gift = Amount::new(200, "points");
//! let request = &Request::new("storefront", "gift_points", "R-1001", &("c1", &gift))?;
//! let posting = &Posting::credit("points:c1", gift);
//! let send = || db.transact(|tx| Box::pin(request::once(tx, request, |tx| Box::pin(ledger::post(tx, posting)))));
//! let (first, repeat) = (send().await?, send().await?);
//! assert_eq!((repeat.result, repeat.replayed), (first.result, true));
//!
//! let key = Key::new("storefront", "gift_points", "R-1001")?;
//! assert_eq!(request::status(&db, &key).await?, Status::Completed(first.result));
//! # Ok(()) }
//! ```

use std::time::Duration;

use evenkeel_domain::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::{Rows, Sql, Value, Work};
use crate::{Db, Error, Result, Tx, args, id, sql, valid};

/// How long a look-up waits for the first request's transaction before it answers "processing".
const PROBE: Duration = Duration::from_millis(750);

/// Names a request. It is compared byte for byte.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    source: String,
    operation: String,
    number: String,
}

impl Key {
    /// `source` is who asks, and `number` is their own number for this request.
    pub fn new(source: &str, operation: &str, number: &str) -> Result<Self, Refusal> {
        valid::key("source", source)?;
        valid::key("operation", operation)?;
        valid::key("request", number)?;
        Ok(Self { source: source.into(), operation: operation.into(), number: number.into() })
    }

    fn matches(&self) -> Sql {
        sql!("WHERE request_key = ? AND operation = ? AND source = ?", self.number, self.operation, self.source)
    }
}

/// A [`Key`], with the fingerprint by which a repeat is told from another use of that key.
#[derive(Debug, Clone)]
pub struct Request {
    key: Key,
    fingerprint: String,
    subject: Option<String>,
}

impl Request {
    /// `parameters` are the caller's own input, as far as it affects the result. Leave out trace ids and anything
    /// generated for this attempt, or a real retry will look like another request.
    pub fn new(source: &str, operation: &str, number: &str, parameters: &impl Serialize) -> Result<Self> {
        Ok(Self { key: Key::new(source, operation, number)?, fingerprint: id::fingerprint(parameters)?, subject: None })
    }

    /// Lets a search for the request's number find this order.
    pub fn about(self, subject: &str) -> Result<Self, Refusal> {
        valid::key("subject", subject)?;
        Ok(Self { subject: Some(subject.into()), ..self })
    }
}

/// A request's result, which is the same for each repeat.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply<T> {
    pub result: T,
    /// The request had been done before, and this is its first result.
    pub replayed: bool,
}

/// What [`status`] finds under a key.
#[derive(Debug, Clone, PartialEq)]
pub enum Status<T> {
    Completed(T),
    Processing,
    /// It can be sent again, under the same key.
    Absent,
}

/// Runs `work` and stores its result, unless the request has been done before.
pub async fn once<'a, T: Serialize + DeserializeOwned>(
    tx: &mut Tx<'a>,
    request: &Request,
    work: impl for<'t> FnOnce(&'t mut Tx<'a>) -> Work<'t, T>,
) -> Result<Reply<T>> {
    if let Some(result) = take_key(tx, request, None).await? {
        return Ok(Reply { result, replayed: true });
    }
    let whole = tx.begin_whole();
    let result = work(tx).await?;
    let store = sql!("UPDATE ek_requests SET result = ?", serde_json::to_string(&result)?);
    tx.execute(store.then(request.key.matches())).await?;
    tx.end_whole(whole);
    Ok(Reply { result, replayed: false })
}

/// For a request whose result is known beforehand, which saves a round trip. Returns the first result of a repeat.
/// Otherwise the key is taken, and the caller goes on to do the work in this transaction.
pub async fn record<T: Serialize + DeserializeOwned>(
    tx: &mut Tx<'_>,
    request: &Request,
    result: &T,
) -> Result<Option<T>> {
    take_key(tx, request, Some(serde_json::to_string(result)?)).await
}

/// [`record`] for several requests in one round trip. If any is a repeat it is refused, without saying which.
pub async fn record_new<T: Serialize>(tx: &mut Tx<'_>, requests: &[(Request, T)]) -> Result<()> {
    let mut rows = Vec::new();
    for (Request { key, fingerprint, subject }, result) in requests {
        rows.push((key, values(tx, key, fingerprint, subject.as_deref(), Some(serde_json::to_string(result)?))));
    }
    // A key is a lock, and locks are taken in one order.
    rows.sort_by_key(|(key, _)| *key);
    let whole = tx.begin_whole();
    if !tx.insert_new(table().with_all(rows.into_iter().map(|(_, row)| row))).await? {
        return Err(Refusal::KeyReused.into());
    }
    tx.end_whole(whole);
    Ok(())
}

/// What became of a request, such as one whose commit was not confirmed.
pub async fn status<T: DeserializeOwned + Send>(db: &Db, key: &Key) -> Result<Status<T>> {
    // An uncommitted row shows only by making an insert of the same key wait.
    let probe = db.rehearse(|tx| {
        Box::pin(async move {
            let is_free = tx.insert_new(table().with(values(tx, key, "", None, None))).await?;
            if is_free { Ok(None) } else { stored(tx, key, "").await }
        })
    });
    let found = match db.snapshot(|tx| Box::pin(stored(tx, key, ""))).await? {
        None => match tokio::time::timeout(PROBE, probe).await {
            Err(_) | Ok(Err(Error::Conflict)) => return Ok(Status::Processing),
            Ok(found) => found?,
        },
        found => found,
    };
    Ok(match found {
        None => Status::Absent,
        Some((_, None)) => Status::Processing,
        Some((_, Some(result))) => Status::Completed(serde_json::from_str(&result)?),
    })
}

/// Inserts first: the unique index decides, and makes a concurrent repeat wait for our commit.
async fn take_key<T: DeserializeOwned>(
    tx: &mut Tx<'_>,
    request: &Request,
    result: Option<String>,
) -> Result<Option<T>> {
    let row = values(tx, &request.key, &request.fingerprint, request.subject.as_deref(), result);
    if tx.insert_new(table().with(row)).await? {
        return Ok(None);
    }
    match stored(tx, &request.key, "[latest]").await? {
        Some((fingerprint, _)) if fingerprint != request.fingerprint => Err(Refusal::KeyReused.into()),
        Some((_, Some(result))) => Ok(Some(serde_json::from_str(&result)?)),
        Some((_, None)) => Err(Error::Broken("a request was repeated inside its own work".into())),
        None => Err(Error::Conflict),
    }
}

fn table() -> Rows {
    Rows::new("ek_requests", "request_key, operation, source, fingerprint, subject, result, created_at")
}

fn values(tx: &Tx<'_>, key: &Key, fingerprint: &str, subject: Option<&str>, result: Option<String>) -> Vec<Value> {
    args![key.number, key.operation, key.source, fingerprint, subject, result, tx.now()]
}

async fn stored(tx: &mut Tx<'_>, key: &Key, locking: &str) -> Result<Option<(String, Option<String>)>> {
    tx.optional(sql!("SELECT fingerprint, result FROM ek_requests").then(key.matches()).then(locking)).await
}
