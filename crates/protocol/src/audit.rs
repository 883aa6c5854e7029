use evenkeel_domain::{ColumnMapping, Refusal, Timestamp};

use crate::{BulkAction, Decision, Deed, Effect, Export, Policy, Role, messages};

messages! {
    /// Its JSON is what the audit log stores and hashes.
    #[serde(rename_all = "snake_case")]
    pub enum AuditEvent {
        SignedIn,
        SignInRefused,
        UserAdded { name: String, role: Role },
        RoleChanged { name: String, before: Role, after: Role },
        UserDisabled { name: String },
        UserEnabled { name: String },
        PasswordSet { name: String },
        LimitSet { unit: String, per_order: i64, per_day: i64, before: Option<(i64, i64)> },
        LimitRemoved { unit: String },
        PolicySet { before: Box<Policy>, after: Box<Policy> },
        /// The customer and the payloads of the entry's case were shown.
        Revealed,
        Exported { export: Export, rows: i64 },
        BulkStarted { bulk: String, action: BulkAction, records: i64, reason: String },
        BulkStopped { bulk: String },
        /// A request other than an action, which the person's role does not allow.
        Forbidden { request: String },
        Unsubscribed { subscription: String },
        Acted { command: String, deed: Deed, reason: String, effect: Effect },
        Refused { deed: Deed, refusal: Refusal },
        Proposed { proposal: String, deed: Deed, reason: String, effect: Effect },
        Decided { proposal: String, proposer: String, deed: Deed, decision: Decision, reason: String },
        SourceSaved { name: String, mapping: String },
        SourceRemoved { name: String },
        /// A database was read in the wizard. Its URL holds no password.
        SourceTried { url: String },
        StatementHandedIn { remote: String, name: String },
        StatementWithdrawn { remote: String, name: String },
        /// Without a mapping, it was removed.
        MappingSet { name: String, mapping: Option<Box<ColumnMapping>> },
    }

    pub struct AuditEntry {
        pub seq: i64,
        pub at: Timestamp,
        /// Empty for a sign-in under a name that no user has.
        pub actor: String,
        pub case: Option<String>,
        /// `None` if the stored event cannot be read.
        pub event: Option<AuditEvent>,
    }

    #[derive(Default)]
    pub struct AuditFilter {
        pub actor: Option<String>,
        pub from: Option<Timestamp>,
        pub to: Option<Timestamp>,
    }

    pub struct AuditPage {
        /// Newest first.
        pub entries: Vec<AuditEntry>,
        pub has_more: bool,
        /// Every user.
        pub actors: Vec<String>,
    }

    pub struct ChainState {
        pub seq: i64,
        pub hash: String,
        /// The first entry that was changed or removed.
        pub broken_at: Option<i64>,
    }
}

impl AuditEvent {
    pub fn evidence(&self) -> Option<String> {
        match self {
            Self::Acted { deed, .. } | Self::Proposed { deed, .. } => deed.evidence(),
            _ => None,
        }
    }
}
