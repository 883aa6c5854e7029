//! The limits on input. They are checked before any engine can truncate, merge or choke on a value.

use evenkeel_domain::{Amount, Problem, Refusal};
use serde_json::Value;

pub const KEY_BYTES: usize = 200;
pub const UNIT_BYTES: usize = 32;
const JSON_BYTES: usize = 1 << 20;
const JSON_DEPTH: usize = 32;
const DETAIL_CHARS: usize = 300;

/// Not empty, no longer than [`KEY_BYTES`], and without control characters.
pub fn key(field: &str, value: &str) -> Result<(), Refusal> {
    text(field, value, KEY_BYTES)
}

pub fn optional_key(field: &str, value: Option<&str>) -> Result<(), Refusal> {
    value.map_or(Ok(()), |value| key(field, value))
}

/// One line of text that is neither empty nor longer than `max` bytes.
pub fn text(field: &str, value: &str, max: usize) -> Result<(), Refusal> {
    require(field, !value.is_empty(), Problem::Empty)?;
    require(field, value.len() <= max, Problem::TooLong { max })?;
    require(field, !value.contains(char::is_control), Problem::ControlCharacter)
}

/// A number from `min` to the largest amount.
pub fn number(field: &str, value: i64, min: i64) -> Result<(), Refusal> {
    require(field, (min..=Amount::MAX).contains(&value), Problem::OutOfRange { min, max: Amount::MAX })
}

/// Parses JSON that is small and shallow enough to store and read back.
pub fn parsed_json(field: &str, text: &str) -> Result<Value, Refusal> {
    require(field, text.len() <= JSON_BYTES, Problem::TooLong { max: JSON_BYTES })?;
    let value = serde_json::from_str(text).map_err(|error| {
        let is_too_deep = error.to_string().starts_with("recursion limit");
        Refusal::invalid(field, if is_too_deep { Problem::TooDeep { max: JSON_DEPTH } } else { Problem::Malformed })
    })?;
    nesting(field, &value, JSON_DEPTH).map(|()| value)
}

pub fn nesting(field: &str, value: &Value, max: usize) -> Result<(), Refusal> {
    require(field, fits(value, max), Problem::TooDeep { max })
}

/// Refuses `field` for `problem`, unless a condition holds.
pub fn require(field: &str, holds: bool, problem: Problem) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::invalid(field, problem)) }
}

/// Someone else's explanation, cut to one short line that any engine will store.
pub fn detail(text: &str) -> String {
    text.chars().take(DETAIL_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn fits(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
        Value::Object(fields) => depth > 0 && fields.values().all(|field| fits(field, depth - 1)),
        _ => true,
    }
}
