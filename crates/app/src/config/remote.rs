//! A remote's table, and the client that it describes.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use evenkeel_domain::{Bills, Destination};
use evenkeel_remotes::stripe::{self, Account, Stripe};
use evenkeel_remotes::wechat::{Merchant, WeChatPay};
use evenkeel_remotes::{Chat, ChatFormat, GrpcRemote, HttpRemote, Line, RabbitMq, SetupError};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use super::tables::seconds;
use super::{ConfigError, given, required};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remote {
    pub kind: RemoteKind,
    url: Option<SecretString>,
    url_env: Option<String>,
    secret: Option<SecretString>,
    secret_env: Option<String>,
    #[serde(with = "humantime_serde", default = "seconds::<10>")]
    pub timeout: Duration,
    #[serde(with = "humantime_serde", default = "seconds::<86_400>")]
    pub give_up_after: Duration,
    /// Questions a second about watched rows, by all workers together.
    pub check_rate: Option<NonZeroU32>,
    ca_file: Option<PathBuf>,

    // The rest are for some kinds only.
    exchange: Option<String>,
    rate: Option<NonZeroU32>,
    token: Option<SecretString>,
    token_env: Option<String>,
    pub(super) metadata_key: Option<String>,
    pub(super) metadata: Option<BTreeMap<String, String>>,
    mchid: Option<String>,
    appid: Option<String>,
    serial_no: Option<String>,
    private_key: Option<PathBuf>,
    platform_keys: Option<BTreeMap<String, PathBuf>>,
    notify_url: Option<String>,
    download_bills: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemoteKind {
    Http,
    Grpc,
    Rabbitmq,
    Slack,
    Wecom,
    WechatPay,
    Stripe,
}

impl RemoteKind {
    /// The others only take messages.
    pub fn answers(self) -> bool {
        matches!(self, Self::Http | Self::Grpc) || self.is_a_provider()
    }

    /// It takes payments, and nothing else.
    pub fn is_a_provider(self) -> bool {
        matches!(self, Self::WechatPay | Self::Stripe)
    }

    /// How long it is sure to recognise a repeat, if not for good.
    pub fn resend_within(self) -> Option<Duration> {
        (self == Self::Stripe).then_some(stripe::RESEND_WITHIN)
    }
}

/// Each of the parts that a remote can play.
#[derive(Default)]
pub struct Connected {
    pub steps: Option<Arc<dyn evenkeel_domain::Remote>>,
    pub messages: Option<Arc<dyn Destination>>,
    pub bills: Option<Arc<dyn Bills>>,
}

impl Connected {
    fn both(remote: impl evenkeel_domain::Remote + Destination) -> Self {
        let remote = Arc::new(remote);
        Self { steps: Some(remote.clone()), messages: Some(remote), bills: None }
    }

    fn listener(remote: impl Destination) -> Self {
        Self { messages: Some(Arc::new(remote)), ..Self::default() }
    }
}

impl Remote {
    /// A key that this kind of remote would silently ignore.
    pub(super) fn stray_key(&self) -> Option<&'static str> {
        let (is_wechat, is_stripe) = (self.kind == RemoteKind::WechatPay, self.kind == RemoteKind::Stripe);
        let keys = [
            ("exchange", self.exchange.is_some(), self.kind == RemoteKind::Rabbitmq),
            ("rate", self.rate.is_some(), is_wechat || is_stripe),
            ("token", self.token.is_some() || self.token_env.is_some(), is_stripe),
            ("metadata_key", self.metadata_key.is_some(), is_stripe),
            ("metadata", self.metadata.is_some(), is_stripe),
            ("mchid", self.mchid.is_some(), is_wechat),
            ("appid", self.appid.is_some(), is_wechat),
            ("serial_no", self.serial_no.is_some(), is_wechat),
            ("private_key", self.private_key.is_some(), is_wechat),
            ("platform_keys", self.platform_keys.is_some(), is_wechat),
            ("notify_url", self.notify_url.is_some(), is_wechat),
            ("download_bills", self.download_bills.is_some(), is_wechat),
        ];
        keys.into_iter().find(|(_, is_given, is_used)| *is_given && !is_used).map(|(key, ..)| key)
    }

    /// A key that only a remote which the checkout pays through needs, and that is not there.
    pub(crate) fn lacks_for_checkout(&self) -> Option<&'static str> {
        match self.kind {
            RemoteKind::WechatPay if self.appid.is_none() => Some("appid"),
            RemoteKind::WechatPay if self.notify_url.is_none() => Some("notify_url"),
            _ => None,
        }
    }

    /// The environment and the key files, which are relative to `folder`, are read only now. So a command that calls
    /// nothing needs no remote's secrets.
    pub fn connect(&self, name: &str, folder: &Path) -> Result<Connected, ConfigError> {
        let key = |key| format!("remotes.{name}.{key}");
        let (url, timeout) = (required(&key("url"), &self.url, &self.url_env)?, self.timeout);
        let (url, secret) = (url.expose_secret(), || required(&key("secret"), &self.secret, &self.secret_env));
        let authorities =
            self.ca_file.as_ref().map(|path| read_file(&key("ca_file"), &folder.join(path))).transpose()?;
        let line = Line { url, timeout, rate: self.rate, authorities: authorities.as_deref() };
        let connected: Result<Connected, SetupError> = match self.kind {
            RemoteKind::Http => HttpRemote::new(line, &secret()?).map(Connected::both),
            RemoteKind::Grpc => GrpcRemote::new(line, &secret()?).map(Connected::both),
            RemoteKind::Slack => Chat::new(ChatFormat::Slack, line).map(Connected::listener),
            RemoteKind::Wecom => Chat::new(ChatFormat::WeCom, line).map(Connected::listener),
            RemoteKind::Rabbitmq => {
                RabbitMq::new(line, self.exchange.as_deref().unwrap_or("amq.topic")).map(Connected::listener)
            }
            RemoteKind::Stripe => {
                let account = Account {
                    api_key: required(&key("token"), &self.token, &self.token_env)?,
                    webhook_secret: given(&key("secret"), &self.secret, &self.secret_env)?,
                    metadata_key: self.metadata_key.as_deref().unwrap_or("order_id").into(),
                    metadata: self.metadata.clone().unwrap_or_default(),
                };
                Stripe::new(line, account).map(|it| Connected { steps: Some(Arc::new(it)), ..Connected::default() })
            }
            RemoteKind::WechatPay => {
                WeChatPay::new(line, self.merchant(name, folder, secret()?)?).map(Arc::new).map(|it| {
                    let bills = (self.download_bills == Some(true)).then(|| it.clone() as _);
                    Connected { steps: Some(it), messages: None, bills }
                })
            }
        };
        connected.map_err(|error| ConfigError(format!("remotes.{name}: {error}")))
    }

    fn merchant(&self, name: &str, folder: &Path, api_v3_key: SecretString) -> Result<Merchant, ConfigError> {
        let missing = |key: &str| ConfigError(format!("remotes.{name}.{key} is missing"));
        let read = |key: &str, path: &PathBuf| read_file(&format!("remotes.{name}.{key}"), &folder.join(path));
        let platform_keys = self.platform_keys.as_ref().ok_or_else(|| missing("platform_keys"))?.iter();
        Ok(Merchant {
            mchid: self.mchid.clone().ok_or_else(|| missing("mchid"))?,
            serial_no: self.serial_no.clone().ok_or_else(|| missing("serial_no"))?,
            private_key: read("private_key", self.private_key.as_ref().ok_or_else(|| missing("private_key"))?)?.into(),
            platform_keys: platform_keys
                .map(|(serial, path)| Ok((serial.clone(), read("platform_keys", path)?)))
                .collect::<Result<_, _>>()?,
            appid: self.appid.clone(),
            notify_url: self.notify_url.clone(),
            api_v3_key,
        })
    }
}

/// The path is not repeated, in case a private key itself was written there.
fn read_file(key: &str, path: &Path) -> Result<String, ConfigError> {
    std::fs::read_to_string(path)
        .map_err(|error| ConfigError(format!("the file that {key} names cannot be read: {error}")))
}
