//! Traces and logs, as `evenkeel serve` gives them out.

use std::fs::{self, File};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Method, StatusCode};
use axum::{Json, Router};
use evenkeel_core::Engine;
use evenkeel_sandbox::Service;
use evenkeel_tests::{Response, Server, Shop, Store, config, evenkeel, eventually, order};
use opentelemetry_proto::tonic::common::v1::any_value::Value as Any;
use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::{Value, json};

use super::{Collector, serve};

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const CALLER: &str = "b7ad6b7169203331";

fn attribute(span: &Span, key: &str) -> String {
    match span.attributes.iter().find(|it| it.key == key).and_then(|it| it.value.clone()?.value) {
        Some(Any::StringValue(text)) => text,
        Some(Any::IntValue(number)) => number.to_string(),
        other => panic!("{} has {other:?} for {key}", span.name),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn one_trace_runs_from_the_request_through_each_step_and_message_to_the_remotes() {
    let (store, heard) = (Store::new(Engine::Sqlite).await, Arc::new(Mutex::new(Vec::new())));
    let (shop, hearing) = (Shop::new(&store).await, heard.clone());
    // A warehouse that fails to answer and then refuses, and is the subscriber too.
    let answer = async move |method: Method, headers: HeaderMap| {
        hearing.lock().unwrap().push(headers["traceparent"].to_str().unwrap().to_owned());
        let status = if method == Method::PUT { StatusCode::BAD_GATEWAY } else { StatusCode::OK };
        (status, Json(json!({"status": if method == Method::DELETE { "cancelled" } else { "failed" }})))
    };
    let url = serve(Router::new().fallback(answer)).await;
    let config = [Service::Warehouse, Service::Crm]
        .into_iter()
        .fold(config(&shop.sandbox), |config, service| config.replace(&shop.sandbox.url(service), &url));
    fs::write(store.folder().join("evenkeel.toml"), config + "on_fulfilment_failure = 'refund'").unwrap();
    let (mut command, log) = (evenkeel(&store, "serve"), store.folder().join("log"));
    command.env("EVENKEEL_LOG", "info").env("EVENKEEL_LOG_FORMAT", "json").stderr(File::create(&log).unwrap());
    let (collector, server) = (Collector::of(&mut command).await, Server::run(&mut command).await);

    let request = server.api.request(Method::POST, "/v1/orders").header("idempotency-key", "K");
    let request = request.header("traceparent", format!("00-{TRACE}-{CALLER}-01")).body(json!(order("A")).to_string());
    assert_eq!(Response::to(request).await.status, 201);
    let last = "ek_deliveries WHERE topic = 'order.cancelled' AND finished_at IS NOT NULL";
    eventually("it is undone", async || store.count(last).await == 1).await;
    assert_eq!(server.terminate().await, Some(0));

    let spans = collector.spans();
    let (request, rest) = spans.split_first().unwrap();
    assert_eq!((&*request.name, &*hex::encode(&request.parent_span_id)), ("POST /v1/orders", CALLER));
    assert_eq!(attribute(request, "http.response.status_code"), "201");
    assert!(
        spans
            .iter()
            .all(|span| hex::encode(&span.trace_id) == TRACE && span.end_time_unix_nano > span.start_time_unix_nano)
    );
    let (questions, rest): (Vec<_>, Vec<_>) = rest.iter().cloned().partition(|span| span.name == "check");
    let refund = rest.iter().find(|span| questions[0].parent_span_id == span.span_id).unwrap();
    assert_eq!((questions.len(), attribute(refund, "step")), (1, "payment".into()), "the question before the refund");
    assert!(rest.iter().all(|span| span.parent_span_id == request.span_id && attribute(span, "case") == "A"));
    let (messages, steps): (Vec<_>, Vec<_>) = rest.iter().partition(|span| span.name.starts_with("deliver"));
    let topics = Vec::from_iter(messages.iter().map(|span| &span.name["deliver order.".len()..]));
    assert_eq!(topics, ["created", "paid", "refunded", "cancelled"]);
    let told = |span: &&Span| {
        ["action", "step", "attempt", "outcome", "compensations"].map(|key| attribute(span, key)).join(" ")
    };
    let expected = [
        "execute create_order 1 succeeded 0",
        "execute reserve_stock 1 succeeded 0",
        "execute payment 1 succeeded 0",
        "execute fulfil 1 bad_reply 0",
        "check fulfil 2 failed 0",
        "compensate fulfil 1 undone 1",
        "compensate payment 1 undone 2",
        "compensate reserve_stock 1 undone 3",
        "compensate create_order 1 undone 4",
    ];
    assert_eq!(Vec::from_iter(steps.iter().map(told)), expected);

    let calls = messages.into_iter().chain(steps.into_iter().filter(|span| attribute(span, "step") == "fulfil"));
    let mut sent = Vec::from_iter(calls.map(|span| format!("00-{TRACE}-{}-01", hex::encode(&span.span_id))));
    let mut heard = heard.lock().unwrap().clone();
    sent.sort();
    heard.sort();
    assert_eq!(heard, sent);

    let lines = Vec::from_iter(fs::read_to_string(log).unwrap().lines().map(|line| line.parse::<Value>().unwrap()));
    let retry = lines.iter().find(|line| line["message"] == "a step will be tried again").unwrap();
    assert_eq!([&retry["level"], &retry["case"], &retry["step"]], ["WARN", "A", "fulfil"]);
}
