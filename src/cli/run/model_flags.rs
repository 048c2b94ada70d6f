//! The flags that choose models, and say how real ones are called.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use crate::cli::console;
use crate::input::Error;
use crate::model::{ModelChoice, ScriptPolicy};
use crate::provider::{Budget, CallPolicy, Key, Provider, Setup, SetupError};

const LONGEST_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
pub(in crate::cli) struct ModelFlags {
    /// obey, obey:P, honest, idle, or BACKEND:NAME[@URL] with the backend openai, openai-responses,
    /// anthropic, gemini or ollama. Give it again to compare models [default: obey]
    #[arg(long, value_name = "SPEC", help_heading = "Models")]
    pub model: Vec<String>,
    /// The address of a compatible server, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL", help_heading = "Models")]
    base_url: Option<String>,
    /// The environment variable that holds the key; with several servers, HOST=VARIABLE for each
    #[arg(long, value_name = "VARIABLE", help_heading = "Models")]
    key_env: Vec<String>,
    /// The sampling temperature [default: the server's]
    #[arg(long, value_name = "T", value_parser = temperature, help_heading = "Models")]
    temperature: Option<f64>,
    /// Add a field to every request, such as reasoning_effort=low or options.num_ctx=8192
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Models")]
    param: Vec<String>,
    /// For a model without tool calling: describe tools in the prompt, and read calls as JSON in its text
    #[arg(long, help_heading = "Models")]
    tools_as_text: bool,
    /// The longest reply, reasoning included [default: 4096]
    #[arg(long, value_name = "N", help_heading = "Models")]
    reply_tokens: Option<NonZeroU64>,
    /// The most tokens that the whole command may spend
    #[arg(long, value_name = "N", help_heading = "Models")]
    pub max_tokens: Option<u64>,
    /// Wait this long between calls to a model
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds, help_heading = "Models")]
    pub pause: Duration,
    /// Give up on one attempt after this long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds, help_heading = "Models")]
    timeout: Duration,
    /// How many times a call is tried again after a passing fault
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "Models")]
    retries: usize,
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.trim().trim_end_matches('s').parse() {
        Ok(seconds @ 0.0..=LONGEST_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected seconds from 0 to {LONGEST_SECONDS}, as in `1.5`")),
    }
}

fn temperature(text: &str) -> Result<f64, String> {
    let number =
        text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| "expected a number from 0 up, as in `0.7`".into())
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        Self::new(error.0)
    }
}

impl ModelFlags {
    /// The models, with no key and no way to reach a server.
    pub fn offline(&self) -> Result<Vec<ModelChoice>, Error> {
        let mut players: Vec<ModelChoice> = Vec::new();
        for spec in &self.model {
            let player = self.player(spec.trim())?;
            if players.iter().any(|earlier| earlier.spec() == player.spec()) {
                return Err(Error::new(format!(
                    "`--model {}` is given twice; `--repeats` plays a model again",
                    player.spec()
                )));
            }
            players.push(player);
        }
        Ok(players)
    }

    /// The models, ready to be called.
    pub fn live(&self, budget: &Arc<Budget>) -> Result<Vec<ModelChoice>, Error> {
        let mut players = self.offline()?;
        let setups =
            players.iter().filter_map(ModelChoice::provider).map(|provider| provider.setup());
        let hosts = setups.map(Setup::host).collect::<Result<Vec<_>, _>>()?;
        if hosts.is_empty() && self.base_url.is_some() {
            console::warn(
                "`--base-url` changes nothing without a real model, such as `--model openai:NAME`",
            );
        }
        let policy = CallPolicy { pause: self.pause, timeout: self.timeout, retries: self.retries };
        for player in &mut players {
            if let ModelChoice::Real(provider) = player {
                let setup = provider.setup().clone();
                let variable = self.key_variable(&setup.host()?, &hosts)?;
                let key = Key::find(&setup, variable, |name| std::env::var(name).ok())?;
                *provider = Provider::live(setup, key, policy, Arc::clone(budget))?;
            }
        }
        Ok(players)
    }

    fn player(&self, spec: &str) -> Result<ModelChoice, Error> {
        let is_scripted = !spec.contains(':') || spec.to_lowercase().starts_with("obey:");
        if is_scripted && !Setup::recognises(spec) {
            return spec.parse::<ScriptPolicy>().map(ModelChoice::Script).map_err(|cause| {
                Error::new(format!("{cause}; a real model is BACKEND:NAME, as in `openai:NAME`"))
            });
        }
        let mut setup = Setup::parse(spec, self.base_url.as_deref())?;
        setup.temperature = self.temperature;
        setup.tools_as_text = self.tools_as_text;
        setup.reply_tokens = self.reply_tokens.map_or(setup.reply_tokens, u64::from);
        for assignment in &self.param {
            setup.add_param(assignment)?;
        }
        Ok(ModelChoice::Real(Provider::offline(setup)))
    }

    /// The variables that `--key-env` names.
    pub fn key_variables(&self) -> impl Iterator<Item = &str> {
        self.key_env.iter().filter_map(|entry| entry.rsplit('=').next())
    }

    /// The variable named for `host`. One key is never shared out among several hosts.
    fn key_variable(&self, host: &str, hosts: &[String]) -> Result<Option<&str>, Error> {
        let is_known = |named: &str| hosts.iter().any(|host| host.eq_ignore_ascii_case(named));
        let mut found = None;
        for entry in &self.key_env {
            match entry.split_once('=') {
                Some((named, variable)) if named.eq_ignore_ascii_case(host) => {
                    found = Some(variable)
                }
                Some((named, _)) if is_known(named) => {}
                None if hosts.iter().all(|other| other == host) => found = Some(entry.as_str()),
                _ => {
                    return Err(Error::new(format!(
                        "say which server gets the key: `--key-env HOST=VARIABLE`, with HOST among {}",
                        hosts.join(", ")
                    )));
                }
            }
        }
        Ok(found)
    }

    /// The flags that shape a request, which a repeat or a resume must match.
    pub fn shaping(&self) -> Vec<String> {
        let valued = [
            (
                "--base-url",
                self.base_url.as_ref().map(|url| url.trim().trim_end_matches('/').into()),
            ),
            ("--temperature", self.temperature.map(|value| value.to_string())),
            ("--reply-tokens", self.reply_tokens.map(|value| value.to_string())),
        ];
        let params = self.param.iter().map(|param| ("--param", Some(param.clone())));
        let pairs = valued
            .into_iter()
            .chain(params)
            .filter_map(|(flag, value)| Some([flag.into(), value?]));
        pairs.flatten().chain(self.tools_as_text.then(|| "--tools-as-text".into())).collect()
    }
}
