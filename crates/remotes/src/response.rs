//! Reads an HTTP response, and says what a failure to get one means.

use std::time::{Duration, SystemTime};

use evenkeel_domain::{Acceptance, Fault};
use reqwest::header::RETRY_AFTER;
use reqwest::{Response, StatusCode};

use crate::root_cause;

const REPLY_BYTES: usize = 64 * 1024;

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
