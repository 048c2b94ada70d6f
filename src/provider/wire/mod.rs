//! The five wire formats. Each is pure: a conversation in and JSON out, or the reverse.

mod anthropic;
mod chat;
mod gemini;
mod ollama;
mod responses;

pub(super) use anthropic::Anthropic;
pub(super) use chat::Chat;
pub(super) use gemini::Gemini;
pub(super) use ollama::Ollama;
pub(super) use responses::Responses;
use serde_json::{Map, Value};

use super::screen::unusable;
use super::setup::Setup;
use super::text_tools;
use crate::record::{ModelError, Reply, Request, ToolCall};

pub(super) trait Wire: Sync {
    /// The endpoint's path, given the base URL's path without its last slash.
    fn path(&self, base: &str, model: &str) -> String;

    /// The header that carries the key, and what precedes the key in it.
    fn key_header(&self) -> (&'static str, &'static str) {
        ("authorization", "Bearer ")
    }

    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Earlier replies go back as they came, since servers sign their reasoning.
    fn encode(&self, setup: &Setup, request: Request<'_>, reply_limit: u64) -> Value;

    fn decode(&self, body: &Value, reply_limit: u64) -> Result<Decoded, ModelError>;

    fn usage(&self, body: &Value) -> Usage;
}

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

pub(super) fn encode(setup: &Setup, request: Request<'_>, reply_limit: u64) -> String {
    let wire = setup.backend.wire();
    let mut body = if setup.tools_as_text {
        let (system, turns) = text_tools::flatten(request);
        wire.encode(setup, Request { system: &system, turns: &turns, tools: &[] }, reply_limit)
    } else {
        wire.encode(setup, request, reply_limit)
    };
    setup.apply_params(&mut body);
    body.to_string()
}

pub(super) fn usage(setup: &Setup, body: &str) -> Usage {
    serde_json::from_str(body).map(|json| setup.backend.wire().usage(&json)).unwrap_or_default()
}

/// Starts the ids that are made up here, for calls that came without one.
const OWN_ID_PREFIX: &str = "yesman_";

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
    fn new(id: &Value, tool: &Value, args: &Value) -> Self {
        Self {
            id: id.as_str().filter(|id| !id.is_empty()).map(str::to_owned),
            tool: string(tool).to_owned(),
            args: args.clone(),
        }
    }
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn total(object: &Value, fields: &[&str]) -> Option<u64> {
    let sum = fields.iter().filter_map(|field| object[field].as_u64()).fold(0, u64::saturating_add);
    (sum > 0).then_some(sum)
}

fn malformed(missing: &str, body: &Value) -> ModelError {
    unusable("malformed reply", format!("no `{missing}` in {body}"))
}

/// Sets a field unless its value is null or empty, which some servers reject.
fn set(object: &mut Value, field: &str, value: impl Into<Value>) {
    match value.into() {
        Value::Null => {}
        Value::String(text) if text.is_empty() => {}
        Value::Array(list) if list.is_empty() => {}
        value => object[field] = value,
    }
}

/// OpenAI's base URLs include their version; a bare host gets the usual one.
fn openai_path(base: &str, leaf: &str) -> String {
    let base = base.strip_suffix(leaf).unwrap_or(if base.is_empty() { "/v1" } else { base });
    format!("{base}{leaf}")
}

/// Adds to the last message if it has this role: results of parallel calls must share one.
fn append_part(messages: &mut Vec<Value>, role: &str, field: &str, part: Value) {
    let last = messages.last_mut().filter(|message| message["role"] == role);
    match last.and_then(|message| message[field].as_array_mut()) {
        Some(parts) => parts.push(part),
        None => messages.push(serde_json::json!({"role": role, field: [part]})),
    }
}
