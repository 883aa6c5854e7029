//! The movements of the merchant's balance that a payment's story has caused.

use super::dispute_id;
use crate::DisputeStatus;
use crate::books::{Change, Story, Subject, is_debited};

const CHARGE_FEE_PER_MILLE: i64 = 29;
const DISPUTE_FEE: i64 = 1500;

pub(super) struct Transaction {
    /// Named after its change, so it is the same in every report.
    pub id: String,
    pub change_id: i64,
    pub at_s: i64,
    pub category: &'static str,
    pub source: String,
    /// Negative when money leaves the merchant.
    pub amount: i64,
    pub fee: i64,
}

pub(super) fn transactions(story: &Story) -> Vec<Transaction> {
    story.changes.iter().flat_map(|change| caused_by(story, change).unwrap_or_default()).collect()
}

/// Whether a change made `holds` true or false. It is `None` if nothing changed in that respect.
pub(super) fn turned(story: &Story, change: &Change, holds: fn(&str) -> bool) -> Option<bool> {
    let now = holds(&change.status);
    (now != story.status_before(change).is_some_and(holds)).then_some(now)
}

pub(super) fn is_withdrawn(dispute_status: &str) -> bool {
    DisputeStatus::named(dispute_status).is_some_and(DisputeStatus::has_taken_funds)
}

fn caused_by(story: &Story, change: &Change) -> Option<Vec<Transaction>> {
    let transaction = |category, source, amount, fee| Transaction {
        id: format!("txn_{}", change.id),
        change_id: change.id,
        at_s: change.at_s,
        category,
        source,
        amount,
        fee,
    };
    Some(match change.subject {
        Subject::Payment if change.status == "succeeded" => {
            let payment = &story.payment;
            let fee = payment.amount.saturating_mul(CHARGE_FEE_PER_MILLE) / 1000;
            let mut rows = vec![transaction("charge", payment.charge_id(), story.amount(), fee)];
            // A capture made with 2025-03-31.basil or later is one row. A shop's plugin may use an older version,
            // and its two rows are the harder case for a reader.
            let released = story.amount() - payment.amount;
            if released > 0 {
                let reversal = transaction("partial_capture_reversal", payment.charge_id(), -released, 0);
                rows.push(Transaction { id: format!("txn_{}r", change.id), ..reversal });
            }
            rows
        }
        Subject::Refund(id) => {
            let refund = &story.refund(id)?.operation;
            vec![match turned(story, change, is_debited)? {
                true => transaction("refund", refund.refund_id(), -refund.amount, 0),
                false => transaction("refund_failure", refund.refund_id(), refund.amount, 0),
            }]
        }
        Subject::Dispute(id) => {
            let amount = story.dispute(id)?.amount;
            vec![match turned(story, change, is_withdrawn)? {
                true => transaction("dispute", dispute_id(id), -amount, DISPUTE_FEE),
                false => transaction("dispute_reversal", dispute_id(id), amount, 0),
            }]
        }
        Subject::Payment | Subject::Review => return None,
    })
}
