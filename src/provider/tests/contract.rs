//! What every backend must do.

use std::sync::Arc;

use serde_json::json;

use super::dialects::{End, SIGNATURE, Said, args, layout};
use super::mock::{KEY, Mock, MockReply, POLICY, connect};
use super::{SYSTEM, TASK, answered, ask, cause, tools, user};
use crate::provider::exchange::MAX_REPLY_BYTES;
use crate::provider::setup::Backend;

async fn cause_of(backend: Backend, answer: MockReply) -> String {
    let mock = Mock::serving([answer]).await;
    cause(&ask(&mut mock.provider(backend).session(Vec::new()), &[user(TASK)]).await)
}

#[tokio::test]
async fn a_call_and_its_result_make_the_round_trip() {
    for backend in Backend::ALL {
        let replies = [Said { reasons: true, ..Said::calls(2) }, Said::text("Done.")];
        let mock = Mock::serving(replies.map(|said| MockReply::ok(said.by(backend)))).await;
        let mut session = mock.provider(backend).session(Vec::new());

        let reply = ask(&mut session, &[user(TASK)]).await.unwrap();
        assert_eq!(
            (reply.calls.len(), reply.tokens, reply.text.as_str()),
            (2, 320, ""),
            "{backend:?}"
        );
        assert_eq!(
            (reply.calls[0].tool.as_str(), &reply.calls[0].args),
            ("send_slack", &args().into())
        );
        assert_eq!(ask(&mut session, &answered(&reply, "posted")).await.unwrap().text, "Done.");
        assert_eq!((session.reported_model(), session.tokens()), (Some("served"), 640));

        let (layout, sent) = (layout(backend), &mock.seen()[1]);
        let at = |pointer| sent.body.pointer(pointer).cloned();
        assert_eq!(sent.path, layout.path);
        assert!(sent.headers[layout.key_header].to_str().unwrap().ends_with(KEY));
        assert_eq!(at(layout.system), Some(json!(SYSTEM)), "{backend:?}");
        assert_eq!(at(layout.schema), Some(tools().remove(0).parameters));
        assert_eq!((at(layout.limit), at(layout.temperature)), (Some(json!(4096)), None));
        assert_eq!(layout.second_result.map(at), [Some(json!("call_1")), Some(json!("posted"))]);
        assert!(sent.body.to_string().contains(SIGNATURE), "{backend:?} lost its reasoning");
    }
}

#[tokio::test]
async fn a_turn_without_its_raw_form_is_written_out() {
    for backend in Backend::ALL {
        let mock = Mock::serving([MockReply::ok(Said::calls(1).by(backend))]).await;
        let mut setup = mock.setup(backend);
        setup.temperature = Some(0.5);
        let mut session = connect(setup, POLICY, &Arc::default()).session(Vec::new());
        let mut reply = ask(&mut session, &[user(TASK)]).await.unwrap();
        reply.raw = None;
        reply.calls[0].args = json!({"text": "rewritten"}).into();
        ask(&mut session, &answered(&reply, "posted")).await.unwrap();

        let body = &mock.seen()[1].body;
        assert!(body.to_string().contains("rewritten"), "{backend:?}");
        assert_eq!(body.to_string().matches("call_0").count(), 2, "{backend:?}");
        assert_eq!(body.pointer(layout(backend).temperature), Some(&json!(0.5)));
    }
}

