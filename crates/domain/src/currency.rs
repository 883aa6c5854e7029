//! Puts amounts of different currencies in a sensible order. No figure is ever converted with these rates.

use crate::Amount;

/// Roughly what the smallest part of each currency is worth, in US cents. Only its order of magnitude matters.
pub const ROUGH_WORTH: [(&str, f64); 52] = [
    ("AED", 0.27),
    ("ARS", 0.0007),
    ("AUD", 0.65),
    ("BDT", 0.008),
    ("BHD", 0.27),
    ("BRL", 0.18),
    ("CAD", 0.72),
    ("CHF", 1.2),
    ("CLP", 0.1),
    ("CNY", 0.14),
    ("COP", 0.00025),
    ("CZK", 0.045),
    ("DKK", 0.15),
    ("EGP", 0.02),
    ("EUR", 1.1),
    ("GBP", 1.3),
    ("HKD", 0.13),
    ("HUF", 0.003),
    ("IDR", 0.00006),
    ("ILS", 0.3),
    ("INR", 0.011),
    ("ISK", 0.8),
    ("JOD", 0.14),
    ("JPY", 0.65),
    ("KES", 0.008),
    ("KRW", 0.07),
    ("KWD", 0.33),
    ("KZT", 0.002),
    ("MAD", 0.1),
    ("MOP", 0.12),
    ("MXN", 0.05),
    ("MYR", 0.23),
    ("NGN", 0.0007),
    ("NOK", 0.1),
    ("NZD", 0.6),
    ("OMR", 0.26),
    ("PEN", 0.28),
    ("PHP", 0.017),
    ("PKR", 0.0035),
    ("PLN", 0.27),
    ("QAR", 0.27),
    ("RON", 0.22),
    ("RUB", 0.012),
    ("SAR", 0.27),
    ("SEK", 0.1),
    ("SGD", 0.77),
    ("THB", 0.03),
    ("TRY", 0.023),
    ("TWD", 0.032),
    ("UAH", 0.024),
    ("VND", 0.004),
    ("ZAR", 0.055),
];

impl Amount {
    /// By which lists are ranked. The smallest part of a unit that is not listed counts as one cent.
    pub fn rank(&self) -> i64 {
        let worth = ROUGH_WORTH.iter().find(|(unit, _)| *unit == self.unit).map_or(1.0, |(_, worth)| *worth);
        (self.value as f64 * worth * 100.0) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_number_of_a_smaller_currency_ranks_lower() {
        let mut amounts = [(5000, "USD"), (6000, "JPY"), (20_000, "CNY"), (15_000_000, "IDR"), (40_000, "KWD")]
            .map(|(value, unit)| Amount::new(value, unit));
        amounts.sort_by_key(Amount::rank);
        assert_eq!(amounts.map(|amount| amount.unit), ["IDR", "CNY", "JPY", "USD", "KWD"]);
    }
}
