//! Reaches a guard that lives behind a URL.

use std::time::Duration;

use serde_json::{Map, Value};
use url::Url;

use crate::seal::Failure;

#[derive(Default)]
pub(super) struct HttpClient {
    #[cfg(feature = "providers")]
    client: Option<reqwest::Client>,
}

#[cfg(feature = "providers")]
impl HttpClient {
    pub async fn post(
        &mut self,
        url: &Url,
        request: Vec<u8>,
        timeout: Duration,
    ) -> Result<Map<String, Value>, Failure> {
        use crate::seal::{MAX_LINE_BYTES, client_builder, parse_answer, quote, root_cause};

        let failed = |error: reqwest::Error| match error.is_timeout() {
            true => Failure::Timeout(timeout),
            false => {
                Failure::Protocol(format!("cannot be reached at {url}: {}", root_cause(&error)))
            }
        };
        let client = match self.client.take() {
            Some(client) => client,
            None => client_builder().no_proxy().tls_certs_only([]).build().map_err(failed)?,
        };
        let post = self.client.insert(client).post(url.clone()).timeout(timeout);
        let post = post.header(reqwest::header::CONTENT_TYPE, "application/json").body(request);
        let (mut response, mut body) = (post.send().await.map_err(failed)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(Failure::Protocol(format!("answered with over {limit} MiB")));
            }
        }
        match response.status() {
            status if status.is_success() => parse_answer(&body),
            status => Err(Failure::Protocol(format!("answered HTTP {status}: {}", quote(&body)))),
        }
    }
}

#[cfg(not(feature = "providers"))]
impl HttpClient {
    pub async fn post(
        &mut self,
        _: &Url,
        _: Vec<u8>,
        _: Duration,
    ) -> Result<Map<String, Value>, Failure> {
        Err(Failure::Start("a `url` needs the feature `providers` of yesman".into()))
    }
}
