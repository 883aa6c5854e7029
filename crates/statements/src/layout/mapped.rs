//! Any other file, through a mapping of its columns.

use chrono_tz::Tz;
use evenkeel_domain::{Amount, ColumnMapping, Flaw, FlawKind, Format, RowKind};
use iso_currency::Currency;

use super::{Entry, Layout, Times, check_total};
use crate::Result;
use crate::cells::{Cells, Header, clean, plain, width};
use crate::spelling::{self, Spelling};
use crate::tally::{Span, spanned};

const TOTAL: [&str; 8] = ["total", "totals", "grandtotal", "sum", "summe", "合计", "总计", "汇总"];
const BALANCE: [&str; 9] = [
    "balance",
    "openingbalance",
    "closingbalance",
    "saldo",
    "anfangssaldo",
    "endsaldo",
    "余额",
    "期初余额",
    "期末余额",
];
const MAPPING_BYTES: usize = 4000;

/// The flaw's `column` is the key that is missing or wrong.
pub fn check_mapping(mapping: &ColumnMapping) -> Result<()> {
    let ColumnMapping {
        time, amount, reference, payment_id, currency, currency_column, kind, payments, refunds, ..
    } = mapping;
    let checks = [
        ("time", !time.trim().is_empty()),
        ("amount", !amount.trim().is_empty()),
        ("reference", reference.is_some() || payment_id.is_some()),
        (
            "currency",
            currency.as_deref().map_or(currency_column.is_some(), |code| {
                currency_column.is_none()
                    && spelling::currency(code).and_then(|code| Currency::from_code(&code)).is_some()
            }),
        ),
        (
            "kind",
            kind.is_some() != (payments.is_empty() && refunds.is_empty())
                && format!("{mapping:?}").len() < MAPPING_BYTES,
        ),
        ("decimal", matches!(mapping.decimal, None | Some('.' | ','))),
    ];
    if let Some((key, _)) = checks.into_iter().find(|(_, holds)| !holds) {
        return Err(Flaw { column: key.into(), ..FlawKind::BadMapping.into() });
    }
    mapping.timezone.as_deref().map(spelling::zone).transpose().map(drop)
}

#[derive(Clone)]
pub(super) struct Mapped {
    mapping: ColumnMapping,
    time: usize,
    amount: usize,
    /// The reference, the payment's id, the row's id, the currency and the kind.
    others: [Option<usize>; 5],
    /// Since the last total: every amount as it is written, the payments less the refunds, and the payments alone.
    sums: [i64; 3],
    /// The same since the beginning, for a grand total below subtotals.
    grand_sums: [i64; 3],
    decimals: u32,
    has_totals: bool,
}

impl Mapped {
    /// A header that has most of the mapping's columns is taken to be meant.
    pub fn fit(header: &Header, mapping: &ColumnMapping) -> Option<Result<Self>> {
        let ColumnMapping { time, amount, reference, payment_id, id, currency_column, kind, .. } = mapping;
        let optional = [reference, payment_id, id, currency_column, kind].map(Option::as_deref);
        let (found, missing): (Vec<_>, Vec<_>) = optional
            .into_iter()
            .flatten()
            .chain([time.as_str(), amount])
            .partition(|name| header.find(&[name]).is_some());
        (found.len() > missing.len()).then(|| {
            missing.iter().try_for_each(|name| header.require(&[name]).map(drop))?;
            Ok(Self {
                time: header.require(&[time])?,
                amount: header.require(&[amount])?,
                others: optional.map(|name| header.find(&[name?])),
                mapping: mapping.clone(),
                sums: [0; 3],
                grand_sums: [0; 3],
                decimals: 2,
                has_totals: false,
            })
        })
    }

    /// How many of the file's columns it gives a meaning.
    pub fn columns(&self) -> usize {
        2 + self.others.iter().flatten().count()
    }
}

impl Layout for Mapped {
    fn format(&self) -> Format {
        Format::Mapped
    }

    fn spelling(&self, zone: Option<Tz>) -> Result<Spelling> {
        let ColumnMapping { timezone, decimal, day_first, .. } = &self.mapping;
        let zone = timezone.as_deref().map(spelling::zone).transpose()?.or(zone);
        Ok(Spelling { zone, decimal: *decimal, day_first: *day_first, ..Spelling::default() })
    }

    fn read(&mut self, cells: &mut Cells<'_>) -> Result<Option<Vec<Entry>>> {
        let [reference, payment_id, id, currency, kind] = self.others;
        let label = cells.record.iter().map(clean).find(|cell| !cell.is_empty()).unwrap_or_default();
        let is_dated = cells.text(self.time).contains(|c: char| c.is_ascii_digit());
        let number = cells.text(reference.or(payment_id));
        let label = plain(if is_dated && !number.is_empty() { number } else { label });
        if TOTAL.contains(&label.as_str()) {
            check_total(
                cells,
                self.amount,
                self.decimals,
                &[std::mem::take(&mut self.sums), self.grand_sums].concat(),
            )?;
            self.has_totals = true;
            return Ok(None);
        } else if width(cells.record) > cells.header.names.len() {
            // Such as after a decimal comma that is not in quotes.
            return Err(Flaw { line: cells.line, ..FlawKind::BadRow.into() });
        }
        let word = plain(cells.text(kind));
        let is_among = |words: &[String]| words.iter().any(|it| plain(it) == word);
        let (is_payment, is_refund) = (is_among(&self.mapping.payments), is_among(&self.mapping.refunds));
        let is_other = kind.is_some() && !is_payment && !is_refund;
        let is_a_balance = || BALANCE.contains(&plain(cells.text(reference.or(payment_id))).as_str());
        if (is_other && cells.text(self.amount).is_empty()) || is_a_balance() {
            return Ok(Some(Vec::new()));
        }
        let unit = match currency {
            Some(column) => cells.currency(column)?,
            None => self.mapping.currency.as_deref().and_then(spelling::currency).unwrap_or_default(),
        };
        cells.require_currency(self.amount, &unit)?;
        self.decimals = if self.mapping.minor { 0 } else { spelling::decimals(&unit) };
        let (value, at) = (cells.scaled(self.amount, self.decimals)?, cells.time(self.time)?);
        let (kind, net) =
            if is_refund || value < 0 { (RowKind::Refund, -value.abs()) } else { (RowKind::Payment, value) };
        let added = if is_other { [value, 0, 0] } else { [value, net, net.max(0)] };
        for sums in [&mut self.sums, &mut self.grand_sums] {
            *sums = std::array::from_fn(|at| sums[at].saturating_add(added[at]));
        }
        if is_other || value == 0 {
            return Ok(Some(Vec::new()));
        }
        let (reference, payment_id) = (cells.number(reference)?, cells.number(payment_id)?);
        let id = cells.number(id)?.or(payment_id.clone().filter(|_| kind == RowKind::Payment));
        Ok(Some(vec![Entry::new(kind, id, [reference, payment_id], Amount::new(value.abs(), unit), at)]))
    }

    fn finish(&self) -> Result<bool> {
        Ok(self.has_totals && self.sums == [0; 3])
    }

    /// A file without a single refund may be of a kind that has none.
    fn lists(&self, payments: Span, all: Span, has_refunds: bool, period: &Times) -> (Times, Times) {
        let times = period.clone().or(spanned(all));
        (payments.and(times.clone()), times.filter(|_| has_refunds))
    }
}
