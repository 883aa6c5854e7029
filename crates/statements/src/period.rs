//! The days that a file's sender says it is of.

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime, TimeZone};
use chrono_tz::Tz;
use evenkeel_domain::{Flaw, FlawKind, Period, Timestamp};

use crate::Result;

pub(crate) fn times(Period { from, to }: &Period, zone: Option<Tz>) -> Result<Range<Timestamp>> {
    let zone = zone.ok_or(FlawKind::PeriodNeedsZone)?;
    // Where the clocks go forward at midnight, a day begins at one.
    let beginning = |day: NaiveDate| {
        let at = |hour| zone.from_local_datetime(&day.and_time(NaiveTime::from_hms_opt(hour, 0, 0)?)).earliest();
        at(0).or_else(|| at(1)).map(|at| Timestamp(at.timestamp_millis()))
    };
    let day = |text: &str| text.trim().parse::<NaiveDate>().ok();
    let times = day(from).and_then(beginning).zip(day(to).and_then(|last| beginning(last.succ_opt()?)));
    let times = times.map(|(start, end)| start..end).filter(|times| !times.is_empty());
    times.ok_or_else(|| Flaw::of(FlawKind::BadPeriod, format_args!("{from} – {to}")))
}
