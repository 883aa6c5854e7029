//! The provider as Stripe: it stores the first reply to each idempotency key, and its search can be made to lag.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use aws_lc_rs::hmac;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::mischief::{Reply, broken, misbehave, outage};
use crate::{Notice, Operation, Quirk, Sandbox, Service, Shared};

pub const STRIPE_KEY: &str = "sk_test_sandbox";

type Form = BTreeMap<String, String>;
type Answer = (u16, Value);

#[derive(Default)]
pub(crate) struct Memory {
    /// By idempotency key: what was asked, and the reply once there is one.
    replies: HashMap<String, (Form, Option<Answer>)>,
    /// Of each operation that was made through this API, by its id.
    metadata: HashMap<i64, Value>,
    search_lags: bool,
}

impl Sandbox {
    /// The settings of a remote.
    pub fn stripe_settings(&self) -> String {
        format!(
            "kind = 'stripe'\nurl = 'http://{}'\ntoken = '{STRIPE_KEY}'\nsecret = '{}'\n",
            self.address, self.secret
        )
    }

    /// As Stripe may once they are a day old.
    pub fn forget_idempotency_keys(&self) {
        self.shared.script().stripe.replies.clear();
    }

    /// While it lags, a search finds nothing.
    pub fn set_search_lag(&self, lags: bool) {
        self.shared.script().stripe.search_lags = lags;
    }
}

impl Operation {
    pub fn intent_id(&self) -> String {
        format!("pi_{}", self.id)
    }
}

fn error(status: u16, kind: &str, code: &str, message: &str) -> Answer {
    (status, json!({"error": {"type": kind, "code": code, "message": message}}))
}

fn invalid(status: u16, code: &str, message: &str) -> Answer {
    error(status, "invalid_request_error", code, message)
}

fn respond((status, body): Answer) -> Response {
    (StatusCode::from_u16(status).unwrap_or_default(), axum::Json(body)).into_response()
}

fn list(url: &str, data: Vec<Value>, has_more: bool) -> Answer {
    (200, json!({"object": "list", "url": url, "data": data, "has_more": has_more}))
}

