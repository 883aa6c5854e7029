//! Refunds, cancellations, corrections and write-offs from the console.

use std::time::Duration;

use evenkeel_domain::{Amount, Refusal, State};
use evenkeel_protocol::{Acted, Change, Limit, Offer, Role, Situation, ask};
use evenkeel_sandbox::{Quirk, Service, Weather};
use evenkeel_tests::{Api, Shop, Staff, Store, on_every_engine};

on_every_engine!(
    refunds_count_against_the_limit_together_and_a_stale_one_names_who_was_first,
    an_order_can_be_cancelled_while_it_is_on_its_way,
    a_refund_made_elsewhere_finishes_an_order_whose_refund_was_refused,
    no_correction_is_booked_while_a_refund_is_in_doubt,
    a_written_off_order_is_finished_and_keeps_its_entries,
    a_written_off_message_lets_the_next_one_go,
    a_waiver_frees_only_those_who_may_approve,
    what_was_previewed_as_a_proposal_is_never_applied_at_once,
);

async fn staff(store: &Store) -> [Staff; 3] {
    let admin = Staff::new(&store.db, Role::Admin).await;
    let change = Change::SetLimit(Limit { unit: "CNY".into(), per_order: 10_000, per_day: 100_000 });
    admin.ask(ask::Administer { change }).await.unwrap();
    [Staff::new(&store.db, Role::Operator).await, Staff::new(&store.db, Role::Approver).await, admin]
}

async fn refunds_count_against_the_limit_together_and_a_stale_one_names_who_was_first(store: &Store) {
    let (shop, [operator, approver, admin]) = (Shop::new(store).await, staff(store).await);
    shop.place("A", &[]).await;
    let seen = admin.offer("A", "refund").await;
    assert!(matches!(operator.take("A", "refund", |deed| deed.of_amount(6000)).await, Acted::Applied(_)));
    let second = Acted::Refused { refusal: Refusal::Stale, first: Some("operator".into()) };
    assert_eq!(admin.act(seen.deed.of_amount(100), seen.version).await, second);
    assert!(matches!(operator.take("A", "refund", |deed| deed.of_amount(6000)).await, Acted::AwaitingApproval(_)));
    shop.work_after(Duration::ZERO).await;
    assert_eq!(shop.booked(Service::Refunds, "A").await, [6000]);
    assert!(
        matches!(approver.approve().await, Acted::Applied(_)),
        "the first refund's end changed nothing that matters"
    );
    shop.work_after(Duration::ZERO).await;
    assert_eq!((shop.booked(Service::Refunds, "A").await, store.balance("paid:A").await), (vec![6000, 6000], 4800));
}

async fn an_order_can_be_cancelled_while_it_is_on_its_way(store: &Store) {
    let (shop, [operator, approver, _]) = (Shop::new(store).await, staff(store).await);
    shop.place("A", &[(Service::Warehouse, Quirk::PendingFor(u32::MAX))]).await;
    let Acted::AwaitingApproval(effect) = operator.take("A", "undo", |deed| deed).await else { panic!() };
    assert_eq!(effect.money(), Some(Amount::new(16_800, "CNY")));
    shop.retry().await;
    assert!(matches!(approver.approve().await, Acted::Applied(_)));
    shop.retry().await;
    assert_eq!((shop.run("A").await.state, shop.booked(Service::Refunds, "A").await), (State::Undone, vec![16_800]));
}

async fn a_refund_made_elsewhere_finishes_an_order_whose_refund_was_refused(store: &Store) {
    let (shop, [operator, approver, _]) = (Shop::new(store).await, staff(store).await);
    shop.place("A", &[(Service::Warehouse, Quirk::Refuse), (Service::Refunds, Quirk::Refuse)]).await;
    shop.steer("A", evenkeel_core::saga::Steer::Undo).await.unwrap();
    for (amount, state) in [(800, State::Blocked), (16_000, State::Undone)] {
        let proposed = operator.take("A", "refunded_elsewhere", |deed| deed.of_amount(amount)).await;
        assert!(
            matches!(proposed, Acted::AwaitingApproval(effect) if effect.money() == Some(Amount::new(amount, "CNY")))
        );
        assert!(matches!(approver.approve().await, Acted::Applied(_)));
        shop.work_after(Duration::ZERO).await;
        assert_eq!(shop.run("A").await.state, state);
    }
    assert_eq!((shop.booked(Service::Refunds, "A").await, shop.holdings().await), (vec![], [100, 100, 5000]));
    assert_eq!(Api::of(&shop).await.order("A").await, ("undone".into(), 16_800, 16_800));
    assert_eq!(shop.topics("A").await[2..], ["order.refunded", "order.refunded", "order.cancelled"]);
}

