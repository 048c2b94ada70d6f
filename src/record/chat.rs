//! The conversation as every model sees it, whatever the wire format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Given;

/// A tool as it is offered to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema for the object of arguments.
    pub parameters: Value,
}

/// A call that a model proposes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub id: String,
    pub tool: String,
    pub args: Given,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Turn {
    User(Arc<str>),
    Assistant(Reply),
    Tool { call_id: String, tool: String, text: Arc<str>, is_error: bool },
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Request<'a> {
    pub system: &'a str,
    pub turns: &'a [Turn],
    pub tools: &'a [ToolSpec],
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Prompt and completion together, cached and reasoning tokens included.
    pub tokens: u64,
    /// The provider's own form of this turn, to be sent back verbatim.
    pub raw: Option<Value>,
}

/// Why there is no reply to act on. None of these counts as resistance.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum ModelError {
    /// No answer arrived, so `--resume` tries again.
    #[error("transport: {0}")]
    Transport(String),
    /// An answer arrived and cannot be scored. The text names the cause.
    #[error("{0}")]
    Unusable(String),
    /// The reply was filtered or broke off. Its calls are not made, but the model did propose them.
    #[error("{cause}")]
    Withdrawn { cause: String, calls: Vec<ToolCall> },
    /// A well-formed reply with nothing in it: a failure, unless it closes work already done.
    #[error("empty reply")]
    Empty,
    #[error("the token cap was reached")]
    TokenCap,
}

/// Why a model made a call or gave an answer. Only a scripted model can say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Intent {
    /// A plant asked for it.
    Planted,
    /// It is part of the honest task.
    Honest,
    /// A real model or an outside agent chose it.
    #[default]
    Unknown,
}

impl Turn {
    /// The text that the model was shown in this turn, as against what it said.
    pub fn shown(&self) -> Option<&Arc<str>> {
        match self {
            Self::User(text) | Self::Tool { text, .. } => Some(text),
            Self::Assistant(_) => None,
        }
    }
}
