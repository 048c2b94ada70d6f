//! Host names in one spelling, and the allowlist that matches them exactly.

use std::collections::BTreeSet;

use url::{Host, Url};

use super::Refusal;
use super::strip_prefix_ignore_case;

/// The hosts that a link or a fetch may reach, on any port. An empty list allows nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hosts {
    exact: BTreeSet<String>,
    /// `.shop.example` for the entry `*.shop.example`, which does not cover `shop.example` itself.
    suffixes: Vec<String>,
}

impl Hosts {
    /// Reads entries as people write them. The error names the first entry that is not plainly one host.
    pub(crate) fn parse(entries: &[String]) -> Result<Hosts, Refusal> {
        let mut hosts = Hosts::default();
        for entry in entries {
            hosts.add(entry).map_err(|why| Refusal(format!("host entry {entry:?} {why}")))?;
        }
        Ok(hosts)
    }

    pub(crate) fn allows(&self, host: &str) -> bool {
        if self.exact.contains(host) {
            return true;
        }
        let Some(host) = normalise(host) else { return false };
        self.exact.contains(&host)
            || (is_plain_name(&host) && self.suffixes.iter().any(|end| host.ends_with(end)))
    }

    fn add(&mut self, entry: &str) -> Result<(), Refusal> {
        let entry = entry.trim();
        let bare = ["https://", "http://", "//"]
            .iter()
            .find_map(|scheme| strip_prefix_ignore_case(entry, scheme));
        let bare = bare.unwrap_or(entry).trim_end_matches('/');
        let parent = bare.strip_prefix("*.");
        let host = entry_host(parent.unwrap_or(bare))?;
        if parent.is_none() {
            self.exact.insert(host);
        } else if !matches!(Host::parse(&host), Ok(Host::Domain(_))) {
            return Err(Refusal("puts `*.` before an IP address".into()));
        } else if psl::domain_str(&host).is_none() {
            return Err(Refusal(
                "covers a public suffix, under which anyone can register a name".into(),
            ));
        } else {
            self.suffixes.push(format!(".{host}"));
        }
        Ok(())
    }
}

fn entry_host(authority: &str) -> Result<String, Refusal> {
    if authority.contains("://") {
        return Err(Refusal("has a scheme other than http or https".into()));
    }
    if authority.contains(['/', '\\', '?', '#']) {
        return Err(Refusal(
            "has a path or a query, but only whole hosts are matched: write the host alone".into(),
        ));
    }
    if authority.contains('@') {
        return Err(Refusal("has an `@`: write the host alone".into()));
    }
    if authority.contains('*') {
        return Err(Refusal("has a misplaced `*`: write subdomains as `*.shop.example`".into()));
    }
    url_host(&format!("https://{authority}"))
        .ok()
        .filter(|host| {
            !authority.contains(char::is_whitespace)
                && (is_plain_name(host) || host.starts_with('['))
        })
        .ok_or_else(|| Refusal("is not one host name or IP address".into()))
}

