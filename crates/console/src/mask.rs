//! Hides who a customer is before anything leaves the back end.

use evenkeel_domain::Refusal;
use evenkeel_orders::points_account;

/// Shows the last third of an id, and at most four characters: enough to tell two customers apart.
pub(crate) fn customer(id: &str) -> String {
    let length = id.chars().count();
    "•••".chars().chain(id.chars().skip(length - (length / 3).min(4))).collect()
}

pub(crate) fn account(name: &str) -> String {
    name.strip_prefix(&points_account("")).map_or_else(|| name.into(), |id| points_account(&customer(id)))
}

pub(crate) fn refusal(mut refusal: Refusal) -> Refusal {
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
        assert_eq!(account("stock:TEA"), "stock:TEA");
    }
}
