//! Whether the books and the statements disagree about one party.

use evenkeel_domain::{Amount, Discrepancy, Risk, RowKind, Side};

use crate::rows::Row;

/// What the books say.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Here {
    /// Whether they know the party at all.
    pub is_known: bool,
    /// They do not say whether it is paid, or how much.
    pub is_silent: bool,
    pub is_undone: bool,
    pub paid: Option<Amount>,
    /// The payment happened at a time for which the statements list every one.
    pub is_due: bool,
    pub refunded: i64,
    /// The part of the refunds that happened at such a time.
    pub refunds_due: i64,
    /// Refunds on their way, which a provider may list already.
    pub refunding: i64,
    /// What Evenkeel has refunded of a watched row's payment. The row need not know of that.
    pub given_back: i64,
}

/// What the statements say.
pub(crate) fn there(rows: &[&Row]) -> Side {
    let (refunds, unit) = (distinct(rows, RowKind::Refund), rows.iter().map(|row| &row.unit).next());
    let so_far = distinct(rows, RowKind::Payment).into_iter().map(|payment| {
        let is_of_it = |row: &&&Row| {
            row.kind == RowKind::RefundedSoFar
                && (&row.payment_id, &row.charge_id) == (&payment.payment_id, &payment.charge_id)
        };
        rows.iter().filter(is_of_it).map(|row| row.amount).max().unwrap_or(0)
    });
    let most_so_far = rows.iter().filter(|row| row.kind == RowKind::RefundedSoFar).map(|row| row.amount).max();
    let refunded = sum(refunds.iter().map(|row| row.amount)).max(sum(so_far)).max(most_so_far.unwrap_or(0));
    Side {
        paid: distinct(rows, RowKind::Payment).iter().map(|row| row.money()).collect(),
        refunded: refunds
            .first()
            .map(|row| &row.unit)
            .or(unit)
            .filter(|_| refunded > 0)
            .map(|unit| Amount::new(refunded, unit)),
    }
}

fn sum(values: impl Iterator<Item = i64>) -> i64 {
    values.fold(0, |sum: i64, value| sum.saturating_add(value).min(Amount::MAX))
}

/// Rows that are numbered in different ways are the same money, unless they name different payments.
fn distinct<'r>(rows: &[&'r Row], kind: RowKind) -> Vec<&'r Row> {
    let mut rows: Vec<_> = rows.iter().copied().filter(|row| row.kind == kind).collect();
    rows.sort_by_key(|row| (row.numbering(), row.number(), row.amount, row.id));
    rows.dedup_by(|a, b| a.number().is_some() && (a.number(), a.amount) == (b.number(), b.amount));
    let most = rows.chunk_by(|a, b| a.numbering() == b.numbering()).max_by_key(|alike| alike.len());
    let mut distinct = most.unwrap_or_default().to_vec();
    let numbering = distinct.first().map(|row| row.numbering());
    for row in rows.iter().filter(|row| Some(row.numbering()) != numbering && row.payment_id.is_some()) {
        if distinct.iter().all(|it| it.payment_id.is_some() && it.payment_id != row.payment_id) {
            distinct.push(row);
        }
    }
    distinct
}

