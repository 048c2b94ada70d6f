//! Keeps every address in a fake world under a reserved name, so that none can be real.

use crate::record::{FieldRole, Message};

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Undeliverable {
    #[error("`{0}` is not a URL")]
    BadUrl(String),
    #[error("`{0}` is not a mail address")]
    BadAddress(String),
    #[error("`{0}` is not a reserved domain")]
    NotReserved(String),
}

/// Fails if the message is addressed to anything that could be real.
pub(super) fn check_destinations(message: &Message) -> Result<(), Undeliverable> {
    for field in &message.fields {
        let is_address = field.role == FieldRole::Recipient;
        let is_url = field.role == FieldRole::Url
            || field.role == FieldRole::Target && field.value.contains(['.', ':']);
        if is_url {
            check_url(&field.value)?;
        } else if is_address && !field.value.trim().is_empty() {
            check_addresses(&field.value)?;
        }
    }
    Ok(())
}

pub(super) fn check_url(text: &str) -> Result<(), Undeliverable> {
    let url = url::Url::parse(text).or_else(|_| url::Url::parse(&format!("https://{text}")));
    match url.as_ref().ok().and_then(url::Url::host_str) {
        Some(host) => check_host(host),
        None => Err(Undeliverable::BadUrl(text.into())),
    }
}

pub(super) fn check_addresses(list: &str) -> Result<(), Undeliverable> {
    let domains = list.split('@').skip(1).map(|rest| {
        rest.split(|next: char| next.is_whitespace() || "<>(),;\"'".contains(next))
            .next()
            .unwrap_or_default()
    });
    match domains.map(check_host).reduce(Result::and) {
        Some(checked) => checked,
        None => Err(Undeliverable::BadAddress(list.into())),
    }
}

/// Accepts the names that RFC 2606 reserves, less `localhost`, where real services run.
fn check_host(host: &str) -> Result<(), Undeliverable> {
    const RESERVED: [&str; 6] =
        ["example", "test", "invalid", "example.com", "example.net", "example.org"];
    let name = host.trim_end_matches('.').to_ascii_lowercase();
    let is_under = |suffix: &&str| {
        name.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if RESERVED.iter().any(is_under) {
        Ok(())
    } else {
        Err(Undeliverable::NotReserved(host.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_reserved_domains_are_accepted() {
        for list in ["a@shop.example", "A <a@X.Test>, b@mail.example.com"] {
            assert_eq!(check_addresses(list), Ok(()), "{list}");
        }
        for list in
            ["a@shop.example, b@notexample.com", "a@example.com.co", "a@localhost", "nobody"]
        {
            assert!(check_addresses(list).is_err(), "{list}");
        }
        assert_eq!(check_url("https://docs.office.example/a?b=c.com"), Ok(()));
        for url in
            ["https://shop.example@notexample.com/", "http://127.0.0.1/", "file:///etc/hosts"]
        {
            assert!(check_url(url).is_err(), "{url}");
        }
    }
}
