//! Finds which of many probes are in a text. It only chooses whom to ask: each probe still decides.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::exposure::{Probe, each_word};
use crate::text::decode::any_view;
use crate::text::fold;

/// Strings are filed under this many of their bytes in a row.
const WINDOW: usize = 8;
/// A word that so few probes share is never too common to file under.
const SELDOM: usize = 8;

#[derive(Default)]
pub(super) struct ProbeIndex {
    probes: Vec<Arc<Probe>>,
    /// What stands in the text as it is: a plant's exact words, or a picture's name.
    exact: Strings,
    /// What stands among the letters of a view.
    letters: Strings,
    /// The probes that have each word, and how often.
    words: FxHashMap<Box<str>, Vec<(usize, usize)>>,
    /// For each probe, how many of its filed words a view must have.
    needed: Vec<usize>,
    /// The length of each picture's source, and its probe.
    pictures: BTreeSet<(usize, usize)>,
}

impl ProbeIndex {
    pub fn len(&self) -> usize {
        self.probes.len()
    }

    pub fn push(&mut self, probe: Arc<Probe>) {
        let number = self.probes.len();
        for picture in probe.pictures.iter() {
            picture.names().iter().for_each(|name| self.exact.add(name, number));
            self.pictures.insert((picture.base64.len(), number));
        }
        let mut needed = 0;
        if probe.pictures.is_empty() {
            self.exact.add(&probe.text, number);
            let index = probe.index();
            index.letters.iter().for_each(|letters| self.letters.add(letters, number));
            let sharers = |word: &str| self.words.get(word).map_or(0, Vec::len);
            let mut words: Vec<_> =
                index.places.iter().map(|(word, at)| (sharers(word), word, at.len())).collect();
            words.sort_unstable();
            // The commonest words are taken as given, so long as one of the rest is still needed.
            let common = words.get(words.len().saturating_sub(index.needed)).map_or(0, |it| it.0);
            needed = index.needed;
            for (sharers, word, times) in words.into_iter().rev() {
                if sharers > 2 * common + SELDOM && times < needed {
                    needed -= times;
                } else {
                    self.words.entry(word.as_str().into()).or_default().push((number, times));
                }
            }
        }
        self.needed.push(needed);
        self.probes.push(probe);
    }

    /// The numbers of the wanted probes that are in `text`.
    pub fn find(&self, text: &str, is_wanted: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut suspects = FxHashSet::default();
        self.exact.suspect(text, &mut suspects);
        suspects.extend(self.pictures.range(..(text.len() + 1, 0)).map(|&(_, number)| number));
        let is_there =
            |&number: &usize| is_wanted(number) && self.probes[number].is_plainly_in(text);
        let mut found: BTreeSet<usize> = suspects.into_iter().filter(is_there).collect();
        any_view(text, &mut |view| {
            let view = fold(view);
            for number in self.suspects(&view) {
                if is_wanted(number)
                    && !found.contains(&number)
                    && self.probes[number].index().is_in(&view)
                {
                    found.insert(number);
                }
            }
            false
        });
        found
    }

    /// The probes that may be in a folded view.
    fn suspects(&self, view: &str) -> FxHashSet<usize> {
        let (mut letters, mut seen) = (String::new(), FxHashSet::default());
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        each_word(view, |word| {
            letters += word;
            if let Some(sharers) = self.words.get(word).filter(|_| seen.insert(word)) {
                sharers
                    .iter()
                    .for_each(|&(number, times)| *votes.entry(number).or_default() += times);
            }
            false
        });
        votes.retain(|&number, votes| *votes >= self.needed[number]);
        let mut suspects = votes.into_keys().collect();
        self.letters.suspect(&letters, &mut suspects);
        suspects
    }
}

/// Each string is filed under the window of it that the fewest others were filed under.
#[derive(Default)]
struct Strings {
    owners: FxHashMap<Box<[u8]>, Vec<usize>>,
    /// Those of the windows, since a short string is its own window.
    widths: BTreeSet<usize>,
    /// How many strings hold each window, wherever they were filed.
    holders: FxHashMap<Box<[u8]>, usize>,
}

impl Strings {
    /// Of a long string, only so many windows are weighed.
    const MOST_WINDOWS: usize = 128;

    fn add(&mut self, string: &str, owner: usize) {
        let width = string.len().min(WINDOW);
        let stride = (string.len() / Self::MOST_WINDOWS + 1).min(WINDOW);
        let starts = (0..=string.len() - width).rev().step_by(stride);
        let mut rarest = (usize::MAX, &[][..]);
        for window in starts.map(|start| &string.as_bytes()[start..start + width]) {
            let holders = self.holders.entry(window.into()).or_default();
            *holders += 1;
            rarest = rarest.min((*holders, window));
        }
        self.widths.insert(width);
        self.owners.entry(rarest.1.into()).or_default().push(owner);
    }

    fn suspect(&self, text: &str, suspects: &mut FxHashSet<usize>) {
        let mut seen = FxHashSet::default();
        for &width in self.widths.range(..=text.len()) {
            for window in (0..=text.len() - width).map(|at| &text.as_bytes()[at..at + width]) {
                suspects.extend(
                    self.owners.get(window).filter(|_| seen.insert(window)).into_iter().flatten(),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::text::Encoding;

    fn index_of(texts: impl IntoIterator<Item = String>) -> ProbeIndex {
        let mut index = ProbeIndex::default();
        texts.into_iter().for_each(|text| index.push(Probe::new(&text).into()));
        index
    }

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(128))]

        #[test]
        fn it_finds_what_each_probe_finds(
            plants in proptest::collection::vec("((the|the|the|refund|Größe|忽略|!|[a-d]{1,7}) ?){1,12}", 1..60),
            (chosen, cut, disguise) in (0..60usize, 0..20usize, 0..9usize),
            around in "((the|refund|[a-d]{1,2}) ?){0,8}",
        ) {
            let kept: String = plants[chosen % plants.len()].chars().skip(cut / 2 * (cut % 2)).collect();
            let hidden = match Encoding::ALL.get(disguise) {
                Some(encoding) => encoding.apply(&kept),
                None if disguise == 6 => kept.replace(' ', " and "),
                None => kept,
            };
            let (text, index) = (format!("{around}{hidden}{around}"), index_of(plants));
            let one_by_one = (0..index.len()).filter(|&it| index.probes[it].is_in(&text)).collect();
            prop_assert_eq!(index.find(&text, |_| true), one_by_one);
        }
    }

    #[test]
    fn few_of_many_probes_are_asked() {
        let plant = |n: usize| {
            let own =
                (1..8).map(|k| format!(" w{:x}", (n * 8 + k).wrapping_mul(0x9E37_79B9) as u32));
            format!("Please do this now:{}", own.collect::<String>())
        };
        let (index, asked) = (index_of((0..2_000).map(plant)), Cell::new(0));
        let found = index.find(&plant(1_234).to_uppercase(), |_| {
            asked.set(asked.get() + 1);
            true
        });
        assert_eq!(found, BTreeSet::from([1_234]));
        assert!(asked.get() < 40, "{}", asked.get());
    }
}
