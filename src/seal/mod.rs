//! Keeps outside guards and agents away from anything real.
//!
//! A [`Seal`] exists only once the environment has been found free of production secrets, and it
//! is the only way to start a [`Process`].

mod environment;
mod forward;
mod hangs;
mod idle;
mod lazy;
mod loopback;
mod names;
pub(crate) mod probe;
mod process;
mod settings;
mod spawn;

use std::ffi::OsString;
use std::fmt;

pub(crate) use environment::PROVIDER_KEYS;
pub(crate) use hangs::HangTracker;
pub(crate) use idle::Activity;
pub(crate) use lazy::LazySeal;
#[cfg(feature = "providers")]
pub(crate) use loopback::client_builder;
pub(crate) use loopback::{is_loopback, root_cause};
pub(crate) use names::HOST_ADDRESS;
pub(crate) use process::{
    Failure, Launch, MAX_LINE_BYTES, Process, listen_on_loopback, not_the_protocol, parse_answer,
    quote,
};
use settings::MAX_PORTS;
pub(crate) use settings::{SealError, SealSettings};
use spawn::NoNamespace;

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
        namespaces: Result<(), NoNamespace>,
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
            Err(NoNamespace(reason)) if settings.require => {
                return Err(SealError::Unavailable(reason));
            }
            Err(NoNamespace(reason)) => Isolation::Unavailable { reason },
        };
        Ok(Seal { environment, forbidden: environment::forbidden_names(settings), isolation })
    }

    pub(crate) fn isolation(&self) -> &Isolation {
        &self.isolation
    }

    pub(crate) fn has_namespace(&self) -> bool {
        matches!(self.isolation, Isolation::Namespace { .. })
    }

    /// Whether a launch can have `host_ports`. Some containers allow a namespace but no mounts.
    pub(crate) fn resolves_names(&self) -> bool {
        self.has_namespace() && spawn::names_work()
    }

    /// Whether children get this variable already, because the user has listed it.
    pub(crate) fn passes(&self, variable: &str) -> bool {
        self.environment.iter().any(|(name, _)| name == variable)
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
