//! Reads a step's reply. Only a well-formed body settles anything: a bare 404, a 5xx or a proxy's page does not.

use evenkeel_domain::{
    Amount, Answer, Callback, CallbackError, Fault, Headers, LookupResult, Notice, PaymentReport, Receipt, Reference,
    Total,
};
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::signer::Signer;

#[derive(Deserialize)]
pub(crate) struct Reply {
    pub status: Status,
    pub reason: Option<String>,
    pub id: Option<Id>,
    pub amount: Option<i64>,
    pub currency: Option<String>,
    pub params: Option<Value>,
    /// These two are for a payment that has succeeded.
    pub refunded: Option<i64>,
    pub disputed: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Succeeded,
    Pending,
    Failed,
    Cancelled,
    NotFound,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Id {
    Text(String),
    Number(u64),
}

pub(crate) fn refund_body(amount: &Amount) -> String {
    json!({"amount": amount.value, "currency": amount.unit}).to_string()
}

/// An answer, with what else its reply says of a payment.
pub(crate) struct Said {
    pub answer: Answer,
    refunds: Total,
    disputes: Total,
}

impl Said {
    pub fn only(answer: Answer) -> Self {
        Self { answer, refunds: Total::Unknown, disputes: Total::Unknown }
    }

    pub fn of_payment(&self, reference: &str) -> Result<LookupResult, Fault> {
        LookupResult::of_answer(reference, &self.answer, self.refunds, self.disputes)
    }
}

pub(crate) fn said(status: StatusCode, body: &[u8]) -> Result<Said, Fault> {
    // With these, a framework's or a gateway's own {"status": "failed"} is about the call and not the request.
    let about_the_call = [401, 403, 405, 407, 408, 425, 429].contains(&status.as_u16());
    if about_the_call || !(status.is_success() || status.is_client_error()) {
        return Err(Fault::BadReply(format!("HTTP {status}")));
    }
    let reply = serde_json::from_slice(body).map_err(|_| "with a body that is not an answer");
    reply.and_then(Reply::said).map_err(|what| Fault::BadReply(format!("HTTP {status}, {what}")))
}

pub(crate) fn notice(signer: &Signer, header: Headers<'_>, body: &[u8]) -> Result<Notice, CallbackError> {
    #[derive(Deserialize)]
    struct News {
        reference: Reference,
        refund_reference: Option<Reference>,
        #[serde(flatten)]
        reply: Reply,
    }
    // Our own calls bear the same secret, and a saga's input could be made to look like a callback.
    let is_our_own = header("webhook-id").is_some_and(|id| id.starts_with("PUT_") || id.starts_with("Execute_"));
    if is_our_own || !signer.verifies(header, body) {
        return Err(CallbackError::Unsigned);
    }
    let News { reference, refund_reference, reply } =
        serde_json::from_slice(body).map_err(|error| CallbackError::Malformed(error.to_string()))?;
    let Said { answer, refunds, disputes } =
        reply.said().map_err(|what| CallbackError::Malformed(format!("it comes {what}")))?;
    let notice = Notice::from(Callback { reference, refund_reference, answer });
    let with_totals = |report: PaymentReport| match report.captured() {
        Some(_) => PaymentReport { refunds, disputes, ..report },
        None => report,
    };
    Ok(Notice { report: notice.report.map(with_totals), ..notice })
}

impl Reply {
    pub fn said(self) -> Result<Said, &'static str> {
        let total = |sum: Option<i64>| match sum {
            None => Ok(Total::Unknown),
            Some(sum @ 0..=Amount::MAX) => Ok(Total::Sum(sum)),
            Some(_) => Err("with an impossible `refunded` or `disputed`"),
        };
        Ok(Said { refunds: total(self.refunded)?, disputes: total(self.disputed)?, answer: self.answer()? })
    }

    fn answer(self) -> Result<Answer, &'static str> {
        let id = self.id.map(|id| match id {
            Id::Text(text) => text,
            Id::Number(number) => number.to_string(),
        });
        Ok(match self.status {
            Status::Succeeded => {
                let amount =
                    self.amount.zip(self.currency).map(|(value, unit)| Amount::new(value, unit.to_ascii_uppercase()));
                if amount.as_ref().is_some_and(|amount| !is_money(amount)) {
                    return Err("with an impossible amount or currency");
                }
                Answer::Succeeded(Receipt { id, amount })
            }
            Status::Pending => Answer::Pending { params: self.params, id },
            Status::Failed => Answer::Failed { reason: self.reason },
            Status::Cancelled => Answer::Cancelled,
            Status::NotFound => Answer::NotFound,
        })
    }
}

pub(crate) fn is_money(Amount { value, unit }: &Amount) -> bool {
    (0..=Amount::MAX).contains(value) && Amount::is_currency(unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(status: u16, body: &str) -> Result<Answer, Fault> {
        said(StatusCode::from_u16(status).unwrap(), body.as_bytes()).map(|said| said.answer)
    }

    #[test]
    fn a_well_formed_body_is_an_answer() {
        let receipt = Receipt { id: Some("7".into()), amount: Some(Amount::new(38, "CNY")) };
        let paid = read(201, r#"{"status": "succeeded", "id": 7, "amount": 38, "currency": "cny", "extra": 1}"#);
        assert_eq!(paid, Ok(Answer::Succeeded(receipt)));
        assert_eq!(
            read(402, r#"{"status": "failed", "reason": "no"}"#),
            Ok(Answer::Failed { reason: Some("no".into()) })
        );
        assert_eq!(read(404, r#"{"status": "not_found"}"#), Ok(Answer::NotFound));
    }

    #[test]
    fn nothing_else_settles_anything() {
        for (status, body) in [
            (404, ""),
            (200, "<html>Welcome</html>"),
            (200, r#"{"status": "ok"}"#),
            (500, r#"{"status": "failed"}"#),
            (429, r#"{"status": "failed"}"#),
            (401, r#"{"status": "failed"}"#),
            (302, r#"{"status": "succeeded"}"#),
            (200, r#"{"status": "succeeded", "amount": 38.5, "currency": "CNY"}"#),
            (200, r#"{"status": "succeeded", "amount": -1, "currency": "CNY"}"#),
            (200, r#"{"status": "succeeded", "amount": 5, "currency": "CNY", "refunded": -1}"#),
        ] {
            assert!(matches!(read(status, body), Err(Fault::BadReply(_))), "{status} {body}");
        }
    }
}
