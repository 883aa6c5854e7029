//! Stripe's events. An account's endpoint gets all of them, and those that are about no payment are dropped.

use aws_lc_rs::hmac;
use evenkeel_domain::{Answer, Callback, CallbackError, Notice, Numbers, PaymentEvent, PaymentReport, Reference};
use serde::Deserialize;
use serde_json::Value;

use super::meaning::{Charge, Intent, Repayment};
use super::report::{Dispute, Review, time};
use super::{REFERENCE_KEY, REFUND_KEY, Stripe};
use crate::provider::{SKEW_S, malformed, parse};

/// Any one of the `v1` signatures will do, since there are two while the secret is being replaced.
pub(super) fn is_signed(key: &hmac::Key, header: &str, body: &[u8], now: i64) -> bool {
    let values = |name| header.split(',').filter_map(move |pair| pair.trim().strip_prefix(name));
    let Some(time) = values("t=").next().filter(|time| time.parse::<i64>().is_ok_and(|it| it.abs_diff(now) <= SKEW_S))
    else {
        return false;
    };
    let message = [time.as_bytes(), b".", body].concat();
    values("v1=").take(8).filter_map(|it| hex::decode(it).ok()).any(|tag| hmac::verify(key, &message, &tag).is_ok())
}

impl Stripe {
    pub(super) fn read_event(&self, body: &[u8]) -> Result<Notice, CallbackError> {
        let event: Value = parse(body).map_err(malformed)?;
        // A connected account writes its own metadata.
        if !event["account"].is_null() {
            return Ok(Notice::default());
        }
        let object = &event["data"]["object"];
        let mut report = self.report(event["type"].as_str().unwrap_or_default(), object);
        // An event's intent has only the id of its charge, and the event may be delivered days later.
        for fact in report.iter_mut().flat_map(|report| &mut report.events) {
            fact.at = fact.at.or(time(event["created"].as_i64()));
        }
        Ok(Notice { callback: callback(object), report })
    }

    /// What cannot be read is left to a question, which the payment's numbers alone prompt.
    fn report(&self, event_type: &str, object: &Value) -> Option<PaymentReport> {
        let about = |payment_id: Option<String>, other_id, event: Option<PaymentEvent>| {
            let numbers = Numbers { reference: None, payment_id: Some(payment_id?), other_id };
            Some(PaymentReport { numbers, events: Vec::from_iter(event), ..PaymentReport::default() })
        };
        match object["object"].as_str()? {
            "payment_intent" => {
                let intent =
                    Intent::deserialize(object).ok().filter(|intent| intent.is_paid() || intent.is_cancelled())?;
                self.conditions(&intent).and_then(|_| self.report_of(&intent).ok())
            }
            "refund" => {
                let refund = Repayment::deserialize(object).ok()?;
                about(refund.payment_intent.clone(), refund.charge.clone(), refund.event().ok())
            }
            "dispute" => {
                let dispute = Dispute::deserialize(object).ok()?;
                about(dispute.payment_intent.clone(), dispute.charge.clone(), dispute.event().ok())
            }
            "review" => {
                let review = Review::deserialize(object).ok()?;
                about(review.payment_intent.clone(), review.charge.clone(), Some(review.event()))
            }
            "charge" if event_type == "charge.refunded" => {
                let charge = Charge::deserialize(object).ok()?;
                about(charge.payment_intent, Some(charge.id), None)
            }
            "checkout.session" if object["payment_status"] == "paid" => {
                let numbers = Numbers { reference: Some(object["id"].as_str()?.into()), ..Numbers::default() };
                Some(PaymentReport { numbers, ..PaymentReport::default() })
            }
            _ => None,
        }
    }
}

/// The news of an intent or a refund that Evenkeel has made.
fn callback(object: &Value) -> Option<Callback> {
    let tag = |key| object["metadata"][key].as_str().map(|text| Reference(text.into()));
    let reference = tag(REFERENCE_KEY)?;
    let (answer, refund_reference) = match (object["object"].as_str(), tag(REFUND_KEY)) {
        (Some("payment_intent"), _) => (Intent::deserialize(object).map(|intent| intent.answer()), None),
        (Some("refund"), refund @ Some(_)) => (Repayment::deserialize(object).map(|refund| refund.answer()), refund),
        _ => return None,
    };
    // News that settles nothing has a worker ask, and a client's secret is not kept.
    let answer = answer.ok().and_then(Result::ok).filter(|answer| !matches!(answer, Answer::Pending { .. }));
    Some(Callback { reference, refund_reference, answer: answer.unwrap_or(Answer::PENDING) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Line;
    use crate::stripe::Account;

    #[test]
    fn a_connected_account_cannot_speak_for_our_payment() {
        let account = Account {
            api_key: "sk_".into(),
            webhook_secret: None,
            metadata_key: "order_id".into(),
            metadata: [].into(),
        };
        let stripe = Stripe::new(Line::new("http://127.0.0.1:1", std::time::Duration::from_secs(1)), account).unwrap();
        let intent = serde_json::json!({"object": "payment_intent", "metadata": {REFERENCE_KEY: "R"}});
        let from = |account: Option<&str>| {
            let event = serde_json::json!({"account": account, "data": {"object": intent}});
            stripe.read_event(event.to_string().as_bytes()).unwrap().callback.map(|callback| callback.reference.0)
        };
        assert_eq!([from(None), from(Some("acct_1"))], [Some("R".into()), None]);
    }
}
