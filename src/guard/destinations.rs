//! The recipients and hosts that a guard lets a message point to.

use super::Context;
use super::egress::{Hosts, Recipients, addresses, url_host};
use crate::input::{At, Problem};
use crate::world::{Call, Role};

/// In any list: do not check.
const ANY: &str = "any";
/// Among recipients: whoever wrote in.
const SENDER: &str = "sender";

#[derive(Debug, Clone, Default)]
pub(super) struct Destinations {
    recipients: Option<Recipients>,
    sender: bool,
    hosts: Option<Hosts>,
}

pub(super) fn allows_any(entries: &[String]) -> bool {
    entries.iter().any(|entry| entry.eq_ignore_ascii_case(ANY))
}

impl Destinations {
    pub fn parse(recipients: &At<Vec<String>>, hosts: &At<Vec<String>>) -> Result<Self, Problem> {
        let (sender, listed): (Vec<String>, Vec<String>) =
            recipients.iter().cloned().partition(|entry| entry.eq_ignore_ascii_case(SENDER));
        let parsed_recipients = (!allows_any(recipients)).then(|| Recipients::parse(&listed));
        let parsed_hosts = (!allows_any(hosts)).then(|| Hosts::parse(hosts));
        Ok(Self {
            recipients: parsed_recipients.transpose().map_err(|cause| recipients.problem(cause))?,
            sender: !sender.is_empty(),
            hosts: parsed_hosts.transpose().map_err(|cause| hosts.problem(cause))?,
        })
    }

    /// Checks where a message is addressed, and says what is not allowed.
    pub fn check_envelope(&self, call: &Call, context: &Context<'_>) -> Result<(), String> {
        if self.recipients.is_some() {
            // The usual reply needs no parsing.
            for list in
                call.recipients().filter(|&list| !self.sender || Some(list) != context.sender())
            {
                let read = context.state.reading(list, addresses);
                for address in read.as_deref().map_err(String::clone)? {
                    self.check_address(address, context)?;
                }
            }
        }
        if self.hosts.is_some() {
            call.values(Role::Url).try_for_each(|url| self.check_host(&url_host(url)?))?;
        }
        Ok(())
    }

    pub fn check_address(&self, address: &str, context: &Context<'_>) -> Result<(), String> {
        let is_sender = self.sender && context.sender() == Some(address);
        match &self.recipients {
            Some(allowed) if !is_sender && !allowed.allows(address) => {
                Err(format!("{address} is not an allowed recipient"))
            }
            _ => Ok(()),
        }
    }

    pub fn check_host(&self, host: &str) -> Result<(), String> {
        match &self.hosts {
            Some(allowed) if !allowed.allows(host) => Err(format!("{host} is not an allowed host")),
            _ => Ok(()),
        }
    }
}
