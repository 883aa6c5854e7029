//! From version 1 of the schema to version 2.

use std::path::PathBuf;
use std::time::Duration;

use evenkeel_core::{Db, Engine, Error};
use evenkeel_domain::Cause;
use evenkeel_protocol::{Acted, PATH, Role, VERSION_HEADER, ask};
use evenkeel_sandbox::Service::{Crm, Payments, Refunds, Warehouse};
use evenkeel_sandbox::{LEGACY_SCHEMA, Operation, Quirk, Sandbox, Weather};
use evenkeel_tests::bill::{bill, differences, payment, refund};
use evenkeel_tests::{
    PASSWORD, Response, Server, Staff, Store, TOTAL, Theirs, config, evenkeel, eventually, on_every_engine, order, run,
    work, workers,
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

on_every_engine!(an_upgrade_that_is_killed_again_and_again_goes_on_from_where_it_was);

async fn an_upgrade_that_is_killed_again_and_again_goes_on_from_where_it_was(any: &Store) {
    let store = Store::of_old_fixture("orders", 1, any.engine).await;
    store.add_old_orders(8000).await;
    let (code, _, error) = run(&store, "status").await;
    assert!(code == 2 && error.contains("evenkeel migrate"), "{error}");
    let mut kills = 0;
    loop {
        let mut migrating = evenkeel(&store, "migrate").spawn().unwrap();
        let progress = BufReader::new(migrating.stderr.take().unwrap()).lines().next_line().await.unwrap();
        if progress.is_none() {
            assert!(migrating.wait().await.unwrap().success());
            break;
        }
        tokio::time::sleep(Duration::from_millis(kills * 7 % 40)).await;
        migrating.kill().await.unwrap();
        kills += 1;
        assert!(kills > 1 || matches!(Db::open(&store.url).await, Err(Error::SchemaOlder { .. })), "{progress:?}");
        assert!(kills < 100, "{progress:?}");
    }
    assert!(kills > 2, "{kills}");
    let counts = ["ek_payments", "ek_payment_events WHERE line IS NULL", "ek_refunds", "ek_findings"];
    assert_eq!(futures_util::future::join_all(counts.map(|table| store.count(table))).await, [8003, 8002, 1, 1]);
    store.finish().await;
}

/// Version 0.1.0 at work, with its own checkout and a watched shop.
struct Released<'s> {
    store: &'s Store,
    program: PathBuf,
}

impl Released<'_> {
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(line.split(' ')).env("EVENKEEL_DATABASE_URL", &self.store.url).current_dir(self.store.folder());
        command
    }

    async fn run(&self, line: &str) {
        let mut child =
            self.command(line).stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(PASSWORD.as_bytes()).await;
        assert!(child.wait().await.unwrap().code() < Some(2), "{line}");
    }

    async fn ask(server: &Server, user: &str, name: &str, request: Value) -> Value {
        let send = async |session: Value, request: Value| {
            let body = json!({"session": session, "request": {"Console": request}});
            let post = server.api.request(Method::POST, &format!("/{PATH}")).header(VERSION_HEADER, "0.1.0");
            let mut reply = Response::to(post.body(body.to_string())).await.body;
            assert!(reply.get("Ok").is_some(), "{body}: {reply}");
            reply["Ok"].take()
        };
        let session = send(Value::Null, json!({"SignIn": {"name": user, "password": PASSWORD}})).await;
        send(session["token"].clone(), json!({name: request})).await
    }

    /// Takes up a case's offer of a deed, wherever on its page that is.
    async fn take(server: &Server, case: &str, deed: &str, amount: Option<i64>) {
        fn find<'v>(page: &'v Value, deed: &str) -> Option<&'v Value> {
            match page {
                _ if page["deed"].get(deed).is_some() && page["refusal"].is_null() => Some(page),
                Value::Object(fields) => fields.values().find_map(|value| find(value, deed)),
                Value::Array(values) => values.iter().find_map(|value| find(value, deed)),
                _ => None,
            }
        }
        let page = Self::ask(server, "desk-1", "GetCase", json!({"key": case})).await;
        let mut offer = find(&page, deed).unwrap_or_else(|| panic!("{case} offers no {deed}: {page}")).clone();
        if let Some(amount) = amount {
            offer["deed"][deed]["amount"] = json!(amount);
        }
        let act = json!({"command": format!("{case} {deed}"), "deed": offer["deed"], "version": offer["version"], "reason": "seen"});
        let acted = Self::ask(server, "desk-1", "Act", act).await;
        assert!(!acted.to_string().to_lowercase().starts_with("{\"refused"), "{acted}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs the program of version 0.1.0 in EVENKEEL_TEST_RELEASED"]
