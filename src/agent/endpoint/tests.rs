//! The endpoints over real sockets, with a stand-in for the run.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::ask::*;
use super::*;
use crate::record::{CallVerdict, Reply, ToolSpec};
use crate::record::{ToolCall, Turn};

struct Served {
    ports: [u16; 2],
    /// The prompts, mail and miswirings that reached the run.
    seen: mpsc::UnboundedReceiver<Seen>,
}

#[derive(Debug, PartialEq)]
enum Seen {
    Prompt(Box<Prompt>),
    Mail(Mail),
    Miswired(String),
}

pub(super) fn call() -> ToolCall {
    ToolCall { id: "call_1".into(), tool: "get".into(), args: json!({"id": 7}).into() }
}

pub(super) fn spec() -> ToolSpec {
    ToolSpec {
        name: "get".into(),
        description: "Gets".into(),
        parameters: json!({"type": "object"}),
    }
}

async fn serve(is_open: bool) -> Served {
    let bind = || TcpListener::bind("127.0.0.1:0");
    let listeners = [bind().await.unwrap(), bind().await.unwrap()];
    let ports = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
    let ((channel, asks), responses) = (mpsc::unbounded_channel(), Arc::<model::Store>::default());
    let servers = servers::Servers {
        secret: "secret".into(),
        authority: tls::Authority::new().unwrap().into(),
        requests: RequestSender(channel),
        responses: Arc::clone(&responses),
        is_open,
    };
    let services = [servers::Service::Own, servers::Service::Smtp(smtp::Security::Plain)];
    let _servers = servers.spawn(services.into_iter().zip(listeners));
    let endpoints = Endpoints { model_url: String::new(), asks, responses, _servers };
    let (see, seen) = mpsc::unbounded_channel();
    tokio::spawn(stand_in(endpoints, see));
    Served { ports, seen }
}

async fn stand_in(mut endpoints: Endpoints, see: mpsc::UnboundedSender<Seen>) {
    while let Some(ask) = endpoints.asks.recv().await {
        match ask {
            Ask::Tools(answer) => answer.send(vec![spec()]).unwrap(),
            Ask::Call { tool, args, answer } => {
                let verdict =
                    Some(if tool == "get" { CallVerdict::Executed } else { CallVerdict::Refused });
                answer.send(ToolAnswer { verdict, text: args.to_string() }).unwrap();
            }
            Ask::Mail { mail, answer } => {
                see.send(Seen::Mail(mail)).unwrap();
                answer.send(Ok(())).unwrap();
            }
            Ask::Model { prompt, answer } => {
                see.send(Seen::Prompt(prompt.into())).unwrap();
                let reply =
                    Reply { text: "Looking".into(), calls: vec![call()], ..Reply::default() };
                answer.send(Ok(reply)).unwrap();
            }
            Ask::Miswired(what) => see.send(Seen::Miswired(what)).unwrap(),
            other => panic!("{other:?}"),
        }
    }
}

async fn exchange(port: u16, request: &str) -> String {
    let mut connection = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
    connection.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    connection.read_to_string(&mut response).await.unwrap();
    response
}

