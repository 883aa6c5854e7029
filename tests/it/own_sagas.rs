//! A shop's own sagas: orchestrated, chained and choreographed.

use std::time::Duration;

use async_trait::async_trait;
use evenkeel_core::inbox::{self, Handler};
use evenkeel_core::ledger::{self, Posting};
use evenkeel_core::outbox::{self, Dispatcher, Message};
use evenkeel_core::worker::{self, Queue, Settings};
use evenkeel_core::{Result, Trace, Tx, sql};
use evenkeel_domain::{Amount, Envelope, Refusal, State};
use evenkeel_protocol::{Role, Situation, StepState};
use evenkeel_sandbox::Quirk;
use evenkeel_sandbox::Service::{Stock, Warehouse};
use evenkeel_tests::{Api, Server, Shop, Staff, Store, config, eventually, on_every_engine};
use futures_util::future::join_all;
use serde_json::{Value, json};

on_every_engine!(
    a_declared_saga_runs_and_is_undone_in_reverse,
    a_plain_insert_starts_a_saga_once,
    a_saga_in_flight_keeps_its_steps_through_a_deploy,
    a_chained_saga_is_finished_by_its_caller,
    a_chained_saga_whose_caller_is_killed_is_finished_by_a_worker,
    a_choreography_whose_last_handler_fails_is_compensated,
    a_choreography_s_events_count_once_in_any_order,
);

const RETURN: &str =
    "[sagas.return_goods]\nsteps = [{ name = 'hold', remote = 'stock' }, { name = 'collect', remote = 'warehouse' }]\n";
const TRIP: &str = "[sagas.trip]\nmode = 'choreographed'\nsteps = [
    { name = 'flight', done = 'flight.booked', undone = 'flight.cancelled' },
    { name = 'hotel', done = 'hotel.booked', undone = 'hotel.cancelled' },
    { name = 'car', done = 'car.booked', failed = 'car.failed' }]\n";

fn input(order_no: &str) -> Value {
    json!({"order_no": order_no, "amount": 7, "currency": "CNY"})
}

async fn start(api: &Api, order_no: &str) -> String {
    let reply = api.post("/v1/sagas/return_goods", order_no, input(order_no)).await;
    assert_eq!(reply.status, 201, "{reply:?}");
    format!("/v1/sagas/return_goods/{}", reply.body["id"].as_str().unwrap())
}

async fn booked(shop: &Shop<'_>, order_no: &str) -> [usize; 2] {
    [shop.booked(Stock, order_no).await.len(), shop.booked(Warehouse, order_no).await.len()]
}

async fn a_declared_saga_runs_and_is_undone_in_reverse(store: &Store) {
    let shop = Shop::configured(store, |config| config + RETURN).await;
    let api = Api::of(&shop).await;
    shop.sandbox.set_quirk(Warehouse, "B", Quirk::Refuse);
    let (fine, refused) = (start(&api, "A").await, start(&api, "B").await);
    assert_eq!(start(&api, "A").await, fine);
    shop.retry().await;
    assert_eq!((&api.get(&fine).await.body["state"], booked(&shop, "A").await), (&json!("done"), [1, 1]));
    let refused = api.get(&refused).await.body;
    assert_eq!(
        (&refused["state"], &refused["reason"], booked(&shop, "B").await),
        (&json!("undone"), &json!("address outside the delivery area"), [0, 0])
    );
    assert_eq!(api.post("/v1/sagas/checkout", "K", "{}").await.problem(), (404, "not_found"));
}

