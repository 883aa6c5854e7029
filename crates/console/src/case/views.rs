//! A case's records as the UI is given them.

use evenkeel_core::finding::{Content, Finding};
use evenkeel_core::ledger::Entry;
use evenkeel_core::outbox::Delivery;
use evenkeel_core::saga::attestation::{About, Attestation};
use evenkeel_core::saga::{LogLine, Mark, Run};
use evenkeel_domain::{Amount, Cause, Refusal, State, Timestamp};
use evenkeel_orders::Placed;
use evenkeel_protocol::{
    AttestationView, Deed, DeliveryView, Difference, EntryView, FindingView, LineView, Offer, OrderView, Role,
    SagaView, StepState, StepView,
};

use super::Facts;
use crate::{action, mask};

/// Makes offers for one person. It asks the same checks that an action will.
pub(super) struct Offers {
    pub role: Role,
    pub now: Timestamp,
    pub is_contradicted: bool,
}

impl Offers {
    pub fn on_saga(&self, run: &Run) -> Vec<Offer> {
        action::steered(run, self.now).map(|(deed, refusal)| self.offer(deed, run.version, refusal)).collect()
    }

    pub fn to_reopen(&self, run: &Run) -> Option<Offer> {
        run.reopened(self.now).ok().map(|_| self.offer(Deed::Reopen { saga: run.id.clone() }, run.version, None))
    }

    pub fn on_delivery(&self, delivery: &Delivery) -> Offer {
        self.offer(Deed::Redeliver { delivery: delivery.id }, delivery.version, delivery.retriable().err())
    }

    fn on_entry(&self, entry: &Entry) -> Offer {
        let refusal = entry.compensable().err().or((entry.left() == 0).then_some(Refusal::NothingLeft));
        let offer = self.offer(Deed::Compensate { entry: entry.id, amount: None }, entry.returned, refusal);
        Offer { left: Some(Amount::new(entry.amount.abs() - entry.returned, &entry.unit)), ..offer }
    }

    pub fn write_off(&self, what: Difference, version: i64, refusal: Option<Refusal>) -> Offer {
        self.offer(Deed::WriteOff { what }, version, refusal)
    }

    pub fn offer(&self, deed: Deed, version: i64, refusal: Option<Refusal>) -> Offer {
        let forbidden = (!self.role.may(deed.permission())).then_some(Refusal::Forbidden);
        let sets_it_moving = matches!(
            deed,
            Deed::Check { .. }
                | Deed::Retry { .. }
                | Deed::Undo { .. }
                | Deed::GoOn { .. }
                | Deed::Reopen { .. }
                | Deed::Attest { .. }
                | Deed::Refund { .. }
        );
        let contradicted = (self.is_contradicted && sets_it_moving).then_some(Refusal::Contradicted);
        Offer { deed, version, refusal: refusal.or(contradicted).or(forbidden), label: None, left: None }
    }
}

pub(super) fn order(order: Placed) -> OrderView {
    let line = |line: evenkeel_orders::Line| LineView {
        sku: line.sku,
        quantity: line.quantity,
        unit_price: Amount::new(line.unit_price, &order.currency),
    };
    OrderView {
        customer: mask::customer(&order.customer),
        total: Amount::new(order.amount, &order.currency),
        request: order.request_key,
        placed_at: order.created_at,
        lines: order.lines.into_iter().map(line).collect(),
    }
}

pub(super) fn saga(run: &Run, log: &[LogLine], offers: &Offers) -> SagaView {
    let steps = run.definition.steps.iter().enumerate().map(|(index, spec)| StepView {
        name: spec.name.clone(),
        state: match run.mark(index) {
            _ if index == run.position() && !matches!(run.state, State::Done | State::Undone) => StepState::Current,
            Mark::Open => StepState::NotStarted,
            Mark::Done | Mark::Disputed => StepState::Done,
            Mark::Failed => StepState::Failed,
            Mark::Undone => StepState::Undone,
        },
        remote: spec.remote.clone(),
        took_ms: log.iter().rev().filter(|line| line.step == spec.name).find_map(|line| line.took_ms),
    });
    SagaView {
        id: run.id.clone(),
        name: run.definition.name.clone(),
        state: run.state,
        cause: run.cause,
        direction: run.direction,
        due: run.due_at.filter(|_| !run.is_leased()),
        calling: run.is_leased(),
        correlation_id: run.correlation_id.clone(),
        traceparent: run.traceparent.clone(),
        steps: steps.collect(),
        offers: offers.on_saga(run),
    }
}

pub(super) fn delivery(delivery: &Delivery, offers: &Offers) -> DeliveryView {
    DeliveryView {
        topic: delivery.topic.clone(),
        subscription: delivery.subscription.clone(),
        state: delivery.state,
        detail: delivery.detail.clone(),
        attempts: delivery.attempts,
        retry: offers.on_delivery(delivery),
        write_off: offers.write_off(
            Difference::Delivery(delivery.id),
            delivery.version,
            delivery.can_be_written_off().err(),
        ),
    }
}

pub(super) fn attestation(it: &Attestation, facts: &Facts, offers: &Offers) -> AttestationView {
    let is_its =
        |found: &&Finding| found.content.cause == Cause::Contradicted && found.content.row.key == it.id.to_string();
    AttestationView {
        step: it.step.clone(),
        is_of_a_refund: it.claim.is_of_a_refund(),
        took_effect: it.claim.took_effect,
        state: it.state,
        said: it.said.as_ref().map(Into::into),
        claimed: it.claim.amount.clone().filter(|_| it.claim.about != About::Step),
        moved: it.moved().cloned().filter(|_| it.claim.about != About::Step),
        write_off: facts
            .open_findings()
            .find(is_its)
            .map(|found| offers.write_off(Difference::Finding(found.id), found.version, None)),
    }
}

/// A contradiction is shown with the outcome that it is about.
pub(super) fn finding(finding: &Finding, facts: &Facts, offers: &Offers) -> Option<FindingView> {
    let Content { cause, label, amount, risk, evidence, row, .. } = finding.content.clone();
    let repairs =
        facts.watched.as_ref().map(|watched| watched.repairs_for(facts, &row, Some(finding), finding.version, offers));
    let write_off = offers.write_off(Difference::Finding(finding.id), finding.version, None);
    (cause != Cause::Contradicted).then(|| FindingView {
        cause,
        label,
        amount,
        risk,
        evidence,
        repairs: repairs.unwrap_or_default(),
        write_off,
    })
}

pub(super) fn entry(entry: &Entry, offers: &Offers) -> EntryView {
    EntryView {
        id: entry.id,
        account: mask::account(&entry.account),
        change: Amount::new(entry.amount, &entry.unit),
        returned: entry.returned,
        original: entry.original_id,
        compensate: offers.on_entry(entry),
    }
}