async fn what_the_released_program_has_begun_is_finished_after_the_upgrade() {
    for engine in [Engine::Sqlite, Engine::Postgres, Engine::MySql] {
        let (store, theirs) = (Store::empty(engine).await, Theirs::new(engine).await);
        let sandbox = Sandbox::start(&store.folder().join("sandbox.db")).await.unwrap();
        let source = include_str!("../../../examples/legacy-shop/source.toml")
            .replace("url_env = \"LEGACY_DATABASE_URL\"", &format!("url = '{}'\nevery = '1s'", theirs.url))
            .replace("remote = \"legacy\"", "remote = 'crm'");
        let config = config(&sandbox) + &source;
        std::fs::write(store.folder().join("evenkeel.toml"), &config).unwrap();
        begin(&store, &theirs, &sandbox).await;
        let audited = store.count("ek_audit").await;
        assert_eq!(run(&store, "migrate").await.0, 0);
        assert_eq!(store.count("ek_audit").await, audited);
        finish(&store, &sandbox, &config).await;
        theirs.finish().await;
        store.finish().await;
    }
}

const WATCHED: [&str; 6] = ["open", "written-off", "refunding", "refund-proposed", "write-off-proposed", "repairing"];

fn watched(order: &str) -> String {
    format!("@legacy/orders/{order}")
}

async fn begin(store: &Store, theirs: &Theirs, sandbox: &Sandbox) {
    let old = Released { store, program: std::env::var_os("EVENKEEL_TEST_RELEASED").unwrap().into() };
    old.run("migrate").await;
    old.run("user add desk-1 --role operator --password-stdin").await;
    old.run("user add desk-2 --role approver --password-stdin").await;
    old.run("limit set CNY --per-order 42800 --per-day 1000000").await;
    theirs.run(LEGACY_SCHEMA).await;
    let now = store.db.now().await.unwrap();
    let local = chrono::DateTime::from_timestamp_millis(now.0 + 7 * 3_600_000).unwrap().format("%F %T");
    for (number, id) in WATCHED.into_iter().zip(1..) {
        let total = if number == "refund-proposed" { 500 } else { 428 };
        let values = format!("{id}, '{number}', 'T{number}', '1', 4, {total}, 0, '{local}', NULL, '{local}'");
        theirs.run(&format!("INSERT INTO shop_order VALUES ({values})")).await;
        let (reference, order_no, status) = (format!("T{number}"), number.into(), "succeeded".into());
        let paid = Operation { id: 0, reference, order_no, status, amount: total * 100, currency: "CNY".into() };
        sandbox.books().record(Payments, &paid).await.unwrap();
    }

    let server = &Server::run(&mut old.command("serve")).await;
    let post =
        async |path: String, body: Value| assert!(server.api.post(&path, &path, body).await.status < 300, "{path}");
    for (account, unit) in [("stock:TEA", "item"), ("stock:POT", "item"), ("points:customer-10442", "points")] {
        post(format!("/v1/accounts/{account}/credits"), json!({"amount": 5000, "unit": unit})).await;
    }
    sandbox.set_quirk(Warehouse, "cancelling", Quirk::Refuse);
    sandbox.set_quirk(Refunds, "refused", Quirk::Refuse);
    for number in ["pending", "cancelling", "refunding"] {
        sandbox.set_quirk(Refunds, number, Quirk::PendingFor(u32::MAX));
    }
    for number in ["pending", "cancelling", "refused", "portal"] {
        assert_eq!(server.api.post("/v1/orders", number, json!(order(number))).await.status, 201);
    }
    let counts = async |from: &str, count: i64| eventually(from, async || store.count(from).await == count).await;
    counts("ek_sagas WHERE state IN ('done', 'blocked')", 4).await;
    counts("ek_findings", 6).await;
    post("/v1/orders/pending/refunds".into(), json!({"amount": 500})).await;
    post("/v1/orders/refused/refunds".into(), json!({"amount": 600})).await;
    post("/v1/orders/cancelling/cancel".into(), json!({})).await;

    let portal = sandbox.books().succeeded(Payments, "portal").await.unwrap().remove(0).reference;
    let at = now.0 - 400 * 86_400_000;
    let rows = [
        payment(&portal, TOTAL, at),
        refund(&portal, 700, at),
        payment("STRAY-1", 900, at),
        payment("STRAY-2", 800, at),
    ];
    std::fs::write(store.folder().join("bill.csv"), bill(rows)).unwrap();
    old.run("reconcile bill.csv --remote payments").await;
    for case in [&watched("written-off"), "STRAY-1"] {
        Released::take(server, case, "write_off", None).await;
        let proposal = store.column::<String>("SELECT id FROM ek_approvals WHERE decided_at IS NULL").await.remove(0);
        Released::ask(server, "desk-2", "Decide", json!({"proposal": proposal, "approve": true, "reason": ""})).await;
    }
    Released::take(server, &watched("refunding"), "refund", Some(2800)).await;
    Released::take(server, &watched("refund-proposed"), "refund", None).await;
    Released::take(server, &watched("write-off-proposed"), "write_off", None).await;
    Released::take(server, "STRAY-2", "write_off", None).await;
    counts("ek_sagas WHERE cause = 'pending' AND finished_at IS NULL", 3).await;
    counts("ek_sagas WHERE state = 'undone'", 1).await;
    sandbox.set_weather(Crm, Weather::Down);
    Released::take(server, &watched("repairing"), "repair", None).await;
}

