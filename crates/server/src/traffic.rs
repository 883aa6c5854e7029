//! A span and a timing for each request to the API. Both name its route and never its path, which can name a customer.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use evenkeel_core::trace;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use tracing::Instrument;
use tracing::field::Empty;

/// The seconds that this process's requests have taken, by route and status.
pub(crate) type Timings = Family<[(&'static str, String); 2], Histogram, fn() -> Histogram>;

pub(crate) fn timings() -> Timings {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 3.0, 10)))
}

/// Handlers see this span's own `traceparent`, and store that.
pub(crate) async fn observe(
    State(timings): State<Timings>,
    path: MatchedPath,
    mut request: Request,
    next: Next,
) -> Response {
    let (route, began) = (path.as_str(), Instant::now());
    let span = tracing::info_span!(
        "request",
        otel.name = format!("{} {route}", request.method()),
        otel.kind = "server",
        otel.status_code = Empty,
        http.route = route,
        http.response.status_code = Empty,
    );
    let mut traceparent = crate::extract::header(request.headers(), "traceparent").map(Into::into);
    trace::join(&span, &mut traceparent);
    if let Some(Ok(own)) = traceparent.map(|header| header.parse()) {
        request.headers_mut().insert("traceparent", own);
    }
    let response = next.run(request).instrument(span.clone()).await;
    span.record("http.response.status_code", i64::from(response.status().as_u16()));
    if response.status().is_server_error() {
        span.record("otel.status_code", "error");
    }
    let labels = [("route", route.into()), ("status", response.status().as_str().into())];
    timings.get_or_create(&labels).observe(began.elapsed().as_secs_f64());
    response
}
