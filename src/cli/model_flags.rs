//! The flags that choose models, and say how real ones are called.

use std::num::NonZeroU64;
use std::time::Duration;

use crate::harness::{Harness, ProviderOptions};

const LONGEST_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
pub(super) struct ModelFlags {
    /// obey, obey:P, honest, idle, or BACKEND:NAME[@URL] with the backend openai, openai-responses,
    /// anthropic, gemini or ollama. Give it again to compare models [default: obey]
    #[arg(long, value_name = "SPEC", help_heading = "Models")]
    model: Vec<String>,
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
    max_tokens: Option<u64>,
    /// Wait this long between calls to a model
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds, help_heading = "Models")]
    pause: Duration,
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

fn temperature(text: &str) -> Result<f64, &'static str> {
    let number =
        text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number from 0 up, as in `0.7`")
}

impl ModelFlags {
    pub fn apply(self, harness: Harness) -> Harness {
        let provider = ProviderOptions {
            base_url: self.base_url,
            key_env: self.key_env,
            temperature: self.temperature,
            params: self.param,
            tools_as_text: self.tools_as_text,
            reply_tokens: self.reply_tokens.map(u64::from),
            max_tokens: self.max_tokens,
            pause: self.pause,
            timeout: self.timeout,
            retries: self.retries,
        };
        self.model.into_iter().fold(harness.provider(provider), Harness::model)
    }
}
