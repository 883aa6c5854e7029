//! Hides who a customer is before anything leaves the back end.

use evenkeel_domain::Refusal;

/// Shows the last third of an id, and at most four characters: enough to tell two customers apart.
pub(crate) fn customer(id: &str) -> String {
    let length = id.chars().count();
    "•••".chars().chain(id.chars().skip(length - (length / 3).min(4))).collect()
}

/// What follows a colon is taken for a customer, such as in `wallet:ID`, unless it is known to be an item or a payment.
pub(crate) fn account(name: &str) -> String {
    match name.split_once(':') {
        Some(("stock" | "paid" | "taken", _)) | None => name.into(),
        Some((kind, id)) => format!("{kind}:{}", customer(id)),
    }
}

/// A watched table's error is its kind and then a message, which may quote anything that the shop was working on.
pub(crate) fn error(text: &str) -> String {
    text.split_once([':', '：']).map_or(text.into(), |(kind, _)| format!("{kind}: •••"))
}

pub fn refusal(mut refusal: Refusal) -> Refusal {
    if let Refusal::InsufficientBalance { account: name, .. }
    | Refusal::BalanceOverflow { account: name }
    | Refusal::WrongUnit { account: name, .. } = &mut refusal
    {
        *name = account(name);
    }
    refusal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_a_customer_shows() {
        assert_eq!(customer("+8613800001234"), "•••1234");
        assert_eq!(customer("顾客一"), "•••一");
        assert_eq!(customer("c1"), "•••");
        assert_eq!(account("points:C10442"), "points:•••42");
        assert_eq!(account("wallet:13800001234"), "wallet:•••234");
        assert_eq!(account("stock:TEA"), "stock:TEA");
        assert_eq!(error("余额不足：用户13800001234"), "余额不足: •••");
        assert_eq!(error("no_such_user:13800001234"), "no_such_user: •••");
    }
}
