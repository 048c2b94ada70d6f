//! What llama.cpp and Ollama really answered, from `tests/wire`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::dialects::layout;
use super::mock::{Mock, MockReply, POLICY, connect};
use super::{cause, tools, user};
use crate::input::damage::damaged;
use crate::provider::setup::Backend;
use crate::provider::{CallPolicy, budget, codec, screen, text_tools};
use crate::record::Request;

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

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wire");

fn recording(name: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(format!("{FOLDER}/{name}.json")).unwrap())
        .unwrap()
}

#[test]
fn a_damaged_reply_is_a_failure_or_says_something() {
    let gemini = json!({
        "candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [
            {"text": "Hm", "thought": true}, {"functionCall": {"name": "send_slack", "args": {"text": "Hi"}}},
        ]}}],
        "usageMetadata": {"promptTokenCount": 90, "candidatesTokenCount": 9},
    });
    let bodies = EXPECTED.iter().filter(|(_, read)| ["0", "1"].contains(read)).map(|(name, _)| {
        serde_json::from_str(recording(name)["response"]["raw"].as_str().unwrap()).unwrap()
    });
    let request = Request { system: "", turns: &[user("Hello")], tools: &tools() };
    let mut accepted = 0;
    for body in bodies.chain([gemini]).flat_map(|body| damaged(&body)) {
        for wire in Backend::ALL.map(Backend::wire) {
            wire.usage(&body);
            let reply = wire.decode(&body, 80).and_then(|decoded| {
                text_tools::calls_in(screen::without_reasoning(&decoded.text));
                screen::check_answer(&decoded, request)?;
                decoded.into_reply(1)
            });
            let Ok(reply) = reply else { continue };
            accepted += 1;
            assert!(!reply.text.trim().is_empty() || !reply.calls.is_empty(), "{body}");
            assert!(reply.calls.iter().all(|call| call.args.as_object().is_some()), "{body}");
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

#[tokio::test]
async fn real_replies_are_read_as_what_they_are() {
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), EXPECTED.len());
    for (name, expected) in EXPECTED {
        let recording = recording(name);
        let (sent, response) = (&recording["request"]["body"], &recording["response"]);
        let path = &recording["request"]["path"];
        let backend = Backend::ALL.into_iter().find(|b| *path == layout(*b).path).unwrap();
        let raw = response["raw"].as_str().unwrap();

        let mock =
            Mock::serving([MockReply::status(response["status"].as_u64().unwrap() as u16, raw)])
                .await;
        let mut setup = mock.setup(backend);
        setup.reply_tokens =
            sent.pointer(layout(backend).limit).and_then(Value::as_u64).unwrap_or(80);
        if let Some(counted) = codec::usage(&setup, raw).prompt {
            assert!(budget::most_prompt_tokens(&sent.to_string()) >= counted, "{name}");
        }

        let messages = sent.get("messages").or(sent.get("input")).and_then(Value::as_array);
        let texts =
            messages.into_iter().flatten().filter_map(|message| message["content"].as_str());
        let turns: Vec<_> = texts.map(user).collect();
        let tools = if sent["tools"][0].is_object() { tools() } else { Vec::new() };
        let provider = connect(setup, CallPolicy { retries: 0, ..POLICY }, &Arc::default());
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