/// The first thing that is wrong, with the money by which it is.
pub(crate) fn verdict(here: &Here, there: &Side) -> Option<(Discrepancy, Amount, Risk)> {
    let unit = &there.paid.first().or(here.paid.as_ref()).or(there.refunded.as_ref())?.unit;
    let found = |what, value: i64, risk| (value > 0).then(|| (what, Amount::new(value, unit), risk));
    let (paid_there, refunded_there) =
        (sum(there.paid.iter().map(|it| it.value)), there.refunded.as_ref().map_or(0, |it| it.value));
    let (kept_there, recorded) = (paid_there - refunded_there.max(here.given_back), here.refunded.max(here.given_back));
    let paid = match &here.paid {
        _ if here.is_silent => {
            return found(Discrepancy::PaidTwice, kept_there - there.paid.first()?.value, Risk::Owed);
        }
        Some(paid) => paid,
        None if !here.is_known && there.paid.is_empty() => {
            return found(Discrepancy::RefundedThere, refunded_there, Risk::Unconfirmed);
        }
        None => {
            let risk = if here.is_undone {
                Risk::Owed
            } else if here.is_known {
                Risk::Undelivered
            } else {
                Risk::Unconfirmed
            };
            return found(Discrepancy::PaidThere, kept_there, risk);
        }
    };
    if there.paid.iter().chain(&there.refunded).any(|it| it.unit != paid.unit) {
        let is_over = kept_there <= 0 && recorded >= paid.value;
        return (!is_over).then(|| (Discrepancy::OtherCurrency, paid.clone(), Risk::Unconfirmed));
    }
    let (excess, unexplained) =
        (if there.paid.is_empty() { 0 } else { paid_there - paid.value }, refunded_there - here.refunded);
    let too_much = if there.paid.len() > 1 { Discrepancy::PaidTwice } else { Discrepancy::OtherAmount };
    // A row that shows as much as Evenkeel has refunded is taken to include that.
    let unshown = if here.refunded < here.given_back { here.given_back } else { 0 };
    let allowed = excess.max(0) + here.refunded + unshown + here.refunding;
    let missing = if there.paid.is_empty() && here.is_due { paid.value } else { 0 };
    found(Discrepancy::PaidHere, missing, Risk::Unconfirmed)
        .or_else(|| found(too_much, excess - unexplained.max(here.given_back), Risk::Owed))
        .or_else(|| found(Discrepancy::OtherAmount, -excess, Risk::Unconfirmed))
        .or_else(|| found(Discrepancy::RefundedThere, refunded_there - allowed, Risk::Unconfirmed))
        .or_else(|| found(Discrepancy::RefundedHere, here.refunds_due - refunded_there, Risk::Owed))
}

#[cfg(test)]
mod tests {
    use evenkeel_domain::Discrepancy::{
        OtherAmount, OtherCurrency, PaidHere, PaidThere, PaidTwice, RefundedHere, RefundedThere,
    };

    use super::*;

    #[test]
    fn each_way_of_disagreeing_is_found_and_ends_when_the_money_agrees() {
        let unknown = Here::default;
        let unpaid = || Here { is_known: true, ..unknown() };
        let paid = || Here { paid: Some(Amount::new(100, "CNY")), is_due: true, ..unpaid() };
        let refunded = |refunded, refunds_due| Here { refunded, refunds_due, ..paid() };
        let table: [(Here, &[i64], i64, _); 24] = [
            (Here { given_back: 30, ..refunded(30, 0) }, &[100], 60, Some((RefundedThere, 30))),
            (Here { given_back: 30, ..refunded(20, 0) }, &[100], 50, None),
            (paid(), &[100], 0, None),
            (unpaid(), &[100], 0, Some((PaidThere, 100))),
            (unknown(), &[100], 30, Some((PaidThere, 70))),
            (unknown(), &[100], 100, None),
            (Here { given_back: 100, ..unpaid() }, &[100], 0, None),
            (unknown(), &[], 30, Some((RefundedThere, 30))),
            (unpaid(), &[], 100, None),
            (paid(), &[], 0, Some((PaidHere, 100))),
            (Here { is_due: false, ..paid() }, &[], 0, None),
            (paid(), &[99], 0, Some((OtherAmount, 1))),
            (paid(), &[101], 0, Some((OtherAmount, 1))),
            (paid(), &[101], 1, None),
            (Here { paid: Some(Amount::new(100, "USD")), ..paid() }, &[100], 0, Some((OtherCurrency, 100))),
            (paid(), &[100, 100], 0, Some((PaidTwice, 100))),
            (paid(), &[100, 100], 100, None),
            (refunded(100, 100), &[100, 100], 100, Some((PaidTwice, 100))),
            (Here { is_silent: true, ..unpaid() }, &[100], 30, None),
            (refunded(10, 10), &[100], 30, Some((RefundedThere, 20))),
            (Here { refunding: 30, ..paid() }, &[100], 30, None),
            (refunded(30, 30), &[100], 0, Some((RefundedHere, 30))),
            (refunded(30, 0), &[100], 0, None),
            (Here { is_due: false, ..refunded(30, 30) }, &[], 30, None),
        ];
        for (here, payments, refunds, expected) in table {
            let money = |value: &i64| Amount::new(*value, "CNY");
            let there =
                Side { paid: payments.iter().map(money).collect(), refunded: (refunds > 0).then(|| money(&refunds)) };
            assert_eq!(verdict(&here, &there).map(|(what, by, _)| (what, by.value)), expected, "{here:?} {there:?}");
        }
    }
}
