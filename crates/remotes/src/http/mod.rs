//! A shop's own service, called over HTTP. `docs/remotes.md` has the protocol.

mod event;
mod reply;

use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use evenkeel_domain::{Acceptance, Amount, Answer, Call, Destination, Envelope, Fault, Remote};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Method, Response, StatusCode, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, Webhook};
use url::Url;

const REPLY_BYTES: usize = 64 * 1024;
/// Standard Webhooks asks for a key of at least 24 bytes, which is this much base64.
const SHORTEST_SECRET: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("its URL must begin with http:// or https://")]
    Url,
    #[error("its secret must be whsec_ followed by at least 24 bytes in base64")]
    Secret,
    #[error("no HTTP client can be made: {0}")]
    Client(#[from] reqwest::Error),
}

pub struct HttpRemote {
    client: Client,
    url: Url,
    signer: Webhook,
}

struct Outgoing<'a> {
    method: Method,
    path: &'a [&'a str],
    /// The signature covers neither method nor path, so the id names them and the receiver compares it.
    id: String,
    body: Option<(&'static str, String)>,
    traceparent: Option<&'a str>,
}

impl HttpRemote {
    pub fn new(url: &str, secret: &SecretString, timeout: Duration) -> Result<Self, SetupError> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(SetupError::Url)?;
        let secret = secret.expose_secret().trim();
        let long_enough = secret.trim_start_matches("whsec_").len() >= SHORTEST_SECRET;
        let signer = Webhook::new(secret).ok().filter(|_| long_enough).ok_or(SetupError::Secret)?;
        let mut client = Client::builder()
            .user_agent(concat!("evenkeel/", env!("CARGO_PKG_VERSION")))
            .timeout(timeout)
            // Shorter than the call's timeout, so that a host that never accepts is known not to have the request.
            .connect_timeout(timeout * 3 / 4)
            .redirect(redirect::Policy::none())
            .retry(reqwest::retry::never());
        let is_loopback = match url.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(url::Host::Domain("localhost")),
        };
        if is_loopback {
            client = client.no_proxy();
        }
        Ok(Self { client: client.build()?, url, signer })
    }

    async fn ask(&self, method: Method, call: &Call, is_refund: bool, body: Option<&Value>) -> Result<Answer, Fault> {
        let (reference, refund) = (call.reference.0.as_str(), call.undo_reference.0.as_str());
        let (path, id): (&[&str], _) = if is_refund {
            (&[reference, "refunds", refund], format!("{method}_{reference}_{refund}"))
        } else {
            (&[reference], format!("{method}_{reference}"))
        };
        let body = body.map(|body| ("application/json", body.to_string()));
        let response = self.send(Outgoing { method, path, id, body, traceparent: call.traceparent.as_deref() }).await?;
        reply::answer(response.status(), &read(response).await?)
    }

    async fn send(&self, outgoing: Outgoing<'_>) -> Result<Response, Fault> {
        let mut url = self.url.clone();
        if let (Ok(mut segments), false) = (url.path_segments_mut(), outgoing.path.is_empty()) {
            segments.pop_if_empty().extend(outgoing.path);
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
        let signed = outgoing.body.as_ref().map_or("", |(_, body)| body);
        let signature = self.signer.sign(&outgoing.id, now, signed.as_bytes());
        let mut request = self
            .client
            .request(outgoing.method, url)
            .header(HEADER_WEBHOOK_ID, outgoing.id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now)
            .header(HEADER_WEBHOOK_SIGNATURE, signature.map_err(|error| Fault::Broken(error.to_string()))?);
        // A plain INSERT can store any text here, and a bad trace is no reason to hold a message back.
        if let Some(Ok(traceparent)) = outgoing.traceparent.map(HeaderValue::from_str) {
            request = request.header("traceparent", traceparent);
        }
        if let Some((content_type, body)) = outgoing.body {
            request = request.header(CONTENT_TYPE, content_type).body(body);
        }
        request.send().await.map_err(fault)
    }
}

async fn read(mut response: Response) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(fault)? {
        body.extend(chunk);
        if body.len() > REPLY_BYTES {
            return Err(Fault::BadReply(format!("the reply is longer than {REPLY_BYTES} bytes")));
        }
    }
    Ok(body)
}

/// Only the innermost cause is kept, because reqwest's own message has the URL, which may hold a secret.
fn fault(error: reqwest::Error) -> Fault {
    let causes = std::iter::successors(std::error::Error::source(&error), |cause| cause.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    if error.is_builder() {
        Fault::Broken(format!("no request can be made of it: {cause}"))
    } else if error.is_connect() {
        Fault::NotSent(format!("could not connect: {cause}"))
    } else if error.is_timeout() {
        Fault::TimedOut
    } else {
        Fault::ConnectionLost
    }
}

#[async_trait]
impl Remote for HttpRemote {
    async fn request(&self, call: &Call, body: &Value) -> Result<Answer, Fault> {
        self.ask(Method::PUT, call, false, Some(body)).await
    }

    async fn status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::GET, call, false, None).await
    }

    async fn cancel(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::DELETE, call, false, None).await
    }

    async fn refund(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        self.ask(Method::PUT, call, true, Some(&json!({"amount": amount.value, "currency": amount.unit}))).await
    }

    async fn refund_status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::GET, call, true, None).await
    }
}

#[async_trait]
impl Destination for HttpRemote {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        let event = event::cloud_event(envelope).map_err(|error| Fault::Broken(error.to_string()))?;
        let body = Some(("application/cloudevents+json", event));
        let (id, traceparent) = (envelope.id.clone(), envelope.traceparent.as_deref());
        let response = self.send(Outgoing { method: Method::POST, path: &[], id, body, traceparent }).await?;
        let status = response.status();
        // The status is the whole answer. The body is read only so that the connection can be used again.
        let _ = read(response).await;
        match status {
            _ if status.is_success() => Ok(Acceptance::Acknowledged),
            StatusCode::REQUEST_TIMEOUT
            | StatusCode::CONFLICT
            | StatusCode::TOO_EARLY
            | StatusCode::TOO_MANY_REQUESTS => Err(Fault::BadReply(format!("HTTP {status}"))),
            _ if status.is_client_error() => Ok(Acceptance::Rejected { reason: format!("HTTP {status}") }),
            _ => Err(Fault::BadReply(format!("HTTP {status}"))),
        }
    }
}
