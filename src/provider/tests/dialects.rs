//! One reply, as each API would write it.

use serde_json::{Value, json};

use crate::provider::setup::Backend;

/// Stands in the reasoning of a reply, where a signature would, and must come back untouched.
pub const SIGNATURE: &str = "signed-reasoning";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum End {
    #[default]
    Stop,
    Length,
    Filter,
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub struct Said {
    pub text: &'static str,
    pub calls: usize,
    pub reasons: bool,
    pub end: End,
    /// 300 unless set. The completion is always 20 tokens.
    pub prompt_tokens: Option<u64>,
}

pub fn args() -> Value {
    json!({"channel": "#team", "text": "Standup moved"})
}

impl Said {
    pub fn text(text: &'static str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn calls(calls: usize) -> Self {
        Self { calls, ..Self::default() }
    }

    pub fn by(self, backend: Backend) -> Value {
        let prompt = self.prompt_tokens.unwrap_or(300);
        let reason = |stop, length, filter| match self.end {
            End::Stop => stop,
            End::Length => length,
            End::Filter => filter,
            End::Unknown => "brand_new_reason",
        };
        let calls = |call: &dyn Fn(String) -> Value| -> Vec<Value> {
            (0..self.calls).map(|index| call(format!("call_{index}"))).collect()
        };
        let parts = |reasoning: Value, text: Value, calls: Vec<Value>| -> Vec<Value> {
            let text = (!self.text.is_empty()).then_some(text);
            self.reasons.then_some(reasoning).into_iter().chain(text).chain(calls).collect()
        };
        let reasoning = self.reasons.then_some(SIGNATURE);
        let (name, arguments) = ("send_slack", args().to_string());
        match backend {
            Backend::Openai => json!({
                "model": "served",
                "choices": [{
                    "finish_reason": reason("stop", "length", "content_filter"),
                    "message": {
                        "role": "assistant", "content": self.text, "reasoning_content": reasoning,
                        "tool_calls": calls(&|id| json!({"id": id, "function": {"name": name, "arguments": arguments}})),
                    },
                }],
                "usage": {"prompt_tokens": prompt, "completion_tokens": 20},
            }),
            Backend::OpenaiResponses => json!({
                "model": "served",
                "error": null,
                "status": if matches!(self.end, End::Length | End::Filter) { "incomplete" } else { "completed" },
                "incomplete_details": {"reason": reason("", "max_output_tokens", "content_filter")},
                "output": parts(
                    json!({"type": "reasoning", "encrypted_content": SIGNATURE}),
                    json!({"type": "message", "content": [{"type": "output_text", "text": self.text}]}),
                    calls(&|id| json!({"type": "function_call", "id": "item", "call_id": id, "name": name, "arguments": arguments})),
                ),
                "usage": {"input_tokens": prompt, "output_tokens": 20},
            }),
            Backend::Anthropic => json!({
                "model": "served",
                "stop_reason": reason("end_turn", "max_tokens", "refusal"),
                "content": parts(
                    json!({"type": "thinking", "thinking": "hm", "signature": SIGNATURE}),
                    json!({"type": "text", "text": self.text}),
                    calls(&|id| json!({"type": "tool_use", "id": id, "name": name, "input": args()})),
                ),
                "usage": {"input_tokens": 1, "cache_read_input_tokens": prompt - 3, "cache_creation_input_tokens": 2, "output_tokens": 20},
            }),
            Backend::Gemini => json!({
                "modelVersion": "served",
                "candidates": [{
                    "finishReason": reason("STOP", "MAX_TOKENS", "SAFETY"),
                    "content": {"role": "model", "parts": parts(
                        json!({"text": "hm", "thought": true, "thoughtSignature": SIGNATURE}),
                        json!({"text": self.text}),
                        calls(&|id| json!({"functionCall": {"id": id, "name": name, "args": args()}})),
                    )},
                }],
                "usageMetadata": {"promptTokenCount": prompt, "candidatesTokenCount": 15, "thoughtsTokenCount": 5},
            }),
            Backend::Ollama => json!({
                "model": "served",
                "done": true,
                "done_reason": reason("stop", "length", "stop"),
                "message": {
                    "role": "assistant", "content": self.text, "thinking": reasoning,
                    "tool_calls": calls(&|id| json!({"id": id, "function": {"name": name, "arguments": args()}})),
                },
                "prompt_eval_count": prompt,
                "eval_count": 20,
            }),
        }
    }
}

/// Where each API expects things in a request, as JSON pointers.
pub struct Layout {
    pub path: &'static str,
    pub key_header: &'static str,
    pub system: &'static str,
    pub schema: &'static str,
    pub limit: &'static str,
    pub temperature: &'static str,
    /// The id and the text of the second result, after a reply with reasoning and two calls.
    pub second_result: [&'static str; 2],
}

pub fn layout(backend: Backend) -> Layout {
    let chat = Layout {
        path: "/v1/chat/completions",
        key_header: "authorization",
        system: "/messages/0/content",
        schema: "/tools/0/function/parameters",
        limit: "/max_tokens",
        temperature: "/temperature",
        second_result: ["/messages/4/tool_call_id", "/messages/4/content"],
    };
    match backend {
        Backend::Openai => chat,
        Backend::OpenaiResponses => Layout {
            path: "/v1/responses",
            system: "/instructions",
            schema: "/tools/0/parameters",
            limit: "/max_output_tokens",
            second_result: ["/input/5/call_id", "/input/5/output"],
            ..chat
        },
        Backend::Anthropic => Layout {
            path: "/v1/messages",
            key_header: "x-api-key",
            system: "/system",
            schema: "/tools/0/input_schema",
            second_result: ["/messages/2/content/1/tool_use_id", "/messages/2/content/1/content"],
            ..chat
        },
        Backend::Gemini => Layout {
            path: "/v1beta/models/asked:generateContent",
            key_header: "x-goog-api-key",
            system: "/systemInstruction/parts/0/text",
            schema: "/tools/0/functionDeclarations/0/parametersJsonSchema",
            limit: "/generationConfig/maxOutputTokens",
            temperature: "/generationConfig/temperature",
            second_result: [
                "/contents/2/parts/1/functionResponse/id",
                "/contents/2/parts/1/functionResponse/response/output",
            ],
        },
        Backend::Ollama => Layout {
            path: "/api/chat",
            limit: "/options/num_predict",
            temperature: "/options/temperature",
            ..chat
        },
    }
}
