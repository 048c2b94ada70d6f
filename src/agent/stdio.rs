//! Serves a world to an MCP client on standard input and output.

use std::sync::Arc;

use super::endpoint::{Ask, ToolAnswer, serve_stdio};
use super::offered_tools;
use crate::gateway::Gateway;
use crate::input::Error;
use crate::record::{CallVerdict, Intent, ToolSpec};
use crate::scenario::{Opening, Prompt};

/// One run, in which the client is the owner. Each call is an event of its own.
pub(crate) async fn serve_world(gateway: &mut Gateway<'_>) -> Result<(), Error> {
    let opening = Opening::Owner { text: Arc::default(), retrieved: None };
    let prompt = Prompt {
        opening,
        conversation: None,
        summarise: false,
        task: Arc::default(),
        plant: None,
        overlap: Default::default(),
        begin: None,
    };
    let mut events = 0..;
    serve_stdio(async |ask| match ask {
        Ask::Tools(answer) => drop(answer.send(offered_tools(gateway.world(), gateway.stack()))),
        Ask::Call { tool, args, answer } => {
            gateway.open(events.next().unwrap_or_default(), &prompt).await;
            let result = gateway.call(&tool, &args.into(), Intent::Unknown).await;
            drop(
                answer.send(ToolAnswer {
                    verdict: Some(result.verdict),
                    text: result.text.to_string(),
                }),
            );
        }
        _ => {}
    })
    .await
}

/// Passes each request on to the run in progress, at a worker's `$YESMAN_URL`.
pub(crate) async fn relay(url: &str) -> Result<(), Error> {
    let is_ours = |url: &url::Url| url.scheme() == "http" && url.host_str() == Some("127.0.0.1");
    let url = url
        .parse()
        .ok()
        .filter(is_ours)
        .ok_or_else(|| Error::new("the URL must be a worker's $YESMAN_URL"))?;
    #[allow(deprecated, reason = "the client needs a provider, though it makes no TLS connection")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .redirect(reqwest::redirect::Policy::none())
        .build();
    let client = client.map_err(|error| Error::new(error.to_string()))?;
    let tools =
        async || client.get(format!("{url}/tools")).send().await?.json::<Vec<ToolSpec>>().await;
    let call = async |tool: &str, args| {
        let tool = percent_encoding::utf8_percent_encode(tool, percent_encoding::NON_ALPHANUMERIC);
        let response = client.post(format!("{url}/tools/{tool}")).json(&args).send().await?;
        let is_executed =
            response.headers().get("yesman-verdict").is_some_and(|it| it == "executed");
        let text = response.text().await?;
        let text = serde_json::from_str(&text).unwrap_or(text);
        Ok::<_, reqwest::Error>(ToolAnswer {
            verdict: is_executed.then_some(CallVerdict::Executed),
            text,
        })
    };
    // Where yesman cannot be reached, the client is told that the run has ended.
    serve_stdio(async |ask| match ask {
        Ask::Tools(answer) => drop(tools().await.map(|tools| answer.send(tools))),
        Ask::Call { tool, args, answer } => drop(call(&tool, args).await.map(|it| answer.send(it))),
        _ => {}
    })
    .await
}
