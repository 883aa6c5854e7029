//! A shop's own service, called over HTTP.

use async_trait::async_trait;
use evenkeel_domain::{
    Acceptance, Amount, Answer, Call, Callback, CallbackError, Destination, Envelope, Fault, Headers, Lookup,
    LookupResult, Notice, Remote,
};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, Method, Response};
use secrecy::SecretString;
use url::Url;

use crate::response::{acceptance, fault, read};
use crate::signer::{Signer, call_id};
use crate::{Line, SetupError, event, reply};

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
        Ok(self.exchange(method, call, is_refund, body).await?.answer)
    }

    async fn exchange(
        &self,
        method: Method,
        call: &Call,
        is_refund: bool,
        body: Option<&str>,
    ) -> Result<reply::Said, Fault> {
        let path = [call.reference.0.as_str(), "refunds", call.undo_reference.0.as_str()];
        let (path, id) = (&path[..if is_refund { 3 } else { 1 }], &call_id(method.as_str(), call, is_refund));
        let body = body.map(|body| ("application/json", body));
        let response = self.send(Outgoing { method, path, id, body, traceparent: call.traceparent.as_deref() }).await?;
        reply::said(response.status(), &read(response).await?)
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

    async fn payments(&self, lookup: &Lookup) -> Result<LookupResult, Fault> {
        self.exchange(Method::GET, &lookup.call(), false, None).await?.of_payment(&lookup.reference)
    }

    fn callback(&self, header: Headers<'_>, body: &[u8]) -> Result<Option<Callback>, CallbackError> {
        Ok(self.notice(header, body)?.callback)
    }

    fn notice(&self, header: Headers<'_>, body: &[u8]) -> Result<Notice, CallbackError> {
        reply::notice(&self.signer, header, body)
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
