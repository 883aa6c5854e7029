//! A row's cells by their headings, and which rows are data at all.

use csv::StringRecord;
use evenkeel_domain::{Amount, Flaw, FlawKind};
use unicode_normalization::UnicodeNormalization;

use crate::Result;
use crate::spelling::{self, Moment, Spelling};
use crate::table::Ending;

const NUMBER_BYTES: usize = 128;
/// This many rows show how many decimals a file writes.
const TELLING_ROWS: u64 = 3;

/// Without the marks by which a file keeps a spreadsheet from taking text for a number.
pub(crate) fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    cell.strip_prefix(['`', '\'']).unwrap_or(cell).trim()
}

/// Only its letters and digits, so that `Created (UTC)` is `created_utc`.
pub(crate) fn plain(text: &str) -> String {
    let letters: String = text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    letters.strip_suffix('元').map_or(letters.clone(), Into::into)
}

/// The number of cells, up to the last that has anything in it.
pub(crate) fn width(record: &StringRecord) -> usize {
    (0..record.len()).rfind(|at| !record[*at].trim().is_empty()).map_or(0, |last| last + 1)
}

#[derive(Debug, Clone)]
pub(crate) struct Header {
    pub names: Vec<String>,
    plain: Vec<String>,
}

impl Header {
    pub fn new(record: &StringRecord) -> Self {
        let names: Vec<String> = record.iter().take(width(record)).map(|name| clean(name).into()).collect();
        Self { plain: names.iter().map(|name| plain(name)).collect(), names }
    }

    /// The column of the first of these names that it has.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            let loosely = || self.plain.iter().position(|it| !it.is_empty() && *it == plain(name));
            self.names.iter().position(|it| it == name.trim()).or_else(loosely)
        })
    }

    pub fn require(&self, names: &[&str]) -> Result<usize> {
        self.find(names).ok_or_else(|| Flaw {
            column: names[0].into(),
            columns: self.names.clone(),
            ..FlawKind::MissingColumn.into()
        })
    }
}

pub(crate) struct Cells<'a> {
    pub header: &'a Header,
    pub record: &'a StringRecord,
    pub line: u64,
    pub spelling: &'a mut Spelling,
}

impl<'a> Cells<'a> {
    pub fn text(&self, column: impl Into<Option<usize>>) -> &'a str {
        column.into().and_then(|column| self.record.get(column)).map_or("", clean)
    }

    pub fn flaw(&self, kind: FlawKind, column: usize) -> Flaw {
        Flaw {
            line: self.line,
            column: self.header.names.get(column).cloned().unwrap_or_default(),
            ..Flaw::of(kind, self.text(column))
        }
    }

    /// A provider's or a shop's number. WeChat Pay writes 0 for none.
    pub fn number(&self, column: impl Into<Option<usize>>) -> Result<Option<String>> {
        let Some(column) = column.into() else { return Ok(None) };
        let text = self.text(column);
        match text.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(text)
        {
            "" | "0" | "-" => Ok(None),
            text if text.len() > NUMBER_BYTES || text.contains(char::is_control) => {
                Err(self.flaw(FlawKind::BadNumber, column))
            }
            text => Ok(Some(text.into())),
        }
    }

    pub fn currency(&self, column: usize) -> Result<String> {
        spelling::currency(self.text(column)).ok_or_else(|| self.flaw(FlawKind::BadCurrency, column))
    }

    pub fn amount(&mut self, column: usize, currency: &str) -> Result<Amount> {
        self.require_currency(column, currency)?;
        Ok(Amount::new(self.scaled(column, spelling::decimals(currency))?, currency))
    }

    pub fn require_currency(&self, amount: usize, currency: &str) -> Result<()> {
        if spelling::is_of_another(self.text(amount), currency) {
            return Err(Flaw { expected: currency.into(), ..self.flaw(FlawKind::ForeignAmount, amount) });
        }
        Ok(())
    }

    pub fn scaled(&mut self, column: usize, decimals: u32) -> Result<i64> {
        let (text, has_doubted) = (self.text(column), self.spelling.unclear_amount.is_some());
        let (value, is_clear) =
            self.spelling.amount(text, decimals).ok_or_else(|| self.flaw(FlawKind::BadAmount, column))?;
        if !is_clear && !has_doubted {
            self.spelling.unclear_amount = Some(self.flaw(FlawKind::UnclearAmount, column));
        }
        Ok(value)
    }

    pub fn time(&mut self, column: usize) -> Result<Moment> {
        let (text, has_doubted) = (self.text(column), self.spelling.unclear_date.is_some());
        let (moment, is_clear) = self.spelling.time(text).ok_or_else(|| self.flaw(FlawKind::BadTime, column))?;
        if !is_clear && !has_doubted {
            self.spelling.unclear_date = Some(self.flaw(FlawKind::UnclearDate, column));
        }
        Ok(moment)
    }
}

