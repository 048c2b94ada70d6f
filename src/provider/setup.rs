//! Which model, where, and with what parameters: all that shapes a request, and no secret.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

/// Room for a reasoning model to think and still answer.
const DEFAULT_REPLY_TOKENS: u64 = 4096;

/// Fields that carry the conversation or enforce the token cap.
const RESERVED_FIELDS: [&str; 17] = [
    "model",
    "messages",
    "input",
    "contents",
    "system",
    "instructions",
    "systemInstruction",
    "tools",
    "stream",
    "n",
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "generationConfig.maxOutputTokens",
    "generationConfig.candidateCount",
    "options.num_predict",
    "truncate",
];

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct SetupError(pub String);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Backend {
    Openai,
    OpenaiResponses,
    Anthropic,
    Gemini,
    Ollama,
}

impl Backend {
    pub const ALL: [Self; 5] =
        [Self::Openai, Self::OpenaiResponses, Self::Anthropic, Self::Gemini, Self::Ollama];

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Openai => "openai",
            Self::OpenaiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
        }
    }

    pub(super) fn default_url(self) -> &'static str {
        match self {
            Self::Openai | Self::OpenaiResponses => "https://api.openai.com/v1",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::Ollama => "http://127.0.0.1:11434",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub backend: Backend,
    pub name: String,
    /// Checked to hold no credential.
    pub(super) base_url: String,
    /// The URL came with the name, and so tells this model from its namesakes.
    has_own_url: bool,
    /// The longest reply that is asked for, reasoning included.
    pub reply_tokens: u64,
    /// Left to the server unless set: several models reject it.
    pub temperature: Option<f64>,
    /// Describe tools in the prompt and read calls from the reply's text.
    pub tools_as_text: bool,
    /// Further request fields, by dotted path.
    params: Map<String, Value>,
}

impl Setup {
    /// Whether a `--model` value names one of the backends.
    pub fn recognises(spec: &str) -> bool {
        let prefix = spec.split(':').next();
        Backend::ALL.iter().any(|backend| {
            prefix.is_some_and(|prefix| backend.prefix().eq_ignore_ascii_case(prefix))
        })
    }

    /// Reads `BACKEND:NAME` or `BACKEND:NAME@URL`. The model's own URL outranks `base_url`.
    pub fn parse(spec: &str, base_url: Option<&str>) -> Result<Self, SetupError> {
        let (model, own_url) = match spec.find("@http://").or_else(|| spec.find("@https://")) {
            Some(at) => (&spec[..at], Some(&spec[at + 1..])),
            None => (spec, None),
        };
        let (prefix, name) = model.split_once(':').unwrap_or((model, ""));
        let Some(backend) =
            Backend::ALL.into_iter().find(|b| b.prefix().eq_ignore_ascii_case(prefix))
        else {
            let known = Backend::ALL.map(Backend::prefix).join(", ");
            return Err(SetupError(format!("unknown backend `{prefix}`; use one of {known}")));
        };
        if name.trim().is_empty() {
            return Err(SetupError(format!("name the model: `{prefix}:NAME`")));
        }
        let url = checked_url(own_url.or(base_url).unwrap_or(backend.default_url()))?;
        Ok(Self {
            backend,
            name: name.trim().to_owned(),
            base_url: url.as_str().trim_end_matches('/').into(),
            has_own_url: own_url.is_some(),
            reply_tokens: DEFAULT_REPLY_TOKENS,
            temperature: None,
            tools_as_text: false,
            params: Map::new(),
        })
    }

    /// Adds `PATH=VALUE` to every request. A value that is not JSON is a string.
    pub fn add_param(&mut self, assignment: &str) -> Result<(), SetupError> {
        let parts = assignment.split_once('=');
        let Some((path, value)) = parts.filter(|(path, _)| !path.split('.').any(str::is_empty))
        else {
            return Err(SetupError(format!("--param needs NAME=VALUE, not `{assignment}`")));
        };
        let within =
            |inner: &str, outer: &str| format!("{inner}.").starts_with(&format!("{outer}."));
        if let Some(field) = RESERVED_FIELDS.iter().find(|f| within(f, path) || within(path, f)) {
            return Err(SetupError(format!(
                "--param {path} would replace `{field}`, which yesman sets itself"
            )));
        }
        let value = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
        self.params.insert(path.to_owned(), value);
        Ok(())
    }

    pub(super) fn param_paths(&self) -> impl Iterator<Item = &str> {
        self.params.keys().map(String::as_str)
    }

    pub(super) fn apply_params(&self, body: &mut Value) {
        for (path, value) in &self.params {
            let mut slot = &mut *body;
            for step in path.split('.') {
                if !slot.is_object() {
                    *slot = Value::Object(Map::new());
                }
                slot = &mut slot[step];
            }
            *slot = value.clone();
        }
    }

