//! A statement and its arguments.

use evenkeel_domain::{Action, Cause, Direction, Happening, Kind, Part, Risk, State, Timestamp};

use super::Engine;

/// An argument. A null keeps its type, because PostgreSQL prepares a statement for one set of types.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Int(Option<i64>),
    Text(Option<String>),
    /// One value or more, of one type. PostgreSQL gets an array, so one prepared statement serves every length.
    List(Vec<Value>),
}

impl Value {
    /// How many values it stands for.
    pub(super) fn count(&self) -> usize {
        if let Self::List(values) = self { values.len() } else { 1 }
    }
}

/// What can be an argument.
pub trait Bind {
    const NULL: Value = Value::Text(None);

    fn value(&self) -> Value;
}

macro_rules! bind {
    ($variant:ident, |$it:ident| $value:expr, $($type:ty),+) => {$(
        impl Bind for $type {
            const NULL: Value = Value::$variant(None);

            fn value(&self) -> Value {
                let $it = self;
                Value::$variant(Some($value))
            }
        }
    )+};
}

bind!(Int, |it| *it, i64);
bind!(Int, |it| i64::from(*it), bool);
bind!(Int, |it| it.0, Timestamp);
bind!(Text, |it| it.to_string(), str, String);
bind!(Text, |it| it.code().into(), Action, Cause, Direction, Happening, Kind, Part, Risk, State);

impl<T: Bind + ?Sized> Bind for &T {
    const NULL: Value = T::NULL;

    fn value(&self) -> Value {
        (**self).value()
    }
}

impl<T: Bind> Bind for Option<T> {
    fn value(&self) -> Value {
        self.as_ref().map_or(T::NULL, T::value)
    }
}

/// A list of arguments of mixed types.
#[macro_export]
macro_rules! args {
    ($($arg:expr),* $(,)?) => { vec![$($crate::db::Bind::value(&$arg)),*] };
}

/// A statement, or part of one, with an argument for each `?`.
#[macro_export]
macro_rules! sql {
    ($text:expr $(, $arg:expr)* $(,)?) => { $crate::db::Sql::new($text, $crate::args![$($arg),*]) };
}

/// SQL for every engine: `?` is an argument, and a `[token]` is something that the engines spell differently.
/// The text is always the program's own; anything from outside is an argument.
#[derive(Debug, Clone, Default)]
pub struct Sql {
    pub text: String,
    pub args: Vec<Value>,
}

impl Sql {
    pub fn new(text: impl Into<String>, args: Vec<Value>) -> Self {
        Self { text: text.into(), args }
    }

    /// Appends a part.
    pub fn then(mut self, part: impl Into<Sql>) -> Self {
        let part = part.into();
        self.text.push(' ');
        self.text.push_str(&part.text);
        self.args.extend(part.args);
        self
    }

    /// Appends the list that follows an `IN`. An empty one matches nothing.
    pub fn list<T: Bind>(self, items: impl IntoIterator<Item = T>) -> Self {
        let mut args: Vec<_> = items.into_iter().map(|item| item.value()).collect();
        if args.is_empty() {
            args.push(T::NULL);
        }
        self.then(Self::new("?", vec![Value::List(args)]))
    }

    /// The parts, with `separator` between them.
    pub fn join(separator: &str, parts: impl IntoIterator<Item = Sql>) -> Self {
        parts.into_iter().reduce(|all, part| all.then(separator).then(part)).unwrap_or_default()
    }

    pub(super) fn tuple(args: Vec<Value>) -> Self {
        Self::new(format!("({})", vec!["?"; args.len()].join(", ")), args)
    }

    /// The text that is sent to this engine.
    pub fn render(&self, engine: Engine) -> String {
        let mut rendered = String::with_capacity(self.text.len() + 64);
        let (mut rest, mut args) = (self.text.as_str(), self.args.iter().zip(1..));
        while let Some(at) = rest.find(['?', '[']) {
            rendered.push_str(&rest[..at]);
            let (mark, after) = rest[at..].split_at(1);
            rest = after;
            if mark == "?"
                && let Some((arg, number)) = args.next()
            {
                place(&mut rendered, engine, arg, number);
            } else if mark == "["
                && let Some((token, after)) = rest.split_once(']')
            {
                rendered.push_str(&engine.expand(token));
                rest = after;
            } else {
                rendered.push_str(mark);
            }
        }
        rendered + rest
    }
}

/// Appends the place of the argument with this number.
fn place(rendered: &mut String, engine: Engine, arg: &Value, number: usize) {
    let comparison = [("NOT IN ", "<> ALL"), ("IN ", "= ANY")].into_iter().find(|(word, _)| rendered.ends_with(word));
    match (engine, arg, comparison) {
        (Engine::Postgres, Value::List(_), Some((word, with_array))) => {
            rendered.replace_range(rendered.len() - word.len().., &format!("{with_array} (${number})"));
        }
        (Engine::Postgres, ..) => rendered.push_str(&format!("${number}")),
        (_, Value::List(values), _) => rendered.push_str(&format!("(?{})", ", ?".repeat(values.len() - 1))),
        _ => rendered.push('?'),
    }
}

impl From<&str> for Sql {
    fn from(text: &str) -> Self {
        Self::new(text, Vec::new())
    }
}

impl From<String> for Sql {
    fn from(text: String) -> Self {
        Self::new(text, Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_statement_is_spelled_for_each_engine() {
        let sql = sql!("SELECT a FROM t [by i] WHERE b = ? AND c IN", "?[lock]").list([1_i64, 2]).then("[lock]");
        assert_eq!(sql.render(Engine::Sqlite), "SELECT a FROM t INDEXED BY i WHERE b = ? AND c IN (?, ?) ");
        assert_eq!(sql.render(Engine::Postgres), "SELECT a FROM t  WHERE b = $1 AND c = ANY ($2) FOR UPDATE");
        assert_eq!(sql.render(Engine::MySql), "SELECT a FROM t FORCE INDEX (i) WHERE b = ? AND c IN (?, ?) FOR UPDATE");
    }
}
