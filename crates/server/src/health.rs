//! For load balancers and monitoring.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::extract::Client;
use crate::problem::Problems;
use crate::{Api, Problem, site};

/// The process is running. It exits by itself if one of its workers dies.
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, description = "Alive", body = String)))]
pub(crate) async fn alive() -> &'static str {
    "ok\n"
}

/// The database answers, and its schema is this program's.
#[utoipa::path(get, path = "/readyz", security(()), responses((status = 200, description = "Ready", body = String), Problems))]
pub(crate) async fn ready(State(api): State<Api>) -> Result<&'static str, Problem> {
    api.flows.db().check_schema().await?;
    Ok("ok\n")
}

/// The Overview's figures, for Prometheus. They tell how much money is at risk, so through a proxy they need a token.
#[utoipa::path(
    get, path = "/metrics", security(()),
    responses((status = 200, description = "The metrics", body = String, content_type = "application/openmetrics-text"), Problems)
)]
pub(crate) async fn metrics(
    State(api): State<Api>,
    headers: HeaderMap,
    client: Result<Client, Problem>,
) -> Result<impl IntoResponse, Problem> {
    if site::is_forwarded(&headers) {
        client?;
    }
    let text = api.flows.db().snapshot(|tx| Box::pin(crate::metrics::text(tx, &api.timings))).await?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
