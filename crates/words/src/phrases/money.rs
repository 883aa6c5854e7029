//! What there is to say of a case, and of its money.

use evenkeel_domain::{Amount, Cause, Channel, CustomerLine, ItemState};
use evenkeel_protocol::{Answers, ItemKind, ItemView, MoneyView};

use super::{label, step, wording};
use crate::{amount, amounts, t};

/// What has happened, whether it is safe to retry, and what to do. `**` marks what matters most.
pub fn answers(answers: &Answers) -> [String; 3] {
    let Answers { situation, safety, advice, saga, step: name, remote, .. } = answers;
    let money = answers.amount.as_ref().map(amount).unwrap_or_default();
    let wording = wording(saga, name);
    [
        t!("situation", situation.code(); saga = saga, step = wording, name = step(name), label = label(name), remote = remote, money = money),
        t!("safety", safety.code(); step = wording),
        t!("advice", advice.code(); step = wording),
    ]
}

pub fn customer((line, money): &(CustomerLine, Option<Amount>)) -> String {
    t!("customer", line.code(); money = money.as_ref().map(amount).unwrap_or_default())
}

/// Its short name.
pub fn mismatch(cause: Cause) -> String {
    t!("mismatch", cause.code())
}

pub fn item(ItemView { kind, state, is_ours, .. }: &ItemView) -> String {
    match (kind, state) {
        (ItemKind::Payment, _) => t!("item-payment"),
        (ItemKind::Refund, ItemState::Succeeded) if !is_ours => t!("item-refunded-elsewhere"),
        _ => t!("item", state.code()),
    }
}

/// Each way in which it was learnt.
pub fn learnt(item: &ItemView) -> String {
    let way = |(channel, file): &(Channel, Option<(String, i64)>)| match file {
        Some((file, line)) => t!("row-of-file", file = file, line = line.to_string()),
        None => t!("channel", channel.code()),
    };
    Vec::from_iter(item.learnt.iter().map(way)).join(&t!("list-separator"))
}

/// What was paid, what has gone back since, and what is held.
pub fn sums(money: &MoneyView) -> String {
    let part = |totals: &[Amount], say: &dyn Fn(String) -> String| (!totals.is_empty()).then(|| say(amounts(totals)));
    let parts = [
        part(&money.paid, &|money| t!("sums-paid", money = money)),
        part(&money.refunded, &|money| t!("sums-refunded", money = money)),
        part(&money.refunding, &|money| t!("sums-refunding", money = money)),
        part(&money.disputed, &|money| t!("sums-disputed", money = money)),
        Some(t!("sums-held", money = held(money))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}

pub fn held(money: &MoneyView) -> String {
    match amounts(&money.held) {
        _ if money.held.is_empty() => t!("held-nothing"),
        held if money.has_unknown_refund => t!("held-at-most", money = held),
        held => held,
    }
}