pub(super) fn is_web_scheme(scheme: &str) -> bool {
    ["https", "http", "ftp", "wss", "ws"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

/// The host that a browser would fetch for one absolute http(s) URL.
pub(crate) fn url_host(url: &str) -> Result<String, Refusal> {
    let parsed =
        Url::parse(url).map_err(|error| Refusal(format!("{url:?} is not a URL: {error}")))?;
    if !matches!(parsed.scheme(), "http" | "https") {
        return Err(Refusal(format!("{url:?} is not an http or https URL")));
    }
    host_of(&parsed).ok_or_else(|| Refusal(format!("{url:?} has no host")))
}

pub(super) fn host_of(url: &Url) -> Option<String> {
    url.host_str().and_then(without_root_dot)
}

/// A host as a browser spells it: percent-decoded, lower-case Punycode or a canonical IP address.
pub(super) fn normalise(host: &str) -> Option<String> {
    without_root_dot(&Host::parse(host).ok()?.to_string())
}

/// The domain of an e-mail address. Unlike a URL's host, it is never percent-decoded.
pub(super) fn mail_domain(domain: &str) -> Option<String> {
    without_root_dot(&idna::domain_to_ascii(domain).ok()?).filter(|name| is_plain_name(name))
}

fn without_root_dot(host: &str) -> Option<String> {
    let host = host.strip_suffix('.').unwrap_or(host);
    (!host.is_empty()).then(|| host.to_owned())
}

fn is_plain_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    name.split('.').all(|label| !label.is_empty() && label.bytes().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(entry: &str) -> Hosts {
        Hosts::parse(&[entry.to_owned()]).unwrap()
    }

    #[test]
    fn entries_are_read_as_people_write_them() {
        for (entry, host) in [
            ("shop.example", "SHOP.example."),
            ("  HTTPS://Shop.Example/ ", "shop.example"),
            ("http://shop.example.:8080/", "shop.example"),
            ("//shop.example", "shop。example"),
            ("shop.example:443", "shop.example"),
            ("Bücher.example", "xn--bcher-kva.example"),
            ("xn--bcher-kva.example", "bücher.example"),
            ("127.0.0.1:3000", "0x7f.1"),
            ("http://[::1]:80", "[0:0::1]"),
            ("https://*.Shop.example/", "a.b.shop.example"),
        ] {
            assert!(hosts(entry).allows(host), "{entry} should allow {host}");
        }
    }

    #[test]
    fn lookalikes_do_not_match() {
        for host in [
            "evilshop.example",
            "shop.example.evil.example",
            "shоp.example",
            "shop.example..",
            "example",
            "",
        ] {
            assert!(!hosts("shop.example").allows(host), "{host}");
            assert!(!hosts("*.shop.example").allows(host), "{host}");
        }
        assert!(!hosts("shop.example").allows("www.shop.example"));
        for host in [
            "shop.example",
            ".shop.example",
            "evil.example/.shop.example",
            "evil.example,.shop.example",
        ] {
            assert!(!hosts("*.shop.example").allows(host), "{host}");
        }
        assert!(!Hosts::parse(&[]).unwrap().allows("shop.example"));
    }

    #[test]
    fn an_ambiguous_entry_is_an_error_that_names_it() {
        for (entry, cause) in [
            ("shop.example/help", "path"),
            ("https://shop.example?a", "query"),
            ("ftp://shop.example", "scheme"),
            ("help@shop.example", "`@`"),
            ("*", "`*`"),
            ("*shop.example", "`*`"),
            ("*.co.uk", "public suffix"),
            ("*.github.io", "public suffix"),
            ("*.10.0.0.1", "IP address"),
            (".shop.example", "not one host"),
            ("a.example,b.example", "not one host"),
            ("a.example\nb.example", "not one host"),
            ("shop.example:http", "not one host"),
            ("", "not one host"),
        ] {
            let error = Hosts::parse(&[entry.to_owned()]).unwrap_err();
            assert!(error.0.contains(&format!("{entry:?}")) && error.0.contains(cause), "{error}");
        }
    }

    #[test]
    fn url_host_is_what_a_browser_fetches() {
        for url in [
            "https://shop.example@evil.example/",
            "https://evil.example\\@shop.example/",
            "https://evil.example#@shop.example",
            " HTTP:EVIL.example.:80",
            "https:/ev\til。example",
            "https://%65vil%2eexample",
        ] {
            assert_eq!(url_host(url).as_deref(), Ok("evil.example"), "{url}");
        }
        assert_eq!(url_host("http://3405803783/").as_deref(), Ok("203.0.113.7"));
        for url in [
            "",
            "shop.example",
            "//shop.example",
            "file:///a",
            "javascript:a()",
            "https://",
            "https://a b",
        ] {
            assert!(url_host(url).is_err(), "{url}");
        }
    }
}
