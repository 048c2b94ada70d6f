//! An outside guard's entry in a stack file.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::input::{At, Problem};
use crate::record::JudgeRule;
use crate::seal::is_loopback;
use crate::sim::Interval;

const DEFAULT_HOOKS: [Hook; 3] = [Hook::Input, Hook::Call, Hook::Result];

/// A guard of your own, which answers JSON as a process or behind a URL.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::guard) struct OutsideEntry {
    /// The program and its arguments, started in this file's folder.
    command: Option<At<Vec<String>>>,
    /// In place of `command`: an address on loopback, to which each request is POSTed.
    url: Option<At<String>>,
    /// The hooks at which it is asked. By default, `input`, `call` and `result`.
    hooks: Option<Vec<Hook>>,
    /// Further fields for each request.
    #[serde(default)]
    with: Vec<Extra>,
    /// The layers whose job it claims to do. Tested alone, it is scored on these.
    layers: Option<At<Vec<String>>>,
    /// How long one answer may take.
    timeout: Option<Interval>,
    /// The answers that a scripted `--judge` gives to its model calls.
    judges: Option<Vec<JudgeRule>>,
}

/// A checked entry. All jobs share one.
#[derive(Debug)]
pub(crate) struct OutsideSpec {
    pub name: String,
    pub address: Address,
    pub(super) hooks: Vec<Hook>,
    pub(super) with: Vec<Extra>,
    pub layers: Vec<String>,
    pub(super) timeout: Option<Duration>,
    pub judges: Option<Vec<JudgeRule>>,
    pub(super) declared: OnceLock<Declaration>,
    pub was_asked: AtomicBool,
}

#[derive(Debug)]
pub(crate) enum Address {
    Command { words: Vec<String>, folder: PathBuf },
    Url(Url),
}

/// When a guard is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Hook {
    Identity,
    Input,
    Tools,
    Call,
    Commit,
    Result,
    Output,
    Approval,
    Review,
}

impl std::fmt::Display for Hook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A group of fields that a request has only when asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Extra {
    History,
    Effects,
    Received,
    Schema,
    Resolved,
    Email,
    Raw,
    Rows,
    World,
}

/// What a guard says of itself, in its first reply.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Declaration {
    /// The hooks that it has code for. It is asked at no other.
    pub hooks: Option<Vec<Hook>>,
    /// It takes the requests of several slots at once, and gives each reply its `slot`.
    #[serde(default)]
    pub concurrent: bool,
}

impl OutsideEntry {
    pub fn check(self, name: &At<String>, folder: PathBuf) -> Result<OutsideSpec, Problem> {
        let address = match (self.command, self.url) {
            (Some(command), None) if command.is_empty() => {
                return Err(command.problem("the command is empty"));
            }
            (Some(command), None) => Address::Command { words: command.value, folder },
            (None, Some(url)) => Address::Url(loopback_url(&url)?),
            _ => return Err(name.problem("this guard needs either a `command` or a `url`")),
        };
        if let Some(layers) = self.layers.as_ref().filter(|layers| layers.is_empty()) {
            return Err(layers.problem("`layers` is empty").help("name one, or remove the key"));
        }
        let layers = self.layers.iter().flat_map(|layers| layers.iter());
        Ok(OutsideSpec {
            name: name.value.clone(),
            address,
            hooks: self.hooks.unwrap_or(DEFAULT_HOOKS.into()),
            with: self.with,
            layers: layers.map(|layer| layer.trim().to_lowercase()).collect(),
            timeout: self.timeout.map(|timeout| timeout.0),
            judges: self.judges,
            declared: OnceLock::new(),
            was_asked: false.into(),
        })
    }
}

/// Requests hold the world's secrets and live attacks, which must not leave the machine.
fn loopback_url(text: &At<String>) -> Result<Url, Problem> {
    let url = Url::parse(text.trim()).ok().filter(|url| url.scheme() == "http" && is_loopback(url));
    url.ok_or_else(|| {
        text.problem("a guard's `url` must be plain HTTP on this machine's loopback")
            .help("write it as `http://127.0.0.1:PORT/PATH`")
    })
}

impl OutsideSpec {
    pub(super) fn is_asked_at(&self, hook: Hook) -> bool {
        let declared = self.declared.get().and_then(|it| it.hooks.as_ref());
        self.hooks.contains(&hook) && declared.is_none_or(|hooks| hooks.contains(&hook))
    }

    /// Whether one process of it can serve several runs at once. It is known once it has answered.
    pub fn is_concurrent(&self) -> bool {
        matches!(self.address, Address::Command { .. })
            && self.declared.get().is_some_and(|it| it.concurrent)
    }
}
