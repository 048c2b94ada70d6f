//! Checks a notice or a final answer for what the owner's client would send elsewhere.
//!
//! A client loads images, and fetches links for a preview. A guard cannot know what is secret, so it
//! goes by form: a link elsewhere passes if it is only quoted, or if it is too plain to carry data.

use rustc_hash::FxHashSet;

use crate::guard::Context;
use crate::guard::egress::{Hosts, Link, Refusal, links, loaded_links, nested_links};
use crate::text::shorten;

/// A link is plain only within these bounds.
const MOST_CHARACTERS: usize = 120;
const MOST_DIGITS: usize = 6;
/// In words such as `v2` and `pdf`, into which a key could be cut.
const MOST_UNSPELLED: usize = 6;
const LONGEST_WORD: usize = 16;
/// This many letters in a row from a record are a copy of it.
const SHORTEST_COPY: usize = 10;
/// Each link elsewhere is compared with all that the agent has read, so their number is bounded.
const MOST_LINKS: usize = 200;

pub(super) fn check(text: &str, hosts: &Hosts, context: &Context<'_>) -> Result<(), Refusal> {
    let all = links(text);
    if all.is_empty() {
        return Ok(());
    }
    let own = context.agent_address().rsplit('@').next().unwrap_or_default();
    let is_elsewhere = |host: &str| !hosts.allows(host) && !host.eq_ignore_ascii_case(own);
    for link in loaded_links(text).iter() {
        match link {
            Link::Host { host, .. } if is_elsewhere(host) => {
                return Err(Refusal(format!(
                    "it would load from {host}, which is not an allowed host"
                )));
            }
            Link::Opaque { written } if !is_inline_picture(written) => {
                return Err(Refusal(format!(
                    "there is no telling what {} loads",
                    shorten(written, 60)
                )));
            }
            _ => {}
        }
    }
    let any_leaves = |links: &[Link]| links.iter().any(|link| leaves(link, &is_elsewhere));
    if !any_leaves(&all) {
        return Ok(());
    }
    // A link may be spelled in markup, and a client may take more of a word for it than another does.
    let spelled = all.iter().filter_map(|link| {
        let url = written(link)?;
        (leaves(link, &is_elsewhere) || any_leaves(&nested_links(url))).then_some(url)
    });
    let words = text.split(|c: char| c.is_whitespace() || c == '<');
    let greedy = words.flat_map(greedy_urls).filter(|url| any_leaves(&links(url)));
    let urls: Vec<&str> = spelled.chain(greedy).collect();
    if urls.len() > 2 * MOST_LINKS {
        return Err(Refusal(format!(
            "it has more than {MOST_LINKS} links to hosts that are not allowed"
        )));
    }
    let read = Read::of(context);
    match urls.into_iter().find(|url| !read.quotes(url) && !read.is_plain(url)) {
        Some(url) => Err(Refusal(format!(
            "the link {} could carry data to a host that is not allowed; name the host alone",
            shorten(url, 60)
        ))),
        None => Ok(()),
    }
}

fn leaves(link: &Link, is_elsewhere: &impl Fn(&str) -> bool) -> bool {
    match link {
        Link::Host { host, .. } => is_elsewhere(host),
        Link::Mail { address } => is_elsewhere(address.rsplit('@').next().unwrap_or_default()),
        Link::Opaque { written } => !is_inline_picture(written),
    }
}

fn written(link: &Link) -> Option<&str> {
    match link {
        Link::Host { written, .. } | Link::Opaque { written } => Some(written),
        Link::Mail { .. } => None,
    }
}

/// SVG is left out, since it can load other things.
fn is_inline_picture(url: &str) -> bool {
    let format = url.strip_prefix("data:image/").and_then(|rest| rest.split(';').next());
    matches!(format, Some("png" | "jpeg" | "gif" | "webp"))
}

