//! A provider's statement: how one is read, what it holds, and how it can differ from the books.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Amount, Timestamp, codes};

codes! {
    pub enum Format {
        Wechat,
        Stripe,
        /// Read through a [`ColumnMapping`].
        Mapped,
        /// The provider has none for the day.
        NoBill,
    }
}

codes! {
    pub enum RowKind {
        Payment,
        /// Its amount is negative if it takes back a refund that failed.
        Refund,
        /// All that had been refunded of a payment when the file was made.
        RefundedSoFar,
    }
}

codes! {
    /// "There" is the provider's statements, and "here" the shop's books.
    pub enum Discrepancy {
        PaidThere,
        PaidHere,
        OtherAmount,
        OtherCurrency,
        PaidTwice,
        RefundedThere,
        RefundedHere,
    }
}

codes! {
    pub enum Stage {
        Arriving,
        /// For a worker.
        Waiting,
        Reading,
        Importing,
        Comparing,
        Done,
        Refused,
        Withdrawing,
        Withdrawn,
    }
}

codes! {
    pub enum FlawKind {
        Unreadable,
        Empty,
        TooLarge,
        LongRow,
        /// An archive, a PDF, an old Excel file.
        WrongKind,
        FundFlowBill,
        UnknownColumns,
        MissingColumn,
        BadMapping,
        /// Two saved ones fit equally well.
        TwoMappings,
        /// More than one of a workbook's sheets is a statement.
        SeveralSheets,
        BadZone,
        Truncated,
        /// It ends within a line, in a figure that has fewer decimals than all above it.
        ShortFigure,
        NoSummary,
        TotalDiffers,
        BadRow,
        BadAmount,
        UnclearAmount,
        BadCurrency,
        BadTime,
        UnclearDate,
        BadNumber,
        NothingToMatchOn,
        AllDamaged,
        NothingMatches,
        /// An earlier file has the same row with another amount.
        Contradicts,
        SharedNumber,
        /// It has the symbol or the code of another currency than its row.
        ForeignAmount,
        /// Neither the checkout nor a watched table is paid through the remote.
        NoBooks,
        /// A watched table does not say how much was paid.
        NoAmounts,
        SourceFailed,
        Interrupted,
    }
}

/// Why a statement was refused. Each kind uses the fields that it needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub kind: FlawKind,
    pub line: u64,
    pub column: String,
    pub value: String,
    pub expected: String,
    /// The file's headings, from which a mapping can be made.
    pub columns: Vec<String>,
}

impl From<FlawKind> for Flaw {
    fn from(kind: FlawKind) -> Self {
        let [column, value, expected] = Default::default();
        Self { kind, line: 0, column, value, expected, columns: Vec::new() }
    }
}

impl Flaw {
    /// The value is cut to one short line.
    pub fn of(kind: FlawKind, value: impl std::fmt::Display) -> Self {
        Self { value: value.to_string().chars().filter(|c| !c.is_control()).take(300).collect(), ..kind.into() }
    }
}

/// Says which columns of a file mean what. Its JSON is stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ColumnMapping {
    pub time: String,
    pub amount: String,
    /// The number that the shop gave the provider. This or `payment_id` is what a row is matched on.
    pub reference: Option<String>,
    /// The provider's own number for the payment, on a refund's row too.
    pub payment_id: Option<String>,
    /// The provider's number for the row itself.
    pub id: Option<String>,
    pub currency: Option<String>,
    pub currency_column: Option<String>,
    pub minor: bool,
    /// The column that tells payments from refunds. Without it, a negative amount is a refund.
    pub kind: Option<String>,
    pub payments: Vec<String>,
    pub refunds: Vec<String>,
    pub timezone: Option<String>,
    /// These two are for files that do not show by themselves how they write amounts and dates.
    pub decimal: Option<char>,
    pub day_first: Option<bool>,
}

/// In the currency's smallest part, with refunds positive.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub currency: String,
    pub payments: i64,
    pub paid: i64,
    pub refunds: i64,
    pub refunded: i64,
}

impl Totals {
    /// Counts a row into its currency's totals, which stay in the order of the currencies.
    pub fn add(all: &mut Vec<Self>, kind: RowKind, Amount { value, unit }: &Amount) {
        let at = all.binary_search_by(|it| it.currency.cmp(unit)).unwrap_or_else(|at| {
            all.insert(at, Self { currency: unit.clone(), ..Self::default() });
            at
        });
        let Self { payments, paid, refunds, refunded, .. } = &mut all[at];
        let (count, sum) = if kind == RowKind::Payment { (payments, paid) } else { (refunds, refunded) };
        (*count, *sum) = (*count + 1, sum.saturating_add(*value));
    }
}

/// What a whole file holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub format: Format,
    pub totals: Vec<Totals>,
    /// Whether the file had totals of its own. They agreed, or it would have been refused.
    pub totals_checked: bool,
    /// The times of its first and last payment or refund.
    pub period: Option<(Timestamp, Timestamp)>,
    /// Rows that are neither payments nor refunds: fees, payouts, disputes.
    pub other_rows: i64,
    /// Rows that the file has more than once. They count once.
    pub repeated_rows: i64,
    /// Rows with a number that a spreadsheet has rounded. They are in the totals, and are never matched.
    pub damaged_rows: i64,
    /// The line and the number of the first of them.
    pub damaged: Vec<(u64, String)>,
    /// Whether any row has a number by which it could be matched.
    pub matchable: bool,
    /// The times for which it lists every payment, and every refund.
    pub lists_payments: Option<Range<Timestamp>>,
    pub lists_refunds: Option<Range<Timestamp>>,
}

impl Summary {
    /// For times in which nothing was paid or refunded.
    pub fn of_nothing(format: Format, times: Range<Timestamp>) -> Self {
        Self {
            format,
            totals: Vec::new(),
            totals_checked: false,
            period: None,
            other_rows: 0,
            repeated_rows: 0,
            damaged_rows: 0,
            damaged: Vec::new(),
            matchable: true,
            lists_payments: Some(times.clone()),
            lists_refunds: Some(times),
        }
    }
    /// Its payments and refunds that are not damaged.
    pub fn usable_rows(&self) -> i64 {
        self.totals.iter().map(|it| it.payments + it.refunds).sum::<i64>() - self.damaged_rows
    }
}

/// What came of comparing a statement with the books. Its JSON is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reconciled {
    pub summary: Summary,
    /// Rows that an earlier import had brought.
    pub known_rows: i64,
    /// The file's rows, by whether their order agrees with the statements.
    pub matched: Vec<Totals>,
    pub unmatched: Vec<Totals>,
    /// How many of each kind, and the money by which they differ.
    pub differences: Vec<(Discrepancy, i64, Vec<Amount>)>,
    /// The watched tables that do not say when a row was paid, so that nothing can be seen to be missing from the file.
    pub undated_tables: Vec<String>,
}

/// What one side has for an order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub paid: Vec<Amount>,
    pub refunded: Option<Amount>,
}
