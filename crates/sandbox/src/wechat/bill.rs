//! Writes a trade bill of the kind ALL.

use std::io::{self, Write};

use chrono::{DateTime, TimeDelta};

const HEADER: &str = "交易时间,公众账号ID,商户号,特约商户号,设备号,微信订单号,商户订单号,用户标识,交易类型,交易状态,付款银行,货币种类,\
    应结订单金额,代金券金额,微信退款单号,商户退款单号,退款金额,充值券退款金额,退款类型,退款状态,商品名称,商户数据包,手续费,费率,订单金额,\
    申请退款金额,费率备注";
const SUMMARY: &str = "总交易单数,应结订单总金额,退款总金额,充值券退款总金额,手续费总金额,订单总金额,申请退款总金额";

/// A payment, or with a refund's two numbers a refund of it.
#[derive(Debug, Clone, PartialEq)]
pub struct BillRow {
    /// Milliseconds since 1970.
    pub at: i64,
    pub transaction_id: String,
    pub out_trade_no: String,
    /// WeChat Pay's number for it, and the merchant's.
    pub refund: Option<(String, String)>,
    pub fen: i64,
    pub currency: String,
}

fn yuan(fen: i64) -> String {
    format!("{}.{:02}", fen / 100, fen % 100)
}

pub fn write_bill(rows: impl IntoIterator<Item = BillRow>, into: &mut impl Write) -> io::Result<()> {
    let (mut count, mut all_paid, mut all_refunded) = (0, 0, 0);
    write!(into, "{HEADER}\r\n")?;
    for BillRow { at, transaction_id, out_trade_no, refund, fen, currency } in rows {
        let (state, paid, refunded, how) =
            if refund.is_some() { ("REFUND", 0, fen, "ORIGINAL,`SUCCESS") } else { ("SUCCESS", fen, 0, ",`") };
        (count, all_paid, all_refunded) = (count + 1, all_paid + paid, all_refunded + refunded);
        let time = DateTime::from_timestamp(at / 1000, 0).unwrap_or_default().naive_utc() + TimeDelta::hours(8);
        let ((refund_id, refund_no), paid, refunded) =
            (refund.unwrap_or(("0".into(), "0".into())), yuan(paid), yuan(refunded));
        write!(
            into,
            "`{time},`{},`{},`0,`,`{transaction_id},`{out_trade_no},`oSandboxShopper,`JSAPI,`{state},`OTHERS,`{currency},`{paid},`0.00,\
             `{refund_id},`{refund_no},`{refunded},`0.00,`{how},`茶叶,`,`0.00000,`0.60%,`{paid},`{refunded},`\r\n",
            super::APPID,
            super::MCHID,
        )?;
    }
    let (paid, refunded) = (yuan(all_paid), yuan(all_refunded));
    write!(into, "{SUMMARY}\r\n`{count},`{paid},`{refunded},`0.00,`0.00,`{paid},`{refunded}\r\n")
}
