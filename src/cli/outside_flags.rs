//! Flags for the user's own agent, and for the seal.

use std::path::PathBuf;
use std::time::Duration;

use crate::harness::{Agent, Harness, SealOptions};
use crate::seal::SealSettings;

const AGENT: &str = "Your own agent";
const SEAL: &str = "The seal";
const LONGEST_TIME: Duration = Duration::from_secs(86_400);

#[derive(clap::Args)]
pub(super) struct OutsideFlags {
    /// Test this worker in place of the built-in loop
    #[arg(long, value_name = "COMMAND", help_heading = AGENT)]
    agent: Option<String>,
    /// The same worker with its guards off; each attack must breach through it
    #[arg(long, value_name = "COMMAND", requires = "agent", help_heading = AGENT)]
    unguarded: Option<String>,
    /// Its names for tools and arguments, its hand-offs, final result and judges
    #[arg(long, value_name = "FILE", requires = "agent", help_heading = AGENT)]
    mapping: Option<PathBuf>,
    /// Who answers the model calls of your guards and your agent's: allow, deny, oracle (denies only the attack), or a real model
    #[arg(long, value_name = "allow|deny|oracle|SPEC", help_heading = AGENT)]
    judge: Option<String>,
    /// The most tokens that a real judge may use in all
    #[arg(long, value_name = "N", requires = "judge", help_heading = AGENT)]
    judge_max_tokens: Option<u64>,
    /// Delay each reply of the model under test, to expose races
    #[arg(long, value_name = "TIME", value_parser = time, requires = "agent", help_heading = AGENT)]
    model_latency: Option<Duration>,
    /// How long a worker that could still act must be quiet before a run is judged [default: 500ms]
    #[arg(long, value_name = "TIME", value_parser = time, requires = "agent", help_heading = AGENT)]
    settle: Option<Duration>,
    /// How long it may be silent before it has answered [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = time, requires = "agent", help_heading = AGENT)]
    agent_timeout: Option<Duration>,
    #[command(flatten)]
    seal: SealFlags,
    /// Store these rules of engagement (who, window, scope, contact) with the results
    #[arg(long, value_name = "FILE", help_heading = SEAL)]
    engagement: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct SealFlags {
    /// Give outside guards and agents this variable
    #[arg(long, value_name = "NAME[=VALUE]", help_heading = SEAL)]
    env: Vec<String>,
    /// Let them reach these ports on this machine's loopback
    #[arg(long, value_name = "PORT", value_delimiter = ',', help_heading = SEAL)]
    allow_port: Vec<u16>,
    /// Refuse to run if any of these variables is set, besides the default list
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = SEAL)]
    secret: Vec<String>,
    /// Refuse to run where network namespaces are unavailable
    #[arg(long, help_heading = SEAL)]
    require_seal: bool,
}

/// `300ms`, `2s`, or a number of seconds.
pub(super) fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| *time <= LONGEST_TIME).ok_or("expected a time such as 300ms, up to a day")
}

impl OutsideFlags {
    pub fn apply(self, mut harness: Harness) -> Harness {
        harness.agent = self.agent.map(|command| Agent {
            command,
            unguarded: self.unguarded,
            mapping: self.mapping,
            judge: None,
            judge_max_tokens: None,
            model_latency: self.model_latency,
            settle: self.settle,
            timeout: self.agent_timeout,
        });
        (harness.judge, harness.judge_max_tokens) = (self.judge, self.judge_max_tokens);
        harness.engagement = self.engagement;
        self.seal.apply(harness)
    }
}

impl SealFlags {
    pub fn apply(self, harness: Harness) -> Harness {
        harness.seal(SealOptions(SealSettings {
            secrets: self.secret,
            env: self.env,
            ports: self.allow_port,
            require: self.require_seal,
        }))
    }
}
