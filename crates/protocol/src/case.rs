use evenkeel_domain::{Action, Amount, Cause, Direction, Discrepancy, Happening, RowId, State, Timestamp, codes};

use crate::{AuditEvent, DifferenceView, Offer, Watched, messages};

codes! {
    /// What has happened?
    pub enum Situation {
        Completed,
        RolledBack,
        Refunded,
        InProgress,
        Calling,
        Pending,
        AwaitingEvent,
        Unreachable,
        Unknown,
        NotFound,
        Refused,
        AmountDiffers,
        TooLate,
        Undoing,
        UndoRefused,
        UndoUnconfirmed,
        Broken,
        Unreadable,
        Contradicted,
        Corrected,
        WrittenOff,
        MessageWaiting,
        MessageBehind,
        MessageFailing,
        MessageRejected,
        MessageBroken,
        MessageDelivered,
        EntriesOnly,
        PaidThere,
        UnpaidThere,
        OtherAmount,
        Orphaned,
        RefundedHere,
        RuleBroken,
        FindingClosed,
        NoLongerWatched,
        RowUnderWay,
        RowStuck,
        RowFinished,
        RowUnmapped,
        StatementDiffers,
        StatementAgrees,
    }
}

codes! {
    /// Is it safe to retry?
    pub enum Safety {
        NothingToRetry,
        NotNeeded,
        Safe,
        SameReferenceOnly,
        NewReference,
        SameMessageId,
        NotBeforeItsTurn,
        WouldNotHelp,
        DoNotChargeAgain,
        RepairOnce,
        NotFromHere,
    }
}

codes! {
    /// Continue or compensate?
    pub enum Advice {
        Nothing,
        Wait,
        AskFirst,
        Retry,
        RetryOrUndo,
        Undo,
        GoOn,
        FixThenRetry,
        AskEngineer,
        AskParticipant,
        CorrectOrWriteOff,
        EarlierMessageFirst,
        Repair,
        RepairOrRefund,
        AwaitRepair,
        MendOrRefund,
        MendInShop,
        LeaveToShop,
        MapIt,
        ConfirmAndRefund,
        ConfirmThenCorrect,
        BookRefund,
        AskProvider,
        SettleAtProvider,
    }
}

codes! {
    /// What to tell the customer.
    pub enum CustomerLine {
        Completed,
        Processing,
        AwaitingPayment,
        ConfirmingPayment,
        PaidAndDelayed,
        WrongAmount,
        Cancelling,
        Cancelled,
        RefundUnderWay,
        Refunded,
        AlreadyShipped,
        RefundAskedFor,
        RefundMade,
        PaymentConfirmed,
        MoneyReturned,
        LookingIntoIt,
    }
}

codes! {
    pub enum StepState {
        NotStarted,
        /// The saga is here, and its state is the step's.
        Current,
        Done,
        Failed,
        Undone,
    }
}

codes! {
    pub enum MatchedBy {
        Order,
        Reference,
        /// The key of a saga that is no order, such as a refund's number.
        Saga,
        Provider,
        Request,
        Message,
        Customer,
        /// A column of a watched table.
        Row,
    }
}

