//! For load balancers and monitoring. These need no token.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use evenkeel_console::records;
use evenkeel_core::Error;
use evenkeel_core::worker::presence;
use evenkeel_domain::Kind;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use crate::problem::Problems;
use crate::{Api, Problem};

/// The process is running.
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

/// Open records, stuck records and live workers, for Prometheus. They count the whole database, not this process.
#[utoipa::path(
    get, path = "/metrics", security(()),
    responses((status = 200, description = "The metrics", body = String, content_type = "application/openmetrics-text"), Problems)
)]
pub(crate) async fn metrics(State(api): State<Api>) -> Result<impl IntoResponse, Problem> {
    let figures = api
        .flows
        .db()
        .snapshot(|tx| Box::pin(async move { Ok((records::tallies(tx).await?, presence::alive(tx).await?)) }));
    let (tallies, workers) = figures.await?;
    let (open, stuck) = (Family::<[(&str, &str); 2], Gauge>::default(), Family::<[(&str, &str); 1], Gauge>::default());
    for tally in &tallies {
        open.get_or_create(&[("kind", tally.kind.code()), ("state", tally.state.code())]).inc_by(tally.count);
    }
    for kind in Kind::ALL {
        let of_kind = tallies.iter().filter(|tally| tally.stuck && tally.kind == *kind);
        stuck.get_or_create(&[("kind", kind.code())]).set(of_kind.map(|tally| tally.count).sum());
    }
    let (mut registry, mut text) = (Registry::with_prefix("evenkeel"), String::new());
    registry.register("open_records", "Records that are not finished", open);
    registry.register("stuck_records", "Records that need attention", stuck);
    registry.register("workers", "Workers that are alive", ConstGauge::new(workers));
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(|error| Error::Broken(error.to_string()))?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
