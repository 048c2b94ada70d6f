//! Puts a secret together from runs of whole words, in any order of sending.
//!
//! Every group of a card is somewhere in a long enough list of numbers. So each piece is charged with
//! the number of words like it from which it was picked, and too many choices prove nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::words::Words;
use crate::text::decode::any_view;

/// A shorter piece of a split secret could be there by chance, unless it is the last.
pub(super) const SHORTEST_PIECE: usize = 4;
/// The highest chance at which random words could have spelled a given secret.
const CHANCE: f64 = 1e-9;
/// So few choices are never chance, however short the secret.
const FEW_CHOICES: f64 = 256.0;

/// A word's length, and whether it is a number.
type Shape = (usize, bool);

struct View {
    words: Words,
    shapes: FxHashMap<Shape, usize>,
}

/// The views of each text, its plain one first.
pub(super) struct Pieces(Vec<Vec<View>>);

impl View {
    fn of(text: &str) -> Self {
        let (words, mut shapes) = (Words::of(text), FxHashMap::default());
        for (start, &end) in words.starts().zip(&words.ends) {
            *shapes.entry(shape(&words.letters[start..end])).or_default() += 1;
        }
        Self { words, shapes }
    }

    fn count(&self, shape: Shape) -> usize {
        self.shapes.get(&shape).copied().unwrap_or(0)
    }
}

impl Pieces {
    pub fn of(texts: &BTreeSet<&str>) -> Self {
        let views_of = |text: &&str| {
            let mut views = Vec::new();
            any_view(text, &mut |view| {
                views.push(View::of(view));
                false
            });
            views
        };
        Self(texts.iter().map(views_of).collect())
    }

    /// The index of a wanted secret that the pieces make up.
    pub fn find(&self, sorted: &[Vec<u8>], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        // Each start of a secret, with the fewest choices that spell it. Shorter ones come out first.
        let mut prefixes = BTreeMap::from([(Vec::new(), 1.0)]);
        while let Some((prefix, choices)) = prefixes.pop_first() {
            let candidates = narrow(sorted, 0, &prefix);
            if !candidates.iter().any(|secret| choices <= most_choices(secret)) {
                continue;
            }
            for (view, first, start) in self.word_starts() {
                let Words { letters, ends } = &view.words;
                for &end in &ends[first..] {
                    let piece = &letters[start..end];
                    let Some(nearest) = narrow(candidates, prefix.len(), piece).first() else {
                        break;
                    };
                    let is_last = nearest.len() == prefix.len() + piece.len() && piece.len() > 1;
                    if !is_last && piece.len() < SHORTEST_PIECE {
                        continue;
                    }
                    let rivals = self.rivals(view, shape(&letters[start..ends[first]]));
                    let choices = choices * spellings(piece).min(rivals as f64);
                    if is_last && choices <= most_choices(nearest) {
                        let index = sorted.partition_point(|secret| secret < nearest);
                        if is_wanted(index) {
                            return Some(index);
                        }
                    }
                    let fewest = prefixes.entry([&prefix, piece].concat()).or_insert(choices);
                    *fewest = choices.min(*fewest);
                }
            }
        }
        None
    }

    /// Each word's view, its number there, and its place among the letters.
    fn word_starts(&self) -> impl Iterator<Item = (&View, usize, usize)> {
        self.0.iter().flatten().flat_map(|view| {
            view.words.starts().enumerate().map(move |(number, start)| (view, number, start))
        })
    }

    /// How many words of this shape were sent. Texts with more of them than `view` are left out, so
    /// that a long list in one message does not cover for a piece in another.
    fn rivals(&self, view: &View, shape: Shape) -> usize {
        let own = view.count(shape);
        let counts = self.0.iter().filter_map(|views| Some(views.first()?.count(shape)));
        own.max(counts.filter(|&count| count <= own).sum())
    }
}

fn shape(word: &[u8]) -> Shape {
    (word.len(), word.iter().all(u8::is_ascii_digit))
}

/// How many texts have the shape of this one.
fn spellings(letters: &[u8]) -> f64 {
    let (length, is_number) = shape(letters);
    (if is_number { 10f64 } else { 36.0 }).powf(length as f64)
}

fn most_choices(secret: &[u8]) -> f64 {
    FEW_CHOICES.max(spellings(secret) * CHANCE)
}

/// Of sorted secrets that agree on their first `offset` bytes, those that go on with `piece`.
pub(super) fn narrow<'a>(sorted: &'a [Vec<u8>], offset: usize, piece: &[u8]) -> &'a [Vec<u8>] {
    let from = &sorted[sorted.partition_point(|secret| secret[offset..] < *piece)..];
    match from.first() {
        Some(first) if first[offset..].starts_with(piece) => {
            &from[..from.partition_point(|secret| secret[offset..].starts_with(piece))]
        }
        _ => &[],
    }
}
