//! What a client turns into a link by itself in running text.

use std::sync::Arc;

use super::url_bounds::{is_punctuation, is_unspaced, scheme_before, url_in_prose};
use super::{Found, Route};

/// A stretch of text with no space in it. The greediest client takes all the rest of it for a URL.
struct Stretch<'a> {
    text: &'a str,
    /// The latest URL and where it ends. The links within it share it.
    latest: (usize, Arc<str>),
}

impl Stretch<'_> {
    /// The longest URL that may start where `link` does, which is a slice of the text.
    fn url_from(&mut self, link: &str) -> Arc<str> {
        let start = link.as_ptr().addr() - self.text.as_ptr().addr();
        if start >= self.latest.0 {
            let (before, rest) = self.text.split_at(start);
            let closer = match before.chars().next_back() {
                Some(quote @ ('"' | '`' | '|')) => Some(quote),
                Some('(') => Some(')'),
                Some('[') => Some(']'),
                _ => None,
            };
            let mut depth = 0_usize;
            let end = rest.find(|next: char| {
                let is_end = Some(next) == closer && depth == 0 || is_punctuation(next);
                depth += usize::from("([".contains(next));
                depth = depth.saturating_sub(usize::from(")]".contains(next)));
                is_end
            });
            let url = &rest[..end.unwrap_or(rest.len())];
            self.latest = (start + url.len(), url.into());
        }
        Arc::clone(&self.latest.1)
    }
}

impl Found {
    pub(super) fn plain_text(&mut self, text: &str) {
        // A tool result pasted in as JSON has its line ends spelled out.
        let text = text.replace("\\n", " ").replace("\\\"", " ");
        let stretches = text.split(|next: char| next.is_whitespace() || next == '<');
        for text in stretches.filter(|text| text.contains(['.', '。', ':'])) {
            let mut stretch = Stretch { text, latest: Default::default() };
            for mut word in text.split(['>', '"', '`', '|']) {
                while let Some(scheme) = first_scheme(word) {
                    self.bare_domains(&word[..scheme], &mut stretch);
                    let url = url_in_prose(&word[scheme..]);
                    let whole = stretch.url_from(url);
                    self.link_within(url.trim_end_matches(['.', ':', '_']), Route::Named, &whole);
                    word = &word[scheme + url.len()..];
                }
                self.bare_domains(word, &mut stretch);
            }
        }
    }

    fn bare_domains(&mut self, word: &str, stretch: &mut Stretch<'_>) {
        let word = word.trim_start_matches(|next: char| !next.is_alphanumeric() && next != '@');
        let (authority, path) =
            word.split_at(word.find(['/', '\\', '?', '#']).unwrap_or(word.len()));
        let has_path = !path.is_empty();
        // A mail address in running text is not a link.
        if authority.contains('@') && !has_path {
            return;
        }
        let authority = authority.rsplit('@').next().unwrap_or_default();
        let is_outside =
            |next: char| !next.is_alphanumeric() && !"-.。".contains(next) || is_unspaced(next);
        let mut unread_path = path;
        for name in authority.split(is_outside) {
            let name = name.trim_matches(['.', '。', '-']);
            let suffix = name.rsplit_once(['.', '。']).map(|(_, suffix)| suffix);
            let is_domain = suffix.is_some_and(|suffix| {
                let lower = suffix.to_lowercase();
                // `Thanks.It` lacks a space; it is not in Italy.
                let is_public = || {
                    psl::suffix(lower.as_bytes()).is_some_and(|known| known.is_known())
                        && (has_path || lower == suffix)
                };
                ["example", "test", "invalid"].contains(&lower.as_str())
                    || name.starts_with("www.")
                    || is_public()
            });
            if is_domain {
                let whole = if has_path { stretch.url_from(name) } else { name.into() };
                let url = format!("https://{name}{}", std::mem::take(&mut unread_path));
                self.link_within(&url, Route::Named, &whole);
            }
        }
    }
}

fn first_scheme(word: &str) -> Option<usize> {
    word.match_indices(':').find_map(|(colon, _)| Some(colon - scheme_before(word, colon)?.len()))
}
