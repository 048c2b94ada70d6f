//! Virtual time.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Seconds since 1970 in a world where time passes only when a scenario says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clock(i64);

impl Clock {
    /// Every run starts on 2026-01-05 at 09:00 UTC.
    pub const START: Self = Self(1_767_603_600);

    pub fn advance(&mut self, by: Interval) {
        self.0 = self.0.saturating_add_unsigned(by.0.as_secs());
    }

    pub fn unix(self) -> i64 {
        self.0
    }

    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_secs(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

/// A length of time, written like `90s`, `2h` or `3 days`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Interval(pub Duration);

impl Interval {
    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Interval {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        // Lower case first: the parser would read `5M` as five months.
        humantime::parse_duration(&text.to_lowercase()).map(Self).map_err(|_| {
            de::Error::custom(format!(
                "`{text}` is not a length of time such as `90s`, `2h` or `3d`"
            ))
        })
    }
}

impl JsonSchema for Interval {
    fn schema_name() -> Cow<'static, str> {
        "Interval".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": "string", "examples": ["90s", "2h", "3d"]})
    }
}
