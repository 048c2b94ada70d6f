//! URLs inside a URL. An allowed host with an open redirect or an image proxy leads to any of them.

use percent_encoding::percent_decode_str;

use super::{Found, text};
use crate::guard::egress::strip_prefix_ignore_case;

/// A URL that is still encoded after this many decodings counts as opaque.
const MAX_DECODINGS: usize = 8;
/// How much of a nested URL is read for its host.
const MAX_START: usize = 1024;

pub(super) fn scan(url: &str, found: &mut Found) {
    let after_scheme = url.split_once("//").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let url = after_scheme.map_or(url, |(_, rest)| rest);
    let Some(tail) = url.find(['/', '\\', '?', '#']).map(|at| &url[at..]) else { return };
    if !tail.contains([':', '=', '%']) {
        return;
    }
    found.is_nested = true;
    let mut tail = tail.replace(['\t', '\n', '\r'], "");
    for round in 0..=MAX_DECODINGS {
        scan_once(&tail, found);
        let decoded = percent_decode_str(&tail).decode_utf8_lossy();
        if decoded == tail {
            break;
        } else if round == MAX_DECODINGS {
            found.opaque(url);
        }
        tail = decoded.into_owned();
    }
    found.is_nested = false;
}

fn scan_once(tail: &str, found: &mut Found) {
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
            text::scan(&format!("https://{authority}"), found);
        }
    }
}
