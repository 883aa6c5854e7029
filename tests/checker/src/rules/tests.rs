//! Each rule is shown a run that breaks it.

use super::*;
use crate::evidence::{Event, Operation};
use crate::{Credit, Return};

fn succeeded(service: &str, amount: i64) -> Operation {
    Operation { service: service.into(), status: "succeeded".into(), amount }
}

/// Order A took the only tea and 5 points, was paid and shipped, and has had 30 of its 100 back.
fn sound() -> (Journal, Evidence) {
    let takes = vec![("stock:TEA".into(), 1), ("points:c".into(), 5)];
    let accepted = Answer::Accepted("A".into());
    let (answers, refunds) = (vec![accepted.clone()], vec![(30, accepted)]);
    let credits =
        takes.iter().map(|(account, amount)| Credit { account: String::clone(account), amount: *amount }).collect();
    let purchases = vec![Purchase { key: "k".into(), total: 100, takes, answers, refunds, ..Purchase::default() }];
    let topics = ["order.created", "order.paid", "order.fulfilled", "order.refunded"];
    let event = |(topic, sequence): (&str, _)| Event { id: topic.into(), topic: topic.into(), sequence, amount: 30 };
    let balances = HashMap::from([("stock:TEA".into(), 0), ("points:c".into(), 0), ("paid:A".into(), 70)]);
    let operations = vec![succeeded("payments", 100), succeeded("warehouse", 100), succeeded("refunds", 30)];
    let evidence = Evidence {
        orders: [("A".into(), Order { key: "k".into(), total: 100, state: "done".into() })].into(),
        open: Vec::new(),
        sums: balances.clone(),
        balances,
        outbox: [("A".into(), topics.map(Into::into).into())].into(),
        operations: [("A".into(), operations)].into(),
        events: [("A".into(), topics.into_iter().zip(1..).map(event).collect())].into(),
    };
    (Journal { purchases, credits, ..Journal::default() }, evidence)
}

fn of_a<T>(map: &mut HashMap<String, T>) -> &mut T {
    map.get_mut("A").unwrap()
}

fn refused(code: &str) -> Answer {
    Answer::Refused { code: code.into(), after_doubt: false }
}

#[test]
fn a_sound_run_passes_and_so_does_a_repeated_message() {
    let (journal, mut evidence) = sound();
    of_a(&mut evidence.events).extend_from_within(..1);
    assert_eq!(check(&journal, &evidence), []);
}

#[test]
fn every_rule_catches_its_fault() {
    type Fault = fn(&mut Journal, &mut Evidence);
    let faults: [(&str, Fault); 28] = [
        ("shipped, and yet undone", |_, it| of_a(&mut it.orders).state = "undone".into()),
        ("wrong balance", |_, it| it.sums.clear()),
        ("not settled", |_, it| it.open.push("A".into())),
        ("acknowledged order lost", |_, it| it.orders.clear()),
        ("two orders for one request", |_, it| drop(it.orders.insert("B".into(), it.orders["A"].clone()))),
        ("order that nobody asked for", |it, _| it.purchases.clear()),
        ("refused, and yet done", |it, _| it.purchases[0].answers = vec![refused("insufficient_balance")]),
        ("wrong answer", |it, _| it.purchases[0].answers.push(refused("internal"))),
        ("wrong answer", |it, _| it.purchases[0].answers.push(refused("insufficient_balance"))),
        ("a repeat got another answer", |it, _| it.purchases[0].repeat = Some(refused("insufficient_balance"))),
        ("acknowledged cancellation lost", |it, _| it.purchases[0].cancellation = Some(Answer::Accepted("A".into()))),
        ("message lost", |it, _| it.purchases[0].is_noted = true),
        ("effect without an order", |_, it| drop(it.operations.insert("B".into(), Vec::new()))),
        ("charged twice", |_, it| of_a(&mut it.operations).push(succeeded("payments", 100))),
        ("shipped twice", |_, it| of_a(&mut it.operations).push(succeeded("warehouse", 100))),
        ("refunded twice", |_, it| of_a(&mut it.operations).push(succeeded("refunds", 30))),
        ("refunded more than was paid", |_, it| of_a(&mut it.operations)[2].amount = 101),
        ("acknowledged refund lost", |_, it| of_a(&mut it.operations).truncate(2)),
        ("left pending at a remote", |_, it| of_a(&mut it.operations)[2].status = "pending".into()),
        ("books differ from the provider's", |_, it| drop(it.balances.remove_entry("paid:A"))),
        ("money held for an undone order", |_, it| of_a(&mut it.orders).state = "undone".into()),
        ("neither undone nor paid and shipped", |_, it| of_a(&mut it.operations)[1].status = "failed".into()),
        ("oversold", |it, _| it.credits[0].amount = 0),
        ("wrong balance", |it, _| it.credits[0].amount = 2),
        ("compensated beyond its entry", |it, _| it.returns.push(Return { order_no: "A".into(), amount: 6 })),
        ("message lost", |_, it| of_a(&mut it.events).truncate(3)),
        ("messages out of order", |_, it| of_a(&mut it.events).swap(2, 3)),
        ("messages tell another story", |_, it| of_a(&mut it.events)[1].topic = "order.created".into()),
    ];
    for (rule, fault) in faults {
        let (mut journal, mut evidence) = sound();
        fault(&mut journal, &mut evidence);
        assert!(check(&journal, &evidence).iter().any(|breach| breach.rule == rule), "{rule}");
    }
}