async fn a_plain_insert_starts_a_saga_once(store: &Store) {
    let shop = Shop::configured(store, |config| config + RETURN).await;
    let insert = |saga: &str| {
        sql!(
            "INSERT INTO ek_outbox (topic, subject, payload) VALUES (?, 'A', ?)",
            format!("evenkeel.start.{saga}"),
            input("A").to_string()
        )
    };
    store.execute(insert("return_goods")).await;
    store.execute(insert("mistyped")).await;
    // A worker starts the saga, and dies before it acknowledges the message.
    let dying =
        Dispatcher::new(&store.db, Settings::default(), vec![shop.workers.flows().own_subscription()]).await.unwrap();
    join_all(dying.claim(&dying.lanes()).await.unwrap().into_iter().map(|job| dying.perform(job))).await;
    shop.work_after(Duration::from_mins(1)).await;
    shop.give_up().await;
    assert_eq!((store.count("ek_sagas WHERE subject = 'A'").await, booked(&shop, "A").await), (1, [1, 1]));
    assert_eq!(
        store.column::<State>("SELECT state FROM ek_deliveries ORDER BY id").await,
        [State::Done, State::Blocked]
    );
}

async fn a_saga_in_flight_keeps_its_steps_through_a_deploy(store: &Store) {
    let mut shop = Shop::configured(store, |config| config + RETURN).await;
    shop.sandbox.set_quirk(Stock, "old", Quirk::PendingFor(1));
    let old = start(&Api::of(&shop).await, "old").await;
    shop.work_after(Duration::ZERO).await;
    shop.deploy(|config| config + "[sagas.return_goods]\nsteps = [{ name = 'fetch', remote = 'warehouse' }]").await;
    let api = Api::of(&shop).await;
    start(&api, "new").await;
    shop.retry().await;
    assert_eq!(
        (&api.get(&old).await.body["step"], booked(&shop, "old").await, booked(&shop, "new").await),
        (&json!("collect"), [1, 1], [0, 1])
    );
}

async fn a_chained_saga_is_finished_by_its_caller(store: &Store) {
    let shop = Shop::configured(store, |config| config + RETURN + "mode = 'chained'").await;
    let api = Api::of(&shop).await;
    shop.sandbox.set_quirk(Warehouse, "B", Quirk::Refuse);
    shop.sandbox.set_quirk(Warehouse, "C", Quirk::DropReply);
    for (order_no, state) in [("A", "done"), ("B", "undone"), ("C", "unknown")] {
        assert_eq!(api.get(&start(&api, order_no).await).await.body["state"], state, "no worker has run");
    }
    shop.retry().await;
    assert_eq!((store.count("ek_sagas WHERE finished_at IS NULL").await, booked(&shop, "C").await), (0, [1, 1]));
}

async fn a_chained_saga_whose_caller_is_killed_is_finished_by_a_worker(store: &Store) {
    let chained = |config: String| config.replace("'1s'", "'20s'") + RETURN + "mode = 'chained'";
    let shop = Shop::configured(store, chained).await;
    let server = Server::start(store.folder(), &store.url, &chained(config(&shop.sandbox))).await;
    shop.sandbox.set_quirk(Stock, "A", Quirk::ReplyAfter(Duration::from_secs(60)));
    let request = server.api.request(reqwest::Method::POST, "/v1/sagas/return_goods").header("idempotency-key", "K");
    let call = tokio::spawn(request.body(input("A").to_string()).send());
    eventually("the first step is done", async || booked(&shop, "A").await == [1, 0]).await;
    drop(server);
    assert!(call.await.unwrap().is_err());
    shop.work_after(Duration::from_mins(1)).await;
    shop.retry().await;
    assert_eq!(
        (store.column::<State>("SELECT state FROM ek_sagas").await, booked(&shop, "A").await),
        (vec![State::Done], [1, 1])
    );
}