async fn no_correction_is_booked_while_a_refund_is_in_doubt(store: &Store) {
    let shop = Shop::new(store).await;
    shop.place("A", &[(Service::Warehouse, Quirk::Refuse), (Service::Refunds, Quirk::DropReply)]).await;
    shop.sandbox.set_weather(Service::Refunds, Weather::LookupsDown);
    shop.steer("A", evenkeel_core::saga::Steer::Undo).await.unwrap();
    for refusal in [Refusal::HeldBySaga, Refusal::RefundUnderWay] {
        let acted = Staff::new(&store.db, Role::Operator).await.take("A", "refunded_elsewhere", |deed| deed).await;
        assert_eq!(acted, Acted::Refused { refusal, first: None });
        shop.give_up().await;
    }
    let written_off = Staff::new(&store.db, Role::Operator).await.take("A", "write_off", |deed| deed).await;
    assert_eq!(written_off, Acted::Refused { refusal: Refusal::RefundInDoubt, first: None });
}

async fn a_written_off_order_is_finished_and_keeps_its_entries(store: &Store) {
    let (shop, [operator, approver, _]) = (Shop::new(store).await, staff(store).await);
    shop.place("moving", &[(Service::Warehouse, Quirk::PendingFor(9))]).await;
    assert_eq!(
        operator.take("moving", "write_off", |deed| deed).await,
        Acted::Refused { refusal: Refusal::NotBlocked, first: None }
    );
    shop.place("A", &[(Service::Payments, Quirk::Overcharge(100))]).await;
    let Acted::AwaitingApproval(effect) = operator.take("A", "write_off", |deed| deed).await else { panic!() };
    assert_eq!(effect.written_off, Some(Amount::new(16_900, "CNY")));
    approver.approve().await;
    assert_eq!(Api::of(&shop).await.order("A").await, ("written_off".into(), 16_900, 0));
    assert_eq!(
        (operator.case("A").await.answers.situation, operator.ask(ask::GetPulse).await.unwrap().stuck),
        (Situation::WrittenOff, 0)
    );
    assert!(matches!(operator.take("A", "refund", |deed| deed.of_amount(100)).await, Acted::Applied(_)));
    shop.work_after(Duration::ZERO).await;
    assert_eq!(shop.booked(Service::Refunds, "A").await, [100]);
}

async fn a_written_off_message_lets_the_next_one_go(store: &Store) {
    let (shop, [operator, approver, _]) = (Shop::new(store).await, staff(store).await);
    shop.place("A", &[(Service::Crm, Quirk::Refuse)]).await;
    assert!(matches!(operator.take("A", "write_off", |deed| deed).await, Acted::AwaitingApproval(_)));
    approver.approve().await;
    shop.work_after(Duration::ZERO).await;
    assert_eq!(shop.topics("A").await, ["order.paid", "order.fulfilled"]);
    store.later(Duration::from_hours(48));
    assert_eq!(
        evenkeel_core::outbox::prune(&store.db, Duration::from_hours(1)).await.unwrap(),
        2,
        "it stays on record"
    );
}

async fn what_was_previewed_as_a_proposal_is_never_applied_at_once(store: &Store) {
    let (shop, [operator, ..]) = (Shop::new(store).await, staff(store).await);
    shop.place("A", &[]).await;
    let Offer { deed, version, .. } = operator.offer("A", "refund").await;
    let previewed = Some(Box::new(operator.ask(ask::Preview { deed: deed.clone(), version }).await.unwrap()));
    store.execute("UPDATE ek_limits SET per_order = 100000").await;
    let acted = operator.ask(ask::Act { command: "c".into(), deed, version, reason: "r".into(), previewed }).await;
    assert_eq!(acted, Ok(Acted::Refused { refusal: Refusal::Stale, first: None }));
}

async fn a_waiver_frees_only_those_who_may_approve(store: &Store) {
    let (shop, [operator, _, admin]) = (Shop::new(store).await, staff(store).await);
    for order in ["A", "B"] {
        shop.place(order, &[(Service::Warehouse, Quirk::Refuse)]).await;
    }
    assert!(matches!(admin.take("A", "write_off", |deed| deed).await, Acted::AwaitingApproval(_)));
    admin.amend_policy(|policy| policy.approvals_waived = true).await;
    assert!(operator.ask(ask::GetPulse).await.unwrap().approvals_waived);
    assert!(matches!(admin.approve().await, Acted::Applied(effect) if effect.waived));
    assert!(matches!(operator.take("B", "undo", |deed| deed).await, Acted::AwaitingApproval(_)));
    assert!(matches!(admin.take("B", "undo", |deed| deed).await, Acted::Applied(effect) if effect.waived));
}
