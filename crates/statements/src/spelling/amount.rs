//! Amounts, which never pass through a float.

use evenkeel_domain::Amount;
use iso_currency::Currency;

use super::Spelling;

const MARKS: [char; 2] = ['.', ','];
/// These only ever set thousands apart.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

impl Spelling {
    /// In units of which `decimals` digits make one, and whether that needed no guess.
    pub fn amount(&mut self, text: &str, decimals: u32) -> Option<(i64, bool)> {
        let (is_negative, digits, _) = parts(text)?;
        let (mark, is_clear) = match (self.decimal, decimal_mark(digits)) {
            (Some(mark), _) | (None, Shows::Mark(mark)) => (*self.decimal.insert(mark), true),
            (None, Shows::Nothing) => ('.', true),
            (None, Shows::Either(mark)) if decimals == 0 => (other(mark), true),
            (None, Shows::Either(mark)) if decimals == 3 => (mark, self.is_a_provider_s && mark == '.'),
            (None, Shows::Either(mark)) => (other(mark), false),
        };
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<_> = whole.split(|c| c == other(mark) || SPACES.contains(&c)).collect();
        // Indian grouping has twos before the last three.
        let is_grouped_well = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len()) && middle.iter().all(|it| matches!(it.len(), 2 | 3)) && last.len() == 3
            }
            _ => true,
        };
        let (fraction, width) = (fraction.trim_end_matches('0'), decimals as usize);
        let minor = format!("0{}{fraction:0<width$}", groups.concat());
        let is_exact = is_grouped_well && fraction.len() <= width && minor.bytes().all(|byte| byte.is_ascii_digit());
        let value = minor.parse::<i64>().ok().filter(|value| is_exact && *value <= Amount::MAX)?;
        Some((if is_negative { -value } else { value }, is_clear))
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// Whether an amount has the symbol or the code of another currency.
pub(crate) fn is_of_another(text: &str, currency: &str) -> bool {
    let Some((.., unit)) = parts(text) else { return false };
    let has_dollars = || Currency::from_code(currency).is_some_and(|it| it.symbol().symbol.contains('$'));
    !match unit.chars().last() {
        None => true,
        Some('$') => currency.ends_with('D') || has_dollars(),
        Some('£') => currency.ends_with('P'),
        Some('€') => currency == "EUR",
        Some('₹') => currency == "INR",
        Some('₩') => currency == "KRW",
        Some('円') => currency == "JPY",
        Some('¥' | '￥') => ["CNY", "JPY"].contains(&currency),
        Some('元') => ["CNY", "HKD", "MOP", "SGD", "TWD"].contains(&currency),
        Some(_) => unit.eq_ignore_ascii_case(currency),
    }
}

/// Whether a sign or brackets make it negative, its digits, and its currency's symbol or code.
fn parts(text: &str) -> Option<(bool, &str, String)> {
    let (first, last) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())?);
    let first = first - usize::from(text[..first].ends_with(MARKS));
    let around = [&text[..first], &text[last + 1..]].concat();
    let signs = around.matches(['-', '−', '–', '(']).count();
    let unit: String = around.chars().filter(|c| !c.is_whitespace() && !"+-−–()".contains(*c)).collect();
    let is_a_unit = matches!(unit.as_str(), "" | "元" | "円")
        || Currency::from_code(&unit.to_ascii_uppercase()).is_some()
        || matches!(
            unit.trim_start_matches(|c: char| c.is_ascii_uppercase()),
            "$" | "¥" | "￥" | "€" | "£" | "₹" | "₩"
        );
    (is_a_unit && signs <= 1).then_some((signs == 1, &text[first..=last], unit))
}

enum Shows {
    Nothing,
    Mark(char),
    /// As in 1,250: this may be the decimal mark, or the other may.
    Either(char),
}

fn decimal_mark(digits: &str) -> Shows {
    let Some(at) = digits.rfind(MARKS) else { return Shows::Nothing };
    let (before, mark, after) = (&digits[..at], char::from(digits.as_bytes()[at]), &digits[at + 1..]);
    match before.len() {
        _ if before.contains(mark) => Shows::Mark(other(mark)),
        1..=3 if after.len() == 3 && !before.starts_with('0') => Shows::Either(mark),
        _ => Shows::Mark(mark),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_exactly_or_not_at_all() {
        for (text, decimals, expected) in [
            ("104,13", 2, Some((10_413, true))),
            ("-1.234,5", 2, Some((-123_450, true))),
            ("(US$1,234.50)", 2, Some((-123_450, true))),
            ("1'234.50 CHF", 2, Some((123_450, true))),
            ("1\u{202f}234,50 €", 2, Some((123_450, true))),
            ("12,34,567.00", 2, Some((123_456_700, true))),
            ("0.01000", 2, Some((1, true))),
            (".5", 2, Some((50, true))),
            ("19.99-", 2, Some((-1999, true))),
            ("1,200", 0, Some((1200, true))),
            ("1200.00", 0, Some((1200, true))),
            ("0.125", 3, Some((125, true))),
            ("90071992547409.91", 2, Some((Amount::MAX, true))),
            ("1,250", 3, Some((1250, false))),
            ("1.234", 2, Some((123_400, false))),
            ("0.125", 2, None),
            ("12.5", 0, None),
            ("1,23,4", 2, None),
            ("90071992547409.92", 2, None),
            ("1.2E+3", 2, None),
            ("12 DR", 2, None),
            ("5k", 2, None),
            ("--5", 2, None),
            ("", 2, None),
        ] {
            assert_eq!(Spelling::default().amount(text, decimals), expected, "{text}");
        }
    }

    #[test]
    fn a_symbol_or_a_code_must_be_the_currency_s() {
        for (text, currency) in
            [("5", "EUR"), ("5 eur", "EUR"), ("R$5", "BRL"), ("HK$5", "HKD"), ("¥5", "JPY"), ("£5", "GBP")]
        {
            assert!(!is_of_another(text, currency), "{text}");
        }
        for text in ["10.00 USD", "$10", "£10", "10元"] {
            assert!(is_of_another(text, "EUR"), "{text}");
        }
    }

    #[test]
    fn one_clear_amount_settles_the_rest_and_a_contrary_one_is_refused() {
        let mut spelling = Spelling::default();
        let read = ["0,5", "1,250", "1.250", "12.50"].map(|text| spelling.amount(text, 3));
        assert_eq!(read, [Some((500, true)), Some((1250, true)), Some((1_250_000, true)), None]);
    }
}
