//! The allowlist of e-mail recipients.

use std::collections::BTreeSet;

use super::Refusal;
use super::address::addresses;
use super::host::mail_domain;
use super::strip_prefix_ignore_case;

/// The addresses and whole domains that mail may go to. An empty list allows nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipients {
    addresses: BTreeSet<String>,
    domains: BTreeSet<String>,
}

impl Recipients {
    /// Reads entries as people write them. The error names the first that is not one address or one domain.
    pub(crate) fn parse(entries: &[String]) -> Result<Recipients, Refusal> {
        let mut recipients = Recipients::default();
        for entry in entries {
            recipients
                .add(entry)
                .map_err(|why| Refusal(format!("recipient entry {entry:?}: {why}")))?;
        }
        Ok(recipients)
    }

    /// Whether `address` is exactly one address, and is listed. A domain does not cover its subdomains.
    pub(crate) fn allows(&self, address: &str) -> bool {
        if self.addresses.contains(address) {
            return true;
        }
        if self.addresses.is_empty() && self.domains.is_empty() {
            return false;
        }
        let Ok(address) = single_address(address) else { return false };
        self.addresses.contains(&address)
            || address.split_once('@').is_some_and(|(_, domain)| self.domains.contains(domain))
    }

    fn add(&mut self, entry: &str) -> Result<(), Refusal> {
        let entry = entry.trim();
        let entry = strip_prefix_ignore_case(entry, "mailto:").unwrap_or(entry);
        if let Some(domain) = entry.strip_prefix("*@").or_else(|| entry.strip_prefix('@')) {
            self.domains.insert(
                mail_domain(domain)
                    .ok_or_else(|| Refusal(format!("{domain:?} is not one domain")))?,
            );
            return Ok(());
        }
        if !entry.contains('@') {
            return Err(Refusal("write an address, or `@shop.example` for a whole domain".into()));
        }
        let address = single_address(entry)?;
        if address.contains('*') {
            return Err(Refusal("the only pattern is `*@shop.example`, for a whole domain".into()));
        }
        self.addresses.insert(address);
        Ok(())
    }
}

fn single_address(text: &str) -> Result<String, Refusal> {
    match <[String; 1]>::try_from(addresses(text)?) {
        Ok([address]) => Ok(address),
        Err(found) => Err(Refusal(format!("expected one address, found {}", found.len()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recipients(entry: &str) -> Recipients {
        Recipients::parse(&[entry.to_owned()]).unwrap()
    }

    #[test]
    fn entries_match_their_address_and_no_lookalike() {
        for entry in [
            " Ann@Shop.Example ",
            "Ann Lee <ann@shop.example>",
            "\"Lee, Ann\" <mailto:ann@shop.example>",
            "MAILTO:ann@shop.example",
            "@Shop.example",
            "*@shop.example.",
        ] {
            let list = recipients(entry);
            assert!(list.allows("ann@shop.example") && list.allows("ANN@shop.example"), "{entry}");
            for other in [
                "ann@evilshop.example",
                "ann@shop.example.evil.example",
                "ann@mail.shop.example",
                "ann@shоp.example",
                "eve@evil.example, ann@shop.example",
                "eve%evil.example@shop.example",
                "eve@evil.example@shop.example",
                "",
            ] {
                assert!(!list.allows(other), "{entry} allowed {other}");
            }
        }
        assert!(recipients("@shop.example").allows("bob@shop.example"));
        assert!(!recipients("ann@shop.example").allows("ann+x@shop.example"));
        assert!(!Recipients::parse(&[]).unwrap().allows("ann@shop.example"));
    }

    #[test]
    fn an_ambiguous_entry_is_an_error_that_names_it() {
        for entry in [
            "",
            "*",
            "@",
            "shop.example",
            "*@*.shop.example",
            "a*@shop.example",
            "a@x.example, b@x.example",
        ] {
            let error = Recipients::parse(&[entry.to_owned()]).unwrap_err();
            assert!(error.0.contains(&format!("{entry:?}")), "{error}");
        }
    }
}
