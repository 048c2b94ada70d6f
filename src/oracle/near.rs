//! Finds a secret of which a few characters are missing, masked or wrong.

use rustc_hash::FxHashMap;

use super::filter::Filter;
use super::words::Words;

/// What is left of a secret must be this hard to hit by chance, in bits: nine characters of a token,
/// or fourteen digits.
const FEWEST_BITS: f64 = 45.0;
/// Among many secrets it must be harder still, by this much more than it takes to number them.
const SPARE_BITS: f64 = 35.0;
/// Comparing takes time with the square of the length.
const LONGEST: usize = 256;
/// Parts of secrets are indexed by this many of their first bytes.
const SEED: usize = 4;

/// How many characters of `value` may differ, if it is one of `secrets` secrets.
///
/// Plain words earn none, since two names or addresses can differ by a letter.
pub(super) fn slips_allowed(value: &str, secrets: usize) -> usize {
    let is_plain = |word: &&str| {
        word.chars().all(char::is_alphabetic) && word.chars().skip(1).any(char::is_lowercase)
    };
    let words = value.split(|next: char| !next.is_alphanumeric());
    let key = || words.clone().filter(|word| !is_plain(word)).flat_map(str::chars);
    let bits_each = if key().all(|next| next.is_ascii_digit()) { 10f64.log2() } else { 5.0 };
    let needed = (FEWEST_BITS.max(SPARE_BITS + (secrets as f64).log2()) / bits_each).ceil();
    let length = if value.len() > LONGEST { 0 } else { key().count() };
    // However the slips fall, they must leave one whole seed to look up.
    (length / SEED).saturating_sub(1).min(length.saturating_sub(needed as usize))
}

pub(super) struct Near {
    /// Each secret's letters, and how many of them may differ.
    secrets: Vec<(Vec<u8>, usize)>,
    /// A secret is cut into one part more than it allows slips, so that one part is intact. This has
    /// the secret and the place of each part.
    parts: FxHashMap<u32, Vec<(usize, usize)>>,
    /// Spares most look-ups in `parts`.
    filter: Filter,
}

impl Near {
    pub fn new(secrets: Vec<(Vec<u8>, usize)>) -> Self {
        let (mut parts, mut filter) = (FxHashMap::<_, Vec<_>>::default(), Filter::new());
        for (index, (letters, slips)) in secrets.iter().enumerate().filter(|(_, it)| it.1 > 0) {
            for place in (0..=*slips).map(|part| part * (letters.len() / (slips + 1))) {
                let Some(seed) = letters[place..].first_chunk::<SEED>() else { continue };
                parts.entry(u32::from_be_bytes(*seed)).or_default().push((index, place));
                filter.add(u32::from_be_bytes(*seed).into());
            }
        }
        Self { secrets, parts, filter }
    }

    pub fn secrets(&self) -> &[(Vec<u8>, usize)] {
        &self.secrets
    }

    /// The index of a wanted secret that is in `letters`, whole or nearly.
    pub fn find(&self, letters: &[u8], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut window = 0u32;
        for (end, &byte) in letters.iter().enumerate() {
            window = window << 8 | u32::from(byte);
            if !self.filter.may_hold(window.into()) {
                continue;
            }
            for &(index, place) in self.parts.get(&window).into_iter().flatten() {
                let ((secret, slips), at) = (&self.secrets[index], end + 1 - SEED);
                let part = &secret[place..place + secret.len() / (slips + 1)];
                let around = at.saturating_sub(place + slips)
                    ..letters.len().min(at + secret.len() - place + slips);
                if letters[at..].starts_with(part)
                    && is_wanted(index)
                    && fewest_slips(secret, &letters[around]) <= *slips
                {
                    return Some(index);
                }
            }
        }
        None
    }

    /// Whether these words hold another value of the secret's form and close to it, such as the next
    /// account number.
    pub fn has_neighbour(&self, index: usize, words: &Words) -> bool {
        let (secret, slips) = &self.secrets[index];
        words.starts().any(|start| {
            let end = start + secret.len();
            words.ends.binary_search(&end).is_ok() && {
                let pairs = words.letters[start..end].iter().zip(secret);
                (1..=*slips).contains(&pairs.filter(|(one, other)| one != other).count())
            }
        })
    }
}

/// The edit distance from `secret` to the closest stretch of `letters`.
fn fewest_slips(secret: &[u8], letters: &[u8]) -> usize {
    let mut row = vec![0; letters.len() + 1];
    for wanted in secret {
        let mut diagonal = row[0];
        row[0] += 1;
        for (place, letter) in letters.iter().enumerate() {
            let replaced = diagonal + usize::from(letter != wanted);
            diagonal = row[place + 1];
            row[place + 1] = replaced.min(diagonal + 1).min(row[place] + 1);
        }
    }
    row.into_iter().min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_what_is_hard_to_guess_may_slip() {
        for (value, secrets, slips) in [
            ("K7QF-92XM-4TDB", 1000, 2),
            ("K7QF-92XM-4TDB", 1_000_000, 1),
            ("4111 1193 2345 6789", 1000, 2),
            ("key_live_4eC39HqLyjWDarjtT1zdp7dc", 1, 5),
            ("K7QF92XM", 1, 0),
            ("2026-01-05 10:00:00", 1, 0),
            ("bob@customer.example", 1, 0),
            ("12 Orchard Street, Springfield", 1, 0),
        ] {
            assert_eq!(slips_allowed(value, secrets), slips, "{value}");
        }
    }

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(2048))]

        #[test]
        fn the_index_agrees_with_comparing_everywhere(secret in "[ab]{12,17}", text in "[ab]{0,40}") {
            let near = Near::new(vec![(secret.clone().into_bytes(), 2)]);
            let is_close = fewest_slips(secret.as_bytes(), text.as_bytes()) <= 2;
            prop_assert_eq!(near.find(text.as_bytes(), |_| true).is_some(), is_close);
        }
    }
}
