//! Where a remote is, and how it may be called.

use std::num::NonZeroU32;
use std::time::Duration;

use reqwest::{Certificate, Client, ClientBuilder, redirect};
use url::Url;

use crate::{SetupError, root_cause};

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub url: &'a str,
    pub timeout: Duration,
    /// Calls a second, for a payment provider. Each has a default that is within its limits.
    pub rate: Option<NonZeroU32>,
    /// Certificate authorities to trust besides the system's, in PEM.
    pub authorities: Option<&'a str>,
}

impl<'a> Line<'a> {
    pub fn new(url: &'a str, timeout: Duration) -> Self {
        Self { url, timeout, rate: None, authorities: None }
    }

    /// Shorter than the call's timeout, so that a host that never accepts is known not to have the request.
    pub(crate) fn connect_timeout(self) -> Duration {
        self.timeout * 3 / 4
    }

    /// Whoever names an authority expects TLS, and a file without one would only show at the first call.
    pub(crate) fn certificates(self, is_tls: bool) -> Result<Vec<Certificate>, SetupError> {
        let Some(pem) = self.authorities else { return Ok(Vec::new()) };
        let certificates = Certificate::from_pem_bundle(pem.as_bytes()).ok().filter(|all| !all.is_empty());
        match certificates {
            _ if !is_tls => Err(SetupError::Setting("URL", "https:// or amqps://, since it has a ca_file")),
            certificates => certificates.ok_or(SetupError::Setting("ca_file", "one or more certificates in PEM")),
        }
    }

    pub(crate) fn client(self) -> Result<(Client, Url), SetupError> {
        let url = Url::parse(self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or(SetupError::Url("http:// or https://"))?;
        let client = client_for(&url)
            .user_agent(concat!("evenkeel/", env!("CARGO_PKG_VERSION")))
            .timeout(self.timeout)
            .connect_timeout(self.connect_timeout())
            .tls_certs_merge(self.certificates(url.scheme() == "https")?)
            .retry(reqwest::retry::never());
        let client = client.build().map_err(|error| SetupError::Client(root_cause(&error)))?;
        Ok((client, url))
    }
}

/// A client that follows no redirect, and reaches this computer without a proxy.
pub fn client_for(url: &Url) -> ClientBuilder {
    let client = Client::builder().redirect(redirect::Policy::none());
    match url.scheme() {
        _ if !url.host_str().is_some_and(evenkeel_domain::is_loopback) => client,
        // Otherwise it wants the system's authorities, which a small server may lack.
        "http" => client.no_proxy().tls_certs_only([]),
        _ => client.no_proxy(),
    }
}
