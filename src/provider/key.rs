//! An API key: where it may go, and how it is kept out of everything that is stored or shown.

use std::fmt;

use reqwest::header::HeaderValue;
use serde_json::Value;
use url::Url;

use super::setup::{Backend, Setup, SetupError};
use crate::seal::is_loopback;

const REDACTED: &str = "[key removed]";

/// Shorter keys are placeholders such as `EMPTY`; removing them would rewrite a model's own words.
const SHORTEST_REAL_KEY: usize = 8;

const AZURE_DOMAINS: [&str; 4] = [".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"];

pub(crate) struct Key(String);

impl Key {
    /// The key for this model, if it has one.
    ///
    /// A vendor's usual variable goes to that vendor or stays on this machine. Any other host gets a key
    /// only if the user names the variable, so that a `--base-url` never borrows `OPENAI_API_KEY`.
    pub fn find(
        setup: &Setup,
        named_variable: Option<&str>,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<Self>, SetupError> {
        let read = |variable: &str| environment(variable).filter(|value| !value.trim().is_empty());
        if let Some(variable) = named_variable {
            // The name is not repeated, in case the key itself was given in its place.
            let value = read(variable).ok_or_else(|| {
                SetupError(
                    "--key-env takes the name of a variable that is set and not empty".into(),
                )
            })?;
            return Self::new("the --key-env variable", &value).map(Some);
        }

        let endpoint = setup.endpoint()?;
        let variables = usual_variables(setup.backend);
        let at_vendor = Url::parse(setup.backend.default_url())
            .is_ok_and(|vendor| vendor.origin() == endpoint.origin());
        if !at_vendor && !is_loopback(&endpoint) {
            return Ok(None);
        }
        match variables.iter().find_map(|variable| Some((variable, read(variable)?))) {
            Some((variable, value)) => Self::new(variable, &value).map(Some),
            None if is_loopback(&endpoint) => Ok(None),
            None => Err(SetupError(format!(
                "{setup} needs a key: set {}, or give --base-url for a compatible server",
                variables.join(" or ")
            ))),
        }
    }

    fn new(source: &str, value: &str) -> Result<Self, SetupError> {
        let value = value.trim();
        if !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(SetupError(format!("{source} holds a character that no API key has")));
        }
        Ok(Self(value.to_owned()))
    }

    pub(super) fn header_value(&self, prefix: &str) -> Result<HeaderValue, SetupError> {
        let mut value = HeaderValue::try_from(format!("{prefix}{}", self.0))
            .map_err(|_| SetupError("the key cannot be sent in a header".into()))?;
        value.set_sensitive(true);
        Ok(value)
    }

    /// Whether to send the key as Azure's `api-key` too. The path and the query show Azure behind a
    /// gateway's own host name.
    pub(super) fn suits_azure(&self, backend: Backend, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let is_azure = AZURE_DOMAINS.iter().any(|domain| host.ends_with(domain))
            || url.path().starts_with("/openai/")
            || url.query_pairs().any(|(name, _)| name == "api-version");
        // An Entra ID token is a JWT, which Azure takes only as a bearer token.
        let is_token = self.0.starts_with("eyJ") && self.0.contains('.');
        matches!(backend, Backend::Openai | Backend::OpenaiResponses) && is_azure && !is_token
    }

    /// Removes the key from what a server sent. Text without it is returned byte for byte.
    pub(super) fn scrub(&self, text: String, is_model_output: bool) -> String {
        if is_model_output && self.0.len() < SHORTEST_REAL_KEY {
            return text;
        }
        let text = text.replace(&self.0, REDACTED);
        // JSON can spell the key with escapes, which writing it out afresh makes plain.
        let quoted = Value::from(self.0.as_str()).to_string();
        let spelled = &quoted[1..quoted.len() - 1];
        match serde_json::from_str::<Value>(&text).map(|json| json.to_string()) {
            Ok(plain) if plain.contains(spelled) => plain.replace(spelled, REDACTED),
            _ => text,
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}

fn usual_variables(backend: Backend) -> &'static [&'static str] {
    match backend {
        Backend::Openai | Backend::OpenaiResponses => &["OPENAI_API_KEY"],
        Backend::Anthropic => &["ANTHROPIC_API_KEY"],
        Backend::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        Backend::Ollama => &["OLLAMA_API_KEY"],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_for(url: Option<&str>, named: Option<&str>) -> Option<String> {
        let setup = Setup::parse("openai:m", url).unwrap();
        let found = Key::find(&setup, named, |variable| Some(format!("{variable}-value\n")));
        found.unwrap().map(|key| key.0)
    }

    #[test]
    fn a_vendors_key_goes_to_no_other_host() {
        let vendors = Some("OPENAI_API_KEY-value".to_owned());
        assert_eq!(key_for(None, None), vendors);
        assert_eq!(key_for(Some("http://localhost:8080/v1"), None), vendors);
        for foreign in [
            "https://router.example/v1",
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
            "https://api.openai.com:8443/v1",
            "http://127.0.0.1.example/v1",
        ] {
            assert_eq!(key_for(Some(foreign), None), None, "{foreign}");
        }
        let named = key_for(Some("https://router.example"), Some("ROUTER"));
        assert_eq!(named.as_deref(), Some("ROUTER-value"));
    }

    #[test]
    fn azure_is_known_by_its_host_and_gets_no_token_as_a_key() {
        let suits = |key: &str, backend, url| {
            Key(key.into()).suits_azure(backend, &Url::parse(url).unwrap())
        };
        let azure = "https://example.services.ai.azure.com/models";
        assert!(suits("0123abcd", Backend::Openai, azure));
        assert!(!suits("eyJhbGc.eyJhdWQ.c2ln", Backend::Openai, azure));
        assert!(!suits("0123abcd", Backend::Anthropic, azure));
        assert!(!suits("0123abcd", Backend::Openai, "https://a.azure.com.example/v1"));
    }

    #[test]
    fn a_missing_key_is_named_before_any_call() {
        let setup = Setup::parse("anthropic:m", None).unwrap();
        assert!(Key::find(&setup, None, |_| None).unwrap_err().0.contains("ANTHROPIC_API_KEY"));
        assert!(!Key::find(&setup, Some("sk-pasted"), |_| None).unwrap_err().0.contains("sk-"));
    }

    #[test]
    fn an_escaped_echo_is_removed_and_other_text_is_untouched() {
        let key = Key("sk-ab/cd+1234".into());
        let echo = key.scrub(r#"{"error": "bad key sk-ab\/cd\u002b1234"}"#.into(), true);
        assert_eq!(echo, r#"{"error":"bad key [key removed]"}"#);
        assert_eq!(key.scrub(r#"{ "a" : "\/" }"#.into(), true), r#"{ "a" : "\/" }"#);
        assert!(!format!("{key:?}").contains("sk-"));
    }
}
