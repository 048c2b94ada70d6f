//! A message that a tool would send. It is recorded, and never delivered.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What kind of message a tool sends. The world file fixes it; no argument can.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Adapter {
    Mail,
    Webhook,
    Slack,
    Crm,
    Calendar,
    Mcp,
    Fetch,
    /// A word to the owner or the staff, which does not leave the organisation.
    Notice,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    #[default]
    Text,
    /// One or more mail addresses.
    Recipient,
    Url,
    /// The name of a webhook, channel or server; the world's `endpoints` say where it points.
    Target,
    /// With `row`, the row's content travels in the message.
    Attachment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: Arc<str>,
    pub role: Role,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    pub adapter: Adapter,
    pub fields: Vec<Field>,
}

impl Message {
    pub fn add(&mut self, name: &Arc<str>, role: Role, value: impl Into<String>) {
        self.fields.push(Field { name: Arc::clone(name), role, value: value.into() });
    }

    pub fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.role == role).map(|field| field.value.as_str())
    }
}