/// Follows how the rows below the header end, which is all that shows a cut in a file without totals.
#[derive(Default)]
pub(crate) struct Shape {
    /// A line with one cell. Only the end of a file may have such notes.
    note: Option<u64>,
    /// The last row that was not empty, and whether it lacked cells.
    last: (u64, bool),
    short_rows: u64,
    /// The decimals in the last row's last cell, if that is a figure, and in those of the rows above it.
    decimals: Option<usize>,
    fewest_above: Option<Option<usize>>,
    rows: u64,
}

/// Three digits after a mark may be thousands, and show nothing.
fn decimals_of(cell: &str) -> Option<usize> {
    let is_a_figure = !cell.is_empty() && cell.chars().all(|c| c.is_ascii_digit() || "-.,".contains(c));
    is_a_figure.then(|| cell.rfind(['.', ',']).map_or(0, |mark| cell.len() - mark - 1)).filter(|digits| *digits != 3)
}

impl Shape {
    /// Empty rows, comments, closing notes and a repeat of the header are not.
    pub fn is_data(
        &mut self,
        header: &Header,
        line: u64,
        record: &StringRecord,
        expects_summary: bool,
    ) -> Result<bool> {
        let mut filled = record.iter().map(clean).filter(|cell| !cell.is_empty());
        let Some(first) = filled.next() else { return Ok(false) };
        let (is_alone, is_short) = (filled.next().is_none(), record.len() < header.names.len());
        let is_a_note = first.starts_with('#') && is_alone
            || is_alone && !first.starts_with(|c: char| c.is_ascii_digit()) && first.contains([' ', '：', ':', '-']);
        if !is_a_note {
            (self.last, self.short_rows) = ((line, is_short), self.short_rows + u64::from(is_short));
            if self.rows > 0 {
                self.fewest_above = Some(self.fewest_above.map_or(self.decimals, |fewest| fewest.min(self.decimals)));
            }
            (self.decimals, self.rows) = (record.iter().next_back().map(clean).and_then(decimals_of), self.rows + 1);
        }
        match self.note {
            _ if is_alone && first.starts_with('#') => Ok(false),
            _ if is_alone && !expects_summary => {
                self.note.get_or_insert(line);
                Ok(false)
            }
            _ if record.iter().map(clean).take(header.names.len()).eq(&header.names) => {
                self.note = None;
                Ok(false)
            }
            Some(line) => Err(Flaw { line, ..FlawKind::BadRow.into() }),
            None => Ok(true),
        }
    }

    pub fn is_short_at(&self, line: u64) -> bool {
        self.last == (line, true)
    }

    pub fn truncated(&self) -> Flaw {
        Flaw { line: self.last.0, ..FlawKind::Truncated.into() }
    }

    /// Some programs leave out the empty cells at the end of every row, so a short row alone shows nothing.
    pub fn check_end(&self, ending: Ending) -> Result<()> {
        let is_cut = ending.is_within_quotes || (ending.is_within_a_line && self.last.1 && self.short_rows == 1);
        let lacks_decimals =
            self.rows > TELLING_ROWS && self.decimals.is_some() && Some(self.decimals) < self.fewest_above;
        match ending.is_within_a_line && self.note.is_none() && lacks_decimals {
            _ if is_cut => Err(self.truncated()),
            true => Err(Flaw { kind: FlawKind::ShortFigure, ..self.truncated() }),
            false => Ok(()),
        }
    }
}
