//! A spreadsheet keeps 15 digits of a number. It writes the rest as an exponent, or as zeros.

const KEPT_DIGITS: usize = 15;
/// This many zeros in the places that a spreadsheet does not keep are no chance.
const TELLING_ZEROS: usize = 9;

/// What has been seen of one column's numbers.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Rounding {
    zeros: usize,
    /// A shop that pads its numbers with zeros is unlikely to begin just where a spreadsheet does.
    has_one_cut_at_the_limit: bool,
    has_a_whole_one: bool,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Of a number that is too long for a spreadsheet, the digits up to its last that is not zero.
fn significant(number: &str) -> Option<usize> {
    (number.len() > KEPT_DIGITS && is_digits(number)).then(|| number.trim_end_matches('0').len())
}

impl Rounding {
    pub fn note(&mut self, number: &str) {
        let Some(significant) = significant(number) else { return };
        self.zeros += number.len() - KEPT_DIGITS;
        self.has_one_cut_at_the_limit |= significant == KEPT_DIGITS;
        self.has_a_whole_one |= significant > KEPT_DIGITS;
    }

    /// Whether the column as a whole shows what its numbers are too short to show one by one.
    pub fn is_evident(&self) -> bool {
        self.zeros >= TELLING_ZEROS && self.has_one_cut_at_the_limit && !self.has_a_whole_one
    }

    pub fn has_damaged(&self, number: &str) -> bool {
        match number.split_once(['E', 'e']) {
            Some((digits, exponent)) => {
                (exponent.starts_with('+') || digits.contains(['.', ',']))
                    && is_digits(exponent.trim_start_matches('+'))
                    && digits.splitn(2, ['.', ',']).all(is_digits)
            }
            None => {
                significant(number).is_some_and(|digits| digits <= KEPT_DIGITS)
                    && (number.len() >= KEPT_DIGITS + TELLING_ZEROS || self.is_evident())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_has_lost_digits_is_damaged() {
        for number in ["4.2E+27", "4,2E+27", "4E+27", "4.200000263201902e27", "4200000263201900000000000000"] {
            assert!(Rounding::default().has_damaged(number), "{number}");
        }
        for number in ["4200000263201902167700134200", "20261231000000000", "12E45", "E+1", "pi_3E1", "A1.5E3"] {
            assert!(!Rounding::default().has_damaged(number), "{number}");
        }
    }

    #[test]
    fn shorter_numbers_are_damaged_if_their_whole_column_ends_in_zeros() {
        for (column, is_damaged) in [
            (&["20261220123456700000", "20261220123456800000", "1001"][..], true),
            (&["20261220123456700000", "1001"], false),
            (&["20261220123456700000", "20261220123456800000", "20261220123456800001"], false),
            (&["20261220123456000000", "20261220123457000000"], false),
        ] {
            let mut rounding = Rounding::default();
            column.iter().for_each(|number| rounding.note(number));
            assert_eq!((rounding.has_damaged(column[0]), rounding.has_damaged("1000")), (is_damaged, false));
        }
    }
}
