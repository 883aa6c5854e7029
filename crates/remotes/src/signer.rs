//! Standard Webhooks signatures, for our calls and for a remote's callbacks.

use evenkeel_domain::{Call, Fault, Headers};
use reqwest::header::HeaderMap;
use secrecy::{ExposeSecret, SecretString};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook};

use crate::{SetupError, unix_now};

/// The specification asks for a key of at least 24 bytes, which is this much base64.
const SHORTEST_SECRET: usize = 32;

pub(crate) struct Signer(Webhook);

impl Signer {
    pub fn new(secret: &SecretString) -> Result<Self, SetupError> {
        let secret = secret.expose_secret().trim();
        let long_enough = secret.trim_start_matches("whsec_").len() >= SHORTEST_SECRET;
        Webhook::new(secret)
            .ok()
            .filter(|_| long_enough)
            .map(Self)
            .ok_or(SetupError::Setting("secret", "whsec_ followed by at least 24 bytes in base64"))
    }

    /// The headers of a call.
    pub fn headers(&self, id: &str, body: &str, traceparent: Option<&str>) -> Result<HeaderMap, Fault> {
        let now = unix_now();
        let signature = self.0.sign(id, now, body.as_bytes()).map_err(|error| Fault::Broken(error.to_string()))?;
        let mut headers = HeaderMap::new();
        for (name, value) in [
            (HEADER_WEBHOOK_ID, id),
            (HEADER_WEBHOOK_TIMESTAMP, &now.to_string()),
            (HEADER_WEBHOOK_SIGNATURE, &signature),
        ] {
            headers.insert(name, value.parse().map_err(|_| Fault::Broken(format!("its {name} cannot be a header")))?);
        }
        // A plain INSERT can store any text here, and a bad trace is no reason to hold a message back.
        if let Some(Ok(traceparent)) = traceparent.filter(|text| text.is_ascii()).map(str::parse) {
            headers.insert("traceparent", traceparent);
        }
        Ok(headers)
    }

    /// Whether a callback is signed with the secret, and recently.
    pub fn verifies(&self, header: Headers<'_>, body: &[u8]) -> bool {
        let names = [HEADER_WEBHOOK_ID, HEADER_WEBHOOK_TIMESTAMP, HEADER_WEBHOOK_SIGNATURE];
        let headers = names.into_iter().filter_map(|name| Some((name.parse().ok()?, header(name)?.parse().ok()?)));
        // The library subtracts the timestamp without looking at its size.
        let is_a_time = header(HEADER_WEBHOOK_TIMESTAMP).is_some_and(|seconds| seconds.parse::<u32>().is_ok());
        is_a_time && self.0.verify(body, &headers.collect()).is_ok()
    }
}

/// The signature covers neither the method nor the address, so the id names them and the receiver compares it.
pub(crate) fn call_id(method: &str, call: &Call, is_refund: bool) -> String {
    let refund = if is_refund { format!("_{}", call.undo_reference) } else { String::new() };
    format!("{method}_{}{refund}", call.reference)
}
