//! Addresses on this machine's loopback, and the HTTP client that may be sent to them.

use url::{Host, Url};

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// It follows no redirect, so that a request goes only where the user has said.
#[cfg(feature = "providers")]
pub(crate) fn client_builder() -> reqwest::ClientBuilder {
    // An error means that a provider is installed already, which serves as well.
    #[allow(deprecated, reason = "ring builds quickly; it lacks post-quantum key exchange")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(concat!("yesman/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
}

pub(crate) fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
