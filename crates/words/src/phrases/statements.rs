//! What there is to say of a statement.

use evenkeel_domain::{Flaw, FlawKind, Reconciled, Summary};

use crate::t;

const DAMAGED_NAMED: usize = 3;

/// Why it was refused, and what to do.
pub fn flaw(Flaw { kind, line, column, value, expected, columns }: &Flaw) -> String {
    let why =
        t!("flaw", kind.code(); column = column, value = value, expected = expected, columns = columns.join(", "));
    if *line > 0 { t!("flaw-at", line = line.to_string(), why = why) } else { why }
}

/// Whatever in a file is not among its plain totals.
pub fn remarks(summary: &Summary) -> Vec<String> {
    let Summary { damaged_rows, repeated_rows, other_rows, foreign_rows, matchable, .. } = *summary;
    let named = summary.damaged.iter().take(DAMAGED_NAMED);
    let named: Vec<_> =
        named.map(|(line, number)| t!("remark-number", number = number, line = line.to_string())).collect();
    let remarks = [
        (damaged_rows > 0).then(|| t!("remark-damaged", n = damaged_rows, numbers = named.join(", "))),
        (!matchable).then(|| flaw(&FlawKind::NothingToMatchOn.into())),
        (repeated_rows > 0).then(|| t!("remark-repeated", n = repeated_rows)),
        (other_rows > 0).then(|| t!("remark-other", n = other_rows)),
        (foreign_rows > 0).then(|| t!("remark-foreign", n = foreign_rows)),
    ];
    remarks.into_iter().flatten().collect()
}

/// What a reconciliation did not do.
pub fn reservations(Reconciled { summary, known_rows, undated_tables, .. }: &Reconciled) -> Vec<String> {
    let lists_nothing = summary.lists_payments.is_none() && summary.lists_refunds.is_none();
    let remarks = [
        (*known_rows > 0).then(|| t!("remark-known", n = *known_rows)),
        summary.lacks_zone.then(|| t!("remark-no-zone")),
        (lists_nothing && !summary.lacks_zone).then(|| t!("remark-not-covered")),
        summary.lacks_period.then(|| t!("remark-no-period")),
        (!undated_tables.is_empty()).then(|| t!("remark-undated", tables = undated_tables.join(", "))),
    ];
    remarks.into_iter().flatten().collect()
}
