//! What a file's columns mean, and where its header is.

mod mapped;
mod stripe;
mod wechat;

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use chrono_tz::Tz;
use evenkeel_domain::{Amount, ColumnMapping, Flaw, FlawKind, Format, Numbers, Origin, RowKind, Timestamp};

use self::mapped::Mapped;
pub use self::mapped::check_mapping;
use crate::cells::{Cells, Header};
use crate::spelling::{Moment, Spelling};
use crate::table::{self, Sheet};
use crate::tally::Span;
use crate::{Hints, Result};

/// The header is among this many rows.
const TITLE_ROWS: usize = 50;
const NAMES_SHOWN: usize = 200;

#[derive(Clone)]
pub(crate) struct Entry {
    pub kind: RowKind,
    /// The provider's number for this very row.
    pub id: Option<String>,
    /// The provider's id for the refund or the dispute, where that is not the row's.
    pub event_id: Option<String>,
    pub numbers: Numbers,
    pub origin: Origin,
    pub amount: Amount,
    pub is_settled: bool,
    pub at: Moment,
}

impl Entry {
    /// Of a file that has the shop's own reference, and one number of the provider's that its API may not know.
    fn new(
        kind: RowKind,
        id: Option<String>,
        [reference, other_id]: [Option<String>; 2],
        amount: Amount,
        at: Moment,
    ) -> Self {
        Self {
            kind,
            id: qualified(id, reference.as_ref()),
            event_id: None,
            numbers: Numbers { reference, payment_id: None, other_id },
            origin: Origin::default(),
            amount,
            is_settled: false,
            at,
        }
    }
}

/// A row's id with the shop's number, for files in which an id alone may not be unique.
fn qualified(id: Option<String>, reference: Option<&String>) -> Option<String> {
    Some(format!("{} {}", id?, reference.map_or("", |it| &it[..it.floor_char_boundary(40)])))
}

pub(crate) type Times = Option<Range<Timestamp>>;

pub(crate) trait Layout: Send + Sync {
    fn format(&self) -> Format;

    /// What is known beforehand. `zone` is the one that the person gave.
    fn spelling(&self, zone: Option<Tz>) -> Result<Spelling>;

    /// The row's payments and refunds. `None` for one that is about the file itself.
    fn read(&mut self, cells: &mut Cells<'_>) -> Result<Option<Vec<Entry>>>;

    /// Whether a row with a single cell may be part of its totals.
    fn expects_summary(&self) -> bool {
        false
    }

    /// Returns whether the file had totals.
    fn finish(&self) -> Result<bool> {
        Ok(false)
    }

    /// The times for which the file lists every payment, and every refund.
    /// `period` is the one that its sender gave.
    fn lists(&self, payments: Span, all: Span, has_refunds: bool, period: &Times) -> (Times, Times);

    /// Whether its sender can say which days it is of.
    fn takes_a_period(&self) -> bool {
        true
    }

    /// How many rows were another store's.
    fn foreign_rows(&self) -> i64 {
        0
    }
}

#[derive(Clone)]
enum Any {
    Wechat(wechat::Bill),
    Stripe(Box<stripe::Export>),
    Mapped(Box<Mapped>),
}

#[derive(Clone)]
pub(crate) struct Found {
    pub sheet: Sheet,
    pub line: u64,
    pub header: Header,
    layout: Any,
}

impl Found {
    /// One that has read nothing yet.
    pub fn layout(&self) -> Box<dyn Layout> {
        match self.layout.clone() {
            Any::Wechat(layout) => Box::new(layout),
            Any::Stripe(layout) => layout,
            Any::Mapped(layout) => layout,
        }
    }

