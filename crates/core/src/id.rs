//! Random identifiers and content hashes.

use evenkeel_domain::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::Result;

/// Crockford's base 32: it sorts as its numbers do, and has no letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const TIME_DIGITS: usize = 7;
pub const LENGTH: usize = TIME_DIGITS + 20;

/// The second, which keeps new rows together in an index, then 100 random bits, so that a restored database never
/// gives out an id again.
pub fn new(now: Timestamp) -> String {
    digits((now.0 / 1000).unsigned_abs().into(), TIME_DIGITS) + &random(LENGTH - TIME_DIGITS)
}

/// Ids that sort in the order in which they are given out, for rows that are written together.
pub struct Series {
    now: Timestamp,
    prefix: String,
    count: u128,
}

impl Series {
    const COUNT_DIGITS: usize = 3;

    pub fn new(now: Timestamp) -> Self {
        Self { now, prefix: String::new(), count: 0 }
    }

    pub fn take(&mut self) -> String {
        if self.count.is_multiple_of(1 << (5 * Self::COUNT_DIGITS)) {
            // The millisecond keeps one series after another.
            let millisecond = digits(self.now.0.rem_euclid(1000).unsigned_abs().into(), 2);
            let id = new(self.now);
            self.prefix =
                [&id[..TIME_DIGITS], &millisecond, &id[TIME_DIGITS + 2..LENGTH - Self::COUNT_DIGITS]].concat();
        }
        self.count += 1;
        format!("{}{}", self.prefix, digits(self.count - 1, Self::COUNT_DIGITS))
    }
}

/// The second in which an id was made.
pub fn time(id: &str) -> Option<Timestamp> {
    let digit = |seconds: i64, digit| Some(seconds * 32 + ALPHABET.iter().position(|known| *known == digit)? as i64);
    id.get(..TIME_DIGITS)?.bytes().try_fold(0, digit).map(|seconds| Timestamp(seconds * 1000))
}

/// Up to 25 random letters and digits, of 5 bits each.
pub fn random(length: usize) -> String {
    digits(rand::random(), length)
}

/// The last `count` digits of `number` in base 32.
pub(crate) fn digits(number: u128, count: usize) -> String {
    (0..count).rev().map(|place| char::from(ALPHABET[(number >> (5 * place)) as usize % 32])).collect()
}

/// In lower-case hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// SHA-256 of a value's JSON with its keys sorted, so that their order makes no difference.
///
/// RFC 8785 is not used: it rounds integers above 2^53, and two different requests would look the same.
pub fn fingerprint(value: &impl Serialize) -> Result<String> {
    let mut json = serde_json::to_value(value)?;
    json.sort_all_objects();
    Ok(sha256(json.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ids_sort_by_second_and_differ_within_one() {
        let (first, twin, later) = (new(Timestamp(31_000)), new(Timestamp(31_000)), new(Timestamp(32_000)));
        assert!(first < later && twin < later);
        assert_ne!(first, twin);
        assert_eq!(time(&later), Some(Timestamp(32_000)));
        assert_eq!(first.len(), LENGTH);
        assert!(first.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    }

    #[test]
    fn a_fingerprint_ignores_key_order_and_nothing_else() {
        #[derive(Serialize)]
        struct Reversed {
            b: u64,
            a: u64,
        }
        let of = |value| fingerprint(&value).unwrap();
        assert_eq!(fingerprint(&Reversed { b: 2, a: 1 }).unwrap(), of(json!({"a": 1, "b": 2})));
        assert_ne!(of(json!(9_007_199_254_740_992_u64)), of(json!(9_007_199_254_740_993_u64)));
    }
}
