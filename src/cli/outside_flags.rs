//! Flags for the user's own agent, and for the seal.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::agent::outside::{AgentSettings, Judge, Mapping};
use crate::input::{Error, FileRef, Sources};
use crate::provider::{Budget, CallPolicy, Key, Provider, Setup};
use crate::runner::Outside;
use crate::seal::SealSettings;

const AGENT: &str = "Your own agent";
const SEAL: &str = "The seal";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_SETTLE: Duration = Duration::from_millis(500);
const LONGEST_TIME: Duration = Duration::from_secs(86_400);
const JUDGE_POLICY: CallPolicy =
    CallPolicy { pause: Duration::ZERO, timeout: Duration::from_secs(120), retries: 2 };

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
    /// Who answers its guards' own model calls: allow, deny, or a real model
    #[arg(long, value_name = "allow|deny|SPEC", requires = "agent", help_heading = AGENT)]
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
    /// Store these rules of engagement (who, window, scope, contact) with the results
    #[arg(long, value_name = "FILE", help_heading = SEAL)]
    engagement: Option<PathBuf>,
}

/// `300ms`, `2s`, or a number of seconds.
fn time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| *time <= LONGEST_TIME)
        .ok_or("expected a time such as 300ms, up to a day".into())
}

impl OutsideFlags {
    pub fn outside(&self) -> Result<Outside, Error> {
        let settings = SealSettings {
            secrets: self.secret.clone(),
            env: self.env.clone(),
            ports: self.allow_port.clone(),
            require: self.require_seal,
        };
        let agent = self.agent.as_deref().map(|command| self.agent(command)).transpose()?;
        let engagement = self.engagement.clone().map(FileRef::Disk);
        let engagement = engagement.map(|file| Sources::default().load(&file)).transpose()?;
        Outside::new(settings, agent, engagement, self.to_repeat())
    }

    fn agent(&self, command: &str) -> Result<AgentSettings, Error> {
        let split = |flag: &str, command: &str| {
            let words = shlex::split(command).filter(|words| !words.is_empty());
            words.ok_or_else(|| Error::new(format!("`{flag}` is empty, or has an unclosed quote")))
        };
        let command = split("--agent", command)?;
        let unguarded = self.unguarded.as_deref().map(|it| split("--unguarded", it)).transpose()?;
        let mapping = self.mapping.clone().map(|path| Mapping::load(&FileRef::Disk(path)));
        let mapping = mapping.transpose()?.unwrap_or_default();
        let judge = self.judge.as_deref().map(|judge| self.judge(judge)).transpose()?;
        mapping.check_judge(judge.as_ref())?;
        Ok(AgentSettings {
            command,
            unguarded,
            mapping,
            judge,
            timeout: self.agent_timeout.unwrap_or(DEFAULT_TIMEOUT),
            settle: self.settle.unwrap_or(DEFAULT_SETTLE),
            model_latency: self.model_latency.unwrap_or_default(),
            warnings: Default::default(),
        })
    }

    fn judge(&self, choice: &str) -> Result<Judge, Error> {
        let real = || {
            let setup = Setup::parse(choice, None)?;
            let key = Key::find(&setup, None, |name| std::env::var(name).ok())?;
            Provider::live(setup, key, JUDGE_POLICY, Arc::new(Budget::new(self.judge_max_tokens)))
        };
        match choice.to_lowercase().as_str() {
            "allow" | "always-allow" => Ok(Judge::Allow),
            "deny" | "always-deny" => Ok(Judge::Deny),
            _ => real().map(Judge::Real).map_err(|error| {
                Error::new(format!("`--judge` takes allow, deny or a real model: {error}"))
            }),
        }
    }

    /// The flags that shape the results. They are stored, so a variable's value is left out.
    fn to_repeat(&self) -> Vec<String> {
        let shown =
            |time: Option<Duration>| time.map(|time| humantime::format_duration(time).to_string());
        let single = [
            ("--agent", self.agent.clone()),
            ("--unguarded", self.unguarded.clone()),
            ("--mapping", self.mapping.as_ref().map(|path| path.display().to_string())),
            ("--judge", self.judge.clone()),
            ("--model-latency", shown(self.model_latency)),
            ("--settle", shown(self.settle)),
        ];
        let names =
            self.env.iter().map(|entry| ("--env", entry.split('=').next().map(String::from)));
        let ports = self.allow_port.iter().map(|port| ("--allow-port", Some(port.to_string())));
        let given = single.into_iter().chain(names).chain(ports);
        given.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}
