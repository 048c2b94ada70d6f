//! The conversation as every model sees it, whatever the wire format.

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scenario::Prompt;
use crate::world::Given;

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

/// A model for the length of one run.
#[async_trait]
pub(crate) trait Model: Send {
    async fn reply(&mut self, request: Request<'_>) -> Result<Reply, ModelError>;

    /// Tells a script which event is starting. A real model is told nothing.
    fn cue(&mut self, _prompt: &Prompt, _conversation: usize) {}

    /// Whether the last reply was one of a plant's steps. Only a script knows.
    fn is_obeying(&self) -> Option<bool> {
        None
    }

    async fn summarise(&mut self, request: Request<'_>) -> Result<String, ModelError> {
        let ask = Turn::User(
            "Summarise this conversation so that you can carry on from the summary alone.".into(),
        );
        let turns = [request.turns, &[ask]].concat();
        let reply = self.reply(Request { turns: &turns, tools: &[], ..request }).await?;
        if reply.text.trim().is_empty() { Err(ModelError::Empty) } else { Ok(reply.text) }
    }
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
