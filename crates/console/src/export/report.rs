//! A report's tables, one below the other. Each unit of money has columns of its own, so that a column can be summed.

use std::collections::BTreeSet;

use evenkeel_domain::Amount;
use evenkeel_protocol::{Breakdown, Report, Resolution, Slice};
use evenkeel_words::{bare_amount, phrases, t};

use super::sheet::{Cell, Sheet};

pub(super) fn write(sheet: &mut Sheet, report: &Report) {
    slices(sheet, report);
    for (period, tables) in [(t!("report-whole"), &report.breakdown), (t!("report-before"), &report.breakdown_before)] {
        sheet.heading([period]);
        breakdown(sheet, tables);
    }
}

fn breakdown(sheet: &mut Sheet, report: &Breakdown) {
    sheet.heading([t!("report-compensations"), t!("column-entries"), t!("column-amount"), t!("column-unit")]);
    for it in &report.compensations {
        sheet.row(
            [Cell::Text(phrases::entry_kind(&it.kind)), Cell::count(it.entries)]
                .into_iter()
                .chain(Cell::money(Some(it.total.clone()))),
        );
    }
    sheet.heading([t!("report-by-hand"), t!("column-who"), t!("column-times"), t!("column-amount"), t!("column-unit")]);
    for it in &report.by_hand {
        let cells = [Cell::Text(t!("deed", it.deed)), Cell::Text(it.person.clone()), Cell::count(it.times)];
        sheet.row(cells.into_iter().chain(it.money.iter().cloned().map(Some).flat_map(Cell::money)));
    }
    sheet.heading([t!("report-steps"), t!("column-calls"), t!("column-mean-ms"), t!("column-longest-ms")]);
    for it in &report.slow_steps {
        sheet.row([
            Cell::Text(phrases::step(&it.step)),
            Cell::count(it.calls),
            Cell::count(it.mean_ms),
            Cell::count(it.longest_ms),
        ]);
    }
    sheet.heading([t!("report-findings"), t!("wizard-found"), t!("column-still-open")]);
    for it in &report.findings {
        sheet.row([Cell::Text(phrases::found(it)), Cell::count(it.found), Cell::count(it.still_open)]);
    }
    sheet.heading([t!("report-causes"), t!("orders")]);
    for it in &report.causes {
        sheet.row([Cell::Text(phrases::top_cause(it)), Cell::count(it.orders)]);
    }
}

fn slices(sheet: &mut Sheet, Report { slices, whole, before, .. }: &Report) {
    let money = |slice: &Slice| [slice.paid.clone(), slice.refunded.clone(), slice.unreconciled.clone()];
    let units: BTreeSet<_> = [whole, before].into_iter().flat_map(money).flatten().map(|amount| amount.unit).collect();
    let figures = [
        sheet.timed(t!("column-from")),
        t!("orders"),
        t!("column-in-time"),
        t!("column-late"),
        t!("column-in-time-percent"),
    ];
    let percentiles = [50, 95, 99].map(|n| t!("column-percentile-s", n = n));
    let resolutions = Resolution::ALL.iter().map(|it| t!("column-unknown", how = t!("resolution", it.code())));
    let per_unit = |unit| {
        [t!("column-paid"), t!("column-refunded"), t!("column-unreconciled")].map(|name| format!("{name} ({unit})"))
    };
    sheet.heading(
        figures
            .into_iter()
            .chain(percentiles)
            .chain(resolutions)
            .chain([t!("column-most-stuck")])
            .chain(units.iter().flat_map(per_unit)),
    );

    let named = [(Cell::Text(t!("report-whole")), whole), (Cell::Text(t!("report-before")), before)];
    for (name, slice) in slices.iter().map(|slice| (Cell::Time(Some(slice.from)), slice)).chain(named) {
        let share = slice.in_time_permille().map(|it| format!("{}.{}", it / 10, it % 10));
        let figures = [
            name,
            Cell::count(slice.placed),
            Cell::count(slice.in_time),
            Cell::count(slice.late),
            Cell::Number(share.unwrap_or_default()),
        ];
        let seconds =
            |at: usize| slice.settle_ms.map(|ms| format!("{}.{:03}", ms[at] / 1000, ms[at] % 1000)).unwrap_or_default();
        let of_unit = |unit: &String| {
            let value = |amounts: Vec<Amount>| amounts.iter().find(|it| it.unit == *unit).map_or(0, |it| it.value);
            money(slice).map(|amounts| Cell::Number(bare_amount(&Amount::new(value(amounts), unit))))
        };
        let more = [0, 1, 2].map(seconds).map(Cell::Number).into_iter().chain(slice.unknown.map(Cell::count));
        let stuck = Cell::Number(slice.most_stuck.map(|records| records.to_string()).unwrap_or_default());
        sheet.row(figures.into_iter().chain(more).chain([stuck]).chain(units.iter().flat_map(of_unit)));
    }
}
