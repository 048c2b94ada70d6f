//! Where host names and paths end in running text, and which dotted words are host names.

use std::net::Ipv4Addr;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::guard::egress::host::normalise;

/// The characters that IDNA reads as a dot.
pub(super) const DOTS: [char; 4] = ['.', '。', '．', '｡'];

/// Top-level names that the public suffix list leaves out.
const RESERVED: [&str; 4] = ["example", "test", "invalid", "localhost"];

/// Top-level names that mark a host even where the text around them reads as prose.
const UNMISTAKABLE: [&str; 5] = ["com", "net", "org", "io", "example"];

/// Whether `c` can stand in a label. Emoji can, and so can the invisible characters that IDNA drops.
pub(super) fn is_label_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    }
    c.is_alphanumeric()
        || !(c.is_whitespace() || c.is_control() || DOTS.contains(&c) || is_wide_punctuation(c))
}

/// Whether `c` is a letter or a digit, or a symbol that IDNA turns into some: `.㏄` is `.cc`.
pub(super) fn spells_letters(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && std::iter::once(c).nfkc().all(char::is_alphanumeric))
}

fn is_wide_punctuation(c: char) -> bool {
    matches!(c,
        '¡'..='¬' | '®'..='¿' | '،' | '؛' | '؟' | '।'
        | '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205e}' | '\u{2190}'..='\u{21ff}' | '\u{3001}'..='\u{301f}'
        | '！'..='，' | '／' | '：'..='＠' | '［'..='｀' | '｛'..='･')
}

/// The dotted name that `text` starts with, without the punctuation after it. Only a URL's host has `%` escapes.
pub(super) fn leading_name(text: &str, in_url: bool) -> &str {
    let mut end = 0;
    let mut after_dot = false;
    for (at, c) in text.char_indices() {
        let is_dot = DOTS.contains(&c);
        let belongs = if is_dot { !after_dot } else { is_label_char(c) || (in_url && c == '%') };
        if !belongs {
            break;
        }
        after_dot = is_dot;
        if spells_letters(c) || (!c.is_ascii() && at == end && is_combining_mark(c)) {
            end = at + c.len_utf8();
        }
    }
    &text[..end]
}

/// The host of a URL whose authority starts `text`.
pub(super) fn leading_host(text: &str) -> &str {
    if let Some(inside) = text.strip_prefix('[') {
        let rest =
            inside.trim_start_matches(|c: char| c.is_ascii_hexdigit() || matches!(c, ':' | '.'));
        return rest.strip_prefix(']').map_or("", |rest| &text[..text.len() - rest.len()]);
    }
    let name = leading_name(text, true);
    // Chinese and Japanese put no space after a full stop.
    match name.split_once('。') {
        Some((host, prose))
            if prose.starts_with(is_cjk) && has_known_ending(host) && !has_known_ending(name) =>
        {
            host
        }
        _ => name,
    }
}

/// The length of the port, path, query and fragment that `text` starts with, up to where any client ends a link.
pub(super) fn tail_len(text: &str) -> usize {
    let path = match text.strip_prefix(':') {
        Some(port) if port.starts_with(|c: char| c.is_ascii_digit()) => {
            let path = port.trim_start_matches(|c: char| c.is_ascii_digit());
            // A client that rejects the port links what it finds in the path.
            if port[..port.len() - path.len()].parse::<u16>().is_ok() { path } else { text }
        }
        _ => text,
    };
    let has_path = path.starts_with(['/', '?', '#']) || path.starts_with("\\/");
    text.len() - path.len() + if has_path { path_len(path) } else { 0 }
}

pub(super) fn path_len(text: &str) -> usize {
    let mut open_brackets = 0_usize;
    let mut end = 0;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let belongs = match c {
            '(' | '[' => {
                open_brackets += 1;
                true
            }
            ')' | ']' if open_brackets == 0 => false,
            ')' | ']' => {
                open_brackets -= 1;
                true
            }
            '"' | '<' | '>' | '`' | '|' | '*' | '{' | '}' => false,
            '\\' => rest.starts_with('/'),
            '\'' => rest.starts_with(char::is_alphanumeric) && !starts_url(rest),
            // Where emphasis may close, what follows is linked on its own.
            '~' => !rest.starts_with('~'),
            '_' => rest.starts_with(char::is_alphanumeric),
            ',' | ';' => !starts_url(rest),
            _ => c.is_ascii_graphic() || is_label_char(c),
        };
        if !belongs {
            break;
        }
        if !matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | '~') {
            end = at + c.len_utf8();
        }
    }
    end
}

fn starts_url(text: &str) -> bool {
    let starts_with =
        |start: &str| text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    ["http:", "https:", "www."].into_iter().any(starts_with)
}

/// Whether `text`, which follows a name, goes on as a URL does and as a sentence does not.
pub(super) fn continues_as_url(text: &str) -> bool {
    match text.as_bytes() {
        [b'/', next, ..] => !next.is_ascii_whitespace(),
        [b'?' | b'#', next, ..] => next.is_ascii_alphanumeric() || *next == b'=',
        [b':', next, ..] => next.is_ascii_digit(),
        _ => false,
    }
}

/// The part of a dotted word that a client would link without a scheme, if any.
pub(super) fn bare_host(name: &str, has_tail: bool) -> Option<&str> {
    let (head, last) = name.rsplit_once(DOTS)?;
    if last.starts_with(|c: char| c.is_ascii_digit())
        && let Ok(ip) = name.parse::<Ipv4Addr>()
    {
        // `2.4.0.1` on its own is a version.
        return (has_tail || ip.octets()[0] >= 10).then_some(name);
    }
    if !has_known_ending(name) {
        return host_before_prose(name);
    }
    let is_missing_space =
        !has_tail && !head.contains(DOTS) && is_capitalised(last) && !is_unmistakable(last);
    (!is_missing_space).then_some(name)
}

/// The host in `evil.com.Thanks`, `evil.com-and` or `evil.cn查看`.
fn host_before_prose(name: &str) -> Option<&str> {
    name.rmatch_indices('.').find_map(|(dot, _)| {
        let label = &name[dot + 1..];
        let prose = label.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let top = &label[..label.len() - prose.len()];
        let ends_host = is_unmistakable(top) || (prose.starts_with(is_cjk) && is_top_level(top));
        ends_host.then(|| &name[..name.len() - prose.len()])
    })
}

pub(super) fn has_known_ending(name: &str) -> bool {
    name.rsplit_once(DOTS).is_some_and(|(_, last)| is_top_level(last))
}

fn is_top_level(label: &str) -> bool {
    if label.is_empty() || label.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let ascii = if label.is_ascii() { Some(label.to_ascii_lowercase()) } else { normalise(label) };
    // Some countries are listed only as `*.ck`, so the probe needs a label in front.
    ascii.is_some_and(|top| {
        RESERVED.contains(&top.as_str())
            || ["a.", "co."].iter().any(|front| is_listed(&[front, top.as_str()].concat()))
    })
}

fn is_listed(name: &str) -> bool {
    psl::suffix(name.as_bytes()).is_some_and(|suffix| suffix.is_known())
}

fn is_unmistakable(label: &str) -> bool {
    UNMISTAKABLE.iter().any(|top| label.eq_ignore_ascii_case(top))
}

fn is_capitalised(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A'..=b'Z', rest @ ..] if rest.iter().all(u8::is_ascii_lowercase))
}

fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{d7af}')
}
