//! Accounts and entries.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use evenkeel_core::ledger::{self, Compensation, Posting};
use evenkeel_core::{id, valid};
use evenkeel_domain::{Amount, Refusal};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::extract::{At, Body, Client, Write, WriteHeaders};
use crate::problem::Problems;
use crate::requests::respond;
use crate::{Api, Problem};

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    /// In the unit's smallest part.
    #[schema(minimum = 1, maximum = 9007199254740991_i64)]
    amount: i64,
    #[schema(example = "item", min_length = 1, max_length = 32)]
    unit: String,
    /// The order in whose case the entry is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    order_no: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewCompensation {
    #[serde(rename = "type")]
    #[schema(example = "cancel", min_length = 1)]
    kind: String,
    /// Without it, the rest.
    #[schema(minimum = 1, maximum = 9007199254740991_i64)]
    amount: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Entry {
    id: i64,
    amount: i64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Account {
    balance: i64,
    unit: String,
}

/// Adds to an account, and opens it with a floor of 0 if it is new.
#[utoipa::path(
    post, path = "/v1/accounts/{name}/credits", params(("name" = String, Path), WriteHeaders), request_body = Movement,
    responses((status = 201, description = "The entry", body = Entry), Problems)
)]
pub(crate) async fn credit(
    State(api): State<Api>,
    write: Write,
    At(name): At<String>,
    Body(body): Body<Movement>,
) -> Result<Response, Problem> {
    post(&api, &write, "credit", Posting::credit, &name, &body).await
}

/// Takes from an account, unless that would bring it below its floor.
#[utoipa::path(
    post, path = "/v1/accounts/{name}/debits", params(("name" = String, Path), WriteHeaders), request_body = Movement,
    responses((status = 201, description = "The entry", body = Entry), Problems)
)]
pub(crate) async fn debit(
    State(api): State<Api>,
    write: Write,
    At(name): At<String>,
    Body(body): Body<Movement>,
) -> Result<Response, Problem> {
    post(&api, &write, "debit", Posting::debit, &name, &body).await
}

async fn post(
    api: &Api,
    write: &Write,
    operation: &str,
    posting: fn(String, Amount) -> Posting,
    name: &str,
    body: &Movement,
) -> Result<Response, Problem> {
    if evenkeel_orders::is_money_account(name) {
        return Err(Refusal::MoneyEntry.into());
    }
    valid::optional_key("order_no", body.order_no.as_deref())?;
    let posting = posting(name.into(), Amount::new(body.amount, &body.unit)).because(operation, &write.key);
    let posting = &body.order_no.iter().fold(posting, Posting::about);
    let reply = write
        .once(api.flows.db(), operation, &(name, body), move |tx| {
            Box::pin(async move { Ok(Entry { id: ledger::post(tx, posting).await?, amount: body.amount }) })
        })
        .await?;
    Ok(respond(StatusCode::CREATED, reply))
}

/// Appends an entry that undoes part or all of another.
#[utoipa::path(
    post, path = "/v1/entries/{id}/compensations", params(("id" = i64, Path), WriteHeaders), request_body = NewCompensation,
    responses((status = 201, description = "The compensating entry", body = Entry), Problems)
)]
pub(crate) async fn compensate(
    State(api): State<Api>,
    write: Write,
    At(entry): At<i64>,
    Body(body): Body<NewCompensation>,
) -> Result<Response, Problem> {
    // Two clients may use the same key for different compensations.
    let request = &id::fingerprint(&(&write.client, &write.key))?;
    let compensation = &Compensation { entry, kind: &body.kind, request, amount: body.amount };
    let reply = write
        .once(api.flows.db(), "compensate", &(entry, &body), move |tx| {
            Box::pin(async move {
                ledger::compensate(tx, compensation).await.map(|done| Entry { id: done.entry, amount: done.amount })
            })
        })
        .await?;
    Ok(respond(StatusCode::CREATED, reply))
}

/// An account's balance.
#[utoipa::path(
    get, path = "/v1/accounts/{name}", params(("name" = String, Path)),
    responses((status = 200, description = "The account", body = Account), Problems)
)]
pub(crate) async fn account(State(api): State<Api>, _: Client, At(name): At<String>) -> Result<Json<Account>, Problem> {
    valid::key("name", &name)?;
    let balance =
        api.flows.db().snapshot(|tx| Box::pin(ledger::balance(tx, &name))).await?.ok_or(Refusal::NoSuchRecord)?;
    Ok(Json(Account { balance: balance.value, unit: balance.unit }))
}
