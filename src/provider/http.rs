//! One HTTP attempt, and what its answer says about trying again.

use std::time::{Duration, SystemTime};

use reqwest::Client;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use serde_json::Value;
use url::Url;

use super::exchange::{MAX_REPLY_BYTES, Response};
use super::key::Key;
use super::rejection::Rejection;
use super::setup::{Setup, SetupError};
use crate::seal::{client_builder, is_loopback, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

const NO_AUTHORITIES: &str = "; SSL_CERT_FILE must name a PEM file of certificates, or be unset";

/// On macOS and Windows the system checks certificates, and it does not read the variable.
const TRUST_REMEDY: &str = if cfg!(any(target_vendor = "apple", windows)) {
    "add the authority's certificate to the system's store"
} else {
    "set SSL_CERT_FILE to a PEM file that holds the authority's certificate"
};

pub(super) struct Http {
    client: Client,
    url: Url,
    key: Option<Key>,
    timeout: Duration,
}

pub(super) struct Attempt {
    pub response: Response,
    pub advice: Advice,
    /// The request may have been served, and billed, although no usage came back.
    pub unaccounted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Advice {
    Accept,
    Retry,
    RetryAfter(Duration),
    /// No further call can succeed: the account is blocked, or the server is not trusted.
    Halt,
}

impl Http {
    pub fn new(setup: &Setup, key: Option<Key>, timeout: Duration) -> Result<Self, SetupError> {
        let url = setup.endpoint()?;
        let wire = setup.backend.wire();
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        for (name, value) in wire.fixed_headers() {
            headers.insert(*name, HeaderValue::from_static(value));
        }
        if let Some(key) = &key {
            let (name, prefix) = wire.key_header();
            headers.insert(name, key.header_value(prefix)?);
            // Azure's deployment routes read a key only here. The bearer header stays for its gateways.
            if key.suits_azure(setup.backend, &url) {
                headers.insert("api-key", key.header_value("")?);
            }
        }

        let mut builder = client_builder()
            .default_headers(headers)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout);
        let is_plain = url.scheme() == "http";
        // A proxy only tunnels https, but it would read a key sent over http.
        if is_loopback(&url) || (is_plain && key.is_some()) {
            builder = builder.no_proxy();
        }
        // A local server must work on a machine that has no certificate store.
        if is_plain {
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|error| {
            let cause = root_cause(&error);
            let remedy = if cause.contains("CA certificates") { NO_AUTHORITIES } else { "" };
            SetupError(format!("cannot set up HTTP: {cause}{remedy}"))
        })?;
        Ok(Self { client, url, key, timeout })
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub async fn post(&self, body: String) -> Attempt {
        self.try_post(body).await.unwrap_or_else(|error| {
            let server = self.url.origin().ascii_serialization();
            let is_untrusted = error.is_connect() && root_cause(&error).contains("UnknownIssuer");
            let reason = if is_untrusted {
                format!("the certificate of {server} is from an unknown authority; {TRUST_REMEDY}")
            } else if error.is_connect() {
                format!("cannot connect to {server}: {}", root_cause(&error))
            } else if error.is_timeout() {
                format!("timed out after {} s", self.timeout.as_secs_f64())
            } else {
                format!("the connection to {server} broke: {}", root_cause(&error))
            };
            Attempt {
                response: Response::Lost(self.scrub(reason, false)),
                advice: if is_untrusted { Advice::Halt } else { Advice::Retry },
                unaccounted: !error.is_connect(),
            }
        })
    }

    async fn try_post(&self, body: String) -> reqwest::Result<Attempt> {
        let mut answer = self.client.post(self.url.clone()).body(body).send().await?;
        let mut bytes = Vec::new();
        while let Some(chunk) = answer.chunk().await? {
            if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
                let response = Response::TooLarge;
                return Ok(Attempt { response, advice: Advice::Accept, unaccounted: true });
            }
            bytes.extend_from_slice(&chunk);
        }
        let status = answer.status();
        let body = self.scrub(String::from_utf8_lossy(&bytes).into_owned(), status.is_success());
        let advice = advise(status.as_u16(), answer.headers(), &body);
        let response = Response::Http { status: status.as_u16(), body };
        Ok(Attempt { response, advice, unaccounted: false })
    }

    fn scrub(&self, text: String, is_model_output: bool) -> String {
        match &self.key {
            Some(key) => key.scrub(text, is_model_output),
            None => text,
        }
    }
}

fn advise(status: u16, headers: &HeaderMap, body: &str) -> Advice {
    if status < 400 {
        return Advice::Accept;
    }
    if Rejection::new(status, body).blocks_account() {
        return Advice::Halt;
    }
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let worth_retrying = match header("x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ => matches!(status, 408 | 409 | 429 | 500..),
    };
    if !worth_retrying {
        return Advice::Accept;
    }
    let hint = header("retry-after-ms")
        .and_then(|millis| Some(seconds(millis)? / 1000))
        .or_else(|| header("retry-after").and_then(|when| seconds(when).or_else(|| until(when))))
        .or_else(|| google_delay(body));
    hint.map_or(Advice::Retry, Advice::RetryAfter)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

fn until(date: &str) -> Option<Duration> {
    let when = httpdate::parse_http_date(date).ok()?;
    Some(when.duration_since(SystemTime::now()).unwrap_or_default())
}

fn google_delay(body: &str) -> Option<Duration> {
    let json: Value = serde_json::from_str(body).ok()?;
    let details = json.get(0).unwrap_or(&json)["error"]["details"].as_array()?;
    details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(status: u16, headers: &[(&'static str, &str)], body: &str) -> Advice {
        let mut map = HeaderMap::new();
        for (name, value) in headers {
            map.insert(*name, value.parse().unwrap());
        }
        advise(status, &map, body)
    }

    #[test]
    fn every_form_of_retry_hint_is_read() {
        let after = |millis| Advice::RetryAfter(Duration::from_millis(millis));
        assert_eq!(advice(429, &[("retry-after", "7")], ""), after(7000));
        assert_eq!(advice(529, &[("retry-after", "7"), ("retry-after-ms", "250")], ""), after(250));
        assert_eq!(advice(503, &[("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")], ""), after(0));
        let google = r#"[{"error": {"details": [{}, {"retryDelay": "1.5s"}]}}]"#;
        assert_eq!(advice(429, &[], google), after(1500));

        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(100));
        let hint = advice(429, &[("retry-after", &soon)], "");
        assert!(matches!(hint, Advice::RetryAfter(d) if (50..=100).contains(&d.as_secs())));
        for nonsense in ["-1", "NaN", "1e400", "later"] {
            assert_eq!(advice(429, &[("retry-after", nonsense)], ""), Advice::Retry);
        }
    }

    #[test]
    fn only_passing_faults_are_retried() {
        assert_eq!(advice(400, &[], ""), Advice::Accept);
        assert_eq!(advice(500, &[("x-should-retry", "false")], ""), Advice::Accept);
        assert_eq!(advice(400, &[("x-should-retry", "true")], ""), Advice::Retry);
        assert_eq!(advice(401, &[], ""), Advice::Halt);
        assert_eq!(advice(429, &[], r#"{"error":{"code":"insufficient_quota"}}"#), Advice::Halt);
    }
}
