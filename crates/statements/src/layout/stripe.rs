//! Stripe's itemized reports, and the dashboard's exports of the balance and of payments.

use chrono_tz::Tz;
use evenkeel_domain::{Amount, Format, RowKind};

use super::{Entry, Layout, Times, check_total};
use crate::Result;
use crate::cells::{Cells, Header, plain};
use crate::spelling::{Spelling, decimals};
use crate::tally::{Span, spanned};

const OUR_KEY: &str = "evenkeel_reference";
/// The metadata that may hold a shop's number, best first. Ours, and the one that the shop has named, come before.
const COMMON_KEYS: [&str; 5] = ["order_id", "order_no", "order_number", "order_sn", "order"];

#[derive(Clone)]
pub(super) struct Export {
    time: usize,
    is_utc: bool,
    /// Its category, or in an export of payments its status.
    kind: usize,
    id: Option<usize>,
    source: Option<usize>,
    charge: Option<usize>,
    intent: Option<usize>,
    references: Vec<usize>,
    /// Each an amount and its currency. What the customer paid may have been converted into what was settled.
    settled: (usize, usize),
    charged: Option<(usize, usize)>,
    fee_and_net: Option<(usize, usize)>,
    /// Only an export of payments has it.
    refunded: Option<usize>,
    /// Its rows are those of some payouts, which take refunds sooner than payments.
    is_by_payout: bool,
}

impl Export {
    pub fn fit(header: &Header, metadata_key: Option<&str>) -> Option<Result<Self>> {
        let has = |names: &[&str]| names.iter().all(|name| header.find(&[name]).is_some());
        let is_dated = header.find(&["created_utc", "created_date_utc"]).is_some();
        let is_ours = has(&["reporting_category"])
            || has(&["balance_transaction_id"])
            || has(&["id", "type", "source", "fee", "net"])
            || (is_dated && has(&["id", "amount_refunded"]));
        is_ours.then(|| Self::new(header, metadata_key))
    }

    fn new(header: &Header, metadata_key: Option<&str>) -> Result<Self> {
        let (utc, refunded) = (header.find(&["created_utc", "created_date_utc"]), header.find(&["amount_refunded"]));
        let pair = |first, second| header.find(&[first]).zip(header.find(&[second]));
        let forms =
            |key| [format!("payment_metadata[{key}]"), format!("{key} (metadata)"), format!("refund_metadata[{key}]")];
        let references =
            [OUR_KEY].into_iter().chain(metadata_key).chain(COMMON_KEYS).flat_map(forms).chain(["order_id".into()]);
        let id = header.find(&["balance_transaction_id", "id"]);
        Ok(Self {
            time: utc.map_or_else(|| header.require(&["created", "created_date"]), Ok)?,
            is_utc: utc.is_some(),
            kind: header.require(if refunded.is_some() { &["status"] } else { &["reporting_category", "type"] })?,
            source: header.find(&["source_id", "source"]),
            charge: header.find(&["charge_id"]).or(refunded.and(id)),
            intent: header.find(&["payment_intent_id", "payment_intent"]),
            references: references.filter_map(|name| header.find(&[&name])).collect(),
            settled: (header.require(&["gross", "amount"])?, header.require(&["currency"])?),
            charged: pair("customer_facing_amount", "customer_facing_currency"),
            fee_and_net: pair("fee", "net").filter(|_| refunded.is_none()),
            is_by_payout: header
                .find(&["automatic_payout_effective_at", "automatic_payout_effective_at_utc"])
                .is_some(),
            id,
            refunded,
        })
    }

    fn amount(&self, cells: &mut Cells<'_>) -> Result<Amount> {
        let settled = cells.amount(self.settled.0, &cells.currency(self.settled.1)?)?;
        if let Some((fee, net)) = self.fee_and_net.filter(|(fee, _)| !cells.text(*fee).is_empty()) {
            let (decimals, gross) = (decimals(&settled.unit), settled.value);
            let fee = cells.scaled(fee, decimals)?;
            check_total(cells, net, decimals, &[gross - fee, gross + fee])?;
        }
        match self.charged.filter(|(amount, _)| !cells.text(*amount).is_empty()) {
            Some((amount, currency)) if cells.currency(currency)? != settled.unit => {
                cells.amount(amount, &cells.currency(currency)?)
            }
            _ => Ok(settled),
        }
    }
}

impl Layout for Export {
    fn format(&self) -> Format {
        Format::Stripe
    }

    fn spelling(&self, zone: Option<Tz>) -> Result<Spelling> {
        Ok(Spelling {
            zone: if self.is_utc { Some(Tz::UTC) } else { zone },
            is_a_provider_s: true,
            ..Spelling::default()
        })
    }

    fn read(&mut self, cells: &mut Cells<'_>) -> Result<Option<Vec<Entry>>> {
        let (kind, sign) = match plain(cells.text(self.kind)).as_str() {
            "charge" | "payment" | "paid" | "succeeded" | "refunded" | "partiallyrefunded" | "disputed" => {
                (RowKind::Payment, 1)
            }
            // The last three take back a payment that had been listed, or a part of it.
            "refund" | "paymentrefund" | "chargefailure" | "paymentfailurerefund" | "partialcapturereversal" => {
                (RowKind::Refund, 1)
            }
            "refundfailure" => (RowKind::Refund, -1),
            "" if cells.text(self.time).is_empty() => return Ok(None),
            _ => return cells.time(self.time).map(|_| Some(Vec::new())),
        };
        let (Amount { value, unit }, at, source) =
            (self.amount(cells)?, cells.time(self.time)?, cells.number(self.source)?);
        let is_a_charge = |id: &String| id.starts_with("ch_") || id.starts_with("py_");
        let references = self.references.iter().map(|column| cells.number(*column));
        let entry = Entry {
            kind,
            id: cells.number(self.id)?.or(source.clone().filter(|id| kind == RowKind::Payment || !is_a_charge(id))),
            reference: references.filter_map(Result::transpose).next().transpose()?,
            payment_id: cells.number(self.intent)?,
            charge_id: cells.number(self.charge)?.or(source).filter(is_a_charge),
            amount: Amount::new(value.abs() * sign, &unit),
            is_converted_from: unit != cells.currency(self.settled.1)?,
            at,
        };
        let refunded =
            self.refunded.filter(|column| !cells.text(*column).is_empty()).map(|column| cells.amount(column, &unit));
        let so_far = refunded.transpose()?.filter(|amount| amount.value > 0).map(|amount| Entry {
            kind: RowKind::RefundedSoFar,
            // An older export that is imported later must not lower it.
            id: entry.id.as_ref().map(|id| format!("{id} {}", amount.value)),
            amount,
            ..entry.clone()
        });
        Ok(Some([entry].into_iter().chain(so_far).collect()))
    }

    fn lists(&self, payments: Span, all: Span, _: bool) -> (Times, Times) {
        if self.is_by_payout || self.refunded.is_some() {
            (spanned(payments), None)
        } else {
            (spanned(all), spanned(all))
        }
    }
}
