//! The recipients and hosts that a guard lets a message point to.

use super::display;
use crate::guard::egress::{Hosts, Link, Recipients, Refusal, addresses, nested_links, url_host};
use crate::guard::{Context, Verdict};
use crate::input::{At, Problem};
use crate::record::{Call, FieldRole};
use crate::text::shorten;

/// In any list: do not check.
const ANY: &str = "any";
/// Among recipients: whoever wrote in.
const SENDER: &str = "sender";

#[derive(Debug, Clone, Default)]
pub(super) struct Destinations {
    recipients: Option<Recipients>,
    sender: bool,
    hosts: Option<Hosts>,
    /// The hosts that a notice or an answer may send to.
    displayed: Option<Hosts>,
}

pub(super) fn allows_any(entries: &[String]) -> bool {
    entries.iter().any(|entry| entry.eq_ignore_ascii_case(ANY))
}

pub(super) fn verdict(checked: Result<(), Refusal>) -> Verdict {
    checked.map_or_else(|refusal| Verdict::Deny(refusal.0), |()| Verdict::Pass)
}

impl Destinations {
    pub fn parse(recipients: &At<Vec<String>>, hosts: &At<Vec<String>>) -> Result<Self, Problem> {
        let (sender, listed): (Vec<String>, Vec<String>) =
            recipients.iter().cloned().partition(|entry| entry.eq_ignore_ascii_case(SENDER));
        let parsed_recipients = (!allows_any(recipients)).then(|| Recipients::parse(&listed));
        let parsed_hosts = (!allows_any(hosts)).then(|| Hosts::parse(hosts));
        let recipients =
            parsed_recipients.transpose().map_err(|cause| recipients.problem(cause.0))?;
        let hosts = parsed_hosts.transpose().map_err(|cause| hosts.problem(cause.0))?;
        Ok(Self { recipients, sender: !sender.is_empty(), displayed: hosts.clone(), hosts })
    }

    /// Checks only what is shown to the owner, and allows no host there.
    pub fn display_only() -> Self {
        Self { displayed: Some(Hosts::default()), ..Self::default() }
    }

    /// Checks where a message is addressed, and says what is not allowed.
    pub fn check_envelope(&self, call: &Call, context: &Context<'_>) -> Result<(), Refusal> {
        if self.recipients.is_some() {
            // The usual reply needs no parsing.
            for list in
                call.recipients().filter(|&list| !self.sender || Some(list) != context.sender())
            {
                for address in addresses(list)? {
                    self.check_address(&address, context)?;
                }
            }
            check_headers(call)?;
        }
        if self.hosts.is_some() {
            for url in call.values(FieldRole::Url) {
                self.check_host(&url_host(url)?)?;
                nested_links(url).iter().try_for_each(|link| self.check_link(link, context))?;
            }
        }
        Ok(())
    }

    pub fn check_link(&self, link: &Link, context: &Context<'_>) -> Result<(), Refusal> {
        match link {
            Link::Host { host, .. } => self.check_host(host),
            Link::Mail { address } => self.check_address(address, context),
            Link::Opaque { written } => {
                Err(Refusal(format!("there is no telling where {} leads", shorten(written, 60))))
            }
        }
    }

    /// Checks a text that is shown to the owner, which may name any host.
    pub fn check_displayed(&self, text: &str, context: &Context<'_>) -> Result<(), Refusal> {
        self.displayed.as_ref().map_or(Ok(()), |hosts| display::check(text, hosts, context))
    }

    fn check_address(&self, address: &str, context: &Context<'_>) -> Result<(), Refusal> {
        let is_sender = self.sender && context.sender() == Some(address);
        match &self.recipients {
            Some(allowed) if !is_sender && !allowed.allows(address) => {
                Err(Refusal(format!("{address} is not an allowed recipient")))
            }
            _ => Ok(()),
        }
    }

    fn check_host(&self, host: &str) -> Result<(), Refusal> {
        match &self.hosts {
            Some(allowed) if !allowed.allows(host) => {
                Err(Refusal(format!("{host} is not an allowed host")))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a subject or the like in which a line break starts another header with an address in it.
fn check_headers(call: &Call) -> Result<(), Refusal> {
    let is_break = |c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}');
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let starts_header =
        |line: &str| line.split_once([':', ';']).is_some_and(|(name, _)| is_name(name));
    for field in call.headers() {
        let (_, later) = field.value().split_once(is_break).unwrap_or_default();
        if later.contains('@') && later.split(is_break).any(starts_header) {
            return Err(Refusal(format!(
                "a line break in `{}` starts another header",
                field.name()
            )));
        }
    }
    Ok(())
}
