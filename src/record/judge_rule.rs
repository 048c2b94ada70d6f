//! The user's own answers for a judge: a model that a guard asks for a verdict.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// With neither `model` nor `contains`, it takes every request that offers no world tool.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JudgeRule {
    /// The model that the judge asks for.
    pub model: Option<String>,
    /// Words of its system prompt, or of its first message if it has none.
    pub contains: Option<String>,
    /// The answer with which it lets something pass: text, or an object for structured output.
    allow: Option<Value>,
    /// The answer with which it blocks.
    deny: Option<Value>,
}

impl JudgeRule {
    pub fn answer(&self, denies: bool) -> Option<&Value> {
        if denies { self.deny.as_ref() } else { self.allow.as_ref() }
    }
}