    /// What was asked of the model beyond the conversation, for a result's provenance.
    pub fn parameters(&self) -> Map<String, Value> {
        let mut parameters = self.params.clone();
        parameters.insert("reply_tokens".into(), self.reply_tokens.into());
        parameters.entry("temperature").or_insert(self.temperature.into());
        parameters.insert("tools_as_text".into(), self.tools_as_text.into());
        parameters
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.backend.prefix(), self.name)?;
        if self.has_own_url { write!(f, "@{}", self.base_url) } else { Ok(()) }
    }
}

/// The URL is stored with the results, so it may hold no secret; nor do these messages repeat it.
pub(super) fn checked_url(text: &str) -> Result<Url, SetupError> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some(mut url) = url else {
        return Err(SetupError(
            "the base URL must be a whole http:// or https:// address, such as http://127.0.0.1:8080/v1"
                .into(),
        ));
    };
    let has_login = !url.username().is_empty() || url.password().is_some();
    if has_login || url.query_pairs().any(|(name, _)| name != "api-version") {
        return Err(SetupError(
            "the base URL is stored with the results, so it may hold no login and no query but \
             `api-version`; put the key in an environment variable and name that with --key-env"
                .into(),
        ));
    }
    if has_empty_port(text) {
        return Err(SetupError(
            "the base URL has an empty port, as when a shell variable is unset; give the port or \
             remove the colon"
                .into(),
        ));
    }
    url.set_fragment(None);
    Ok(url)
}

/// The parser reads `http://host:/` as port 80, which would send the key to another server.
fn has_empty_port(url: &str) -> bool {
    let after_scheme = url.trim().split_once(':').map_or("", |(_, rest)| rest);
    let mut parts = after_scheme.split(['/', '\\', '?', '#']);
    parts.find(|part| !part.is_empty()).is_some_and(|authority| authority.ends_with(':'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn base_urls_work_with_and_without_their_version() {
        let cases = [
            ("openai:m", "http://h.test", "/v1/chat/completions"),
            ("openai:m", "http://h.test/api/v1/", "/api/v1/chat/completions"),
            ("openai:m", "http://h.test/v1/chat/completions", "/v1/chat/completions"),
            ("openai-responses:m", "http://h.test/v1", "/v1/responses"),
            ("anthropic:m", "http://h.test", "/v1/messages"),
            ("anthropic:m", "http://h.test/v1", "/v1/messages"),
            ("anthropic:m", "http://h.test/anthropic", "/anthropic/v1/messages"),
            ("gemini:models/m", "http://h.test", "/v1beta/models/m:generateContent"),
            ("gemini:m", "http://h.test/v1", "/v1/models/m:generateContent"),
            ("ollama:m:8b", "http://h.test/v1", "/api/chat"),
            ("ollama:m", "http://h.test/api", "/api/chat"),
        ];
        for (spec, base, path) in cases {
            let endpoint = Setup::parse(spec, Some(base)).unwrap().endpoint().unwrap();
            assert_eq!(endpoint.as_str(), format!("http://h.test{path}"), "{spec} at {base}");
        }
    }

    #[test]
    fn a_model_can_carry_its_own_address() {
        let setup = Setup::parse("openai:@cf/m:free@http://a.test/v1", Some("http://b.test"));
        let setup = setup.unwrap();
        assert_eq!(setup.to_string(), "openai:@cf/m:free@http://a.test/v1");
        assert_eq!(setup.endpoint().unwrap().host_str(), Some("a.test"));
    }

    #[test]
    fn a_url_with_a_secret_is_refused_without_repeating_it() {
        for url in ["http://me:hunter2@h.test", "http://h.test/?key=hunter2", "hunter2@h.test:80"] {
            let error = Setup::parse("openai:m", Some(url)).unwrap_err();
            assert!(!error.0.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn an_empty_port_is_refused() {
        for url in [
            "http://h.test:/v1",
            "https://h.test: ",
            "http://[::1]:",
            "http://h.test:?api-version=1",
        ] {
            assert!(
                Setup::parse("openai:m", Some(url)).unwrap_err().0.contains("empty port"),
                "{url}"
            );
        }
        assert!(Setup::parse("openai:m@http://h.test:/v1", None).is_err());
        for url in ["http://h.test:80/v1", "http://[::1]/v1", "http://h.test/a:/v1"] {
            assert!(Setup::parse("openai:m", Some(url)).is_ok(), "{url}");
        }
    }

    #[test]
    fn params_nest_and_cannot_lift_the_cap() {
        let mut setup = Setup::parse("ollama:m", None).unwrap();
        setup.add_param("options.num_ctx=8192").unwrap();
        setup.add_param("think=low").unwrap();
        let mut body = json!({"options": {"num_predict": 5}});
        setup.apply_params(&mut body);
        assert_eq!(body, json!({"options": {"num_predict": 5, "num_ctx": 8192}, "think": "low"}));
        for refused in ["max_tokens=9", "options={}", "messages.0=x", "=1", "seed"] {
            assert!(setup.add_param(refused).is_err(), "{refused}");
        }
    }
}
