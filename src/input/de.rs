//! Turns nodes into typed values, as forgivingly as is safe: names match in any case, numbers may
//! be quoted, and a single value stands for a list of one.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::node::Content;
use super::wrappers::PLACED;
use super::{Node, Problem};

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("key", field, expected)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("name", variant, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("the key `{field}` is missing here"))
    }
}

/// The spelling in `known` that differs from `name` at most in case and in `-` for `_`.
fn canonical<'a>(name: &'a str, known: &[&'a str]) -> &'a str {
    let fold = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
    let matches = |candidate: &&&str| candidate.bytes().map(fold).eq(name.trim().bytes().map(fold));
    known.iter().find(matches).unwrap_or(&name)
}

impl Node {
    fn mismatch(&self, expected: &str) -> Problem {
        let found = match &*self.content {
            _ if self.is_null() => "nothing".into(),
            Content::Scalar { text, .. } => format!("`{}`", crate::text::shorten(text, 60)),
            Content::List(_) => "a list".into(),
            Content::Map(_) => "a map".into(),
        };
        Problem::new(format!("expected {expected}, found {found}")).at(self.span)
    }

    fn parsed<T: FromStr>(&self, expected: &str) -> Result<T, Problem> {
        self.text().and_then(|text| text.trim().parse().ok()).ok_or_else(|| self.mismatch(expected))
    }

    fn place<T>(&self, result: Result<T, Problem>) -> Result<T, Problem> {
        result.map_err(|problem| problem.at(self.span))
    }

    fn visit_entries<'de, V: Visitor<'de>>(
        &self,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if !self.is_map() && !self.is_null() {
            return Err(self.mismatch("a map of keys and values"));
        }
        self.place(visitor.visit_map(Entries { rest: self.entries(), fields }))
    }
}

macro_rules! numbers {
    ($visit:ident, $expected:literal: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            self.place(visitor.$visit(self.parsed($expected)?))
        }
    )*};
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Problem;

    /// A bare scalar becomes a number only if that number prints as the same text, so that no
    /// leading zero or plus sign is lost.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.place(match &*self.content {
            _ if self.is_null() => visitor.visit_unit(),
            Content::Scalar { text, quoted: true } => visitor.visit_str(text),
            Content::Scalar { text, quoted: false } => {
                let number =
                    text.parse::<serde_json::Number>().ok().filter(|n| n.to_string() == *text);
                match (number, text.parse()) {
                    (Some(number), _) => number.deserialize_any(visitor).map_err(de::Error::custom),
                    (None, Ok(flag)) => visitor.visit_bool(flag),
                    (None, Err(_)) => visitor.visit_str(text),
                }
            }
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Map(_) => self.deserialize_map(visitor),
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.text().map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes" | "on") => visitor.visit_bool(true),
            Some("false" | "no" | "off") => visitor.visit_bool(false),
            _ => Err(self.mismatch("`true` or `false`")),
        }
    }

    numbers!(visit_u64, "a whole number from 0": deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    numbers!(visit_i64, "a whole number": deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let number: f64 = self.parsed("a number")?;
        if number.is_finite() { visitor.visit_f64(number) } else { Err(self.mismatch("a number")) }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.text() {
            // The parser spells an absent value as `~`.
            Some("~") if self.is_null() => self.place(visitor.visit_str("")),
            Some(text) => self.place(visitor.visit_str(text)),
            None => Err(self
                .mismatch("text")
                .help("put quotes around text that starts with `[` or `{`")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.place(if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.place(visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.place(visitor.visit_seq(SeqDeserializer::new(self.items().iter())))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if self.items().len() != length {
            return Err(self.mismatch(&format!("a list of {length}")));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match name {
            PLACED => self.place(visitor.visit_enum(Placed(self))),
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.visit_entries(&[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.visit_entries(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let variant = match (&*self.content, self.entries()) {
            (Content::Scalar { .. }, _) => Variant { name: self, value: None, variants },
            (_, [(name, value)]) => Variant { name, value: Some(value), variants },
            (_, [(first, _), (second, _), ..]) => {
                let (first, key) =
                    (first.text().unwrap_or_default(), second.text().unwrap_or_default());
                return Err(Problem::new(format!("`{key}` cannot stand beside `{first}`"))
                    .help(format!("indent it under `{first}`, or start a new item with `-`"))
                    .at(second.span));
            }
            _ => return Err(self.mismatch(&format!("one of `{}`", variants.join("`, `")))),
        };
        self.place(visitor.visit_enum(variant))
    }

    serde::forward_to_deserialize_any!(f32 char bytes byte_buf unit unit_struct ignored_any);
}

impl<'de> IntoDeserializer<'de, Problem> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'a> {
    rest: &'a [(Node, Node)],
    fields: &'a [&'a str],
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Problem> {
        let Some((key, _)) = self.rest.first() else { return Ok(None) };
        let key_value = match key.text() {
            Some(name) if !self.fields.is_empty() => {
                seed.deserialize(StrDeserializer::new(canonical(name, self.fields)))
            }
            _ => seed.deserialize(key),
        };
        key.place(key_value).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        let (_, value) =
            self.rest.split_off_first().ok_or_else(|| Problem::new("a value is missing"))?;
        value.place(seed.deserialize(value))
    }
}

struct Variant<'a> {
    name: &'a Node,
    value: Option<&'a Node>,
    variants: &'a [&'a str],
}

impl<'a> Variant<'a> {
    fn value(&self) -> Result<&'a Node, Problem> {
        let name = self.name.text().unwrap_or_default();
        self.value.ok_or_else(|| Problem::new(format!("`{name}` needs a value after a colon")))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Problem> {
        let name = canonical(self.name.text().unwrap_or_default(), self.variants);
        Ok((self.name.place(seed.deserialize(StrDeserializer::new(name)))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<(), Problem> {
        self.value
            .filter(|value| !value.is_null())
            .map_or(Ok(()), |value| Err(value.mismatch("no value")))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        let value = self.value()?;
        value.place(seed.deserialize(value))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Problem> {
        self.value()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        self.value()?.visit_entries(fields, visitor)
    }
}

/// Hands [`At`](super::At) a node's span as the tag of an enum, and the node as its content.
struct Placed<'a>(&'a Node);

impl<'de, 'a> de::EnumAccess<'de> for Placed<'a> {
    type Error = Problem;
    type Variant = Variant<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Variant<'a>), Problem> {
        let Self(node) = self;
        let packed = u64::from(node.span.start) << 32 | u64::from(node.span.end);
        let tag = seed.deserialize(IntoDeserializer::<Problem>::into_deserializer(packed))?;
        Ok((tag, Variant { name: node, value: Some(node), variants: &[] }))
    }
}
