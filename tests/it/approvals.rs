//! What is above a limit takes a second person.

use evenkeel_domain::Refusal;
use evenkeel_protocol::{Acted, Deed, Role, ask};
use evenkeel_tests::{Shop, Staff, Store, on_every_engine};
use futures_util::future::join_all;

on_every_engine!(
    a_proposal_does_nothing_until_someone_else_approves_it_once,
    a_proposal_lapses_when_its_record_changes,
    the_workers_clear_away_only_the_proposals_that_have_lapsed,
    a_proposal_is_rejected_with_a_reason_or_withdrawn,
);

/// An order that took 200 points, a limit of 100, and a proposal to give 150 back.
async fn proposed(store: &Store, by: Role) -> (Shop<'_>, Staff, i64, String) {
    let shop = Shop::new(store).await;
    shop.place("A", &[]).await;
    store.set_limit("points", 100, 1000).await;
    let (proposer, entry) = (Staff::new(&store.db, by).await, shop.entry("A", "points").await);
    let deed = Deed::Compensate { entry, amount: Some(150) };
    let preview = proposer.ask(ask::Preview { deed: deed.clone(), version: 0 }).await.unwrap();
    assert_eq!(preview.needs_approval, Some(Refusal::AboveOrderLimit { left: 100, unit: "points".into() }));
    let command =
        ask::Act { previewed: None, command: "sent-twice".into(), deed, version: 0, reason: "goodwill".into() };
    for _ in 0..2 {
        assert_eq!(proposer.ask(command.clone()).await.unwrap(), Acted::AwaitingApproval(preview.clone()));
    }
    let [proposal] = &proposer.ask(ask::ListProposals).await.unwrap()[..] else { panic!("not one proposal") };
    assert_eq!(
        (&proposal.effect, proposal.reason.as_str(), store.balance(Shop::POINTS).await),
        (&preview, "goodwill", 4800)
    );
    (shop, proposer, entry, proposal.id.clone())
}

async fn decide(staff: &Staff, proposal: &str, approve: bool, reason: &str) -> Acted {
    staff.ask(ask::Decide { proposal: proposal.into(), approve, reason: reason.into() }).await.unwrap()
}

fn refused(refusal: Refusal) -> Acted {
    Acted::Refused { refusal, first: None }
}

async fn a_proposal_does_nothing_until_someone_else_approves_it_once(store: &Store) {
    let (shop, approver, entry, id) = proposed(store, Role::Approver).await;
    assert_eq!(decide(&approver, &id, true, "").await, refused(Refusal::OwnProposal));
    let operator = Staff::new(&store.db, Role::Operator).await;
    assert_eq!(decide(&operator, &id, true, "").await, refused(Refusal::Forbidden));
    // Another order moves the balance, which is no change of this one.
    shop.place("B", &[]).await;

    let admin = Staff::new(&store.db, Role::Admin).await;
    let outcomes = join_all([decide(&admin, &id, true, ""), decide(&admin, &id, true, "")]).await;
    assert!(outcomes.contains(&refused(Refusal::AlreadyDecided)), "{outcomes:?}");
    assert_eq!((store.balance(Shop::POINTS).await, admin.ask(ask::GetPulse).await.unwrap().approvals), (4750, 0));
    let actors = store
        .column::<String>("SELECT actor FROM ek_audit WHERE subject = 'A' AND event NOT LIKE '%refus%' ORDER BY seq")
        .await;
    assert_eq!(actors, ["approver", "admin", "approver"]);
    let more = operator.act(Deed::Compensate { entry, amount: Some(1) }, 150).await;
    assert!(matches!(more, Acted::AwaitingApproval(_)), "what was approved counts for the order");
}

async fn a_proposal_lapses_when_its_record_changes(store: &Store) {
    let (_shop, operator, entry, id) = proposed(store, Role::Operator).await;
    assert!(matches!(operator.act(Deed::Compensate { entry, amount: Some(10) }, 0).await, Acted::Applied(_)));
    let approver = Staff::new(&store.db, Role::Approver).await;
    assert_eq!(decide(&approver, &id, true, "").await, Acted::Lapsed(Refusal::Stale));
    assert_eq!((store.balance(Shop::POINTS).await, approver.ask(ask::ListProposals).await.unwrap().len()), (4810, 0));
}

async fn the_workers_clear_away_only_the_proposals_that_have_lapsed(store: &Store) {
    let (_shop, operator, entry, _) = proposed(store, Role::Operator).await;
    store.later(std::time::Duration::from_mins(11));
    let after_a_look = async || {
        evenkeel_console::lapse_proposals(&store.db).await.unwrap();
        (operator.ask(ask::GetPulse).await.unwrap().approvals, store.balance(Shop::POINTS).await)
    };
    assert_eq!(after_a_look().await, (1, 4800));
    assert!(matches!(operator.act(Deed::Compensate { entry, amount: Some(10) }, 0).await, Acted::Applied(_)));
    assert_eq!(after_a_look().await, (0, 4810));
    assert_eq!(store.count("ek_audit WHERE actor = '(workers)' AND event LIKE '%lapsed%'").await, 1);
}

async fn a_proposal_is_rejected_with_a_reason_or_withdrawn(store: &Store) {
    let (_shop, operator, _, id) = proposed(store, Role::Operator).await;
    let (support, approver) = (Staff::new(&store.db, Role::Support).await, Staff::new(&store.db, Role::Approver).await);
    assert_eq!(decide(&support, &id, false, "no").await, refused(Refusal::Forbidden));
    assert!(approver.ask(ask::Decide { proposal: id.clone(), approve: false, reason: " ".into() }).await.is_err());
    assert_eq!(decide(&operator, &id, false, "wrong order").await, Acted::Rejected);
    assert_eq!(decide(&approver, &id, true, "").await, refused(Refusal::AlreadyDecided));
    assert_eq!(store.balance(Shop::POINTS).await, 4800);
}
