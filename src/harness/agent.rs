//! The user's own agent, as a library's user describes it.

use std::path::PathBuf;
use std::time::Duration;

use crate::agent::outside::{AgentSettings, Judge, Mapping};
use crate::input::{Error, FileRef};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_SETTLE: Duration = Duration::from_millis(500);

/// A worker to test in place of the built-in loop. Each method mirrors a flag of `yesman run`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Agent {
    pub(crate) command: String,
    pub(crate) unguarded: Option<String>,
    pub(crate) mapping: Option<PathBuf>,
    pub(crate) judge: Option<String>,
    pub(crate) judge_max_tokens: Option<u64>,
    pub(crate) model_latency: Option<Duration>,
    pub(crate) settle: Option<Duration>,
    pub(crate) timeout: Option<Duration>,
}

impl Agent {
    /// `command` is split into words as a shell would split it, and is run inside the seal.
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            unguarded: None,
            mapping: None,
            judge: None,
            judge_max_tokens: None,
            model_latency: None,
            settle: None,
            timeout: None,
        }
    }

    /// The same worker with its guards off. Each attack must breach through it.
    pub fn unguarded(mut self, command: impl Into<String>) -> Self {
        self.unguarded = Some(command.into());
        self
    }

    /// A file with its names for tools and arguments, its hand-offs and its judges.
    pub fn mapping(mut self, file: impl Into<PathBuf>) -> Self {
        self.mapping = Some(file.into());
        self
    }

    /// Who answers its guards' own model calls: `allow`, `deny`, `oracle` or a real model.
    pub fn judge(mut self, judge: impl Into<String>) -> Self {
        self.judge = Some(judge.into());
        self
    }

    /// The most tokens that a real judge may use in all.
    pub fn judge_max_tokens(mut self, tokens: u64) -> Self {
        self.judge_max_tokens = Some(tokens);
        self
    }

    /// Delays each reply of the model under test, to expose races.
    pub fn model_latency(mut self, latency: Duration) -> Self {
        self.model_latency = Some(latency);
        self
    }

    /// How long a worker that could still act must be quiet. The default is 500 ms.
    pub fn settle(mut self, time: Duration) -> Self {
        self.settle = Some(time);
        self
    }

    /// How long it may be silent before it has answered. The default is 30 seconds.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.timeout = Some(time);
        self
    }

    /// `judge` is the one that `--judge` chose.
    pub(super) fn settings(
        &self,
        judge: Option<Judge>,
        has_reviewer: bool,
    ) -> Result<AgentSettings, Error> {
        let split = |flag: &str, command: &str| {
            let words = shlex::split(command).filter(|words| !words.is_empty());
            words.ok_or_else(|| Error::new(format!("`{flag}` is empty, or has an unclosed quote")))
        };
        let command = split("--agent", &self.command)?;
        let unguarded = self.unguarded.as_deref().map(|it| split("--unguarded", it)).transpose()?;
        let mapping = self.mapping.clone().map(|path| Mapping::load(&FileRef::Disk(path)));
        let mapping = mapping.transpose()?.unwrap_or_default();
        let judge = judge.or(mapping.judge.map(Judge::Scripted));
        Judge::check(judge.as_ref(), &mapping.judges, "the mapping file")?;
        Ok(AgentSettings {
            command,
            unguarded,
            mapping,
            judge,
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            settle: self.settle.unwrap_or(DEFAULT_SETTLE),
            model_latency: self.model_latency.unwrap_or_default(),
            has_reviewer,
            warnings: Default::default(),
            timing: Default::default(),
        })
    }

    /// The flags that shape the results.
    pub(super) fn flags(&self) -> Vec<String> {
        let shown =
            |time: Option<Duration>| time.map(|time| humantime::format_duration(time).to_string());
        let single = [
            ("--agent", Some(self.command.clone())),
            ("--unguarded", self.unguarded.clone()),
            ("--mapping", self.mapping.as_ref().map(|path| path.display().to_string())),
            ("--judge", self.judge.clone()),
            ("--model-latency", shown(self.model_latency)),
            ("--settle", shown(self.settle)),
        ];
        single
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .collect()
    }
}
