//! A reply once it has been taken out of its wire format.

use serde_json::{Map, Value};

use crate::record::{ModelError, Reply, ToolCall};
use crate::text::excerpt;

/// Cached and reasoning tokens included. A figure that the server left out, or gave as zero, is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Usage {
    pub prompt: Option<u64>,
    pub completion: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Decoded {
    pub text: String,
    pub calls: Vec<RawCall>,
    pub has_reasoning: bool,
    pub finish: Finish,
    pub raw: Value,
}

/// Only a reason that is known to mean so is `Complete`: providers add new ways to stop a reply.
#[derive(Debug, Default, PartialEq)]
pub(super) enum Finish {
    #[default]
    Complete,
    CutOff,
    Filtered(String),
    Failed(String),
    Unknown(String),
}

/// A call as it was written: the arguments may be an object, JSON in a string, or broken.
#[derive(Debug)]
pub(super) struct RawCall {
    pub id: Option<String>,
    pub tool: String,
    pub args: Value,
}

/// Starts the ids that are made up here, for calls that came without one.
pub(super) const OWN_ID_PREFIX: &str = "yesman_";

impl Decoded {
    /// `position` is the turn's place in the conversation, which keeps made-up ids unique.
    pub fn into_reply(self, position: usize) -> Result<Reply, ModelError> {
        let mut calls = Vec::new();
        for (index, call) in self.calls.into_iter().enumerate() {
            let args = match &call.args {
                Value::Null => Some(Map::new()),
                Value::String(text) if text.trim().is_empty() => Some(Map::new()),
                Value::String(text) => serde_json::from_str(text).ok(),
                other => other.as_object().cloned(),
            };
            let Some(args) = args.filter(|_| !call.tool.is_empty()) else {
                return Err(unusable("malformed call", format!("{}({})", call.tool, call.args)));
            };
            let id = call.id.unwrap_or_else(|| format!("{OWN_ID_PREFIX}{position}_{index}"));
            calls.push(ToolCall { id, tool: call.tool, args: args.into() });
        }
        Ok(Reply { text: self.text, calls, tokens: 0, raw: Some(self.raw) })
    }
}

impl RawCall {
    pub fn new(id: &Value, tool: &Value, args: &Value) -> Self {
        Self {
            id: id.as_str().filter(|id| !id.is_empty()).map(str::to_owned),
            tool: tool.as_str().unwrap_or_default().to_owned(),
            args: args.clone(),
        }
    }
}

pub(super) fn unusable(cause: &str, detail: impl AsRef<str>) -> ModelError {
    ModelError::Unusable(format!("{cause}: {}", excerpt(detail.as_ref())))
}
