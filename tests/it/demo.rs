//! The demo shop.

use evenkeel_app::demo::{Demo, SANDBOX_FILE, SHOP_FILE};
use evenkeel_domain::Cause::{Disputed, Orphaned, PaidThere, PaidTwice, RefundFailed, RefundedThere};
use evenkeel_domain::{Cause, State};
use evenkeel_protocol::{Failure, Role, Span, ask};
use evenkeel_sandbox::{Books, Service};
use evenkeel_tests::{Staff, Store, eventually};
use tempfile::TempDir;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_demo_has_a_week_of_real_history_lives_on_and_can_be_reset() {
    let folder = TempDir::new().unwrap();
    let demo = Demo::open(folder.path(), false).await.unwrap();
    assert!(matches!(Demo::open(folder.path(), true).await, Err(Failure::DemoInUse)));
    let store = Store::of_file(&folder.path().join(SHOP_FILE)).await;
    let orders = store.count("ek_orders").await;
    assert!((1900..2300).contains(&orders), "{orders} orders");
    store.assert_sound().await;

    let viewer = Staff::new(&store.db, Role::Viewer).await;
    let groups = viewer.ask(ask::GetOverview).await.unwrap().groups;
    for cause in [Cause::OutcomeUnknown, Cause::Refused, Cause::UndoRefused, Cause::AmountDiffers] {
        assert!(groups.iter().any(|group| (group.state, group.cause) == (State::Blocked, cause)), "{cause:?}");
    }
    for (span, least) in [(Span::Hour, 58), (Span::Day, 95), (Span::Week, 167)] {
        assert!(viewer.ask(ask::GetHistory { span }).await.unwrap().samples.len() >= least, "{span:?}");
    }
    let books = Books::open(&folder.path().join(SANDBOX_FILE)).await.unwrap();
    let open = viewer.ask(ask::GetReconciliation).await.unwrap().open;
    let open: Vec<_> = open.into_iter().map(|(what, cases, _)| (what, cases)).collect();
    let expected = [PaidThere, PaidTwice, Orphaned, Disputed, RefundedThere, RefundFailed];
    assert!(expected.iter().all(|cause| open.iter().any(|(found, _)| found == cause)), "{open:?}");
    assert!(open.iter().map(|(_, cases)| cases).sum::<i64>() <= 8, "the bill has the legacy shop's payments: {open:?}");
    let finished = "SELECT order_no, o.amount, state FROM ek_orders o JOIN ek_sagas ON saga_key = order_no
        WHERE finished_at IS NOT NULL AND order_no NOT IN (SELECT case_key FROM ek_findings)";
    for (order_no, amount, state) in store.rows::<(String, i64, State)>(finished).await {
        let charged: Vec<_> =
            books.succeeded(Service::Payments, &order_no).await.unwrap().iter().map(|it| it.amount).collect();
        assert_eq!(charged, if state == State::Done { vec![amount] } else { vec![] }, "{order_no}");
    }
    books.close().await;
    eventually("a shopper orders", async || store.count("ek_orders").await > orders).await;

    store.credit("left behind", 1, "item").await;
    store.db.close().await;
    demo.close().await;
    for (reset, balance) in [(false, 1), (true, 0)] {
        let demo = Demo::open(folder.path(), reset).await.unwrap();
        let store = Store::of_file(&folder.path().join(SHOP_FILE)).await;
        assert_eq!(store.balance("left behind").await, balance);
        store.db.close().await;
        demo.close().await;
    }
}

#[tokio::test]
async fn the_demo_leaves_alone_what_it_did_not_create() {
    let folder = TempDir::new().unwrap();
    let theirs = folder.path().join(SHOP_FILE);
    std::fs::write(&theirs, "someone's own").unwrap();
    for reset in [false, true] {
        assert!(matches!(Demo::open(folder.path(), reset).await, Err(Failure::NotTheDemo { .. })));
    }
    assert_eq!(
        (std::fs::read_to_string(theirs).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
        ("someone's own", 1)
    );
}
