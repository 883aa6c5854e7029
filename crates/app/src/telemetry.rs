//! Logs, and the export of traces. The environment sets both up, as `docs/operating.md` describes.

use std::io::IsTerminal;
use std::path::Path;

use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{FilterExt, LevelFilter, Targets};
use tracing_subscriber::fmt::writer::{BoxMakeWriter, MakeWriterExt};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer, Registry};

use crate::config::ConfigError;

const LOG_FILES_KEPT: usize = 14;

/// Sends the last spans when it is dropped.
pub struct Telemetry(Option<SdkTracerProvider>);

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.as_ref().map(SdkTracerProvider::shutdown) {
            tracing::warn!(%error, "the last spans were not exported");
        }
    }
}

/// Logs go to stderr, and with a `folder` to a file for each day too.
pub fn start(folder: Option<&Path>) -> Result<Telemetry, ConfigError> {
    let provider = exporter()?;
    let spans = provider.as_ref().map(|provider| {
        opentelemetry::global::set_text_map_propagator(TraceContextPropagator::new());
        let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("evenkeel"));
        let layer = layer.with_location(false).with_threads(false).with_tracked_inactivity(false);
        layer.with_filter(Targets::new().with_target("evenkeel", Level::INFO))
    });
    tracing_subscriber::registry().with(logs(folder)?).with(spans).init();
    Ok(Telemetry(provider))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn logs(folder: Option<&Path>) -> Result<impl Layer<Registry>, ConfigError> {
    let chosen = EnvFilter::try_new(variable("EVENKEEL_LOG").as_deref().unwrap_or("warn,evenkeel=info"));
    let chosen = chosen.map_err(|error| ConfigError(format!("EVENKEEL_LOG: {error}")))?;
    // Libraries write URLs and whole frames into their detailed logs, and sqlx repeats URL parameters that it does
    // not know. Any of those may hold a secret.
    let safe = Targets::new()
        .with_default(Level::INFO)
        .with_target("evenkeel", Level::TRACE)
        .with_target("sqlx_postgres::options", LevelFilter::OFF);
    let writer = match folder {
        Some(folder) => BoxMakeWriter::new(std::io::stderr.and(daily_file(folder)?)),
        None => BoxMakeWriter::new(std::io::stderr),
    };
    let layer = tracing_subscriber::fmt::layer().with_writer(writer);
    let layer = match variable("EVENKEEL_LOG_FORMAT").map(|format| format.to_lowercase()).as_deref() {
        None | Some("text") => layer.with_ansi(folder.is_none() && std::io::stderr().is_terminal()).boxed(),
        Some("json") => layer.json().flatten_event(true).with_span_list(false).boxed(),
        Some(_) => return Err(ConfigError("EVENKEEL_LOG_FORMAT must be text or json".into())),
    };
    Ok(layer.with_filter(chosen.and(safe)))
}

fn daily_file(folder: &Path) -> Result<RollingFileAppender, ConfigError> {
    let failed = |error: &dyn std::fmt::Display| ConfigError(format!("{}: {error}", folder.display()));
    std::fs::create_dir_all(folder).map_err(|error| failed(&error))?;
    let file = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(LOG_FILES_KEPT);
    file.filename_prefix("evenkeel").filename_suffix("log").build(folder).map_err(|error| failed(&error))
}

/// Nothing is sent anywhere unless an endpoint is named.
fn exporter() -> Result<Option<SdkTracerProvider>, ConfigError> {
    if variable("OTEL_EXPORTER_OTLP_ENDPOINT").or(variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")).is_none() {
        return Ok(None);
    }
    let exporter = opentelemetry_otlp::SpanExporter::builder().with_http().build();
    let exporter = exporter.map_err(|error| ConfigError(format!("traces cannot be exported: {error}")))?;
    let name = variable("OTEL_SERVICE_NAME").unwrap_or_else(|| "evenkeel".into());
    let resource = Resource::builder().with_service_name(name).build();
    Ok(Some(SdkTracerProvider::builder().with_batch_exporter(exporter).with_resource(resource).build()))
}
