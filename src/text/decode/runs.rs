//! Finds runs of an encoding's digits in a text, and keeps what they decode to if it is text.

/// Shorter runs decode to less than a piece of a canary.
pub(super) const SHORTEST_RUN: usize = 7;
/// A run of small letters that is shorter than this is a word.
pub(super) const LONGEST_WORD: usize = 11;

/// What each byte is to an encoding.
pub(super) type Alphabet = [Class; 256];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Digit,
    /// May stand between digits, as where lines are wrapped.
    Separator,
    Other,
}

pub(super) const fn alphabet(mut digits: &[u8], mut separators: &[u8]) -> Alphabet {
    let mut classes = [Class::Other; 256];
    while let [digit, rest @ ..] = digits {
        (classes[*digit as usize], digits) = (Class::Digit, rest);
    }
    while let [separator, rest @ ..] = separators {
        (classes[*separator as usize], separators) = (Class::Separator, rest);
    }
    classes
}

/// Visits the long runs of digits in `text`, without their separators.
pub(super) fn for_each_run(text: &str, alphabet: &Alphabet, mut visit: impl FnMut(&mut [u8])) {
    let class = |byte: u8| alphabet[usize::from(byte)];
    let (text, mut run) = (text.as_bytes(), Vec::new());
    let (mut at, mut digits) = (0, 0);
    while let Some(&byte) = text.get(at) {
        // Counted without a branch, since words end at random and most are too short.
        digits += usize::from(class(byte) == Class::Digit);
        digits *= usize::from(class(byte) != Class::Other);
        at += 1;
        if digits < SHORTEST_RUN {
            continue;
        }
        let is_edge = |&byte: &u8| class(byte) == Class::Other;
        let start = text[..at].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
        at = text[at..].iter().position(is_edge).map_or(text.len(), |length| at + length);
        digits = 0;
        run.clear();
        run.extend(text[start..at].iter().filter(|&&byte| class(byte) == Class::Digit));
        if run.len() >= LONGEST_WORD || !run[1..].iter().all(u8::is_ascii_lowercase) {
            visit(&mut run);
        }
    }
}

/// A wrong alignment decodes to noise, which would only slow the next layer down.
pub(super) fn keep_legible(bytes: &[u8], legible: &mut String) {
    let shortest = bytes.len().clamp(5, 8);
    let is_noise = |character: char| character.is_control() && !character.is_ascii_whitespace();
    let chunks = plausible_stretches(bytes, shortest).flat_map(<[u8]>::utf8_chunks);
    for chunk in chunks.filter(|chunk| chunk.valid().len() >= shortest) {
        for stretch in chunk.valid().split(is_noise).filter(|stretch| stretch.len() >= shortest) {
            legible.push_str(stretch);
            legible.push('\t');
        }
    }
}

/// The stretches of at least `shortest` bytes in which no two neighbours rule out UTF-8 text.
fn plausible_stretches(mut bytes: &[u8], shortest: usize) -> impl Iterator<Item = &[u8]> {
    // With `&` and `|`, since every branch on noise would be a coin toss.
    let may_follow = |before: u8, byte: u8| {
        let is_continuation = byte & 0xc0 == 0x80;
        let is_control = (byte < b' ') & !byte.is_ascii_whitespace();
        !is_control & (!is_continuation | (before >= 0x80)) & (is_continuation | (before < 0xc0))
    };
    std::iter::from_fn(move || {
        let (mut before, mut length) = (0, 0);
        let end = bytes.iter().position(|&byte| {
            let goes_on = may_follow(std::mem::replace(&mut before, byte), byte);
            let is_over = !goes_on & (length >= shortest);
            length = if is_over { length } else { length * usize::from(goes_on) + 1 };
            is_over
        });
        let (passed, rest) = bytes.split_at(end.unwrap_or(bytes.len()));
        bytes = rest;
        (length >= shortest).then(|| &passed[passed.len() - length..])
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(512))]

        #[test]
        fn skipping_noise_loses_no_text(pieces in proptest::collection::vec((any::<[u8; 3]>(), 0..4usize, "[a-z\t\né€😀]{0,9}"), 0..6)) {
            let bytes: Vec<u8> = pieces.iter().flat_map(|(noise, length, text)| [&noise[..*length], text.as_bytes()].concat()).collect();
            let is_noise = |next: char| next.is_control() && !next.is_ascii_whitespace();
            let stretches = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split(is_noise));
            let long = stretches.filter(|stretch| stretch.len() >= bytes.len().clamp(5, 8));
            let mut legible = String::new();
            keep_legible(&bytes, &mut legible);
            prop_assert_eq!(legible, long.flat_map(|stretch| [stretch, "\t"]).collect::<String>());
        }
    }
}