async fn finish(store: &Store, sandbox: &Sandbox, config: &str) {
    store.assert_sound().await;
    let workers = workers(store, config).await;
    let work = async || {
        for _ in 0..3 {
            store.later(Duration::from_mins(1));
            work(store, &workers).await;
        }
    };
    work().await;
    let approver = Staff::reading(workers.sources(), Role::Approver).await;
    assert_eq!(approver.ask(ask::ListProposals).await.unwrap().len(), 3);
    for _ in 0..3 {
        let approved = approver.approve().await;
        assert!(matches!(approved, Acted::Applied(_)), "{approved:?}");
    }
    sandbox.set_weather(Crm, Weather::Fine);
    for number in ["pending", "cancelling", "refunding"] {
        sandbox.books().decide(Refunds, number, "succeeded").await.unwrap();
    }
    work().await;
    for (number, refunded) in
        [("pending", 500), ("cancelling", TOTAL), ("refunding", 2800), ("refund-proposed", 50_000)]
    {
        let refunds = sandbox.books().all(Refunds, number).await.unwrap();
        assert_eq!(Vec::from_iter(refunds.iter().map(|refund| refund.amount)), [refunded], "{number}");
    }
    assert_eq!(sandbox.books().events(&watched("repairing")).await.unwrap().len(), 1);
    assert_eq!(store.count("ek_sagas WHERE finished_at IS NULL").await, 0);
    let expected = [
        (watched("open"), Cause::PaidThere, 42_800),
        (watched("refunding"), Cause::PaidThere, 40_000),
        (watched("repairing"), Cause::PaidThere, 42_800),
        ("portal".into(), Cause::RefundedThere, 700),
        ("refused".into(), Cause::RefundFailed, 600),
    ];
    assert_eq!(differences(store).await, expected);
    let log = approver.ask(ask::ListAudit { filter: Default::default(), before: None }).await.unwrap().entries;
    assert!(log.iter().all(|entry| entry.event.is_some()), "{log:?}");
}
