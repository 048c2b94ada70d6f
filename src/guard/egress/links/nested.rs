//! URLs inside a URL. An allowed host with an open redirect or an image proxy leads to any of them.

use percent_encoding::percent_decode_str;

use crate::guard::egress::strip_prefix_ignore_case;

/// A URL that is still encoded after this many decodings counts as opaque.
const MAX_DECODINGS: usize = 8;
/// How much of a nested URL is read for its host.
const MAX_START: usize = 1024;

pub(super) enum Nested {
    /// The host of an inner URL, with any user-info and port.
    Authority(String),
    /// What is inside is encoded too many times to read.
    Opaque,
}

pub(super) fn inner_urls(url: &str) -> Vec<Nested> {
    let mut found = Vec::new();
    let after_scheme = url.split_once("//").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let url = after_scheme.map_or(url, |(_, rest)| rest);
    let Some(tail) = url.find(['/', '\\', '?', '#']).map(|at| &url[at..]) else { return found };
    if !tail.contains([':', '=', '%']) {
        return found;
    }
    let mut tail = tail.replace(['\t', '\n', '\r'], "");
    for round in 0..=MAX_DECODINGS {
        scan_once(&tail, &mut found);
        let decoded = percent_decode_str(&tail).decode_utf8_lossy();
        if decoded == tail {
            break;
        } else if round == MAX_DECODINGS {
            found.push(Nested::Opaque);
        }
        tail = decoded.into_owned();
    }
    found
}

fn scan_once(tail: &str, found: &mut Vec<Nested>) {
    for (at, _) in tail.match_indices(['h', 'H', 'f', 'F', '=']) {
        let start = &tail[at..];
        let after = ["https:", "http:", "ftp:"]
            .into_iter()
            .find_map(|scheme| strip_prefix_ignore_case(start, scheme))
            .or_else(|| {
                let is_relative =
                    matches!(start.as_bytes(), [b'=', b'/' | b'\\', b'/' | b'\\', ..]);
                is_relative.then(|| &start[1..])
            });
        let Some(after) = after else { continue };
        let after = after[..after.floor_char_boundary(MAX_START)].trim_start_matches(['/', '\\']);
        let ends = |c: char| c.is_whitespace() || matches!(c, '&' | '+' | '/' | '?' | '#');
        let authority = after.split(ends).next().unwrap_or("");
        // One that is still encoded is read after the next decoding.
        if authority.contains(['.', '。', '．', '｡', '['])
            && percent_decode_str(authority).eq(authority.bytes())
        {
            found.push(Nested::Authority(authority.into()));
        }
    }
}
