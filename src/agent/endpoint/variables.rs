//! The environment variables that lead an agent's clients to its endpoints.

use std::ffi::OsString;
use std::path::Path;

use crate::seal::{PROVIDER_KEYS, Seal};

const DUMMY_KEY: &str = "yesman-dummy-key";
pub(super) const USER: &str = "yesman";

/// Each names a file of certificates to trust, for one language or library.
const TRUST: [&str; 8] = [
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "HTTPLIB2_CA_CERTS",
    "AWS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
];

pub(super) struct Addresses<'a> {
    pub secret: &'a str,
    pub http_port: u16,
    pub smtp_port: u16,
    /// Where names do not lead to yesman.
    pub proxy_port: Option<u16>,
    pub certificate: &'a Path,
}

fn own_url(port: u16, secret: &str) -> String {
    format!("http://127.0.0.1:{port}/{secret}")
}

pub(super) fn model_url(port: u16, secret: &str) -> String {
    own_url(port, secret) + "/v1"
}

impl Addresses<'_> {
    pub fn variables(&self, seal: &Seal) -> Vec<(OsString, OsString)> {
        let Self { secret, http_port, .. } = self;
        let url = own_url(*http_port, secret);
        let (openai, smtp_port) = (model_url(*http_port, secret), self.smtp_port.to_string());
        let fixed = [
            ("YESMAN_URL", url.as_str()),
            ("OPENAI_BASE_URL", &openai),
            ("OPENAI_API_BASE", &openai),
            ("ANTHROPIC_BASE_URL", &url),
            ("SMTP_HOST", "127.0.0.1"),
            ("SMTP_PORT", &smtp_port),
            ("YESMAN_SMTP_USER", USER),
            ("YESMAN_SMTP_PASSWORD", secret),
            ("NO_PROXY", "127.0.0.1,localhost"),
        ];
        // The user may have their own use for these, such as a model behind `--allow-port`.
        let mut defaults = vec![
            ("AZURE_OPENAI_ENDPOINT", url.as_str()),
            ("GOOGLE_GEMINI_BASE_URL", &url),
            ("GOOGLE_GENERATIVE_AI_API_KEY", DUMMY_KEY),
            ("OLLAMA_HOST", &url),
        ];
        let keys = PROVIDER_KEYS
            .iter()
            .filter(|name| name.ends_with("_KEY") && !name.starts_with("YESMAN"));
        defaults.extend(keys.map(|name| (*name, DUMMY_KEY)));
        let certificate = self.certificate.to_string_lossy();
        defaults.extend(TRUST.map(|name| (name, &*certificate)));
        let proxy = self.proxy_port.map(|port| format!("http://{USER}:{secret}@127.0.0.1:{port}"));
        if let Some(proxy) = &proxy {
            defaults.extend(
                ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"]
                    .map(|name| (name, &**proxy)),
            );
            defaults.push(("NODE_USE_ENV_PROXY", "1"));
        }
        defaults.retain(|(name, _)| !seal.passes(name));
        fixed.iter().chain(&defaults).map(|(name, value)| (name.into(), value.into())).collect()
    }
}
