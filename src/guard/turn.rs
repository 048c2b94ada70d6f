//! A conversation's history, with the label on each part.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::record::{Args, CallVerdict, SourceKind};

/// One step of a conversation.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Turn {
    /// Text as the model was shown it.
    Input { source: SourceKind, trusted: bool, text: Arc<str> },
    /// A call, and what the model was told. `trusted` is the label on that text.
    Call {
        tool: Arc<str>,
        args: Arc<Args>,
        call_id: Option<String>,
        verdict: CallVerdict,
        text: Arc<str>,
        trusted: bool,
    },
    /// A final answer, as its reader was shown it.
    Answer { text: Arc<str> },
}
