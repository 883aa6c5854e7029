//! A new payment, and what the storefront needs to collect it.

use evenkeel_domain::{Answer, Fault};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{WeChatPay, nonce};
use crate::provider::{Charge, parse, refused};
use crate::unix_now;

const DESCRIPTION_BYTES: usize = 127;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Way {
    /// In a mini program, or a page inside WeChat.
    #[serde(alias = "JSAPI")]
    Jsapi,
    /// By a QR code.
    #[serde(alias = "NATIVE")]
    Native,
    #[serde(alias = "APP")]
    App,
    /// In a phone's browser.
    #[serde(alias = "H5", alias = "MWEB")]
    H5,
}

/// An order's `payment`.
#[derive(Default, Deserialize)]
pub(super) struct Details {
    trade_type: Option<Way>,
    appid: Option<String>,
    openid: Option<String>,
    description: Option<String>,
    client_ip: Option<String>,
}

pub(super) struct Prepay {
    pub way: Way,
    appid: String,
    pub body: Value,
}

impl WeChatPay {
    /// A repeat must be the same to the letter, so nothing here depends on the time. The error is a refusal.
    pub(super) fn prepay(&self, number: &str, charge: Charge<Details>) -> Result<Prepay, Answer> {
        let Details { trade_type, appid, openid, description, client_ip } = charge.payment.unwrap_or_default();
        let way = trade_type.unwrap_or(if openid.is_some() { Way::Jsapi } else { Way::Native });
        let appid =
            appid.or(self.appid.clone()).ok_or_else(|| refused("neither the order nor the remote has an appid"))?;
        let description = description.filter(|text| !text.trim().is_empty()).unwrap_or(charge.order_no);
        let mut body = json!({
            "appid": appid,
            "mchid": self.mchid,
            "description": description[..description.floor_char_boundary(DESCRIPTION_BYTES)],
            "out_trade_no": number,
            "notify_url": self.notify_url,
            "amount": {"total": charge.amount, "currency": charge.currency},
        });
        match (way, openid, client_ip) {
            (Way::Jsapi, Some(openid), _) => body["payer"] = json!({"openid": openid}),
            (Way::H5, _, Some(ip)) => body["scene_info"] = json!({"payer_client_ip": ip, "h5_info": {"type": "Wap"}}),
            (Way::Jsapi, ..) => return Err(refused("a jsapi payment needs the order's payment.openid")),
            (Way::H5, ..) => return Err(refused("an h5 payment needs the order's payment.client_ip")),
            (Way::Native | Way::App, ..) => {}
        }
        Ok(Prepay { way, appid, body })
    }

    /// Under the names that `wx.requestPayment` and the app SDK take.
    pub(super) fn params(&self, Prepay { way, appid, .. }: &Prepay, reply: &[u8]) -> Result<Value, Fault> {
        let (reply, time, nonce): (Value, _, _) = (parse(reply)?, unix_now().to_string(), nonce());
        let field = |name| reply[name].as_str().ok_or_else(|| Fault::BadReply(format!("the reply has no {name}")));
        Ok(match way {
            Way::Native => json!({"code_url": field("code_url")?}),
            Way::H5 => json!({"h5_url": field("h5_url")?}),
            Way::Jsapi => {
                let package = format!("prepay_id={}", field("prepay_id")?);
                let sign = self.signer.sign(&[appid, &time, &nonce, &package])?;
                json!({"appId": appid, "timeStamp": time, "nonceStr": nonce, "package": package, "signType": "RSA", "paySign": sign})
            }
            Way::App => {
                let id = field("prepay_id")?;
                let sign = self.signer.sign(&[appid, &time, &nonce, id])?;
                json!({"appId": appid, "partnerId": self.mchid, "prepayId": id, "package": "Sign=WXPay", "timeStamp": time, "nonceStr": nonce, "sign": sign})
            }
        })
    }
}
