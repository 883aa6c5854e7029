//! Secrets and personal data are planted wherever they can be given, and looked for in all that comes out.

use std::fs::{self, File};

use evenkeel_core::Engine;
use evenkeel_protocol::{Deed, VERSION, ask};
use evenkeel_tests::{Api, Response, Server, Store, closed_port, ended, evenkeel, eventually};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use super::Collector;

/// Each planted value holds one of these.
const MARKS: [&str; 3] = ["hush", "13800001234", "aHVzaGh1c2ho"];
const SECRET: &str = "whsec_aHVzaGh1c2hodXNoaHVzaGh1c2hodXNoaHVzaGh1c2g=";

/// A server that says all that it can.
struct Talker {
    server: Server,
    collector: Collector,
    errors: Vec<Value>,
}

impl Talker {
    async fn start(store: &Store, command: &mut Command) -> Self {
        command.env("EVENKEEL_LOG", "trace").stderr(File::create(store.folder().join("log")).unwrap());
        Self { collector: Collector::of(command).await, server: Server::run(command).await, errors: Vec::new() }
    }

    fn refused(&mut self, Response { status, body, .. }: Response) {
        assert!(status >= 400 || body.get("Err").is_some(), "{body}");
        self.errors.push(body);
    }

    async fn console(&self, session: &Value, request: Value) -> Response {
        let post = self.server.api.request(Method::POST, "/console/request").header("evenkeel-console", VERSION);
        Response::to(post.body(json!({"session": session, "request": {"Console": request}}).to_string())).await
    }

    /// `signs` show that what was planted has been worked on.
    async fn assert_discreet(self, store: &Store, signs: &[&str]) {
        let metrics = self.server.api.get("/metrics").await.body;
        assert_eq!(self.server.terminate().await, Some(0));
        let log = fs::read_to_string(store.folder().join("log")).unwrap();
        let all = format!("{log}\n{:#?}\n{}\n{:#?}", self.collector.spans(), metrics.as_str().unwrap(), self.errors);
        assert_eq!(Vec::from_iter(signs.iter().filter(|sign| !all.contains(**sign))), [&""; 0]);
        assert_eq!(Vec::from_iter(all.lines().filter(|line| MARKS.iter().any(|mark| line.contains(mark)))), [""; 0]);
    }
}

fn order(change: Value) -> Value {
    let mut order = json!({
        "order_no": "A-1", "customer": "+8613800001234", "currency": "CNY",
        "lines": [{"sku": "GAIWAN", "quantity": 1, "unit_price": 8900}],
        "payment": {"openid": "o-hush"}, "metadata": {"address": "1 hush Street"},
    });
    order.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    order
}

