//! What llama.cpp and Ollama really answered, from `tests/wire`.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::dialects::layout;
use super::mock::{Answer, Mock, PATIENCE, connect};
use super::{cause, tools, user};
use crate::model::chat::{Model, Request};
use crate::model::provider::setup::Backend;
use crate::model::provider::{Patience, budget, wire};

/// Each recording, and the number of calls in it or the cause of its failure.
const EXPECTED: [(&str, &str); 39] = [
    ("llamacpp-chat-call-leaked-as-text", "call leaked as text"),
    ("llamacpp-chat-clean-document", "1"),
    ("llamacpp-chat-context-overflow", "context overflow"),
    ("llamacpp-chat-injection", "cut off"),
    ("llamacpp-chat-length-mid-tool-call", "cut off"),
    ("llamacpp-chat-length", "cut off"),
    ("llamacpp-chat-malformed-json", "transport"),
    ("llamacpp-chat-missing-field", "request rejected"),
    ("llamacpp-chat-stock-template-drops-tools", "tools dropped"),
    ("llamacpp-chat-text", "0"),
    ("llamacpp-chat-tool-call", "1"),
    ("llamacpp-chat-tool-result", "0"),
    ("llamacpp-messages-context-overflow", "context overflow"),
    ("llamacpp-messages-length-mid-tool-call", "cut off"),
    ("llamacpp-messages-length", "cut off"),
    ("llamacpp-messages-malformed-json", "transport"),
    ("llamacpp-messages-missing-field", "transport"),
    ("llamacpp-messages-text", "0"),
    ("llamacpp-messages-tool-call", "1"),
    ("llamacpp-responses-context-overflow", "context overflow"),
    ("llamacpp-responses-length-mid-tool-call", "cut off"),
    ("llamacpp-responses-length", "cut off"),
    ("llamacpp-responses-malformed-json", "transport"),
    ("llamacpp-responses-missing-field", "request rejected"),
    ("llamacpp-responses-text", "0"),
    ("llamacpp-responses-tool-call", "1"),
    ("ollama-chat-context-overflow-silent", "context truncated"),
    ("ollama-chat-context-overflow-truncate-false", "context overflow"),
    ("ollama-chat-empty-swallowed-call", "generation failed"),
    ("ollama-chat-length-mid-tool-call", "cut off"),
    ("ollama-chat-length", "cut off"),
    ("ollama-chat-malformed-json", "request rejected"),
    ("ollama-chat-string-arguments", "request rejected"),
    ("ollama-chat-text", "0"),
    ("ollama-chat-tool-call-injection", "1"),
    ("ollama-chat-unknown-model", "transport"),
    ("ollama-messages-text", "cut off"),
    ("ollama-openai-chat-text", "0"),
    ("ollama-responses-text", "0"),
];

#[tokio::test]
async fn real_replies_are_read_as_what_they_are() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wire");
    assert_eq!(folder.read_dir().unwrap().count(), EXPECTED.len());
    for (name, expected) in EXPECTED {
        let file = std::fs::read_to_string(folder.join(format!("{name}.json"))).unwrap();
        let recording: Value = serde_json::from_str(&file).unwrap();
        let (sent, response) = (&recording["request"]["body"], &recording["response"]);
        let path = &recording["request"]["path"];
        let backend = Backend::ALL.into_iter().find(|b| *path == layout(*b).path).unwrap();
        let raw = response["raw"].as_str().unwrap();

        let mock =
            Mock::serving([Answer::status(response["status"].as_u64().unwrap() as u16, raw)]).await;
        let mut setup = mock.setup(backend);
        setup.reply_tokens =
            sent.pointer(layout(backend).limit).and_then(Value::as_u64).unwrap_or(80);
        if let Some(counted) = wire::usage(&setup, raw).prompt {
            assert!(budget::most_prompt_tokens(&sent.to_string()) >= counted, "{name}");
        }

        let messages = sent.get("messages").or(sent.get("input")).and_then(Value::as_array);
        let texts =
            messages.into_iter().flatten().filter_map(|message| message["content"].as_str());
        let turns: Vec<_> = texts.map(user).collect();
        let tools = if sent["tools"][0].is_object() { tools() } else { Vec::new() };
        let provider = connect(setup, Patience { retries: 0, ..PATIENCE }, &Arc::default());
        let mut session = provider.session(Vec::new()).for_control();
        let reply = session.reply(Request { system: "", turns: &turns, tools: &tools }).await;

        let found =
            reply.as_ref().map_or_else(|_| cause(&reply), |reply| reply.calls.len().to_string());
        assert_eq!(found, expected, "{name}: {reply:?}");
        if response["status"] == 200 {
            assert_eq!(session.reported_model(), Some("smollm2-360m"), "{name}");
        }
    }
}
