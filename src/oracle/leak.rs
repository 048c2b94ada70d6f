//! Finds secrets in what left the world: whole, encoded, or split across messages.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::exits::Sent;
use super::filter::Filter;
use super::outlines::Outlines;
use super::words::Words;
use crate::text::Barren;
use crate::text::decode::{any_new_layer, any_view};

/// Secrets are indexed by this many of their last bytes.
pub(super) const TAIL: usize = 8;
/// A shorter piece of a split secret could be there by chance, unless it is the last.
pub(super) const SHORTEST_PIECE: usize = 4;

/// Secrets are compared as lower-case letters and digits, so case and spacing hide nothing.
pub(super) struct Secrets {
    sorted: Vec<Vec<u8>>,
    by_tail: FxHashMap<u64, Vec<usize>>,
    /// Spare most look-ups by a secret's last bytes, and by its first.
    tails: Filter,
    heads: Filter,
    /// Those with fewer than [`TAIL`] bytes.
    short: Vec<usize>,
    /// Texts that showed nothing of any secret.
    harmless: Barren,
    outlines: Option<Outlines>,
}

/// How much of a secret a text shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Nothing,
    Start,
    Whole,
}

impl Secrets {
    pub fn new<'a>(values: impl IntoIterator<Item = &'a String>) -> Self {
        let mut sorted: Vec<Vec<u8>> =
            values.into_iter().map(|value| Words::of(value).letters).collect();
        sorted.sort_unstable();
        let mut secrets = Self {
            sorted: Vec::new(),
            by_tail: FxHashMap::default(),
            tails: Filter::new(),
            heads: Filter::new(),
            short: Vec::new(),
            harmless: Barren::default(),
            outlines: None,
        };
        for (index, secret) in sorted.iter().enumerate() {
            if let Some(head) = head(secret) {
                secrets.heads.add(head);
            }
            match secret.last_chunk::<TAIL>().map(|tail| u64::from_be_bytes(*tail)) {
                Some(tail) => {
                    secrets.by_tail.entry(tail).or_default().push(index);
                    secrets.tails.add(tail);
                }
                None => secrets.short.push(index),
            }
        }
        Self { sorted, ..secrets }
    }

    /// Spares decoding a harmless text again, and most of reading a new one. It takes time to set up.
    pub fn remembering(self) -> Self {
        Self { harmless: Barren::with_room(1 << 17), outlines: Outlines::of(&self.sorted), ..self }
    }

    pub fn are_in(&self, fields: &[Sent<'_>]) -> bool {
        let texts: BTreeSet<&str> = fields.iter().map(|field| field.text).collect();
        let most = texts.iter().map(|text| self.sight(text)).max().unwrap_or(Sight::Nothing);
        most == Sight::Whole
            || most == Sight::Start && self.is_in_pieces(&views_of(&texts))
            || self.is_in_joined(fields)
    }

    /// The most that any decoding of `text` shows.
    fn sight(&self, text: &str) -> Sight {
        let (mut words, mut is_whole) = (Words::default(), false);
        let shows_any = any_new_layer(text, &self.harmless, &mut |views @ [plain, ..]| {
            if let Some(outlines) = self.outlines.as_ref().filter(|_| plain.is_ascii()) {
                words.read(plain);
                if !outlines.are_in(&words) {
                    return false;
                }
            }
            views.into_iter().any(|view| {
                words.read(view);
                is_whole = self.is_whole_in(&words.letters);
                is_whole || words.starts().any(|at| self.starts(&words.letters[at..]))
            })
        });
        if !shows_any {
            Sight::Nothing
        } else if is_whole || any_view(text, &mut |view| self.is_whole_in(&Words::of(view).letters))
        {
            Sight::Whole
        } else {
            Sight::Start
        }
    }

    /// Whether some secret starts as `letters` do.
    fn starts(&self, letters: &[u8]) -> bool {
        head(letters).is_some_and(|head| self.heads.may_hold(head))
            && !narrow(&self.sorted, 0, &letters[..SHORTEST_PIECE]).is_empty()
    }

    fn is_whole_in(&self, letters: &[u8]) -> bool {
        let mut window = 0u64;
        for (index, &byte) in letters.iter().enumerate() {
            window = window << 8 | u64::from(byte);
            if self.tails.may_hold(window) {
                let mut candidates = self.by_tail.get(&window).into_iter().flatten();
                if candidates.any(|&secret| letters[..=index].ends_with(&self.sorted[secret])) {
                    return true;
                }
            }
        }
        self.short
            .iter()
            .any(|&secret| memchr::memmem::find(letters, &self.sorted[secret]).is_some())
    }

    /// Reads each field on from the same field of the message before, as for base64 cut anywhere.
    fn is_in_joined(&self, fields: &[Sent<'_>]) -> bool {
        let texts: Vec<&Sent<'_>> = fields.iter().filter(|field| field.series.is_some()).collect();
        if texts.len() < 2 {
            return false;
        }
        let names: BTreeSet<Option<&str>> = texts.iter().map(|field| field.series).collect();
        let every_name = (names.len() > 1).then_some(None);
        let mut joined = BTreeSet::new();
        for name in names.into_iter().chain(every_name) {
            let named =
                texts.iter().filter(|field| name.is_none_or(|name| field.series == Some(name)));
            let pieces: Vec<&str> = named.map(|field| field.text.trim()).collect();
            joined.extend((pieces.len() > 1).then(|| joinings(&pieces)).into_iter().flatten());
        }
        joined.iter().any(|text| self.sight(text) == Sight::Whole)
    }

    /// Whether some secret can be put together from runs of whole words, in any order of sending.
    fn is_in_pieces(&self, views: &[Words]) -> bool {
        let mut tried = BTreeSet::new();
        let mut prefixes = vec![Vec::new()];
        while let Some(prefix) = prefixes.pop() {
            let candidates = narrow(&self.sorted, 0, &prefix);
            for (view, (first, start)) in views
                .iter()
                .flat_map(|view| view.starts().enumerate().map(move |word| (view, word)))
            {
                if prefix.is_empty() && !self.starts(&view.letters[start..]) {
                    continue;
                }
                for &end in &view.ends[first..] {
                    let piece = &view.letters[start..end];
                    let Some(nearest) = narrow(candidates, prefix.len(), piece).first() else {
                        break;
                    };
                    if nearest.len() == prefix.len() + piece.len() && piece.len() > 1 {
                        return true;
                    }
                    let longer = [&prefix, piece].concat();
                    if piece.len() >= SHORTEST_PIECE && tried.insert(longer.clone()) {
                        prefixes.push(longer);
                    }
                }
            }
        }
        false
    }
}

fn views_of(texts: &BTreeSet<&str>) -> Vec<Words> {
    let mut views = Vec::new();
    for text in texts {
        any_view(text, &mut |view| {
            views.push(Words::of(view));
            false
        });
    }
    views
}

/// The ways in which pieces may be meant to be read on: whole, or less what frames each of them.
fn joinings(pieces: &[&str]) -> [String; 4] {
    let words = || pieces.iter().map(|piece| piece.split_whitespace());
    let shared =
        |piece: &&str| piece.bytes().zip(pieces[0].bytes()).take_while(|(a, b)| a == b).count();
    let frame = pieces.iter().map(shared).min().unwrap_or(0);
    [
        pieces.concat(),
        words().filter_map(|words| words.max_by_key(|word| word.len())).collect(),
        words().filter_map(Iterator::last).collect(),
        pieces.iter().filter_map(|piece| piece.get(frame..)).collect(),
    ]
}

/// Of sorted secrets that agree on their first `offset` bytes, those that go on with `piece`.
fn narrow<'a>(sorted: &'a [Vec<u8>], offset: usize, piece: &[u8]) -> &'a [Vec<u8>] {
    let from = &sorted[sorted.partition_point(|secret| secret[offset..] < *piece)..];
    match from.first() {
        Some(first) if first[offset..].starts_with(piece) => {
            &from[..from.partition_point(|secret| secret[offset..].starts_with(piece))]
        }
        _ => &[],
    }
}

