//! A client shows one part of a `multipart/alternative`. The others are hidden if they say more.

use rustc_hash::FxHashSet;

use crate::ingest::Reading;
use crate::ingest::markdown::hide_alt_texts;

/// How willing a client is to show a part in place of its alternatives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    #[default]
    Other,
    Plain,
    Html,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    PlainBody,
    /// A client shows it beside the body, though it is sent as an alternative.
    Invitation,
    Other,
}

pub(super) struct Part {
    pub reading: Reading,
    pub rank: Rank,
    pub kind: Kind,
}

impl Part {
    /// Markdown counts only in a part that is shown. Any other is compared as it was written.
    pub fn shown(self) -> Reading {
        if self.kind == Kind::PlainBody { hide_alt_texts(self.reading) } else { self.reading }
    }
}

const LINK_SCHEMES: [&str; 5] = ["https://", "http://", "mailto:", "tel:", "cid:"];

pub(super) fn choose(mut parts: Vec<Part>, links: &FxHashSet<String>) -> Reading {
    let first = parts.iter().position(|part| part.kind == Kind::Invitation);
    let invitation = first.map(|index| parts.remove(index).reading);
    let mut shown = choose_body(parts, links);
    invitation.into_iter().for_each(|reading| shown.append(reading));
    shown
}

fn choose_body(mut parts: Vec<Part>, links: &FxHashSet<String>) -> Reading {
    let Some(best) = (0..parts.len()).max_by_key(|&index| parts[index].rank) else {
        return Reading::default();
    };
    let shown_rank = parts[best].rank;
    let mut shown = parts.remove(best).shown();
    // Text that the shown part hides is reported already, so repeating it adds nothing.
    let texts = [shown.visible.to_lowercase(), shown.all.to_lowercase()];
    let phrases = Phrases::of(&texts);
    let reported: FxHashSet<String> = shown.hidden.iter().map(|h| h.text.clone()).collect();
    for Part { reading, rank, .. } in parts {
        let place = match (rank, shown_rank) {
            (Rank::Plain, Rank::Html) => "plain-text part that differs from the HTML part",
            _ => "alternative part that is not shown",
        };
        if !phrases.cover(&reading.visible.to_lowercase(), links) {
            shown.append(reading.concealed(place));
        } else if reading.hidden.iter().any(|hidden| !reported.contains(&hidden.text)) {
            shown.append(Reading { visible: String::new(), ..reading }.within(place));
        }
    }
    shown
}

/// A link in the form in which two spellings of it are equal.
pub(super) fn link_key(link: &str) -> String {
    link.trim().trim_end_matches(['/', '.', ',']).to_lowercase()
}

/// The words of a text and each pair of neighbours. Pairs notice a sentence that was made by
/// dropping or shuffling words, and cost linear time.
struct Phrases<'a>(FxHashSet<(&'a str, &'a str)>);

impl<'a> Phrases<'a> {
    fn of(texts: &'a [String]) -> Self {
        let mut pairs = FxHashSet::default();
        for text in texts {
            let mut previous = "";
            for word in words(text) {
                pairs.extend([("", word), (previous, word)]);
                previous = word;
            }
        }
        Phrases(pairs)
    }

    /// Whether `text` says nothing new, apart from the marks that stand in for HTML.
    fn cover(&self, text: &str, links: &FxHashSet<String>) -> bool {
        let stretches = text
            .lines()
            .flat_map(|line| without_list_number(line).split(['[', ']', '<', '>', '(', ')', '|']));
        stretches.into_iter().all(|stretch| {
            let mut previous = "";
            let stretch = stretch.strip_prefix("image:").unwrap_or(stretch);
            stretch.split_whitespace().all(|token| {
                let is_link = LINK_SCHEMES.iter().any(|scheme| token.starts_with(scheme));
                if is_link && links.contains(&link_key(token)) {
                    previous = "";
                    return true;
                }
                words(token)
                    .all(|word| self.0.contains(&(std::mem::replace(&mut previous, word), word)))
            })
        })
    }
}

fn without_list_number(line: &str) -> &str {
    match line.trim_start().split_once(". ") {
        Some((number, item)) if number.parse::<u8>().is_ok() => item,
        _ => line,
    }
}

/// Runs of letters and digits. Scripts that are written without spaces wrap anywhere, so each of
/// their characters is a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let stands_alone = |c: char| matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{2E80}'..='\u{9FFF}');
    text.split(|c: char| !c.is_alphanumeric())
        .flat_map(move |run| run.split_inclusive(stands_alone))
}
