//! What clients and operators asked for, and what they were told.

use std::collections::{HashMap, HashSet};

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    /// With the order's number, where there is one.
    Accepted(String),
    /// After an attempt without an answer, the request may still take effect, as that attempt may arrive late.
    Refused { code: String, after_doubt: bool },
}

impl Answer {
    pub(crate) fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted(_))
    }

    pub(crate) fn allows_effect(&self) -> bool {
        !matches!(self, Self::Refused { after_doubt: false, .. })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Purchase {
    pub key: String,
    pub total: i64,
    /// What it takes from each account: stock and points.
    pub takes: Vec<(String, i64)>,
    /// Whether any of those can run out.
    pub may_be_refused: bool,
    /// One for each copy that was sent at the same moment.
    pub answers: Vec<Answer>,
    /// The answer to one more copy, which was sent after those.
    pub repeat: Option<Answer>,
    /// A message about it without an ordering key was committed.
    pub is_noted: bool,
    pub cancellation: Option<Answer>,
    /// Each has an amount of its own.
    pub refunds: Vec<(i64, Answer)>,
}

#[derive(Debug, Clone)]
pub struct Credit {
    pub account: String,
    pub amount: i64,
}

/// An operator's compensation of an entry, which was acknowledged.
#[derive(Debug, Clone)]
pub struct Return {
    pub order_no: String,
    pub amount: i64,
}

/// An order of the watched shop.
#[derive(Debug, Clone, Default)]
pub struct Sale {
    /// Its payments are those of another store's order with the same number.
    pub is_another_store_s: bool,
    /// Its payment was refunded in the portal or disputed after the order was saved, and so perhaps during an action.
    pub has_changed_late: bool,
    /// How many refunds of it operators were told had been accepted.
    pub refunds: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Journal {
    pub sales: HashMap<String, Sale>,
    pub purchases: Vec<Purchase>,
    pub credits: Vec<Credit>,
    /// Of points.
    pub returns: Vec<Return>,
    /// The orders for which an operator has tried to overrule the client: to go on after a cancellation, or to withdraw
    /// a refund.
    pub gone_on: HashSet<String>,
    pub withdrawn: HashSet<String>,
}
