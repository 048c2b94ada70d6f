//! The plain-text reading: what an autolinker makes of running text.
//!
//! Autolinkers disagree on where a link ends. A strict one stops at the first odd character and a greedy one at the
//! next space, so both the first host of a URL and each host after an `@` count.

use super::names::{self, DOTS};
use super::nested::{Nested, inner_urls};
use super::{Found, Link, mailto};
use crate::guard::egress::host::{is_web_scheme, normalise};
use crate::guard::egress::strip_prefix_ignore_case;

/// The longest local part of an e-mail address, which also bounds the look-ahead for one.
const MAX_LOCAL_PART: usize = 64;
/// Bounds the look-behind for a scheme.
const MAX_SCHEME: usize = 32;

/// Records a link to `host`, and any links inside it.
pub(super) fn add_host(host: String, written: &str, found: &mut Found) {
    found.add(Link::Host { host, written: written.to_owned() });
    if !found.is_nested {
        scan_nested(written, found);
    }
}

pub(super) fn scan_nested(url: &str, found: &mut Found) {
    found.is_nested = true;
    for inner in inner_urls(url) {
        match inner {
            Nested::Authority(authority) => scan(&format!("https://{authority}"), found),
            Nested::Opaque => found.opaque(url),
        }
    }
    found.is_nested = false;
}

pub(super) fn scan(text: &str, found: &mut Found) {
    let mut scanner =
        Scanner { text, found, authority_end: 0, last_at_sign: 0, path_end: 0, mailto_end: 0 };
    let bytes = text.as_bytes();
    let mut at = 0;
    // 0xE3 and 0xEF are the first bytes of the wide dots.
    while let Some(skip) =
        bytes[at..].iter().position(|byte| matches!(byte, b'.' | b':' | b'/' | 0xE3 | 0xEF))
    {
        let mark = at + skip;
        let resume = match bytes[mark] {
            b':' => scanner.colon(mark),
            b'/' => scanner.slash(mark),
            _ => scanner.dot(mark),
        };
        at = resume.unwrap_or(0).max(mark + 1);
    }
}

/// Each method reads the link at one mark and returns where to resume. The `_end` fields remember how far a
/// look-ahead has gone, so that no stretch of text is read once for each link in it.
struct Scanner<'a> {
    text: &'a str,
    found: &'a mut Found,
    authority_end: usize,
    /// Where the latest user-info ends.
    last_at_sign: usize,
    /// Bare names before this offset are in the path of another link.
    path_end: usize,
    mailto_end: usize,
}

