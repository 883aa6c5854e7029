use evenkeel_domain::{Action, Amount, Refusal, State};

use crate::{Permission, messages};

messages! {
    /// Something that a person can do. Audit entries store it, so its JSON is a stored format.
    #[derive(strum::IntoStaticStr, strum::VariantNames)]
    #[serde(rename_all = "snake_case")]
    #[strum(serialize_all = "snake_case")]
    pub enum Deed {
        Check { saga: String },
        Retry { saga: String },
        /// Turns a blocked saga back.
        Undo { saga: String },
        /// Turns a saga forward again whose undoing is blocked.
        GoOn { saga: String },
        Redeliver { delivery: i64 },
        /// Without an amount, the rest.
        Compensate { entry: i64, amount: Option<i64> },
    }

    /// A deed as a screen shows it. The back end decides again when it is sent.
    pub struct Offer {
        pub deed: Deed,
        /// For an entry, this is how much of it has been compensated.
        pub version: i64,
        /// Why it is not possible now, or not for this person.
        pub refusal: Option<Refusal>,
    }

    /// What a deed does, or would do.
    #[derive(Default)]
    pub struct Effect {
        /// The case that it belongs to.
        pub case: Option<String>,
        /// Before and after.
        pub states: Option<(State, State)>,
        pub movements: Vec<Movement>,
        /// What the workers will then do, in order.
        pub calls: Vec<PlannedCall>,
    }

    pub struct Movement {
        /// The entry that is compensated.
        pub original: i64,
        /// Masked if it names a customer.
        pub account: String,
        pub change: Amount,
        pub balance_before: i64,
    }

    pub struct PlannedCall {
        pub remote: String,
        /// The step, or the message's topic.
        pub step: String,
        /// `None` delivers a message.
        pub action: Option<Action>,
        pub reference: Option<String>,
        pub refund: Option<Amount>,
        /// For the closing of a payment that is in doubt: what is refunded if it turns out to have been taken.
        pub refund_if_charged: Option<Amount>,
    }

    pub enum Acted {
        Applied(Effect),
        /// This command had been applied before, and nothing more was done.
        AlreadyApplied(Effect),
        Refused {
            refusal: Refusal,
            /// Who last acted on the record, if it changed under the person.
            first: Option<String>,
        },
    }
}

impl Movement {
    pub fn before(&self) -> Amount {
        Amount::new(self.balance_before, &self.change.unit)
    }

    pub fn after(&self) -> Amount {
        Amount::new(self.balance_before + self.change.value, &self.change.unit)
    }
}

impl Deed {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    pub fn permission(&self) -> Permission {
        if matches!(self, Self::Check { .. }) { Permission::CheckStatus } else { Permission::Operate }
    }

    /// A status check changes nothing by itself, so it takes one click.
    pub fn needs_reason(&self) -> bool {
        !matches!(self, Self::Check { .. })
    }
}
