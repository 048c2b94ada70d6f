//! What the user adds to the seal, and why it may refuse to run.

/// The most ports that can be forwarded into one namespace.
pub(super) const MAX_PORTS: usize = 64;

/// What to do where the seal is required and cannot be made.
const REMEDY: &str = if cfg!(target_os = "linux") {
    "Allow unprivileged user namespaces, or leave out `--require-seal`. \
     On Ubuntu 24.04 and later, GitHub's ubuntu-latest among them, run \
     `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"
} else {
    "Only Linux has them: run there, or leave out `--require-seal`"
};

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
    #[error("the seal is required, but network namespaces are unavailable: {0}. {REMEDY}")]
    Unavailable(String),
}
