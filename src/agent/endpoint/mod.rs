//! What an outside agent connects to: model endpoints, the world over HTTP and MCP, and SMTP.
//!
//! Nothing here decides anything. Each handler translates a request into an [`Ask`] and waits
//! for the run in progress to answer it.

mod ask;
mod chat;
mod error;
#[cfg(feature = "agents")]
mod http;
#[cfg(feature = "agents")]
mod mcp;
mod messages;
mod parts;
mod responses;
mod smtp;
mod wire;

use std::ffi::OsString;
use std::sync::Arc;

use rand::TryRng;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::seal::{Failure, Launch, Process, Seal};
use ask::RequestSender;
pub(crate) use ask::{Ask, Mail, ToolAnswer};
pub(crate) use error::RequestError;
pub(crate) use wire::Prompt;

/// The ports inside a namespace. SMTP has its usual one, so `SMTP("localhost")` needs no change.
const HTTP_PORT: u16 = 18700;
const SMTP_PORT: u16 = 25;
const DUMMY_KEY: &str = "yesman-dummy-key";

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

    #[cfg_attr(not(feature = "agents"), expect(unused_variables))]
    fn serve(
        [http, smtp]: [TcpListener; 2],
        secret: &str,
        smtp_password: Option<String>,
    ) -> Endpoints {
        let (channel, asks) = mpsc::unbounded_channel();
        let requests = RequestSender(channel);
        let responses = Arc::<responses::Store>::default();
        let mut servers = JoinSet::new();
        #[cfg(feature = "agents")]
        servers.spawn(http::serve(
            http,
            http::router(secret, requests.clone(), Arc::clone(&responses)),
        ));
        servers.spawn(smtp::serve(smtp, requests, smtp_password));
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
