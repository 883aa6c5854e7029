//! A case's money: every payment, refund and dispute, beside what the shop believes.

use evenkeel_domain::{Amount, Channel, Doubt, Happening, ItemState, Timestamp, codes};

use crate::{Offer, messages};

codes! {
    pub enum ItemKind {
        Payment,
        Refund,
        Dispute,
    }
}

messages! {
    /// Its totals have one amount for each currency, and leave out the payments that are only possible matches.
    pub struct MoneyView {
        /// `None` if there is no order, or its row has not been compared.
        pub belief: Option<BeliefView>,
        pub paid: Vec<Amount>,
        pub refunded: Vec<Amount>,
        pub refunding: Vec<Amount>,
        pub disputed: Vec<Amount>,
        pub held: Vec<Amount>,
        /// There is a refund whose amount is not known, so less is held than it says.
        pub has_unknown_refund: bool,
        /// Oldest first.
        pub payments: Vec<PaymentView>,
        /// The references under which no payment was found.
        pub questions: Vec<QuestionView>,
        pub check: Option<Offer>,
        pub asking: bool,
    }

    pub struct BeliefView {
        /// That of the order's state.
        pub label: String,
        pub paid: Option<bool>,
        pub amount: Option<Amount>,
        pub other_tender: Option<Amount>,
        pub refunded: Option<Amount>,
        /// What its payments should hold.
        pub due: Option<Amount>,
        pub is_gone: bool,
    }

    pub struct PaymentView {
        pub remote: String,
        /// The provider's first.
        pub numbers: Vec<String>,
        /// Why it is only a possible match.
        pub doubt: Option<Doubt>,
        /// `None` if only its refunds or disputes are known.
        pub paid: Option<Amount>,
        pub held: Amount,
        pub refunded: i64,
        pub disputed: i64,
        pub refundable: i64,
        /// Its amounts are what was settled, and the customer may have been charged in another currency.
        pub is_settled_only: bool,
        pub is_under_review: bool,
        pub answered_at: Option<Timestamp>,
        /// Why the last question brought no answer.
        pub fault: Option<String>,
        /// In the order of time.
        pub items: Vec<ItemView>,
        pub offers: Vec<Offer>,
    }

    pub struct ItemView {
        pub kind: ItemKind,
        pub state: ItemState,
        /// `None` if it is not known.
        pub amount: Option<Amount>,
        pub at: Timestamp,
        /// The provider's id for it.
        pub id: Option<String>,
        /// The provider's reason.
        pub detail: Option<String>,
        pub deadline: Option<Timestamp>,
        /// It is a refund that Evenkeel was asked to make.
        pub is_ours: bool,
        /// Each way in which it was learnt, and for a statement the file's name and the line.
        pub learnt: Vec<(Channel, Option<(String, i64)>)>,
    }

    pub struct QuestionView {
        pub remote: String,
        pub reference: String,
        pub said: Option<(Happening, Timestamp)>,
        pub fault: Option<String>,
    }
}
