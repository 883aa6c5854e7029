//! A shop's own service, called over HTTP.

use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use evenkeel_domain::{
    Acceptance, Amount, Answer, Call, Callback, CallbackError, Destination, Envelope, Fault, Headers, Remote,
};
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Method, Response, StatusCode};
use secrecy::SecretString;
use url::Url;

use crate::signer::{Signer, call_id};
use crate::{Line, SetupError, event, reply, root_cause};

const REPLY_BYTES: usize = 64 * 1024;

pub struct HttpRemote {
    client: Client,
    url: Url,
    signer: Signer,
}

struct Outgoing<'a> {
    method: Method,
    path: &'a [&'a str],
    id: &'a str,
    /// With its content type.
    body: Option<(&'static str, &'a str)>,
    traceparent: Option<&'a str>,
}

impl HttpRemote {
    pub fn new(line: Line<'_>, secret: &SecretString) -> Result<Self, SetupError> {
        let (client, url) = line.client()?;
        Ok(Self { client, url, signer: Signer::new(secret)? })
    }

    async fn ask(&self, method: Method, call: &Call, is_refund: bool, body: Option<&str>) -> Result<Answer, Fault> {
        let path = [call.reference.0.as_str(), "refunds", call.undo_reference.0.as_str()];
        let (path, id) = (&path[..if is_refund { 3 } else { 1 }], &call_id(method.as_str(), call, is_refund));
        let body = body.map(|body| ("application/json", body));
        let response = self.send(Outgoing { method, path, id, body, traceparent: call.traceparent.as_deref() }).await?;
        reply::answer(response.status(), &read(response).await?)
    }

    async fn send(&self, Outgoing { method, path, id, body, traceparent }: Outgoing<'_>) -> Result<Response, Fault> {
        let mut url = self.url.clone();
        if let (Ok(mut segments), false) = (url.path_segments_mut(), path.is_empty()) {
            segments.pop_if_empty().extend(path);
        }
        let headers = self.signer.headers(id, body.map_or("", |(_, body)| body), traceparent)?;
        let mut request = self.client.request(method, url).headers(headers);
        if let Some((content_type, body)) = body {
            request = request.header(CONTENT_TYPE, content_type).body(body.to_owned());
        }
        request.send().await.map_err(fault)
    }
}

pub(crate) async fn read(response: Response) -> Result<Vec<u8>, Fault> {
    read_up_to(REPLY_BYTES, response).await
}

pub(crate) async fn read_up_to(limit: usize, mut response: Response) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(fault)? {
        body.extend(chunk);
        if body.len() > limit {
            return Err(Fault::BadReply(format!("the reply is longer than {limit} bytes")));
        }
    }
    Ok(body)
}

pub(crate) fn fault(error: reqwest::Error) -> Fault {
    let error = error.without_url();
    if error.is_builder() {
        Fault::Broken(format!("no request can be made of it: {}", root_cause(&error)))
    } else if error.is_connect() {
        Fault::NotSent(format!("could not connect: {}", root_cause(&error)))
    } else if error.is_timeout() {
        Fault::TimedOut
    } else {
        Fault::ConnectionLost
    }
}

/// The header is a number of seconds, or a date.
fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let until_date = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().map(Duration::from_secs).ok().or_else(until_date)
}

#[async_trait]
impl Remote for HttpRemote {
    async fn request(&self, call: &Call, json: &str) -> Result<Answer, Fault> {
        self.ask(Method::PUT, call, false, Some(json)).await
    }

    async fn status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::GET, call, false, None).await
    }

    async fn cancel(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::DELETE, call, false, None).await
    }

    async fn refund(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        self.ask(Method::PUT, call, true, Some(&reply::refund_body(amount))).await
    }

    async fn refund_status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::GET, call, true, None).await
    }

    fn callback(&self, header: Headers<'_>, body: &[u8]) -> Result<Option<Callback>, CallbackError> {
        reply::callback(&self.signer, header, body).map(Some)
    }
}

#[async_trait]
impl Destination for HttpRemote {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        let event = event::cloud_event(envelope)?;
        let (body, traceparent) = (Some((event::CONTENT_TYPE, event.as_str())), envelope.traceparent.as_deref());
        let response =
            self.send(Outgoing { method: Method::POST, path: &[], id: &envelope.id, body, traceparent }).await?;
        let accepted = acceptance(&response);
        // The status is the whole answer. The body is read only so that the connection can be used again.
        let _ = read(response).await;
        accepted
    }
}

pub(crate) fn acceptance(response: &Response) -> Result<Acceptance, Fault> {
    let status = response.status();
    let passing =
        [StatusCode::REQUEST_TIMEOUT, StatusCode::CONFLICT, StatusCode::TOO_EARLY, StatusCode::TOO_MANY_REQUESTS];
    match retry_after(response) {
        _ if status.is_success() => Ok(Acceptance::Acknowledged),
        _ if status.is_client_error() && !passing.contains(&status) => {
            Ok(Acceptance::Rejected { reason: format!("HTTP {status}") })
        }
        Some(wait) => Ok(Acceptance::RetryAfter(wait)),
        None => Err(Fault::BadReply(format!("HTTP {status}"))),
    }
}