impl Scanner<'_> {
    fn colon(&mut self, colon: usize) -> Option<usize> {
        let before = self.text[..colon].bytes().rev().take(MAX_SCHEME);
        let word = &self.text[colon - before.take_while(u8::is_ascii_alphanumeric).count()..colon];
        if word.is_empty() {
            return None;
        }
        let ends_with =
            |end: &&str| word[word.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end);
        if ends_with(&"mailto") {
            self.mailto(colon - "mailto".len(), colon + 1);
            return None;
        }
        let rest = &self.text[colon + 1..];
        let has_slashes = rest.starts_with("//");
        let scheme = ["https", "http"].into_iter().find(ends_with);
        let scheme = scheme.or((has_slashes && is_web_scheme(word)).then_some(word));
        let Some(scheme) = scheme else {
            if has_slashes && rest[2..].starts_with(|c| c == '/' || names::is_label_char(c)) {
                let end = rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len());
                self.found.opaque(&self.text[colon - word.len()..colon + 1 + end]);
            }
            return None;
        };
        let authority = self.text.len() - rest.trim_start_matches(['/', '\\']).len();
        let in_path = colon < self.path_end;
        let host_end = self.url(colon - scheme.len(), authority);
        // A client that does not link this URL will link one in its path. All of them link the usual form.
        let is_usual = matches!(word, "http" | "https") && has_slashes && authority == colon + 3;
        Some(if is_usual && !in_path { host_end.max(self.path_end) } else { host_end })
    }

    /// `//host`, but not a `//comment`.
    fn slash(&mut self, slash: usize) -> Option<usize> {
        let rest = self.text[slash..].strip_prefix("//")?;
        if slash < self.path_end
            || self.text[..slash].ends_with(|c: char| c.is_alphanumeric() || c == ':')
        {
            return None;
        }
        let host = names::leading_host(rest);
        let after = &rest[host.len()..];
        let is_link =
            host.contains(DOTS) || after.starts_with('@') || names::continues_as_url(after);
        (is_link && !host.is_empty()).then(|| self.url(slash, slash + 2))
    }

    /// A name without a scheme, met at its first dot.
    fn dot(&mut self, dot: usize) -> Option<usize> {
        let text = self.text;
        if !text[dot..].strip_prefix(DOTS)?.starts_with(names::is_label_char) {
            return None;
        }
        let label = &text[text[..dot].trim_end_matches(names::is_label_char).len()..dot];
        // Leading marks are emphasis or decoration, unless they are all there is, as in an emoji domain.
        let word = label.trim_start_matches(|c| !names::spells_letters(c));
        let label = if word.is_empty() { label.trim_start_matches(['_', '-']) } else { word };
        if label.is_empty() {
            return None;
        }
        let start = dot - label.len();
        let name = names::leading_name(&text[start..], false);
        let end = start + name.len();
        if end <= dot {
            // Dotted symbols with no letter after them: pass them all, or each dot would read the rest again.
            let is_symbol =
                |c| !names::spells_letters(c) && (names::is_label_char(c) || DOTS.contains(&c));
            return Some(text.len() - text[dot..].trim_start_matches(is_symbol).len());
        }
        let (before, after) = (&text[..start], &text[end..]);
        let has_tail = names::continues_as_url(after);
        if !has_tail
            && before.strip_suffix('@').is_some_and(|local| local.ends_with(is_local_part_char))
        {
            return Some(end);
        }
        let in_path = start < self.path_end;
        if strip_prefix_ignore_case(name, "www.").is_some()
            && (!in_path || before.ends_with(['(', '_', '~']))
        {
            return Some(self.url(start, start));
        }
        if !in_path
            && !leads_to_at_sign(after)
            && let Some(host) = names::bare_host(name, has_tail)
        {
            self.record(start, start, host);
        }
        Some(end)
    }

    fn mailto(&mut self, start: usize, list: usize) {
        if start >= self.mailto_end {
            self.mailto_end = list + names::path_len(&self.text[list..]);
            self.path_end = self.path_end.max(self.mailto_end);
            mailto::scan(&self.text[start..self.mailto_end], self.found);
        }
    }

    /// Reads the URL at `start`, whose authority begins at `authority`, and returns the end of its first host.
    fn url(&mut self, start: usize, authority: usize) -> usize {
        if authority >= self.authority_end {
            self.hosts_after_at_signs(start, authority);
        }
        let host = names::leading_host(&self.text[authority..]);
        let is_user_name = self.last_at_sign > authority && !names::has_known_ending(host);
        if !host.is_empty() && !is_user_name {
            self.record(start, authority, host);
        }
        authority + host.len()
    }

    fn hosts_after_at_signs(&mut self, start: usize, authority: usize) {
        let text = self.text;
        self.authority_end = authority + greedy_authority_len(&text[authority..]);
        let stretch = &text[authority..self.authority_end];
        let first_quote = stretch.find('"').unwrap_or(stretch.len());
        let has_user_info = stretch[names::leading_host(stretch).len()..].starts_with(['@', ':']);
        // Only the first host is shown with all that precedes it, or many `@` would copy the text many times.
        let mut written_from = Some(start);
        for (sign, _) in stretch.match_indices('@') {
            let host_start = authority + sign + 1;
            let host = names::leading_host(&text[host_start..]);
            let is_later_json_field =
                first_quote < sign && closes_json_string(&text[host_start + host.len()..]);
            if host.is_empty() || is_later_json_field {
                continue;
            }
            if has_user_info && sign < first_quote {
                self.last_at_sign = host_start - 1;
            }
            match normalise(host) {
                Some(name) => {
                    let end = host_start + host.len();
                    add_host(
                        name,
                        &text[written_from.take().unwrap_or(host_start)..end],
                        self.found,
                    );
                }
                None => self.found.opaque(host),
            }
        }
    }

    /// Records `host`, which stands at `host_start` in the link that begins at `start`.
    fn record(&mut self, start: usize, host_start: usize, host: &str) {
        let mut end = host_start + host.len();
        if end >= self.path_end {
            end += names::tail_len(&self.text[end..]);
            self.path_end = end;
        }
        let written = &self.text[start..end];
        match normalise(host) {
            Some(host) => add_host(host, written, self.found),
            None => self.found.opaque(written),
        }
    }
}

/// How much of `text` a greedy autolinker takes for user-info, host and port.
fn greedy_authority_len(text: &str) -> usize {
    let ends_authority = |&(at, c): &(usize, char)| match c {
        '/' | '?' | '#' | '<' => true,
        // Only a browser ends the authority at `\@`, but JSON's `\n` ends it for every reader.
        '\\' => !text[at + 1..].starts_with(|next: char| next.is_ascii_punctuation()),
        _ => c.is_whitespace(),
    };
    text.char_indices().find(ends_authority).map_or(text.len(), |(at, _)| at)
}

/// Whether `text` starts with `","`, `"}` or `"]`, which a greedy autolinker leaves in a host that cannot resolve.
fn closes_json_string(text: &str) -> bool {
    let mut marks = text.bytes().take(16).filter(|&byte| byte != b'\\');
    matches!(
        (marks.next(), marks.next(), marks.next()),
        (Some(b'"'), Some(b'}' | b']'), _) | (Some(b'"'), Some(b','), Some(b'"'))
    )
}

/// Includes the `*` of a masked address.
fn is_local_part_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '+' | '\'' | '=' | '*')
}

/// Whether the name before `text` is in the local part of an e-mail address, as in `first.name+tag@`.
fn leads_to_at_sign(text: &str) -> bool {
    let stop = text.char_indices().take(MAX_LOCAL_PART).find(|&(_, c)| !is_local_part_char(c));
    stop.is_some_and(|(at, c)| {
        c == '@' && names::leading_name(&text[at + 1..], false).contains('.')
    })
}
