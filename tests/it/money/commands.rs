//! `evenkeel cases` and `evenkeel case`.

use evenkeel_sandbox::DisputeStatus;
use evenkeel_tests::{Store, Storefront, on_every_engine, run};
use serde_json::{Value, json};

on_every_engine!(cases_are_listed_and_shown_by_any_of_their_numbers);

async fn cases_are_listed_and_shown_by_any_of_their_numbers(store: &Store) {
    let shop = Storefront::new(store, |config| config).await;
    // The command has the real clock.
    store.db.set_clock_offset_ms(-180_000);
    shop.later(Default::default()).await;
    for (order, status) in [("twice", "paid"), ("disputed", "paid"), ("fine", "paid")] {
        shop.order(order, status).await;
    }
    let (second, disputed) = (shop.pay("twice").await, shop.pay("disputed").await);
    shop.pay("twice").await;
    let refund = shop.sandbox.refund_in_portal(&shop.pay("fine").await, 100).await.unwrap();
    shop.set("fine", "refunded = 100").await;
    shop.sandbox.open_dispute(&disputed, 2000, DisputeStatus::Open).await.unwrap();
    shop.work().await;
    let config = "console.url = 'https://console.example'".to_owned()
        + &Storefront::config(&shop.sandbox, "payments", &shop.theirs.url);
    std::fs::write(store.folder().join("evenkeel.toml"), config).unwrap();
    let read = async |line: &str| {
        let (_, printed, error) = run(store, line).await;
        serde_json::from_str::<Value>(&printed).expect(&error)
    };

    let cases = read("cases --json").await["cases"].take();
    assert_eq!(
        [&cases[0]["order_no"], &cases[1]["order_no"], &cases[2]],
        [&json!("twice"), &json!("disputed"), &json!(null)]
    );
    assert_eq!(cases[0]["at_risk"], json!([{"risk": "owed", "amount": 5000, "currency": "USD"}]));
    assert_eq!(cases[0]["url"], "https://console.example/#case/%40shop%2Fsale%2Ftwice");
    assert!(cases[0]["actions"].as_array().unwrap().contains(&json!("refund")));
    let payment = json!({"remote": "payments", "id": disputed.intent_id(), "currency": "USD", "paid": 5000, "refunded": 0,
                         "disputed": 2000, "held": 3000, "refundable": 0, "match": "certain"});
    assert_eq!(read("cases --json --cause disputed").await["cases"][0]["payments"], json!([payment]));
    assert_eq!(read("cases --json --source evenkeel").await["cases"], json!([]));

    for (number, order) in [("twice".into(), "twice"), (second.charge_id(), "twice"), (refund.refund_id(), "fine")] {
        let case = read(&format!("case {number} --json")).await;
        assert_eq!(
            (&case["order_no"], &case["needs_attention"]),
            (&json!(order), &json!(order == "twice")),
            "{number}"
        );
    }
    let (code, printed, _) = run(store, "case twice").await;
    assert!(code == 0 && printed.contains(&second.intent_id()) && printed.contains("$100.00"), "{printed}");
    assert_eq!([run(store, "case nothing").await.0, run(store, "cases --cause nonsense").await.0], [2, 2]);
    shop.finish().await;
}
