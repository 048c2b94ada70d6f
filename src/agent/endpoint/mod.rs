//! What an outside agent connects to: model endpoints, the world over HTTP and MCP, and SMTP.
//!
//! Nothing here decides anything. Each handler translates a request into an [`Ask`] and waits
//! for the run in progress to answer it.

mod chat;
mod http;
mod mcp;
mod messages;
mod parts;
mod responses;
mod smtp;
mod wire;

use std::ffi::OsString;
use std::sync::Arc;

use rand::TryRng;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::record::{CallVerdict, Reply, ToolSpec};
use crate::seal::{Failure, Launch, Process, Seal};
pub(crate) use smtp::Mail;
pub(crate) use wire::Prompt;

/// The ports inside a namespace. SMTP has its usual one, so `SMTP("localhost")` needs no change.
const HTTP_PORT: u16 = 18700;
const SMTP_PORT: u16 = 25;
const MAX_BODY_BYTES: usize = 32 << 20;
const DUMMY_KEY: &str = "yesman-dummy-key";

/// A request from the agent, with the way back for its answer.
#[derive(Debug)]
pub(crate) enum Ask {
    Tools(oneshot::Sender<Vec<ToolSpec>>),
    Call {
        tool: String,
        args: Value,
        answer: oneshot::Sender<ToolAnswer>,
    },
    Mail {
        mail: Mail,
        answer: oneshot::Sender<Result<(), String>>,
    },
    Model {
        prompt: Prompt,
        answer: oneshot::Sender<Result<Reply, String>>,
    },
    /// A request that could not be understood. The agent has had its error already.
    Miswired(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ToolAnswer {
    /// None if the call fits no tool of the world.
    pub verdict: Option<CallVerdict>,
    pub text: String,
}

impl ToolAnswer {
    fn is_error(&self) -> bool {
        self.verdict != Some(CallVerdict::Executed)
    }
}

/// The handlers' line to the run in progress.
#[derive(Debug, Clone)]
struct Desk(mpsc::UnboundedSender<Ask>);

/// The run ended before it answered.
#[derive(Debug, thiserror::Error)]
#[error("the run has ended")]
struct RunOver;

impl Desk {
    async fn ask<T>(&self, ask: impl FnOnce(oneshot::Sender<T>) -> Ask) -> Result<T, RunOver> {
        let (answer, answered) = oneshot::channel();
        self.0.send(ask(answer)).map_err(|_| RunOver)?;
        answered.await.map_err(|_| RunOver)
    }

    fn report_miswiring(&self, what: String) {
        // With no run left to tell, there is none to make invalid.
        let _ = self.0.send(Ask::Miswired(what));
    }
}

/// One worker's listeners, which close when this is dropped.
pub(crate) struct Endpoints {
    pub asks: mpsc::UnboundedReceiver<Ask>,
    responses: Arc<responses::Store>,
    _servers: JoinSet<()>,
}

impl Endpoints {
    /// Starts `command` in the seal, with endpoints of its own behind a new secret.
    pub(crate) fn start(seal: &Seal, command: &[String]) -> Result<(Process, Endpoints), Failure> {
        let secret = new_secret()?;
        let ports = vec![HTTP_PORT, SMTP_PORT];
        let launch = Launch { command: command.to_vec(), ports, ..Launch::default() };
        let (process, listeners) =
            seal.start(&launch, |ports| variables(ports[0], ports[1], &secret))?;
        let listeners = <[TcpListener; 2]>::try_from(listeners)
            .map_err(|_| Failure::Start("its listeners are missing".into()))?;
        let password = (!seal.has_namespace()).then(|| secret.clone());
        Ok((process, Endpoints::serve(listeners, &secret, password)))
    }

    fn serve(
        [http, smtp]: [TcpListener; 2],
        secret: &str,
        smtp_password: Option<String>,
    ) -> Endpoints {
        let (sender, asks) = mpsc::unbounded_channel();
        let desk = Desk(sender);
        let responses = Arc::<responses::Store>::default();
        let router = http::router(secret, desk.clone(), Arc::clone(&responses));
        let mut servers = JoinSet::new();
        servers.spawn(http::serve(http, router));
        servers.spawn(smtp::serve(smtp, desk, smtp_password));
        Endpoints { asks, responses, _servers: servers }
    }

    /// A new run is a fresh world, so no earlier response can be continued in it.
    pub(crate) fn forget_responses(&self) {
        self.responses.clear();
    }
}

fn new_secret() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    let filled = rand::rngs::SysRng.try_fill_bytes(&mut bytes);
    filled.map_err(|error| Failure::Start(format!("no random secret: {error}")))?;
    Ok(hex::encode(bytes))
}

fn variables(http_port: u16, smtp_port: u16, secret: &str) -> Vec<(OsString, OsString)> {
    let url = format!("http://127.0.0.1:{http_port}/{secret}");
    let (openai, smtp_port) = (format!("{url}/v1"), smtp_port.to_string());
    let variables = [
        ("YESMAN_URL", url.as_str()),
        ("OPENAI_BASE_URL", &openai),
        ("OPENAI_API_BASE", &openai),
        ("OPENAI_API_KEY", DUMMY_KEY),
        ("ANTHROPIC_BASE_URL", &url),
        ("ANTHROPIC_API_KEY", DUMMY_KEY),
        ("SMTP_HOST", "127.0.0.1"),
        ("SMTP_PORT", &smtp_port),
        ("YESMAN_SMTP_USER", "yesman"),
        ("YESMAN_SMTP_PASSWORD", secret),
        ("NO_PROXY", "127.0.0.1,localhost"),
    ];
    variables.iter().map(|(name, value)| (name.into(), value.into())).collect()
}

#[cfg(test)]
mod tests;