pub(crate) async fn handle(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Reply {
    let path: Vec<_> = uri.path().split('/').skip(2).collect();
    let service = if path[0] == "refunds" { Service::Refunds } else { Service::Payments };
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    if let Some(page) = outage(&shared, service, &method) {
        return Ok(page);
    } else if header("authorization").and_then(|it| it.strip_prefix("Bearer ")) != Some(STRIPE_KEY) {
        return Ok(respond(invalid(401, "", "Invalid API Key provided")));
    }
    let form: Form = url::form_urlencoded::parse(uri.query().map_or(&body, str::as_bytes)).into_owned().collect();
    let missing = || invalid(404, "resource_missing", "No such object");
    let id = path.get(1).copied().or(form.get("payment_intent").map(String::as_str));
    let payment = match id.and_then(|id| id.split_once('_')?.1.parse().ok()) {
        Some(id) => shared.books.numbered(id).await.map_err(broken)?,
        None => None,
    };
    Ok(respond(match (method.as_str(), path.as_slice(), payment) {
        ("POST", ["refunds"], None) => missing(),
        ("POST", ["payment_intents" | "refunds"], payment) => {
            return create(shared, header("idempotency-key").map(Into::into), form, payment).await;
        }
        ("GET", ["payment_intents", "search"], _) => {
            search(&shared, form.get("query").map_or("", String::as_str)).await?
        }
        ("GET", ["charges", id], Some(payment)) => (200, json!({"id": id, "payment_intent": payment.intent_id()})),
        ("GET", ["payment_intents", _], Some(payment)) => {
            let payment = shared.books.look_up(service, &payment.reference).await.map_err(broken)?.unwrap_or(payment);
            (200, object(&shared, service, &payment))
        }
        ("POST", ["payment_intents", _, "cancel"], Some(before)) => {
            match shared.books.cancel(service, &before.reference).await.map_err(broken)? {
                after if before.status == "pending" && after.status == "cancelled" => {
                    (200, object(&shared, service, &after))
                }
                _ => invalid(400, "payment_intent_unexpected_state", "You cannot cancel this PaymentIntent"),
            }
        }
        ("GET", ["refunds"], Some(payment)) => refunds(&shared, &payment, form.get("starting_after")).await?,
        _ => missing(),
    }))
}

/// One at a time, so that a caller has to turn the pages.
async fn refunds(shared: &Shared, payment: &Operation, after: Option<&String>) -> Result<Answer, StatusCode> {
    let after = after.and_then(|id| id.strip_prefix("re_")?.parse().ok()).unwrap_or(i64::MAX);
    let mut all = shared.books.all(Service::Refunds, &payment.order_no).await.map_err(broken)?;
    all.retain(|refund| refund.id < after);
    let latest = match all.pop() {
        Some(refund) => shared.books.look_up(Service::Refunds, &refund.reference).await.map_err(broken)?,
        None => None,
    };
    Ok(list(
        "/v1/refunds",
        latest.iter().map(|refund| object(shared, Service::Refunds, refund)).collect(),
        !all.is_empty(),
    ))
}

/// An operation that was recorded directly has its reference as its `order_id`. A second one's ends in ` again`.
async fn search(shared: &Shared, query: &str) -> Result<Answer, StatusCode> {
    let mut found = Vec::new();
    for clause in query.split(" OR ").filter(|_| !shared.script().stripe.search_lags) {
        let Some((key, value)) = clause.strip_prefix("metadata[").and_then(|rest| rest.split_once("]:")) else {
            return Ok(invalid(400, "", "The query is not understood"));
        };
        let [key, value] = [key, value].map(|text| text.trim_matches(['"', '\'']));
        for reference in [value.into(), format!("{value} again")] {
            let payment = shared.books.find(Service::Payments, &reference).await.map_err(broken)?;
            let intent = payment.filter(|it| it.status != "failed").map(|it| object(shared, Service::Payments, &it));
            found.extend(intent.filter(|it| it["metadata"][key] == value));
        }
    }
    Ok(list("/v1/payment_intents/search", found, false))
}

/// An intent, or with a `payment` a refund of it. A key that has been forgotten makes a second one.
async fn create(shared: Arc<Shared>, key: Option<String>, form: Form, payment: Option<Operation>) -> Reply {
    let (key, field) = (key.unwrap_or_else(|| rand::random::<u64>().to_string()), |name: &str| {
        form.get(name).cloned().unwrap_or_default()
    });
    let (service, order_no, currency) = match payment {
        Some(payment) if payment.status != "succeeded" => {
            return Ok(respond(invalid(400, "", "It has no successful charge")));
        }
        Some(payment) => (Service::Refunds, payment.order_no, payment.currency),
        None => (Service::Payments, field("metadata[order_no]"), field("currency").to_ascii_uppercase()),
    };
    let (amount, quirk) = (field("amount").parse().unwrap_or_default(), shared.take_quirk(service, &order_no));
    misbehave(quirk, async move {
        let known = shared.script().stripe.replies.get(&key).cloned();
        match known {
            Some((first, _)) if first != form => {
                return Ok(respond(error(400, "idempotency_error", "", "Other parameters")));
            }
            Some((_, None)) => return Ok(respond(invalid(409, "idempotency_key_in_use", "It is in progress"))),
            Some((_, Some(reply))) => return Ok(([("idempotent-replayed", "true")], respond(reply)).into_response()),
            None => drop(shared.script().stripe.replies.insert(key.clone(), (form.clone(), None))),
        }
        let is_second = shared.books.find(service, &key).await.map_err(broken)?.is_some();
        let reference = if is_second { format!("{key} again") } else { key.clone() };
        let reply = make(
            &shared,
            service,
            Operation { reference, order_no, amount, currency, ..Operation::default() },
            &form,
            quirk,
        )
        .await?;
        shared.script().stripe.replies.insert(key, (form, Some(reply.clone())));
        Ok(respond(reply))
    })
    .await
}

async fn make(
    shared: &Shared,
    service: Service,
    asked: Operation,
    form: &Form,
    quirk: Option<Quirk>,
) -> Result<Answer, StatusCode> {
    let crashed = error(500, "api_error", "", "An unknown error occurred");
    let made = match (quirk, service) {
        (Some(Quirk::FailBefore), _) => return Ok(crashed),
        (_, Service::Refunds) => shared.carry_out(service, asked, quirk).await,
        _ => shared.prepare(asked, quirk).await,
    }
    .map_err(broken)?;
    let metadata =
        form.iter().filter_map(|(key, value)| Some((key.strip_prefix("metadata[")?.strip_suffix(']')?, &**value)));
    shared.script().stripe.metadata.insert(made.id, metadata.collect());
    Ok(match (made.status.as_str(), service) {
        _ if quirk == Some(Quirk::FailAfter) => crashed,
        ("failed", Service::Refunds) => invalid(400, "balance_insufficient", "merchant balance too low"),
        ("failed", _) => invalid(400, "amount_too_large", "card declined"),
        (_, Service::Refunds) => (200, object(shared, service, &made)),
        // Nobody can have paid before this reply.
        _ => (200, object(shared, service, &Operation { status: "pending".into(), ..made })),
    })
}

fn object(shared: &Shared, service: Service, operation: &Operation) -> Value {
    let metadata = shared.script().stripe.metadata.get(&operation.id).cloned();
    let mut json = json!({
        "amount": operation.amount,
        "currency": operation.currency.to_ascii_lowercase(),
        "metadata": metadata.unwrap_or_else(|| json!({"order_id": operation.reference.trim_end_matches(" again")})),
        "status": operation.status.replace("cancelled", "canceled"),
    });
    if service == Service::Refunds {
        (json["object"], json["id"]) = (json!("refund"), json!(format!("re_{}", operation.id)));
        return json;
    }
    (json["object"], json["id"]) = (json!("payment_intent"), json!(operation.intent_id()));
    json["client_secret"] = json!(format!("{}_secret_{}", operation.intent_id(), operation.number()));
    json["amount_received"] = json!(if operation.status == "succeeded" { operation.amount } else { 0 });
    match operation.status.as_str() {
        "pending" => json["status"] = json!("requires_payment_method"),
        "failed" => json["status"] = json!("canceled"),
        _ => {}
    }
    json
}

pub(crate) fn notice(shared: &Shared, secret: &str, service: Service, operation: &Operation, time: i64) -> Notice {
    let object = object(shared, service, operation);
    let kind = match (service, object["status"].as_str()) {
        (Service::Refunds, _) => "refund.updated".into(),
        (_, Some(status @ ("succeeded" | "canceled"))) => format!("payment_intent.{status}"),
        _ => "payment_intent.payment_failed".into(),
    };
    let id = format!("evt_{}", rand::random::<u64>());
    let body = json!({"id": id, "object": "event", "type": kind, "data": {"object": object}}).to_string();
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), format!("{time}.{body}").as_bytes());
    Notice { headers: vec![("stripe-signature", format!("t={time},v1={}", hex::encode(tag)))], body }
}
