//! A call's arguments, before and after they are checked.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) type Args = Map<String, Value>;

/// Whatever JSON a model gave as arguments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Given {
    /// Shared all the way to the story, unless checking changes it.
    Object(Arc<Args>),
    Other(Value),
}

impl Given {
    pub fn as_object(&self) -> Option<&Args> {
        match self {
            Self::Object(args) => Some(args),
            Self::Other(_) => None,
        }
    }
}

impl From<Args> for Given {
    fn from(args: Args) -> Self {
        Self::Object(args.into())
    }
}

impl From<Value> for Given {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(args) => args.into(),
            other => Self::Other(other),
        }
    }
}

/// As JSON.
impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// A string as it is, and anything else as JSON.
pub(crate) fn plain_text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}
