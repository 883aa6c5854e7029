//! What has become of the steps that take or return money, for a saga that keeps a record of its own of that.

use evenkeel_domain::{Receipt, Reference};

use super::Run;

/// Something that a step has done with money, or has finally failed to do.
#[derive(Debug, Clone)]
pub struct Movement {
    pub saga_id: String,
    pub subject: String,
    pub remote: String,
    /// That of the step's own request, also when it is the step's undoing that has ended.
    pub reference: Reference,
    pub outcome: MovementOutcome,
    /// It rests on a person's word, and not on the remote's.
    pub is_attested: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum MovementOutcome {
    Taken(Receipt),
    Returned(Receipt),
    /// The remote has definitely not given the money back.
    Refused(Option<String>),
    /// Nothing is to be given back after all: the refund was called off, or none was needed.
    Dropped,
}

impl Movement {
    pub(super) fn new(run: &Run, outcome: MovementOutcome, is_attested: bool) -> Self {
        Self {
            saga_id: run.id.clone(),
            subject: run.subject.clone(),
            remote: run.step().remote.clone().unwrap_or_default(),
            reference: run.reference(run.position()),
            outcome,
            is_attested,
        }
    }
}
