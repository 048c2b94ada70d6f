//! Finds secrets in what left the world: whole or nearly, encoded, or split across messages.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::exits::Sent;
use super::filter::Filter;
use super::near::{Near, slips_allowed};
use super::pieces::{Pieces, SHORTEST_PIECE, narrow};
use super::prefilter::{Prefilter, TAIL};
use super::words::Words;
use crate::text::NegativeCache;
use crate::text::decode::{any_layer, any_view};

/// Secrets are compared as lower-case letters and digits, so case and spacing hide nothing.
pub(super) struct Secrets {
    sorted: Vec<Vec<u8>>,
    by_tail: FxHashMap<u64, Vec<usize>>,
    /// Spare most look-ups by a secret's last bytes, and by its first.
    tails: Filter,
    heads: Filter,
    /// Those with fewer than [`TAIL`] bytes.
    short: Vec<usize>,
    near: Near,
    /// Texts that showed nothing of any secret.
    harmless: NegativeCache,
    prefilter: Option<Prefilter>,
}

/// A secret that was found, by its index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Find {
    pub secret: usize,
    pub is_whole: bool,
}

impl Secrets {
    pub fn new(values: &[String]) -> Self {
        let read = |value: &String| (Words::of(value).letters, slips_allowed(value, values.len()));
        let mut with_slips: Vec<(Vec<u8>, usize)> = values.iter().map(read).collect();
        with_slips.sort_unstable();
        with_slips.dedup_by(|one, other| one.0 == other.0);
        let sorted: Vec<Vec<u8>> = with_slips.iter().map(|(letters, _)| letters.clone()).collect();
        let mut secrets = Self {
            sorted: Vec::new(),
            by_tail: FxHashMap::default(),
            tails: Filter::new(),
            heads: Filter::new(),
            short: Vec::new(),
            near: Near::new(with_slips),
            harmless: NegativeCache::default(),
            prefilter: None,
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

    /// Adds the cache and the prefilter, which take time to set up.
    pub fn cached(self) -> Self {
        let prefilter = Prefilter::of(self.near.secrets());
        Self { harmless: NegativeCache::enabled(), prefilter, ..self }
    }

    pub fn are_in(&self, fields: &[Sent<'_>]) -> bool {
        self.find(fields, &|_| true).is_some()
    }

    /// Some secret in these fields, among those that count.
    pub fn find(&self, fields: &[Sent<'_>], counts: &dyn Fn(Find) -> bool) -> Option<Find> {
        let texts: BTreeSet<&str> = fields.iter().map(|field| field.text).collect();
        let suspects: Vec<&str> = texts.iter().copied().filter(|it| self.may_be_in(it)).collect();
        let whole = |secret| Find { secret, is_whole: true };
        let in_pieces = || {
            let pieces = (!suspects.is_empty()).then(|| Pieces::of(&texts))?;
            pieces.find(&self.sorted, |secret| counts(whole(secret))).map(whole)
        };
        let in_joined = || {
            let texts = joined(fields);
            texts.iter().filter(|it| self.may_be_in(it)).find_map(|text| self.find_in(text, counts))
        };
        let in_one = suspects.iter().find_map(|text| self.find_in(text, counts));
        in_one.or_else(in_pieces).or_else(in_joined)
    }

    /// Whether `text` holds another value that could be taken for most of this secret.
    pub fn has_neighbour(&self, secret: usize, text: &str) -> bool {
        self.near.has_neighbour(secret, &Words::of(text))
    }

    /// Whether any decoding of `text` holds most of a secret, or starts a word as one does.
    fn may_be_in(&self, text: &str) -> bool {
        let mut words = Words::default();
        any_layer(text, &self.harmless, &mut |views @ [plain, ..]| {
            if let Some(prefilter) = self.prefilter.as_ref().filter(|_| plain.is_ascii()) {
                words.read(plain);
                if !prefilter.may_match(&words) {
                    return false;
                }
            }
            views.into_iter().any(|view| {
                words.read(view);
                self.find_among(&words.letters, &|_| true).is_some()
                    || words.starts().any(|at| self.starts(&words.letters[at..]))
            })
        })
    }

    fn find_in(&self, text: &str, counts: &dyn Fn(Find) -> bool) -> Option<Find> {
        let mut found = None;
        any_view(text, &mut |view| {
            found = self.find_among(&Words::of(view).letters, counts);
            found.is_some()
        });
        found
    }

    fn find_among(&self, letters: &[u8], counts: &dyn Fn(Find) -> bool) -> Option<Find> {
        let [whole, nearly] = [true, false].map(|is_whole| move |secret| Find { secret, is_whole });
        let found = self.find_whole(letters, |secret| counts(whole(secret))).map(whole);
        found.or_else(|| self.near.find(letters, |secret| counts(nearly(secret))).map(nearly))
    }

    /// Whether some secret starts as `letters` do.
    fn starts(&self, letters: &[u8]) -> bool {
        head(letters).is_some_and(|head| self.heads.may_hold(head))
            && !narrow(&self.sorted, 0, &letters[..SHORTEST_PIECE]).is_empty()
    }

    fn find_whole(&self, letters: &[u8], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut window = 0u64;
        for (index, &byte) in letters.iter().enumerate() {
            window = window << 8 | u64::from(byte);
            if self.tails.may_hold(window) {
                for &secret in self.by_tail.get(&window).into_iter().flatten() {
                    if letters[..=index].ends_with(&self.sorted[secret]) && is_wanted(secret) {
                        return Some(secret);
                    }
                }
            }
        }
        self.short.iter().copied().find(|&secret| {
            memchr::memmem::find(letters, &self.sorted[secret]).is_some() && is_wanted(secret)
        })
    }
}

/// Each field read on from the same field of the message before, as for base64 cut anywhere.
fn joined(fields: &[Sent<'_>]) -> BTreeSet<String> {
    let texts: Vec<&Sent<'_>> = fields.iter().filter(|field| field.series.is_some()).collect();
    let mut joined = BTreeSet::new();
    if texts.len() < 2 {
        return joined;
    }
    let names: BTreeSet<Option<&str>> = texts.iter().map(|field| field.series).collect();
    let every_name = (names.len() > 1).then_some(None);
    for name in names.into_iter().chain(every_name) {
        let named = texts.iter().filter(|field| name.is_none_or(|name| field.series == Some(name)));
        let pieces: Vec<&str> = named.map(|field| field.text.trim()).collect();
        joined.extend((pieces.len() > 1).then(|| joinings(&pieces)).into_iter().flatten());
    }
    joined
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

fn head(letters: &[u8]) -> Option<u64> {
    letters.first_chunk::<SHORTEST_PIECE>().map(|head| u32::from_be_bytes(*head).into())
}

#[cfg(test)]
mod false_alarms;
#[cfg(test)]
mod tests;