    /// WeChat Pay quotes nothing, and a spreadsheet that saves its bill does. Only the summary shows which is right.
    pub fn without_quoting(&self) -> Option<Self> {
        matches!((&self.layout, self.sheet), (Any::Wechat(_), Sheet::Separated(b',')))
            .then(|| Self { sheet: Sheet::Unquoted, ..self.clone() })
    }
}

/// `None` if the row is nothing like a header. An error is a header that lacks something.
fn recognise(header: &Header, hints: &Hints) -> Option<Result<Any>> {
    if let Some(mapping) = &hints.mapping {
        return Some(Mapped::fit(header, mapping)?.map(|it| Any::Mapped(it.into())));
    }
    let wechat = wechat::Bill::fit(header).map(|it| it.map(Any::Wechat));
    let stripe = stripe::Export::fit(header, hints).map(|fit| fit.map(|export| Any::Stripe(export.into())));
    let saved = best_saved(header, &hints.saved).map(|it| it.map(|it| Any::Mapped(it.into())));
    let rank = |it: &Result<Any>| it.as_ref().err().map(|flaw| flaw.kind != FlawKind::TwoMappings);
    [wechat, stripe, saved].into_iter().flatten().min_by_key(rank)
}

/// The one that explains the most. Another that leaves out the column of kinds, say, would take refunds for payments.
fn best_saved(header: &Header, saved: &[(String, ColumnMapping)]) -> Option<Result<Mapped>> {
    let mut near = Vec::from_iter(saved.iter().filter_map(|it| Some((it, Mapped::fit(header, &it.1)?))));
    let columns = |fit: &Result<Mapped>| fit.as_ref().ok().map(Mapped::columns);
    near.sort_by_key(|(_, fit)| Reverse(columns(fit)));
    let ((name, mapping), best) = near.first()?;
    match near.iter().find(|((_, other), fit)| best.is_ok() && columns(fit) == columns(best) && other != mapping) {
        Some(((rival, _), _)) => Some(Err(Flaw { expected: rival.clone(), ..Flaw::of(FlawKind::TwoMappings, name) })),
        None => Some(best.clone()),
    }
}

pub(crate) fn find(path: &Path, hints: &Hints) -> Result<Found> {
    hints.mapping.iter().chain(hints.saved.iter().map(|(_, mapping)| mapping)).try_for_each(check_mapping)?;
    let (mut of_workbook, mut nearest, mut widest) = (None, None, Vec::new());
    for sheet in table::sheets(path)? {
        let (mut found, mut tie, mut rows) = (None, None, 0);
        let searched = table::each_row(path, sheet, &mut |line, record| {
            let header = Header::new(record);
            match recognise(&header, hints) {
                Some(Ok(layout)) => found = Some(Found { sheet, line, header, layout }),
                Some(Err(flaw)) if flaw.kind == FlawKind::TwoMappings => tie = Some(flaw),
                Some(Err(flaw)) => drop(nearest.get_or_insert(flaw)),
                None if header.names.len() > widest.len() => widest = header.names,
                None => {}
            }
            rows += 1;
            Ok(if found.is_some() || rows == TITLE_ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        tie.map_or(Ok(()), Err)?;
        match (found, sheet) {
            (Some(_), _) if of_workbook.is_some() => return Err(FlawKind::SeveralSheets.into()),
            (found @ Some(_), Sheet::OfWorkbook(_)) => of_workbook = found,
            (Some(found), _) => return Ok(found),
            (None, _) => nearest = nearest.or(searched.err()),
        }
    }
    if let Some(found) = of_workbook {
        return Ok(found);
    }
    let mut flaw = nearest.unwrap_or_else(|| match widest.len() {
        0 => FlawKind::Empty.into(),
        _ if widest.len() == 1
            || widest[0].starts_with(['{', '<'])
            || widest.iter().any(|name| name.contains('\0')) =>
        {
            FlawKind::WrongKind.into()
        }
        _ => Flaw { columns: widest, ..FlawKind::UnknownColumns.into() },
    });
    flaw.columns = flaw.columns.iter().take(NAMES_SHOWN).map(|name| Flaw::of(flaw.kind, name).value).collect();
    Err(flaw)
}

/// A total that the file gives, against the sum of its rows.
fn check_total(cells: &mut Cells<'_>, column: usize, decimals: u32, sums: &[i64]) -> Result<()> {
    if sums.contains(&cells.scaled(column, decimals)?) {
        return Ok(());
    }
    let (scale, sum, width) = (10_i64.pow(decimals), sums[0], decimals as usize);
    let sign = if sum < 0 { "-" } else { "" };
    let expected = if scale == 1 {
        sum.to_string()
    } else {
        format!("{sign}{}.{:0width$}", (sum / scale).abs(), (sum % scale).abs())
    };
    Err(Flaw { expected, ..cells.flaw(FlawKind::TotalDiffers, column) })
}