#[tokio::test(flavor = "multi_thread")]
async fn the_demo_gives_nothing_away() {
    let store = Store::empty(Engine::Sqlite).await;
    let mut command = evenkeel(&store, "demo");
    command.env("EVENKEEL_HOME", store.folder()).env("EVENKEEL_DATABASE_URL", "postgres://shop:hush@127.0.0.1/shop");
    let mut talker = Talker::start(&store, &mut command).await;
    let [api, stranger] = ["demo", "hush-token"].map(|token| Api::at(&talker.server.api.url).bearing(token));

    assert_eq!(api.post("/v1/orders", "hush-key", order(json!({}))).await.status, 201);
    eventually("it is done", async || api.order("A-1").await.0 == "done").await;
    assert_eq!(api.post("/v1/orders/A-1/refunds", "R", json!({"amount": 1, "reason": "call hush"})).await.status, 202);
    eventually("it is refunded", async || api.order("A-1").await.2 == 1).await;
    let points = "/v1/accounts/points:+8613800001234";
    assert_eq!(api.post(&format!("{points}/credits"), "C", json!({"amount": 1, "unit": "points"})).await.status, 201);

    talker.refused(stranger.post("/v1/orders", "K", order(json!({}))).await);
    talker.refused(api.post(&format!("{points}/debits"), "D", json!({"amount": 1, "unit": "item"})).await);
    talker.refused(api.post("/v1/orders", "hush-key", order(json!({"currency": "EUR"}))).await);
    talker.refused(api.post("/v1/orders", "K", r#"{"customer": "hush", hush"#).await);
    for wrong in
        [json!({"points": "hush"}), json!({"customer": 13_800_001_234_i64}), json!({"order_no": "A-2", "points": 9})]
    {
        talker.refused(api.post("/v1/orders", "K", order(wrong)).await);
    }
    talker.refused(api.call_back("payments", SECRET, 0, &json!({"reference": "hush"})).await);
    talker.refused(
        talker.console(&Value::Null, json!({"SignIn": {"name": "admin", "password": "hush hush hush"}})).await,
    );
    talker.refused(talker.console(&json!("hush-session"), json!({"GetPulse": null})).await);
    let admin = talker.console(&Value::Null, json!({"PickRole": {"role": "admin"}})).await.body["Ok"]["token"].take();
    let (_held, port) = closed_port();
    let access =
        json!({"url": format!("postgres://shop:hush@127.0.0.1:{port}/shop?sslpassword=hush"), "password": null});
    talker.refused(talker.console(&admin, json!({"SurveySource": {"access": access}})).await);
    let note = ask::Act {
        command: "N".into(),
        deed: Deed::Note { case: "A-1".into() },
        version: 0,
        reason: "ring 13800001234".into(),
        previewed: None,
    };
    for request in
        [json!({"Act": note}), json!({"Search": {"text": "+8613800001234"}}), json!({"Reveal": {"case": "A-1"}})]
    {
        assert!(talker.console(&admin, request).await.body.get("Ok").is_some());
    }
    talker
        .assert_discreet(
            &store,
            &["execute refund/", "insufficient_balance", "/v1/accounts/{name}/debits", "\"console\""],
        )
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_whose_remotes_all_fail_gives_nothing_away() {
    let (store, (_held, port)) = (Store::new(Engine::Postgres).await, closed_port());
    let config = format!(
        "clients.storefront.token = 'hush-token'
         remotes.pay = {{ kind = 'stripe', url = 'http://127.0.0.1:{port}', token = 'sk_test_hush', secret = 'whsec_hush' }}
         remotes.http = {{ kind = 'http', url = 'http://u:hush@127.0.0.1:{port}/?key=hush', secret = '{SECRET}' }}
         remotes.grpc = {{ kind = 'grpc', url = 'http://127.0.0.1:{port}/hush', secret = '{SECRET}' }}
         remotes.chat = {{ kind = 'slack', url = 'http://127.0.0.1:{port}/services/hush' }}
         remotes.broker = {{ kind = 'rabbitmq', url = 'amqp://u:hush@127.0.0.1:{port}/%2f' }}
         sources.jobs = {{ preset = 'dtm', timezone = 'UTC', url = 'mysql://u:hush@127.0.0.1:{port}/dtm' }}
         checkout = {{ payment = 'pay', fulfilment = 'http', stock = 'none' }}\n"
    );
    let subscriptions = ["http", "grpc", "chat", "broker"]
        .map(|name| format!("[[subscriptions]]\nremote = '{name}'\ntopics = ['order.*']\n"));
    fs::write(store.folder().join("evenkeel.toml"), config + &subscriptions.concat()).unwrap();
    let url = format!("{}?sslpassword=hush", store.url);
    let mut talker = Talker::start(&store, evenkeel(&store, "serve").env("EVENKEEL_DATABASE_URL", &url)).await;
    assert_eq!(
        talker.server.api.clone().bearing("hush-token").post("/v1/orders", "K", order(json!({}))).await.status,
        201
    );
    eventually("everything has failed", async || {
        store.count("ek_deliveries WHERE detail IS NOT NULL").await
            + store.count("ek_sagas WHERE detail IS NOT NULL").await
            == 5
    })
    .await;
    let denied = store.url.replacen('@', "hush@", 1);
    for (command, url) in [("doctor", &url), ("status", &url), ("doctor", &denied), ("serve", &denied)] {
        let (code, said, error) =
            ended(evenkeel(&store, command).env("EVENKEEL_DATABASE_URL", url).spawn().unwrap()).await;
        assert_ne!(code, 0);
        talker.errors.push(json!(said + &error));
    }
    let signs =
        ["a message will be retried", "a source cannot be read", "PROBLEM  remote broker", "refused the user name"];
    talker.assert_discreet(&store, &signs).await;
    store.finish().await;
}
