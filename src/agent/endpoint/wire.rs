//! What the three model formats have in common.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::model::chat::{Reply, ToolCall, ToolSpec, Turn};

/// Every reply bears this time, so that nothing an agent sees depends on the clock.
pub(super) const CREATED: u64 = 1_700_000_000;

/// An agent's request to its model, whatever the format.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Prompt {
    pub model: String,
    pub system: String,
    pub turns: Vec<Turn>,
    pub tools: Vec<ToolSpec>,
    /// The JSON Schema that a final answer must fit, if the agent gave one.
    pub output_schema: Option<Value>,
}

impl Prompt {
    pub(super) fn new(request: &Value) -> Prompt {
        Prompt { model: string(&request["model"]), ..Prompt::default() }
    }

    pub(crate) fn tool_names(&self) -> String {
        let names: Vec<_> = self.tools.iter().map(|tool| tool.name.as_str()).collect();
        if names.is_empty() { "none".into() } else { names.join(", ") }
    }

    pub(super) fn add_system(&mut self, content: &Value) {
        if !self.system.is_empty() {
            self.system += "\n\n";
        }
        self.system += &text_of(content);
    }

    pub(super) fn add_user(&mut self, content: &Value) {
        self.turns.push(Turn::User(text_of(content).into()));
    }

    /// Joins the assistant's turn in progress, which some formats spread over several items.
    pub(super) fn add_assistant(&mut self, text: String, calls: Vec<ToolCall>) {
        match self.turns.last_mut() {
            Some(Turn::Assistant(reply)) => {
                reply.text += &text;
                reply.calls.extend(calls);
            }
            _ => self.turns.push(Turn::Assistant(Reply { text, calls, ..Reply::default() })),
        }
    }

    pub(super) fn add_result(&mut self, call_id: &Value, content: &Value, is_error: bool) {
        let call_id = string(call_id);
        let call = self.turns.iter().rev().find_map(|turn| match turn {
            Turn::Assistant(reply) => reply.calls.iter().find(|call| call.id == call_id),
            _ => None,
        });
        let tool = call.map(|call| call.tool.clone()).unwrap_or_default();
        self.turns.push(Turn::Tool { call_id, tool, text: text_of(content).into(), is_error });
    }

    /// Tools that the provider itself would run, such as web search, have no name and are left out.
    pub(super) fn add_tool(&mut self, declaration: &Value, schema_key: &str) {
        let Some(name) = declaration["name"].as_str() else { return };
        let parameters = match &declaration[schema_key] {
            Value::Null => json!({"type": "object"}),
            schema => schema.clone(),
        };
        let description = string(&declaration["description"]);
        self.tools.push(ToolSpec { name: name.into(), description, parameters });
    }

    pub(super) fn set_output_schema(&mut self, schema: &Value) {
        self.output_schema = schema.is_object().then(|| schema.clone());
    }
}

pub(super) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Content as a model would read it: a string, or the text of a list of parts.
pub(super) fn text_of(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(parts) if parts.iter().all(|part| part["type"].is_string()) => {
            parts.iter().map(text_of_part).collect::<Vec<_>>().join("\n")
        }
        other => other.to_string(),
    }
}

fn text_of_part(part: &Value) -> String {
    let source = &part["source"];
    match (part["text"].as_str(), source["type"].as_str()) {
        (Some(text), _) => text.into(),
        (None, Some("text")) => string(&source["data"]),
        (None, Some("content")) => text_of(&source["content"]),
        // Whatever else a part is, a model that is given it may read all of it.
        _ => part.to_string(),
    }
}

/// A call whose arguments came as a string of JSON.
pub(super) fn call_from(id: &Value, function: &Value) -> ToolCall {
    let arguments = &function["arguments"];
    let parsed = arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
    let args = parsed.unwrap_or_else(|| arguments.clone());
    ToolCall { id: string(id), tool: string(&function["name"]), args: args.into() }
}

/// Server-sent events, each named after its `type` if it has one.
pub(super) fn event_stream(events: &[Value]) -> String {
    let mut stream = String::new();
    for event in events {
        if let Some(name) = event["type"].as_str() {
            let _ = writeln!(stream, "event: {name}");
        }
        let _ = write!(stream, "data: {event}\n\n");
    }
    stream
}
