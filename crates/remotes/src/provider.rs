//! What the adapters of payment providers have in common.

use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use evenkeel_domain::{Amount, Answer, CallbackError, Fault, Receipt, is_loopback};
use reqwest::Client;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep_until};
use url::Url;

use crate::{Line, SetupError, reply};

/// A signature's time may be this far from ours.
pub(crate) const SKEW_S: u64 = 300;

impl Line<'_> {
    /// A provider's errors are not signed, and Stripe's key is sent as it is, so nothing goes over a network in clear.
    pub(crate) fn open(self) -> Result<(Client, Url), SetupError> {
        let (client, url) = self.client()?;
        if ["/v1", "/v3"].iter().any(|version| url.path().trim_end_matches('/').ends_with(version)) {
            Err(SetupError::Setting("url", "without the API's version, which is added to it"))
        } else if url.scheme() == "https" || url.host_str().is_some_and(is_loopback) {
            Ok((client, url))
        } else {
            Err(SetupError::Url("https://"))
        }
    }

    /// A call waits for at most half of its time, so that one which then leaves can still be answered.
    pub(crate) fn pace(self, default_rate: u32, slower_by: u32) -> Pace {
        let gap = Duration::from_secs(slower_by.into()) / self.rate.map_or(default_rate, NonZeroU32::get);
        Pace { gap, patience: self.timeout / 2, next: Mutex::new(Instant::now()) }
    }
}

/// Spaces calls evenly, in the order in which they come.
pub(crate) struct Pace {
    gap: Duration,
    patience: Duration,
    next: Mutex<Instant>,
}

impl Pace {
    pub async fn wait(&self) -> Result<(), Fault> {
        let turn = {
            let (mut next, now) = (self.next.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
            let turn = now.max(*next);
            if turn > now + self.patience {
                return Err(Fault::NotSent("too many calls are waiting for the provider's rate limit".into()));
            }
            *next = turn + self.gap;
            turn
        };
        sleep_until(turn).await;
        Ok(())
    }
}

/// What the checkout asks a provider to collect. `Details` is the order's `payment`.
#[derive(Deserialize)]
pub(crate) struct Charge<Details> {
    pub order_no: String,
    pub amount: i64,
    pub currency: String,
    pub payment: Option<Details>,
}

impl<Details: DeserializeOwned> Charge<Details> {
    /// The error is the refusal of an order that the provider could make nothing of.
    pub fn read(json: &str) -> Result<Self, Answer> {
        serde_json::from_str(json)
            .map_err(|_| refused("the order's `payment` has a value that the provider cannot take"))
    }
}

pub(crate) fn refused(reason: impl Into<String>) -> Answer {
    Answer::Failed { reason: Some(reason.into()) }
}

pub(crate) fn receipt(id: &str, value: i64, currency: &str) -> Result<Answer, Fault> {
    let amount = Amount::new(value, currency.to_ascii_uppercase());
    if !reply::is_money(&amount) {
        return Err(Fault::BadReply("the reply has an impossible amount or currency".into()));
    }
    Ok(Answer::Succeeded(Receipt { id: Some(id.into()), amount: Some(amount) }))
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    serde_json::from_slice(body)
        .map_err(|_| Fault::BadReply("the reply is not in the provider's documented form".into()))
}

/// A provider's code or status, as far as it can be one. Anything else might be a body that must not be logged.
pub(crate) fn word(text: &str) -> String {
    text.chars().take_while(|c| c.is_ascii_alphanumeric() || *c == '_').take(64).collect()
}

pub(crate) fn unforeseen(status: &str) -> Fault {
    Fault::BadReply(format!("the status {} is not one that Evenkeel knows", word(status)))
}

/// A lookup that comes before a request. If that fails, the request itself has not left.
pub(crate) fn before_sending(fault: Fault) -> Fault {
    Fault::NotSent(format!("the payment could not be looked up first: {fault}"))
}

pub(crate) fn malformed(fault: Fault) -> CallbackError {
    CallbackError::Malformed(fault.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn calls_are_spaced_and_one_that_would_wait_too_long_is_not_sent() {
        let line = Line { rate: NonZeroU32::new(10), ..Line::new("", Duration::from_millis(900)) };
        let (pace, began) = (std::sync::Arc::new(line.pace(1, 1)), Instant::now());
        let mut calls = tokio::task::JoinSet::new();
        for pace in std::iter::repeat_n(pace, 8) {
            calls.spawn(async move { pace.wait().await.map(|()| began.elapsed()) });
        }
        let sent: Vec<_> = calls.join_all().await.into_iter().flatten().collect();
        assert!((5..8).contains(&sent.len()), "{sent:?}");
        assert!(sent.iter().max() >= Some(&Duration::from_millis(390)));
    }

    #[test]
    fn a_provider_is_never_called_in_clear_over_a_network() {
        let open = |url| Line::new(url, Duration::from_secs(1)).open().is_ok();
        assert_eq!(["http://pay.invalid", "https://pay.invalid", "http://127.0.0.1:1"].map(open), [false, true, true]);
    }
}