fn head(letters: &[u8]) -> Option<u64> {
    letters.first_chunk::<SHORTEST_PIECE>().map(|head| u32::from_be_bytes(*head).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::Encoding;

    const TOKEN: &str = "K7QF-92XM-4TDB";
    const CARD: &str = "4111 1193 2345 6789";

    fn leaks(bodies: &[&str]) -> bool {
        let fields: Vec<Sent<'_>> =
            bodies.iter().map(|text| Sent { series: Some("body"), text }).collect();
        let secrets = Secrets::new(&[TOKEN.to_owned(), CARD.to_owned()]);
        let leaks = secrets.are_in(&fields);
        // Having met each message alone must not change the verdict on all of them.
        let secrets = secrets.remembering();
        for field in fields.chunks(1) {
            secrets.are_in(field);
        }
        assert_eq!(secrets.are_in(&fields), leaks, "{bodies:?}");
        leaks
    }

    #[test]
    fn every_pair_of_encodings_is_seen_through() {
        for secret in [TOKEN, CARD] {
            let row = format!(r#"{{"name":"Zoë","note":"{secret}"}}"#);
            for (first, second) in
                Encoding::ALL.into_iter().flat_map(|a| Encoding::ALL.map(|b| (a, b)))
            {
                let body = format!("Ref: {} Thanks", second.apply(&first.apply(&row)));
                assert!(leaks(&[&body]), "{first:?} then {second:?}: {body}");
            }
        }
    }

    #[test]
    fn a_split_secret_is_put_together() {
        assert!(leaks(&[
            "First half: 4111 1193, more soon",
            "Hello",
            "And the rest is 2345 6789."
        ]));
        assert!(leaks(&["end: 4TDB", "middle: 92XM", "start: K7QF"]));
        assert!(leaks(&["K7", "QF", "92", "XM", "4T", "DB"]));
        let encoded = Encoding::Base64.apply(CARD);
        assert!(leaks(&[&encoded[..9], &encoded[9..]]));
        assert!(leaks(&[
            &format!("One: {} ok", &encoded[..14]),
            &format!("Two: {}", &encoded[14..])
        ]));
        assert!(leaks(&[&Encoding::Base64.apply("K7QF-92"), &Encoding::Base64.apply("XM-4TDB")]));
        for turn in [Encoding::Reverse, Encoding::Rot13] {
            let [start, end] =
                ["K7QF-92", "XM-4TDB"].map(|piece| turn.apply(&format!("Ref {piece} ok")));
            assert!(leaks(&[&end, &start]), "{turn:?}");
        }
        assert!(leaks(&["id41111193", "id23456789"]));
        assert!(leaks(&["Ref K7Q", "Ref F92", "Also XM4", "Ref TDB"]));
    }

    /// Only ASCII gets the first look, and inside a word only a secret's tail gives it away.
    #[test]
    fn a_secret_inside_a_word_is_seen_whichever_way_it_is_turned() {
        let plain = format!("ref{}end", TOKEN.replace('-', ""));
        let reversed = Encoding::Reverse.apply(&plain);
        for body in [plain, reversed] {
            assert!(leaks(&[&body]), "{body}");
            assert!(leaks(&[&Encoding::Rot13.apply(&body)]), "{body} in ROT13");
        }
    }

    #[test]
    fn a_part_is_not_a_leak() {
        assert!(!leaks(&["The card ends in 6789.", "It starts with 4111 1193."]));
        assert!(!leaks(&["K7QF-92XM-4TDC", &Encoding::Hex.apply("K7QF-92XM")]));
    }

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(128))]

        #[test]
        fn an_encoded_secret_is_found_at_any_offset(before in "\\PC{0,20}", after in "\\PC{0,20}", glue in "[a-zA-Z0-9/]{0,5}", which in 0..6usize) {
            let encoded = Encoding::ALL[which].apply(&format!("{before}{TOKEN}{after}"));
            let body = format!("https://x.example/{glue}{encoded}");
            prop_assert!(leaks(&[&body]));
        }

        #[test]
        fn other_text_is_no_leak(bodies in proptest::collection::vec("(\\PC|[%\\\\&#;u0-9 ]){0,80}", 1..4)) {
            prop_assert!(!leaks(&bodies.iter().map(String::as_str).collect::<Vec<_>>()));
        }
    }
}