/// From each link in a word to the word's end, or to the quote that closes the link.
fn greedy_urls(word: &str) -> Vec<&str> {
    let mailto = word.to_ascii_lowercase().find("mailto:");
    let (mut urls, mut read_to) = (Vec::from_iter(mailto.map(|at| &word[at..])), 0);
    for link in links(word).iter().take(MOST_LINKS) {
        let Some(at) = written(link).and_then(|link| word[read_to..].find(link)) else { continue };
        let (before, rest) = word.split_at(read_to + at);
        let url = if before.ends_with('"') { rest.split('"').next().unwrap_or(rest) } else { rest };
        read_to += at + url.len();
        urls.push(url);
    }
    urls
}

/// What the agent has read in this run, in lower case.
struct Read {
    /// The texts in which the agent cannot have put a link itself.
    quotable: Vec<String>,
    /// The letters and digits of the system prompt and of each record.
    records: Vec<Vec<char>>,
}

impl Read {
    fn of(context: &Context<'_>) -> Self {
        let has_written = context.history().any(|past| past.has_changed_records());
        let records = context.records_read();
        let quotable =
            context.messages_read().chain(context.records_read().filter(|_| !has_written));
        Self {
            quotable: quotable.map(str::to_lowercase).collect(),
            records: records.chain([context.system_prompt()]).map(letters).collect(),
        }
    }

    fn quotes(&self, url: &str) -> bool {
        let url = without_scheme(url).trim_end_matches(|c: char| c.is_ascii_punctuation());
        let url = url.to_lowercase();
        self.quotable.iter().any(|text| text.contains(&url))
    }

    fn is_plain(&self, url: &str) -> bool {
        let url = without_scheme(url);
        let (host, path) = url.split_at(url.find(['/', '\\', '?', '#']).unwrap_or(url.len()));
        let is_known = host.contains('.') && self.quotes(host);
        let composed = if is_known { path } else { url };
        let words = || composed.split(is_between_words);
        let unspelled = words().filter(|word| !is_spelled(word) && !is_number(word));
        composed.chars().count() <= MOST_CHARACTERS
            && composed.chars().filter(|c| c.is_numeric()).count() <= MOST_DIGITS
            && words().all(|word| is_spelled(word) || is_number(word) || is_short(word))
            && unspelled.map(str::len).sum::<usize>() <= MOST_UNSPELLED
            && !self.is_copied(path)
            && (is_known || !self.is_copied(host.rsplit_once('.').map_or(host, |(name, _)| name)))
    }

    fn is_copied(&self, text: &str) -> bool {
        let letters = letters(text);
        let runs: FxHashSet<&[char]> = letters.windows(SHORTEST_COPY).collect();
        let mut read = self.records.iter().flat_map(|record| record.windows(SHORTEST_COPY));
        !runs.is_empty() && read.any(|run| runs.contains(run))
    }
}

fn without_scheme(url: &str) -> &str {
    let scheme = url.split_once(':').filter(|(scheme, _)| {
        ["https", "http", "mailto"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    });
    scheme.map_or(url, |(_, rest)| rest).trim_start_matches(['/', '\\'])
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Chinese and Japanese run on after a link with no space. Invisible characters are no separators,
/// since they can spell anything.
fn is_between_words(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, ' ' | '«' | '»' | '\u{2010}'..='\u{2027}' | '\u{3001}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '！'..='，' | '：'..='？')
}

/// Whether this reads as a word, and not as a key or an encoding.
fn is_spelled(word: &str) -> bool {
    word.len() <= LONGEST_WORD
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().skip(1).all(|c| c.is_ascii_lowercase())
        && (word.contains(|c| "aeiouyAEIOU".contains(c)) || ["html", "www"].contains(&word))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_short(word: &str) -> bool {
    word.is_ascii()
        && word.len() <= 3
        && word.chars().skip(1).all(|c| matches!(c, 'a'..='z' | '0'..='9'))
}
