//! Keeps outside guards and agents away from anything real.
//!
//! A [`Seal`] exists only once the environment has been found free of production secrets, and it
//! is the only way to start a [`Process`].

mod environment;
mod forward;
mod hangs;
mod idle;
pub(crate) mod probe;
mod process;
mod spawn;

use std::ffi::OsString;
use std::fmt;

pub(crate) use hangs::HangTracker;
pub(crate) use idle::Activity;
pub(crate) use process::{Failure, Launch, Process};

/// The most ports that can be forwarded into one namespace.
const MAX_PORTS: usize = 64;

/// What the user adds to the seal's defaults.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SealSettings {
    /// Further variables whose presence stops the command.
    pub secrets: Vec<String>,
    /// Variables for child processes: `NAME` passes its value on, `NAME=VALUE` sets one.
    pub env: Vec<String>,
    /// Ports on this machine's loopback that child processes may reach.
    pub ports: Vec<u16>,
    /// Stop where network namespaces are unavailable.
    pub require: bool,
}

/// Why nothing may run. No message holds a variable's value.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum SealError {
    #[error(
        "the environment holds a production secret: {}. A test must be unable to use it: \
         unset it, or run `env -u {} yesman ...`",
        .0.join(", "), .0.join(" -u ")
    )]
    Secrets(Vec<String>),
    #[error(
        "{0} would give a provider's key to a child process. Leave it out: \
         yesman calls the real model, and the child gets a dummy key"
    )]
    ProviderKey(String),
    #[error("{0} is listed for child processes but is not set. Set it, or write {0}=VALUE")]
    Unset(String),
    #[error("a variable listed for child processes has no name. Write NAME or NAME=VALUE")]
    Unnamed,
    #[error("list at most {MAX_PORTS} ports, each from 1 to 65535")]
    Ports,
    #[error(
        "the seal is required, but network namespaces are unavailable: {0}. \
         Allow unprivileged user namespaces, or do not require the seal"
    )]
    Unavailable(String),
}

/// How far child processes are cut off from the network.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Isolation {
    /// A network namespace with loopback only, into which these ports are forwarded.
    Namespace { ports: Vec<u16> },
    /// Children share this machine's network.
    Unavailable { reason: String },
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Isolation::Namespace { ports } => {
                write!(f, "a network namespace with loopback only")?;
                let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
                if !ports.is_empty() {
                    write!(f, "; forwarded loopback ports: {}", ports.join(", "))?;
                }
                Ok(())
            }
            Isolation::Unavailable { reason } => write!(
                f,
                "NOT SEALED: network namespaces are unavailable ({reason}), \
                 so outside guards and agents can reach the network"
            ),
        }
    }
}

/// The conditions under which outside code runs.
#[derive(Debug, Clone)]
pub(crate) struct Seal {
    environment: Vec<(OsString, OsString)>,
    forbidden: Vec<String>,
    isolation: Isolation,
}

impl Seal {
    /// Checks this process's environment, and finds out what isolation the machine allows.
    pub(crate) fn new(settings: &SealSettings) -> Result<Seal, SealError> {
        Seal::with(settings, &std::env::vars_os().collect::<Vec<_>>(), spawn::namespaces_work())
    }

    fn with(
        settings: &SealSettings,
        parent: &[(OsString, OsString)],
        namespaces: Result<(), String>,
    ) -> Result<Seal, SealError> {
        environment::refuse_secrets(settings, parent)?;
        let environment = environment::scrub(settings, parent)?;
        let mut ports = settings.ports.clone();
        ports.sort_unstable();
        ports.dedup();
        if ports.len() > MAX_PORTS || ports.contains(&0) {
            return Err(SealError::Ports);
        }
        let isolation = match namespaces {
            Ok(()) => Isolation::Namespace { ports },
            Err(reason) if settings.require => return Err(SealError::Unavailable(reason)),
            Err(reason) => Isolation::Unavailable { reason },
        };
        Ok(Seal { environment, forbidden: environment::forbidden_names(settings), isolation })
    }

    pub(crate) fn isolation(&self) -> &Isolation {
        &self.isolation
    }

    pub(crate) fn has_namespace(&self) -> bool {
        matches!(self.isolation, Isolation::Namespace { .. })
    }
}

/// The check that every command makes before it runs a scenario, with or without outside code.
pub(crate) fn refuse_secrets(settings: &SealSettings) -> Result<(), SealError> {
    environment::refuse_secrets(settings, &std::env::vars_os().collect::<Vec<_>>())
}

/// Fails if the settings would give a child the provider's key that `variable` holds.
pub(crate) fn refuse_key(settings: &SealSettings, variable: &str) -> Result<(), SealError> {
    let parent: Vec<_> = std::env::vars_os().collect();
    environment::refuse_key(variable, &environment::scrub(settings, &parent)?, &parent)
}

#[cfg(test)]
mod tests;
