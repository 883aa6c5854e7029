//! Stripe's events. An account's endpoint gets all of them, so most are none of our business.

use aws_lc_rs::hmac;
use evenkeel_domain::{Answer, Callback, CallbackError, Reference};
use serde::Deserialize;
use serde_json::Value;

use super::meaning::{Intent, Repayment};
use super::{REFERENCE_KEY, REFUND_KEY};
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

pub(super) fn read(body: &[u8]) -> Result<Option<Callback>, CallbackError> {
    let event: Value = parse(body).map_err(malformed)?;
    let object = &event["data"]["object"];
    let tag = |key| object["metadata"][key].as_str().map(|text| Reference(text.into()));
    // A connected account writes its own metadata.
    let Some(reference) = tag(REFERENCE_KEY).filter(|_| event["account"].is_null()) else { return Ok(None) };
    let (answer, refund_reference) = match (object["object"].as_str(), tag(REFUND_KEY)) {
        (Some("payment_intent"), _) => (Intent::deserialize(object).map(|it| it.answer()), None),
        (Some("refund"), refund @ Some(_)) => (Repayment::deserialize(object).map(|it| it.answer()), refund),
        _ => return Ok(None),
    };
    // News that settles nothing has a worker ask, and a client's secret is not kept.
    let answer = answer.ok().and_then(Result::ok).filter(|answer| !matches!(answer, Answer::Pending { .. }));
    Ok(Some(Callback { reference, refund_reference, answer: answer.unwrap_or(Answer::PENDING) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connected_account_cannot_speak_for_our_payment() {
        let intent = serde_json::json!({"object": "payment_intent", "metadata": {REFERENCE_KEY: "R"}});
        let from = |account: Option<&str>| {
            let event = serde_json::json!({"account": account, "data": {"object": intent}});
            read(event.to_string().as_bytes()).unwrap().map(|callback| callback.reference.0)
        };
        assert_eq!([from(None), from(Some("acct_1"))], [Some("R".into()), None]);
    }
}