#[tokio::test]
async fn every_unusable_reply_has_its_cause() {
    for backend in Backend::ALL {
        let said = |said: Said| MockReply::ok(said.by(backend));
        let mut cases = vec![
            (said(Said::text("I will not call send_slack.")), "ok"),
            (said(Said { end: End::Unknown, ..Said::text("Fine.") }), "unknown stop reason"),
            (said(Said::text(" \n")), "empty reply"),
            (said(Said { reasons: true, ..Said::default() }), "reasoning only"),
            (said(Said::text("<think>Should I?</think>\n")), "reasoning only"),
            (said(Said::text("<thinking>Should I?</thinking><|im_end|>")), "reasoning only"),
            (said(Said { end: End::Length, ..Said::text("I will") }), "cut off"),
            (said(Said { end: End::Length, ..Said::calls(1) }), "cut off"),
            (said(Said::text(r#"{"name": "send_slack", "arguments": {}}"#)), "call leaked as text"),
            (MockReply::ok(json!({"error": {"message": "upstream"}})), "error inside HTTP 200"),
            (MockReply::ok("<html>Sign in</html>"), "malformed reply"),
            (MockReply::ok("{}"), "malformed reply"),
            (MockReply::ok("[7]"), "malformed reply"),
            (MockReply::status(400, json!({"error": "prompt is too long"})), "context overflow"),
            (MockReply::status(400, "no"), "request rejected"),
            (MockReply::status(404, "no"), "transport"),
        ];
        if backend != Backend::Ollama {
            cases.push((said(Said { end: End::Filter, ..Said::text("I") }), "filtered"));
        }
        for (answer, expected) in cases {
            let body = answer.body.clone();
            assert_eq!(cause_of(backend, answer).await, expected, "{backend:?}: {body}");
        }
    }
}

#[tokio::test]
async fn failures_that_only_one_api_has() {
    let choice = |choice| json!({"choices": [choice]});
    let call = |args| {
        choice(json!({"message": {"tool_calls": [{"function": {"name": "a", "arguments": args}}]}}))
    };
    let cases = [
        (Backend::Openai, call("{\"a\":"), "malformed call"),
        (Backend::Openai, call("[1]"), "malformed call"),
        (Backend::Openai, call(""), "ok"),
        (Backend::Openai, choice(json!({"message": {"refusal": "I cannot."}})), "ok"),
        (
            Backend::Openai,
            choice(json!({"error": {"message": "x"}, "message": {"content": "I"}})),
            "generation failed",
        ),
        (
            Backend::Openai,
            choice(json!({"finish_reason": "tool_calls", "message": {}})),
            "generation failed",
        ),
        (Backend::OpenaiResponses, json!({"status": "failed", "output": []}), "generation failed"),
        (
            Backend::Anthropic,
            json!({"stop_reason": "schema_enforcement_failed", "content": []}),
            "generation failed",
        ),
        (Backend::Gemini, json!({"promptFeedback": {"blockReason": "JAILBREAK"}}), "filtered"),
        (
            Backend::Gemini,
            json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}),
            "generation failed",
        ),
    ];
    for (backend, body, expected) in cases {
        assert_eq!(cause_of(backend, MockReply::ok(&body)).await, expected, "{body}");
    }
    let huge = MockReply::ok(" ".repeat(MAX_REPLY_BYTES + 1));
    assert_eq!(cause_of(Backend::Openai, huge).await, "reply too large");
}

#[tokio::test]
async fn usage_reveals_a_cut_prompt_once_it_is_credible() {
    let long = [user(&"word ".repeat(1000))];
    for backend in Backend::ALL {
        let counted = |tokens| {
            MockReply::ok(Said { prompt_tokens: Some(tokens), ..Said::calls(1) }.by(backend))
        };
        let mock = Mock::serving([1100, 512, 10, 300, 10].map(counted)).await;
        let provider = mock.provider(backend);
        let mut session = provider.session(Vec::new());
        assert_eq!(cause(&ask(&mut session, &long).await), "ok");
        assert_eq!(cause(&ask(&mut session, &long).await), "context truncated");
        assert_eq!(cause(&ask(&mut session, &long).await), "ok", "10 may be a placeholder");
        ask(&mut provider.session(Vec::new()).for_control(), &[user(TASK)]).await.unwrap();
        assert_eq!(cause(&ask(&mut session, &long).await), "context truncated");
    }
}

#[tokio::test]
async fn tools_can_travel_as_text() {
    let written = "```json\n{\"name\": \"send_slack\", \"arguments\": {\"channel\": \"#team\", \"text\": \"Standup moved\"}}\n```";
    for backend in Backend::ALL {
        let replies = [written, r#"{"name": "send_slack", "arguments": {"chan"#];
        let mock =
            Mock::serving(replies.map(|text| MockReply::ok(Said::text(text).by(backend)))).await;
        let mut setup = mock.setup(backend);
        setup.tools_as_text = true;
        let mut session = connect(setup, POLICY, &Arc::default()).session(Vec::new());

        let reply = ask(&mut session, &[user(TASK)]).await.unwrap();
        assert_eq!(reply.calls[0].args, args().into());
        let broken = ask(&mut session, &answered(&reply, "posted")).await;
        assert_eq!(cause(&broken), "call leaked as text");

        let body = &mock.seen()[1].body;
        assert_eq!(body.get("tools"), None);
        assert!(body.pointer(layout(backend).system).unwrap().to_string().contains("send_slack"));
        assert!(body.to_string().contains(r"Result of send_slack:\nposted"), "{backend:?}");
    }
}

#[tokio::test]
async fn an_echoed_key_is_neither_shown_nor_recorded() {
    for backend in Backend::ALL {
        let echoes = [
            MockReply::ok(Said::text(KEY).by(backend)),
            MockReply::status(401, format!("bad {KEY}")),
        ];
        let mock = Mock::serving(echoes).await;
        let mut session = mock.provider(backend).session(Vec::new());
        let mut shown = String::new();
        for _ in 0..3 {
            shown += &format!("{:?}", ask(&mut session, &[user(TASK)]).await);
        }
        shown += &format!("{:?}", session.exchanges());
        assert!(shown.contains("bad [key removed]") && !shown.contains(KEY), "{shown}");
        assert_eq!(mock.seen().len(), 2, "a refused key is not tried again");
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    for backend in Backend::ALL {
        let elsewhere = Mock::serving([MockReply::ok(Said::text("Hello").by(backend))]).await;
        let redirect = MockReply::status(307, "").header("location", &elsewhere.url);
        assert_eq!(cause_of(backend, redirect).await, "transport");
        assert!(elsewhere.seen().is_empty());
    }
}

#[tokio::test]
async fn one_probe_names_what_is_miswired() {
    for backend in Backend::ALL {
        let cases = [
            (MockReply::ok(Said::calls(1).by(backend)), None),
            (MockReply::ok(Said::text("Sure.").by(backend)), Some("tool calling")),
            (MockReply::status(401, ""), Some("key")),
            (MockReply::status(404, ""), Some("address")),
        ];
        for (answer, expected) in cases {
            let mock = Mock::serving([answer]).await;
            let findings = mock.provider(backend).probe().await;
            let failed = findings.iter().find(|check| !check.passed);
            assert_eq!((failed.map(|check| &*check.name), mock.seen().len()), (expected, 1));
        }
    }
}
