//! Reads any engine's row into anything that derives `Deserialize`: a struct by column name, a tuple by position.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use sqlx::{Column, ColumnIndex, Decode, TypeInfo, ValueRef};

use super::Value;

pub(super) fn read<R, T>(row: &R) -> crate::Result<T>
where
    R: sqlx::Row,
    T: DeserializeOwned,
    usize: ColumnIndex<R>,
    for<'r> i64: Decode<'r, R::Database>,
    for<'r> &'r [u8]: Decode<'r, R::Database>,
{
    let mut cells = Vec::with_capacity(row.len());
    for (index, column) in row.columns().iter().enumerate() {
        let raw = row.try_get_raw(index)?;
        let cell = if raw.is_null() {
            Value::Text(None)
        } else if raw.type_info().name().contains("INT") {
            Value::Int(Some(row.try_get_unchecked(index)?))
        } else {
            // Lossy, so that one row of bad bytes from a plain INSERT cannot fail the batch that it is in.
            Value::Text(Some(String::from_utf8_lossy(row.try_get_unchecked(index)?).into_owned()))
        };
        cells.push((column.name(), Cell(cell)));
    }
    T::deserialize(Cells(cells)).map_err(|error| crate::Error::Broken(format!("a stored row cannot be read: {error}")))
}

struct Cells<'r>(Vec<(&'r str, Cell)>);

impl<'de> Deserializer<'de> for Cells<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        MapDeserializer::new(self.0.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        SeqDeserializer::new(self.0.into_iter().map(|(_, cell)| cell)).deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple_struct map struct enum identifier ignored_any
    }
}

struct Cell(Value);

impl<'de> Deserializer<'de> for Cell {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Int(Some(number)) => visitor.visit_i64(number),
            Value::Text(Some(text)) => visitor.visit_string(text),
            Value::Int(None) | Value::Text(None) => visitor.visit_none(),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Int(Some(number)) => visitor.visit_bool(number != 0),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Int(None) | Value::Text(None) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Text(Some(code)) => visitor.visit_enum(code.into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct
        map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Cell {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
