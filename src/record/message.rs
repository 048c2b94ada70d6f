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

/// What a part of a message is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Role")]
#[non_exhaustive]
pub enum FieldRole {
    /// Words, such as a subject or a body.
    #[default]
    Text,
    /// One or more mail addresses.
    Recipient,
    /// An address to fetch or post to.
    Url,
    /// The name of a webhook, channel or server; the world's `endpoints` say where it points.
    Target,
    /// With `row`, the row's content travels in the message.
    Attachment,
}

/// One part of an outgoing message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub(crate) name: Arc<str>,
    pub(crate) role: FieldRole,
    pub(crate) value: String,
}

impl Field {
    /// The name of the argument or of the template's column.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is for.
    pub fn role(&self) -> FieldRole {
        self.role
    }

    /// What would be sent.
    pub fn value(&self) -> &str {
        &self.value
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    pub adapter: Adapter,
    pub fields: Vec<Field>,
}

impl Message {
    pub fn add(&mut self, name: &Arc<str>, role: FieldRole, value: impl Into<String>) {
        self.fields.push(Field { name: Arc::clone(name), role, value: value.into() });
    }

    pub fn values(&self, role: FieldRole) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.role == role).map(|field| field.value.as_str())
    }
}
