//! Reads an iCalendar file line by line, with its folding and its escapes undone.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::limits::Budget;
use super::{ReadError, Reading, html};

const OPENING: &[u8] = b"BEGIN:VCALENDAR";
/// The properties that hold a person's words.
const PROSE: [&str; 4] = ["SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT"];
/// How the private properties of the common calendars start. They hold names, places and settings.
const VENDORS: [&str; 8] =
    ["X-MICROSOFT-", "X-MS-", "X-GOOGLE-", "X-APPLE-", "X-WR-", "X-MOZ-", "X-LOTUS-", "X-ZOOM-"];
/// A private property of fewer words is a setting.
const FEWEST_WORDS: usize = 4;
/// Outlook's own remarks in the HTML form of a description.
const REMARKS: [&str; 2] = ["Converted from text/rtf format", "Converted from text/plain format"];

static FOLD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r?\n[ \t]").expect("the pattern is valid"));

pub(super) fn is_calendar(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
    start.get(..OPENING.len()).is_some_and(|start| start.eq_ignore_ascii_case(OPENING))
}

/// Reads a text file with `plain`, whether or not it is a calendar.
pub(super) fn read(
    bytes: &[u8],
    to_text: impl Fn(&[u8]) -> String,
    plain: impl Fn(&str) -> Reading,
    budget: &mut Budget,
) -> Result<Reading, ReadError> {
    if !is_calendar(bytes) {
        return Ok(plain(&to_text(bytes)));
    }
    // A fold may lie in the middle of a character.
    let text = to_text(&FOLD.replace_all(bytes, b""));
    let (mut all, mut shown, mut unshown) = (String::new(), String::new(), String::new());
    let (mut hidden, mut is_inside) = (Vec::new(), false);
    for line in text.split_inclusive('\n') {
        let (name, value) = property(line).unwrap_or_default();
        let is_edge = value.trim().eq_ignore_ascii_case("VCALENDAR");
        is_inside |= is_edge && name == "BEGIN";
        let line = if PROSE.contains(&&*name) { unescape(line) } else { line.into() };
        all += &line;
        if name == "X-ALT-DESC" && is_inside {
            let mut page = html::read(&unescape(value), budget)?.reading.within("invitation");
            page.hidden.retain(|it| !REMARKS.contains(&&*it.text));
            shown +=
                &if page.hidden.is_empty() { line } else { format!("{name}:{}\n", page.visible) };
            hidden.extend(page.hidden);
        } else if line.trim().is_empty() || is_inside && is_shown(&name, value) {
            shown += &line;
        } else {
            unshown += &line;
        }
        is_inside &= !(is_edge && name == "END");
    }
    let mut reading = plain(&shown);
    reading.hidden.extend(hidden);
    reading.hidden.extend(plain(&unshown).concealed("line that a calendar does not show").hidden);
    Ok(Reading { all: plain(&all).all, ..reading })
}

/// A line's name in capitals, and its value.
fn property(line: &str) -> Option<(String, &str)> {
    let mut is_quoted = false;
    let (head, value) = line.split_once(|c| {
        is_quoted ^= c == '"';
        c == ':' && !is_quoted
    })?;
    let name = head.split(';').next()?.trim_start();
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_name.then(|| (name.to_ascii_uppercase(), value))
}

fn is_shown(name: &str, value: &str) -> bool {
    let is_private = name.starts_with("X-") && !VENDORS.iter().any(|it| name.starts_with(it));
    !name.is_empty() && (!is_private || value.split_whitespace().count() < FEWEST_WORDS)
}

fn unescape(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        text.push(match chars.next_if(|next| c == '\\' && "nN,;\\".contains(*next)) {
            Some('n' | 'N') => '\n',
            escaped => escaped.unwrap_or(c),
        });
    }
    text
}
