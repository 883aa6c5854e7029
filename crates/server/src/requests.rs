//! Idempotent writes, and looking one up.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use evenkeel_core::db::Work;
use evenkeel_core::request::{self, Key, Reply, Request, Status};
use evenkeel_core::{Db, Error, Tx};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use utoipa::ToSchema;

use crate::extract::{At, Client, Write};
use crate::problem::Problems;
use crate::{Api, Problem};

impl Write {
    /// Does `work` once for this key. `parameters` are everything in the path and the body.
    pub async fn once<'a, T: Serialize + DeserializeOwned + Send>(
        &self,
        db: &'a Db,
        operation: &str,
        parameters: &impl Serialize,
        work: impl for<'t> Fn(&'t mut Tx<'a>) -> Work<'t, T> + Copy + Send + 'a,
    ) -> Result<Reply<T>, Problem> {
        let request = Request::new(&self.client, operation, &self.key, parameters)?;
        let done = db.transact(|tx| {
            let request = request.clone();
            Box::pin(async move { request::once(tx, &request, work).await })
        });
        self.explain(db, operation, done.await).await
    }

    /// A lock wait that ran out may have been a wait for this request's own first attempt.
    pub async fn explain<T>(&self, db: &Db, operation: &str, result: Result<T, Error>) -> Result<T, Problem> {
        if matches!(result, Err(Error::Conflict))
            && request::status::<Value>(db, &Key::new(&self.client, operation, &self.key)?).await? == Status::Processing
        {
            return Err(Problem::new(
                StatusCode::CONFLICT,
                "processing",
                "the first request with this key is still running",
            ));
        }
        Ok(result?)
    }
}

pub(crate) fn respond(status: StatusCode, reply: Reply<impl Serialize>) -> Response {
    (status, AppendHeaders(reply.replayed.then_some(("Idempotent-Replayed", "true"))), Json(reply.result))
        .into_response()
}

#[derive(Serialize, ToSchema)]
pub(crate) struct RequestStatus {
    /// `completed`, `processing` or `absent`. An absent request can be sent again, under the same key.
    status: &'static str,
    /// The body of the first reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
}

/// What became of one of this client's requests?
#[utoipa::path(
    get, path = "/v1/requests/{operation}/{key}",
    params(("operation" = String, Path, description = "credit, debit, compensate, submit_order, cancel_order, refund_order or start_saga"), ("key" = String, Path)),
    responses((status = 200, description = "Its status", body = RequestStatus), Problems)
)]
pub(crate) async fn request(
    State(api): State<Api>,
    Client(client): Client,
    At((operation, key)): At<(String, String)>,
) -> Result<Json<RequestStatus>, Problem> {
    let (status, result) = match request::status(api.flows.db(), &Key::new(&client, &operation, &key)?).await? {
        Status::Completed(result) => ("completed", Some(result)),
        Status::Processing => ("processing", None),
        Status::Absent => ("absent", None),
    };
    Ok(Json(RequestStatus { status, result }))
}
