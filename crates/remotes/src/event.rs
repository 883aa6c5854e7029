use chrono::{DateTime, SecondsFormat};
use evenkeel_domain::{Envelope, Fault};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub(crate) const CONTENT_TYPE: &str = "application/cloudevents+json";

/// A message as a structured CloudEvent, in which the signature covers the attributes too.
pub(crate) fn cloud_event(envelope: &Envelope) -> Result<String, Fault> {
    #[derive(Serialize)]
    struct Event<'e> {
        #[serde(flatten)]
        attributes: Value,
        data: &'e RawValue,
    }
    let time = DateTime::from_timestamp_millis(envelope.created_at.0);
    let mut attributes = json!({
        "specversion": "1.0",
        "id": envelope.id,
        "source": "evenkeel",
        "type": envelope.topic,
        "subject": envelope.subject,
        "time": time.map(|time| time.to_rfc3339_opts(SecondsFormat::Millis, true)),
        "datacontenttype": "application/json",
        "partitionkey": envelope.ordering_key,
        // The extension is a string that sorts in order.
        "sequence": envelope.sequence.map(|sequence| format!("{sequence:016}")),
        "correlationid": envelope.correlation_id,
        "traceparent": envelope.traceparent,
    });
    if let Value::Object(attributes) = &mut attributes {
        attributes.retain(|_, value| !value.is_null());
    }
    serde_json::to_string(&Event { attributes, data: &envelope.payload })
        .map_err(|error| Fault::Broken(error.to_string()))
}