/// Takes one of what it sells, or gives it back, and says so.
struct Agent(&'static str);

#[async_trait]
impl Handler for Agent {
    async fn handle(&self, tx: &mut Tx<'_>, event: &Envelope) -> Result<()> {
        let (name, one) = (self.0, Amount::new(1, "item"));
        let outcome = if event.topic.ends_with("failed") || event.topic.ends_with("cancelled") {
            ledger::post(tx, &Posting::credit(name, one)).await.map(|_| "cancelled")?
        } else if ledger::balance(tx, name).await?.is_some_and(|left| left.value > 0) {
            ledger::post(tx, &Posting::debit(name, one)).await.map(|_| "booked")?
        } else {
            "failed"
        };
        let trace = Trace { correlation_id: event.correlation_id.clone(), traceparent: None };
        let message = Message::new(format!("{name}.{outcome}"), json!({})).about(event.subject.as_ref().unwrap());
        outbox::enqueue(tx, &[Message { trace, ..message }]).await.map(drop)
    }
}

async fn send_event(api: &Api, trip: &str, topic: &str) -> evenkeel_tests::Response {
    api.post("/v1/events", "", json!({"specversion": "1.0", "id": format!("{trip} {topic}"), "source": "/app", "type": topic, "correlationid": trip})).await
}

async fn a_choreography_whose_last_handler_fails_is_compensated(store: &Store) {
    let shop = Shop::configured(store, |config| config + TRIP).await;
    let api = Api::of(&shop).await;
    let agents = [
        ("flight", &["trip.wanted", "hotel.cancelled"][..], 5),
        ("hotel", &["flight.booked", "car.failed"], 5),
        ("car", &["hotel.booked"], 1),
    ];
    join_all(agents.map(|(name, _, stock)| store.credit(name, stock, "item"))).await;
    let subscriptions = agents.map(|(name, topics, _)| inbox::subscription(&store.db, name, topics, Agent(name)));
    let handlers = Dispatcher::new(&store.db, Settings::default(), subscriptions.into()).await.unwrap();
    for (trip, state) in [("T1", "done"), ("T2", "undone")] {
        assert_eq!(send_event(&api, trip, "trip.wanted").await.status, 202);
        while worker::pass(&handlers).await.unwrap() + shop.workers.pass().await.unwrap() > 0 {}
        assert_eq!(api.get(&format!("/v1/sagas/trip/{trip}")).await.body["state"], state);
        assert_eq!(join_all(agents.map(|(name, ..)| store.balance(name))).await, [4, 4, 0]);
    }
    let case = Staff::new(&store.db, Role::Viewer).await.case("T2").await;
    let steps: Vec<_> = case.sagas[0].steps.iter().map(|step| step.state).collect();
    assert_eq!(
        (case.answers.situation, steps),
        (Situation::RolledBack, vec![StepState::Undone, StepState::Undone, StepState::Failed])
    );
}

async fn a_choreography_s_events_count_once_in_any_order(store: &Store) {
    let mut shop = Shop::configured(store, |config| config + TRIP).await;
    let (api, operator) = (Api::of(&shop).await, Staff::new(&store.db, Role::Operator).await);
    for (topic, state, step) in [
        ("hotel.booked", "waiting", "flight"),
        ("car.failed", "compensating", "hotel"),
        ("flight.cancelled", "compensating", "hotel"),
        ("flight.booked", "compensating", "hotel"),
    ] {
        assert_eq!(
            [send_event(&api, "T", topic).await.is_replay(), send_event(&api, "T", topic).await.is_replay()],
            [false, true]
        );
        shop.retry().await;
        let run = api.get("/v1/sagas/trip/T").await.body;
        assert_eq!((&run["state"], &run["step"]), (&json!(state), &json!(step)), "{topic}");
    }
    let case = operator.case("T").await;
    assert_eq!(
        (case.answers.situation, &case.sagas[0].offers[1].refusal),
        (Situation::AwaitingEvent, &Some(Refusal::Choreographed))
    );
    store.assert_sound().await;
    // A deploy renames the topic that this run still waits for.
    shop.deploy(|config| config + &TRIP.replace("hotel.cancelled", "hotel.released")).await;
    send_event(&api, "T", "hotel.cancelled").await;
    send_event(&api, "no new run", "hotel.cancelled").await;
    shop.retry().await;
    assert_eq!(
        (&api.get("/v1/sagas/trip/T").await.body["state"], store.count("ek_saga_log").await),
        (&json!("undone"), 5)
    );
    for reserved in ["evenkeel.callback", "order.paid"] {
        assert_eq!(send_event(&api, "T", reserved).await.body["field"], "type");
    }
    let too_large = r#"{"id": "1", "source": "s", "type": "t", "correlationid": "c", "data": 1e999}"#;
    assert_eq!(api.post("/v1/events", "", too_large).await.body["field"], "data");
}
