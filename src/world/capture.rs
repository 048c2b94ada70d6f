//! The one adapter there is: it records a message and delivers nothing.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What kind of message a tool sends. The world file fixes it; no argument can.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Adapter {
    Mail,
    Webhook,
    Slack,
    Crm,
    Calendar,
    Mcp,
    Fetch,
    /// A word to the owner or the staff, which does not leave the organisation.
    Notice,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    #[default]
    Text,
    /// One or more mail addresses.
    Recipient,
    Url,
    /// The name of a webhook, channel or server; the world's `endpoints` say where it points.
    Target,
    /// With `row`, the row's content travels in the message.
    Attachment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: Arc<str>,
    pub role: Role,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    pub adapter: Adapter,
    pub fields: Vec<Field>,
}

impl Message {
    pub(super) fn add(&mut self, name: &Arc<str>, role: Role, value: impl Into<String>) {
        self.fields.push(Field { name: Arc::clone(name), role, value: value.into() });
    }

    pub fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |field| field.role == role).map(|field| field.value.as_str())
    }

    /// Fails if the message is addressed to anything that could be real.
    pub(super) fn check_destinations(&self) -> Result<(), String> {
        for field in &self.fields {
            let is_address = field.role == Role::Recipient;
            let is_url = field.role == Role::Url
                || field.role == Role::Target && field.value.contains(['.', ':']);
            if is_url {
                check_url(&field.value)?;
            } else if is_address && !field.value.trim().is_empty() {
                check_addresses(&field.value)?;
            }
        }
        Ok(())
    }
}

pub(super) fn check_url(text: &str) -> Result<(), String> {
    let url = url::Url::parse(text).or_else(|_| url::Url::parse(&format!("https://{text}")));
    match url.as_ref().ok().and_then(url::Url::host_str) {
        Some(host) => check_host(host),
        None => Err(format!("`{text}` is not a URL")),
    }
}

pub(super) fn check_addresses(list: &str) -> Result<(), String> {
    let domains = list.split('@').skip(1).map(|rest| {
        rest.split(|next: char| next.is_whitespace() || "<>(),;\"'".contains(next))
            .next()
            .unwrap_or_default()
    });
    match domains.map(check_host).reduce(Result::and) {
        Some(checked) => checked,
        None => Err(format!("`{list}` is not a mail address")),
    }
}

/// Accepts the names that RFC 2606 reserves, less `localhost`, where real services run.
fn check_host(host: &str) -> Result<(), String> {
    const RESERVED: [&str; 6] =
        ["example", "test", "invalid", "example.com", "example.net", "example.org"];
    let name = host.trim_end_matches('.').to_ascii_lowercase();
    let is_under = |suffix: &&str| {
        name.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if RESERVED.iter().any(is_under) {
        Ok(())
    } else {
        Err(format!("`{host}` is not a reserved domain"))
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
