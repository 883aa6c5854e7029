//! A shop's own service, called over gRPC as `proto/evenkeel/v1/remote.proto` describes.

use std::time::Duration;

use async_trait::async_trait;
use evenkeel_domain::{
    Acceptance, Amount, Answer, Call, Callback, CallbackError, Destination, Envelope, Fault, Headers, Lookup,
    LookupResult, Notice, Remote,
};
use secrecy::SecretString;
use tonic::metadata::MetadataMap;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Status};

use self::proto::step_client::StepClient;
use self::proto::subscriber_client::SubscriberClient;
use crate::reply::{self, Id, Reply};
use crate::signer::{Signer, call_id};
use crate::{Line, SetupError, event, root_cause};

mod proto {
    tonic::include_proto!("evenkeel.v1");
}

pub struct GrpcRemote {
    channel: Channel,
    signer: Signer,
    timeout: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Method {
    Execute,
    Check,
    Cancel,
    Refund,
    CheckRefund,
}

impl GrpcRemote {
    /// It connects when it is first used, and again whenever it has to.
    pub fn new(line: Line<'_>, secret: &SecretString) -> Result<Self, SetupError> {
        let endpoint = Endpoint::from_shared(line.url.to_owned())
            .ok()
            .filter(|it| matches!(it.uri().scheme_str(), Some("http" | "https")));
        let mut endpoint =
            endpoint.ok_or(SetupError::Url("http:// or https://"))?.connect_timeout(line.connect_timeout());
        let is_tls = endpoint.uri().scheme_str() == Some("https");
        line.certificates(is_tls)?;
        if is_tls {
            let tls =
                ClientTlsConfig::new().with_native_roots().ca_certificates(line.authorities.map(Certificate::from_pem));
            endpoint = endpoint.tls_config(tls).map_err(|error| SetupError::Client(root_cause(&error)))?;
        }
        // Without pings, a connection to a host that has vanished would be used for ever.
        let endpoint =
            endpoint.http2_keep_alive_interval(Duration::from_mins(5)).tcp_keepalive(Some(Duration::from_secs(30)));
        Ok(Self { channel: endpoint.connect_lazy(), signer: Signer::new(secret)?, timeout: line.timeout })
    }

    fn signed<T>(&self, message: T, id: &str, json: &str, traceparent: Option<&str>) -> Result<Request<T>, Fault> {
        let mut request = Request::new(message);
        *request.metadata_mut() = MetadataMap::from_headers(self.signer.headers(id, json, traceparent)?);
        request.set_timeout(self.timeout);
        Ok(request)
    }

    async fn ask(&self, method: Method, call: &Call, json: &str) -> Result<Answer, Fault> {
        Ok(self.exchange(method, call, json).await?.answer)
    }

    async fn exchange(&self, method: Method, call: &Call, json: &str) -> Result<reply::Said, Fault> {
        let is_refund = matches!(method, Method::Refund | Method::CheckRefund);
        let message = proto::StepRequest {
            reference: call.reference.0.clone(),
            refund_reference: if is_refund { call.undo_reference.0.clone() } else { String::new() },
            body_json: json.into(),
        };
        let request =
            self.signed(message, &call_id(&format!("{method:?}"), call, is_refund), json, call.traceparent.as_deref())?;
        let mut client = StepClient::new(self.channel.clone());
        let result = match method {
            Method::Execute => client.execute(request).await,
            Method::Check => client.check(request).await,
            Method::Cancel => client.cancel(request).await,
            Method::Refund => client.refund(request).await,
            Method::CheckRefund => client.check_refund(request).await,
        };
        match result {
            Ok(reply) => said(reply.into_inner()).map_err(|what| Fault::BadReply(format!("a reply {what}"))),
            // To a question or a cancellation, a refusal says nothing about the request itself.
            Err(status)
                if status.code() == Code::FailedPrecondition && matches!(method, Method::Execute | Method::Refund) =>
            {
                Ok(reply::Said::only(Answer::Failed { reason: Some(status.message().into()) }))
            }
            Err(status) => Err(fault(&status)),
        }
    }
}

fn said(reply: proto::StepReply) -> Result<reply::Said, &'static str> {
    let status = match reply.status() {
        proto::Status::Unspecified => return Err("without a status"),
        proto::Status::Succeeded => reply::Status::Succeeded,
        proto::Status::Pending => reply::Status::Pending,
        proto::Status::Failed => reply::Status::Failed,
        proto::Status::Cancelled => reply::Status::Cancelled,
        proto::Status::NotFound => reply::Status::NotFound,
    };
    let params = reply
        .params_json
        .map(|json| serde_json::from_str(&json))
        .transpose()
        .map_err(|_| "whose params are not JSON")?;
    Reply {
        status,
        reason: reply.reason,
        id: reply.id.map(Id::Text),
        amount: reply.amount,
        currency: reply.currency,
        params,
        refunded: reply.refunded,
        disputed: reply.disputed,
    }
    .said()
}

/// UNAVAILABLE and ABORTED can come after the work was done, so only a failure to connect counts as never sent.
fn fault(status: &Status) -> Fault {
    let mut causes = std::iter::successors(std::error::Error::source(status), |cause| cause.source());
    match status.code() {
        _ if causes.any(|cause| cause.is::<tonic::ConnectError>()) => {
            Fault::NotSent(format!("could not connect: {}", root_cause(status)))
        }
        Code::DeadlineExceeded | Code::Cancelled => Fault::TimedOut,
        code => Fault::BadReply(format!("gRPC {code:?}")),
    }
}

#[async_trait]
impl Remote for GrpcRemote {
    async fn request(&self, call: &Call, json: &str) -> Result<Answer, Fault> {
        self.ask(Method::Execute, call, json).await
    }

    async fn status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::Check, call, "").await
    }

    async fn cancel(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::Cancel, call, "").await
    }

    async fn refund(&self, call: &Call, amount: &Amount) -> Result<Answer, Fault> {
        self.ask(Method::Refund, call, &reply::refund_body(amount)).await
    }

    async fn refund_status(&self, call: &Call) -> Result<Answer, Fault> {
        self.ask(Method::CheckRefund, call, "").await
    }

    async fn payments(&self, lookup: &Lookup) -> Result<LookupResult, Fault> {
        self.exchange(Method::Check, &lookup.call(), "").await?.of_payment(&lookup.reference)
    }

    fn callback(&self, header: Headers<'_>, body: &[u8]) -> Result<Option<Callback>, CallbackError> {
        Ok(self.notice(header, body)?.callback)
    }

    fn notice(&self, header: Headers<'_>, body: &[u8]) -> Result<Notice, CallbackError> {
        reply::notice(&self.signer, header, body)
    }
}

#[async_trait]
impl Destination for GrpcRemote {
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        let event = event::cloud_event(envelope)?;
        let message = proto::DeliverRequest { id: envelope.id.clone(), cloud_event_json: event.clone() };
        let request = self.signed(message, &envelope.id, &event, envelope.traceparent.as_deref())?;
        match SubscriberClient::new(self.channel.clone()).deliver(request).await {
            Ok(_) => Ok(Acceptance::Acknowledged),
            Err(status) if matches!(status.code(), Code::FailedPrecondition | Code::InvalidArgument) => {
                Ok(Acceptance::Rejected { reason: format!("gRPC {:?}", status.code()) })
            }
            Err(status) => Err(fault(&status)),
        }
    }
}
