//! What someone who runs Evenkeel relies on.

mod accounts;
mod changing;
mod doctor;
mod formats;
mod monitoring;
mod restoring;
mod secrets;
mod tls;
mod traces;
mod upgrading;

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::routing::post;
use evenkeel_tests::serve;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use tokio::process::Command;

/// Takes spans over OTLP.
#[derive(Clone, Default)]
struct Collector(Arc<Mutex<Vec<Span>>>);

impl Collector {
    async fn of(command: &mut Command) -> Self {
        let (this, spans) = (Self::default(), |request: ExportTraceServiceRequest| {
            request.resource_spans.into_iter().flat_map(|it| it.scope_spans).flat_map(|it| it.spans)
        });
        let kept = this.clone();
        let take = async move |body: Bytes| kept.0.lock().unwrap().extend(spans(Message::decode(body).unwrap()));
        let url = serve(Router::new().route("/v1/traces", post(take))).await;
        command.env("OTEL_EXPORTER_OTLP_ENDPOINT", url).env("NO_PROXY", "127.0.0.1");
        this
    }

    fn spans(&self) -> Vec<Span> {
        let mut spans = self.0.lock().unwrap().clone();
        spans.sort_by_key(|span| span.start_time_unix_nano);
        spans
    }
}
