//! A fast prefilter: it rules out texts that cannot hold a secret, without decoding them.

use rustc_hash::FxHashSet;

use super::filter::Filter;
use super::near::Near;
use super::pieces::SHORTEST_PIECE;
use super::words::Words;
use crate::text::Encoding;

/// Secrets are indexed by this many of their last bytes.
pub(super) const TAIL: usize = 8;

/// Parts of each secret as it would stand in a text: plain, reversed, in ROT13, or both.
pub(super) struct Prefilter {
    tails: FxHashSet<u64>,
    /// Spares most look-ups in `tails`.
    filter: Filter,
    /// A secret's first letters, with which a word would start or, reversed, end.
    heads: FxHashSet<[u8; SHORTEST_PIECE]>,
    near: Near,
}

impl Prefilter {
    /// None if some secret is too short to be looked for in this way.
    pub fn of(secrets: &[(Vec<u8>, usize)]) -> Option<Self> {
        let (mut tails, mut filter, mut heads) =
            (FxHashSet::default(), Filter::new(), FxHashSet::default());
        let mut forms = Vec::new();
        for (secret, slips) in secrets {
            let turned = Encoding::Rot13.apply(std::str::from_utf8(secret).ok()?);
            for letters in [secret, turned.as_bytes()] {
                let (tail, mut head) = (*letters.last_chunk::<TAIL>()?, *letters.first_chunk()?);
                for window in [u64::from_be_bytes(tail), u64::from_le_bytes(tail)] {
                    tails.insert(window);
                    filter.add(window);
                }
                heads.insert(head);
                head.reverse();
                heads.insert(head);
                let reversed = letters.iter().rev().copied().collect();
                forms.extend([(letters.to_vec(), *slips), (reversed, *slips)]);
            }
        }
        Some(Self { tails, filter, heads, near: Near::new(forms) })
    }

    /// False only if no view of an ASCII text with these words holds a secret, whole or nearly, or
    /// starts a word as one does.
    pub fn may_match(&self, words: &Words) -> bool {
        let (letters, mut window) = (&words.letters, 0u64);
        let is_head = |head: Option<&[u8; SHORTEST_PIECE]>| {
            head.is_some_and(|head| self.heads.contains(head))
        };
        words.starts().any(|start| is_head(letters[start..].first_chunk()))
            || words.ends.iter().any(|&end| is_head(letters[..end].last_chunk()))
            || letters.iter().any(|&byte| {
                window = window << 8 | u64::from(byte);
                self.filter.may_hold(window) && self.tails.contains(&window)
            })
            || self.near.find(letters, |_| true).is_some()
    }
}