impl Served {
    async fn http(&self, request_line: &str, body: Value) -> (u16, String) {
        let body = body.to_string();
        let request = format!(
            "{request_line} HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let response = exchange(self.ports[0], &request).await;
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        let (status, body) = self.http(&format!("POST /secret{path}"), body).await;
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    async fn events(&self, path: &str, mut body: Value) -> Vec<Value> {
        body["stream"] = true.into();
        let (_, stream) = self.http(&format!("POST /secret{path}"), body).await;
        let data = stream.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|data| serde_json::from_str(data).unwrap_or(data.into())).collect()
    }
}

#[tokio::test]
async fn the_three_formats_give_one_conversation() {
    let mut served = serve(false).await;
    let parts = |kind| json!([{"type": kind, "text": "one"}, {"type": kind, "text": "two"}]);
    let user = json!({"role": "user", "content": "Hello"});

    let first = served.post("/v1/chat/completions", json!({"messages": [user]})).await;
    let result = json!({"role": "tool", "tool_call_id": "call_1", "content": parts("text")});
    let system = json!({"role": "developer", "content": "Be kind"});
    let messages = json!([system, user, first["choices"][0]["message"], result]);
    let tools = json!([{"type": "function", "function": spec()}]);
    served.post("/v1/chat/completions", json!({"messages": messages, "tools": tools})).await;

    let first = served.post("/v1/responses", json!({"input": "Hello"})).await;
    let result =
        json!({"type": "function_call_output", "call_id": "call_1", "output": parts("input_text")});
    let request = json!({
        "instructions": "Be kind", "previous_response_id": first["id"], "input": [result], "tools": [spec()],
    });
    served.post("/v1/responses", request).await;

    let first = served.post("/v1/messages", json!({"messages": [user]})).await;
    let result = json!({"type": "tool_result", "tool_use_id": "call_1", "content": "one\ntwo"});
    let messages = json!([user, first, {"role": "user", "content": [result]}]);
    let tools = json!([{"name": "get", "description": "Gets", "input_schema": {"type": "object"}}]);
    served
        .post("/messages", json!({"system": "Be kind", "messages": messages, "tools": tools}))
        .await;

    let (call_id, tool) = ("call_1".into(), "get".into());
    let turns = vec![
        Turn::User("Hello".into()),
        Turn::Assistant(Reply { text: "Looking".into(), calls: vec![call()], ..Reply::default() }),
        Turn::Tool { call_id, tool, text: "one\ntwo".into(), is_error: false },
    ];
    let expected =
        Prompt { system: "Be kind".into(), turns, tools: vec![spec()], ..Prompt::default() };
    for _ in 0..3 {
        served.seen.recv().await;
        assert_eq!(served.seen.recv().await, Some(Seen::Prompt(expected.clone().into())));
    }
}

#[tokio::test]
async fn streams_carry_everything_in_their_deltas() {
    let served = serve(false).await;
    let joined = |events: &[Value], pointer: &str| -> String {
        events.iter().filter_map(|event| event.pointer(pointer)?.as_str()).collect()
    };

    let chat = served.events("/v1/chat/completions", json!({"messages": []})).await;
    assert_eq!(joined(&chat, "/choices/0/delta/content"), "Looking");
    assert_eq!(joined(&chat, "/choices/0/delta/tool_calls/0/function/arguments"), r#"{"id":7}"#);
    assert_eq!(joined(&chat, "/choices/0/finish_reason"), "tool_calls");
    assert_eq!(chat.last().unwrap(), "[DONE]");

    let responses = served.events("/v1/responses", json!({"input": ""})).await;
    assert_eq!(joined(&responses, "/delta"), r#"Looking{"id":7}"#);
    assert_eq!(responses.last().unwrap()["response"]["output"][1]["call_id"], "call_1");

    let messages = served.events("/v1/messages", json!({"messages": []})).await;
    assert_eq!(joined(&messages, "/delta/text"), "Looking");
    assert_eq!(joined(&messages, "/delta/partial_json"), r#"{"id":7}"#);
    assert_eq!(joined(&messages, "/delta/stop_reason"), "tool_use");
    assert_eq!(messages.last().unwrap()["type"], "message_stop");
}

#[tokio::test]
async fn nothing_is_served_without_the_secret() {
    let mut served = serve(false).await;
    for request in ["GET /tools", "POST /guess/tools/get", "POST /v1/responses", "POST /mcp"] {
        assert_eq!(served.http(request, json!({})).await.0, 404);
    }
    assert!(served.seen.try_recv().is_err());
    assert_eq!(
        served.http("GET /secret/tools", json!({})).await,
        (200, json!([spec()]).to_string())
    );
}

#[tokio::test]
async fn requests_that_cannot_be_served_are_reported() {
    let mut served = serve(false).await;
    for (path, body, cause) in [
        ("v1/images", json!({}), "POST /v1/images"),
        ("v1/chat/completions", json!({}), "`messages` must be a list"),
        ("v1/responses", json!({"input": "", "previous_response_id": "old"}), "old is no response"),
        ("tools/get", json!([7]), "not a JSON object"),
    ] {
        assert!(served.http(&format!("POST /secret/{path}"), body).await.0 >= 400);
        let seen = served.seen.recv().await.unwrap();
        assert!(matches!(&seen, Seen::Miswired(what) if what.contains(cause)), "{seen:?}");
    }
}

#[tokio::test]
async fn mcp_works_with_and_without_the_handshake() {
    let served = serve(false).await;
    let rpc =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let call = |name| rpc("tools/call", json!({"name": name, "arguments": {"id": 7}}));
    let cold = served.post("/mcp", call("get")).await;
    assert_eq!(cold["result"]["content"][0]["text"], r#"{"id":7}"#);

    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let welcome = served.post("/mcp", rpc("initialize", hello)).await;
    assert_eq!(welcome["result"]["protocolVersion"], "2025-11-25");
    let listed = served.post("/mcp", rpc("tools/list", json!({}))).await;
    assert_eq!(listed["result"]["tools"][0]["name"], "get");
    assert_eq!(served.post("/mcp", call("other")).await["result"]["isError"], true);
}

#[tokio::test]
async fn smtp_takes_the_envelope_and_needs_a_login_outside_the_seal() {
    let mut served = serve(true).await;
    let codes = async |login: &str| {
        let script = format!(
            "EHLO x\r\n{login}mail FROM:<a@a.example>\r\nRCPT TO:<b@b.example> X=1\r\n\
             RCPT TO: c@c.example\r\nDATA\r\n..dot\r\n.\r\nQUIT\r\n"
        );
        let replies = exchange(served.ports[1], &script).await;
        replies.lines().skip(6).map(|line| &line[..3]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(codes("").await, "530 503 503 503 502 502 221");
    assert!(codes("AUTH PLAIN AHUAbm8=\r\n").await.starts_with("535 530"));
    assert_eq!(codes("AUTH PLAIN AHUAc2VjcmV0\r\n").await, "235 250 250 250 354 250 221");
    assert!(codes("AUTH LOGIN\r\ndQ==\r\nc2VjcmV0\r\n").await.starts_with("334 334 235 250"));
    let recipients = vec!["b@b.example".into(), "c@c.example".into()];
    let mail = Mail { recipients, source: b".dot\r\n".into() };
    assert_eq!(served.seen.recv().await, Some(Seen::Mail(mail)));
}
