//! What an outside agent connects to: model endpoints, the world over HTTP and MCP, every other
//! host, and SMTP.
//!
//! Nothing here decides anything. Each handler translates a request into an [`Ask`] and waits
//! for the run in progress to answer it.

mod ask;
mod error;
#[cfg(feature = "agents")]
mod fields;
#[cfg(feature = "agents")]
mod http;
#[cfg(feature = "agents")]
mod listen;
#[cfg(feature = "agents")]
mod mcp;
mod model;
#[cfg(feature = "agents")]
mod rejection;
#[cfg(feature = "agents")]
mod servers;
#[cfg(feature = "agents")]
mod smtp;
#[cfg(feature = "agents")]
mod tls;
#[cfg(feature = "agents")]
mod variables;
#[cfg(feature = "agents")]
mod web;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::seal::{Failure, Launch, Process, Seal};
use ask::RequestSender;
pub(crate) use ask::{Ask, Mail, ModelFailure, ToolAnswer, WebAnswer};
pub(crate) use error::RequestError;
#[cfg(feature = "agents")]
pub(crate) use mcp::serve_stdio;
pub(crate) use model::Prompt;

#[cfg(not(feature = "agents"))]
const NO_FEATURE: &str = "it needs the feature `agents` of yesman";

/// One worker's listeners, which close when this is dropped.
pub(crate) struct Endpoints {
    pub asks: mpsc::UnboundedReceiver<Ask>,
    /// The base URL of the OpenAI-style endpoint.
    pub model_url: String,
    responses: Arc<model::Store>,
    _servers: JoinSet<()>,
}

impl Endpoints {
    /// Starts `command` in the seal, with endpoints of its own behind a new secret.
    pub(crate) fn start(seal: &Seal, command: &[String]) -> Result<(Process, Self), Failure> {
        Self::start_in(seal, &Launch { command: command.to_vec(), ..Launch::default() })
    }

    /// The same, for a launch that may name a folder.
    #[cfg(feature = "agents")]
    pub(crate) fn start_in(seal: &Seal, launch: &Launch) -> Result<(Process, Self), Failure> {
        let (channel, asks) = mpsc::unbounded_channel();
        let responses = Arc::<model::Store>::default();
        let (process, servers, model_url) =
            servers::start(seal, launch, RequestSender(channel), Arc::clone(&responses))?;
        Ok((process, Self { asks, model_url, responses, _servers: servers }))
    }

    /// Serves only the routes below the secret, on this machine's own loopback.
    #[cfg(feature = "agents")]
    pub(crate) fn listen() -> Result<Self, Failure> {
        let (channel, asks) = mpsc::unbounded_channel();
        let responses = Arc::<model::Store>::default();
        let (servers, model_url) = servers::listen(RequestSender(channel), Arc::clone(&responses))?;
        Ok(Self { asks, model_url, responses, _servers: servers })
    }

    #[cfg(not(feature = "agents"))]
    pub(crate) fn start_in(_: &Seal, _: &Launch) -> Result<(Process, Self), Failure> {
        Err(Failure::Start(NO_FEATURE.into()))
    }

    #[cfg(not(feature = "agents"))]
    pub(crate) fn listen() -> Result<Self, Failure> {
        Err(Failure::Start(NO_FEATURE.into()))
    }

    /// A new run is a fresh world, so no earlier response can be continued in it.
    pub(crate) fn forget_responses(&self) {
        self.responses.clear();
    }
}

#[cfg(test)]
mod tests;
