//! A URL in link position, such as an attribute's value or a Markdown destination.

use url::{ParseError, Url};

use super::{Found, mailto, text};
use crate::guard::egress::host::{host_of, is_web_scheme, url_host};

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
        text::add_host(host, written, found);
    }
}

fn absolute(url: &Url, written: &str, found: &mut Found) {
    match (url.scheme(), host_of(url)) {
        ("cid" | "tel", None) => {}
        ("mailto", None) => mailto::scan(written, found),
        (scheme, Some(host)) if is_web_scheme(scheme) => text::add_host(host, written, found),
        _ => found.opaque(written),
    }
}
