//! Ranks amounts of different currencies in SQL, as [`Amount::rank`](evenkeel_domain::Amount::rank) does.

use evenkeel_domain::ROUGH_WORTH;

/// A whole number for an `amount` in the row's `unit`.
pub(crate) fn worth(amount: &str) -> String {
    let rates: String =
        ROUGH_WORTH.iter().map(|(unit, worth)| format!(" WHEN '{unit}' THEN {}", worth * 100.0)).collect();
    format!("CAST(ROUND({amount} * CASE unit{rates} ELSE 100 END) AS [bigint])")
}
