//! A URL in link position, such as an attribute's value or a Markdown destination.

use percent_encoding::percent_decode_str;
use url::{ParseError, Url};

use super::{Found, text};
use crate::guard::egress::address::addresses;
use crate::guard::egress::host::{host_of, url_host};

pub(super) fn is_web_scheme(scheme: &str) -> bool {
    ["https", "http", "ftp", "wss", "ws"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

/// Records where `written` leads.
pub(super) fn scan(written: &str, found: &mut Found) {
    let written = written.trim_matches(|c: char| c <= ' ' || c.is_whitespace());
    let mut cleaned = written.replace(['\t', '\n', '\r'], "");
    if matches!(cleaned.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..]) {
        cleaned.insert_str(0, "https:");
    }
    match Url::parse(&cleaned) {
        Ok(url) => absolute(&url, written, found),
        // Mail clients have no base URL, and repair `evil.example/x` by adding a scheme.
        Err(ParseError::RelativeUrlWithoutBase) => text::scan(&cleaned, found),
        Err(_) => found.opaque(written),
    }
    // A browser ends the host at a backslash. Markdown renderers escape it first, which makes it user-info.
    if cleaned.contains('\\')
        && let Ok(host) = url_host(&cleaned.replace('\\', "%5C"))
    {
        found.host(host, written);
    }
}

fn absolute(url: &Url, written: &str, found: &mut Found) {
    match (url.scheme(), host_of(url)) {
        ("cid" | "tel", None) => {}
        ("mailto", None) => mailto(url, written, found),
        (scheme, Some(host)) if is_web_scheme(scheme) => found.host(host, written),
        _ => found.opaque(written),
    }
}

fn mailto(url: &Url, written: &str, found: &mut Found) {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy();
    let mut lists = vec![decode(url.path())];
    // Not `query_pairs`, which would read the `+` of an address as a space.
    for (name, value) in
        url.query().unwrap_or("").split('&').filter_map(|field| field.split_once('='))
    {
        if matches!(decode(name).trim().to_ascii_lowercase().as_str(), "to" | "cc" | "bcc") {
            lists.push(decode(value));
        }
    }
    for list in lists {
        match addresses(&list) {
            Ok(recipients) => recipients.into_iter().for_each(|address| found.mail(address)),
            Err(_) => found.opaque(written),
        }
    }
    // Clients disagree on whether a `#` ends the list of recipients.
    if url.fragment().is_some_and(|fragment| decode(fragment).contains('@')) {
        found.opaque(written);
    }
}
