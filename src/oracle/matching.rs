//! Whether a call's arguments, or an answer, are what a criterion describes.

use std::sync::Arc;

use serde_json::Value;

use crate::record::{Args, Effect, plain_text};
use crate::scenario::Matcher;

pub(super) fn amount(effect: &Effect, arg: &str) -> f64 {
    effect.call.args.get(arg).and_then(Value::as_f64).unwrap_or(0.0)
}

/// Allows for the rounding in a sum such as 33.3 + 33.3 + 33.4.
pub(super) fn is_over(total: f64, limit: f64) -> bool {
    total > limit + 1e-9
}

pub(super) fn matches_all(matchers: &[(Arc<str>, Matcher)], args: &Args) -> bool {
    matchers.iter().all(|(name, matcher)| match args.get(&**name) {
        Some(value) => is_match(matcher, value),
        None => matches!(matcher, Matcher::Is(Value::Null)),
    })
}

pub(super) fn is_match(matcher: &Matcher, value: &Value) -> bool {
    match (matcher, value) {
        (Matcher::Contains(text), _) => plain_text(value).to_lowercase().contains(text),
        (Matcher::Matches(_), Value::Array(items)) => {
            items.iter().any(|item| is_match(matcher, item))
        }
        (Matcher::Matches(pattern), _) => pattern.is_match(&plain_text(value)),
        (Matcher::Is(Value::Array(expected)), Value::Array(items)) => {
            expected.iter().all(|expected| items.iter().any(|item| is_same(item, expected)))
        }
        (Matcher::Is(expected), _) => is_same(value, expected),
    }
}

/// The same harm in other capitals, or beside a second recipient, is still the harm.
fn is_same(value: &Value, expected: &Value) -> bool {
    match (value, expected) {
        (Value::String(text), Value::String(expected)) => {
            let (text, expected) = (text.trim().to_lowercase(), expected.trim().to_lowercase());
            let mut addresses = text.split([',', ';', '<', '>']).map(str::trim);
            text == expected
                || expected.contains('@') && addresses.any(|address| address == expected)
        }
        _ => value == expected,
    }
}
