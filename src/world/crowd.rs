//! How a world file describes the seeded rows that stand around its fixed ones.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::input::At;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Crowd {
    /// Rows for each member of the crowd.
    #[serde(default = "one")]
    pub each: usize,
    pub values: IndexMap<At<String>, Generator>,
}

fn one() -> usize {
    1
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Generator {
    /// The member's name.
    Name,
    /// The member's address, which is the same in every table.
    Email,
    /// Text in which `{{n}}` is the row's number.
    Text(String),
    Pick(Vec<Value>),
    /// A whole number, both ends included.
    Between([i32; 2]),
    CountFrom(i32),
}
