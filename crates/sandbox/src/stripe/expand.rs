//! `expand[]`, which replaces an id with its object.

use serde_json::Value;

use super::answer::{Answer, invalid};
use super::objects;
use crate::books::Story;

/// Each path is dotted, such as `payment_intent.latest_charge`, or `data.charge` on a list.
pub(super) fn expand(story: &Story, object: &mut Value, paths: &[String]) -> Result<(), Answer> {
    for path in paths {
        if follow(story, object, &Vec::from_iter(path.split('.'))).is_none() {
            return Err(cannot_expand(path));
        }
    }
    Ok(())
}

pub(super) fn cannot_expand(path: &str) -> Answer {
    invalid(400, "", &format!("This property cannot be expanded ({path})."))
}

fn follow(story: &Story, value: &mut Value, path: &[&str]) -> Option<()> {
    let Some((&field, rest)) = path.split_first() else { return Some(()) };
    match value.get_mut(field)? {
        Value::Null => Some(()),
        Value::Array(items) => items.iter_mut().try_for_each(|item| follow(story, item, rest)),
        inner => {
            if inner.is_string() {
                *inner = match field {
                    "payment_intent" => objects::intent(story),
                    "charge" | "latest_charge" => objects::charge(story),
                    "review" => objects::review(story),
                    _ => return None,
                };
            }
            follow(story, inner, rest)
        }
    }
}