messages! {
    /// All the records of one order, or a lone record that has none.
    pub struct Case {
        pub key: String,
        pub order: Option<OrderView>,
        pub watched: Option<Watched>,
        pub answers: Answers,
        pub sagas: Vec<SagaView>,
        pub deliveries: Vec<DeliveryView>,
        pub entries: Vec<EntryView>,
        pub attestations: Vec<AttestationView>,
        pub differences: Vec<DifferenceView>,
        pub team: Team,
        /// How many of its proposals wait for approval.
        pub proposals: i64,
        /// Oldest first.
        pub timeline: Vec<Moment>,
    }

    #[derive(Default)]
    pub struct Team {
        pub assignee: Option<String>,
        pub snoozed_until: Option<Timestamp>,
        pub version: i64,
        /// Whom it can be assigned to.
        pub colleagues: Vec<String>,
    }

    /// An outcome that a person recorded, beside what the remote has said since.
    pub struct AttestationView {
        pub step: String,
        pub is_of_a_refund: bool,
        pub took_effect: bool,
        pub state: State,
        pub said: Option<Happening>,
        /// What the person and the remote each say was moved.
        pub claimed: Option<Amount>,
        pub moved: Option<Amount>,
        pub write_off: Option<Offer>,
    }

    /// What is otherwise masked or left out.
    pub struct Revealed {
        pub customer: Option<String>,
        /// Each saga's input and each message's payload, under its name or topic.
        pub payloads: Vec<(String, String)>,
        /// The sources whose errors are missing from them.
        pub unread: Vec<String>,
    }

    pub struct Answers {
        pub situation: Situation,
        pub safety: Safety,
        pub advice: Advice,
        /// For an order, with its money: what was taken, or else its total.
        pub customer: Option<(CustomerLine, Option<Amount>)>,
        /// The action that the advice calls for.
        pub suggested: Option<Offer>,
        /// The state, step (or topic) and remote (or subscription) of the record that the answers are about.
        pub state: State,
        pub since: Option<Timestamp>,
        /// Empty for a message and for a watched row, whose step is its label and whose remote is its table.
        pub saga: String,
        pub step: String,
        pub remote: String,
        pub reference: String,
        /// The last fault, or the remote's reason.
        pub detail: Option<String>,
        /// The case that this one waits for.
        pub ahead: Option<String>,
        /// What was taken, if anything was, and otherwise what is asked for.
        pub amount: Option<Amount>,
        /// A worker has been asked to act now, or is doing so.
        pub working: bool,
    }

    pub struct OrderView {
        /// Masked.
        pub customer: String,
        pub total: Amount,
        pub request: String,
        pub placed_at: Timestamp,
        pub lines: Vec<LineView>,
    }

    pub struct LineView {
        pub sku: String,
        pub quantity: i64,
        pub unit_price: Amount,
    }

    pub struct SagaView {
        pub id: String,
        pub name: String,
        pub state: State,
        pub cause: Cause,
        pub direction: Direction,
        /// When a worker will next call, unless one is calling now.
        pub due: Option<Timestamp>,
        pub calling: bool,
        pub correlation_id: String,
        pub traceparent: Option<String>,
        pub steps: Vec<StepView>,
        pub offers: Vec<Offer>,
    }

    pub struct StepView {
        pub name: String,
        pub state: StepState,
        pub remote: Option<String>,
        pub took_ms: Option<i64>,
    }

    pub struct DeliveryView {
        pub topic: String,
        pub subscription: String,
        pub state: State,
        pub detail: Option<String>,
        pub attempts: i64,
        pub retry: Offer,
        pub write_off: Offer,
    }

    pub struct EntryView {
        pub id: i64,
        /// Masked if it names a customer.
        pub account: String,
        pub change: Amount,
        pub returned: i64,
        pub original: Option<i64>,
        pub compensate: Offer,
        /// For an order's payment: refunding it, and the two corrections.
        pub on_money: Vec<Offer>,
    }

    pub struct Moment {
        pub at: Timestamp,
        pub incident: Incident,
    }

    pub enum Incident {
        Step {
            saga: String,
            step: String,
            action: Action,
            happening: Happening,
            repeats: i64,
            until: Timestamp,
            reference: Option<String>,
            remote_id: Option<String>,
            detail: Option<String>,
        },
        /// `subscription` is `None` while the message is not routed, and when no subscription wants it.
        Message { id: Option<String>, topic: String, subscription: Option<String>, state: State, attempts: i64 },
        Entry { id: i64, account: String, change: Amount, original: Option<i64> },
        Person { actor: String, event: Box<AuditEvent> },
        /// A watched row has been as it is since then.
        Row { row: RowId, label: String },
        Answered { remote: String, happening: Happening, taken: Option<Amount> },
        Found { cause: Cause, label: String },
        Closed { cause: Cause, label: String, abandoned: bool },
        /// The remote's statements were seen to disagree with the books, or to agree again.
        Differed { remote: String, what: Discrepancy, is_over: bool },
    }

    pub struct Hit {
        pub case: String,
        pub by: MatchedBy,
        /// The whole number that matched. A customer's is masked.
        pub matched: String,
        /// All of it was typed, and not just its beginning.
        pub is_whole: bool,
        pub state: Option<State>,
        pub amount: Option<Amount>,
    }
}

impl EntryView {
    /// How much of it has not been compensated.
    pub fn left(&self) -> Amount {
        Amount::new(self.change.value.abs() - self.returned, &self.change.unit)
    }
}
