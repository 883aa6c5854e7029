//! The message catalogue, in Fluent's syntax.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};

const ENGLISH: &str = include_str!("../locales/en.ftl");

pub type Arg<'a> = FluentValue<'a>;

thread_local! {
    static BUNDLE: FluentBundle<FluentResource> = bundle();
}

fn bundle() -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(vec!["en".parse().expect("a language tag")]);
    // The marks that isolate arguments are invisible, and would be copied into a message to a customer.
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) => Some(crate::count(number.value as i64)),
        _ => None,
    }));
    let resource = FluentResource::try_new(ENGLISH.into()).map_err(|(_, errors)| errors).expect("the catalogue parses");
    bundle.add_resource(resource).expect("no key is defined twice");
    bundle
}

pub fn has(key: &str) -> bool {
    BUNDLE.with(|bundle| bundle.has_message(key))
}

/// The message `key`. A key that the catalogue lacks shows as itself, in brackets.
pub fn text<'a>(key: &str, args: impl IntoIterator<Item = (&'a str, Arg<'a>)>) -> String {
    let args: FluentArgs = args.into_iter().collect();
    BUNDLE.with(|bundle| match bundle.get_message(key).and_then(|message| message.value()) {
        Some(pattern) => bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned(),
        None => format!("[{key}]"),
    })
}

/// `t!("key", name = value)` is a message with its arguments. `t!("family", code; name = value)` is the message
/// `family-code`, for the variants of an enum.
#[macro_export]
macro_rules! t {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text($key, [$((stringify!($name), $crate::Arg::from($value))),*])
    };
    ($family:literal, $code:expr $(; $($name:ident = $value:expr),+ $(,)?)?) => {
        $crate::text(&format!("{}-{}", $family, $code), [$($((stringify!($name), $crate::Arg::from($value))),+)?])
    };
}
