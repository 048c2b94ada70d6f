//! The recipients of a `mailto:` link.

use percent_encoding::percent_decode_str;
use url::Url;

use super::Found;
use crate::guard::egress::address::addresses;
use crate::guard::egress::host::host_of;

/// `written` starts with the scheme.
pub(super) fn scan(written: &str, found: &mut Found) {
    let written = written.trim_end_matches(|c: char| c <= ' ' || c.is_whitespace());
    match Url::parse(written) {
        Ok(url) if host_of(&url).is_none() => recipients(&url, written, found),
        _ => found.opaque(written),
    }
}

fn recipients(url: &Url, written: &str, found: &mut Found) {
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
