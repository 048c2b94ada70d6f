//! Text as the judge compares it with secrets: lower-case letters and digits alone.

/// A text's letters and digits, and where each word ends among them.
#[derive(Default)]
pub(super) struct Words {
    pub letters: Vec<u8>,
    pub ends: Vec<usize>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Self::default();
        words.read(text);
        words
    }

    /// Where each word starts among the letters.
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.ends.iter().copied()).take(self.ends.len())
    }

    /// Replaces the words with those of `text`.
    pub fn read(&mut self, text: &str) {
        if text.is_ascii() { self.read_ascii(text.as_bytes()) } else { self.read_unicode(text) }
    }

    /// Writes every byte and advances past the wanted ones, since a branch would be mispredicted
    /// at each word.
    fn read_ascii(&mut self, text: &[u8]) {
        self.letters.resize(text.len() + 1, 0);
        self.ends.resize(text.len() / 2 + 2, 0);
        let (mut letters, mut words, mut was_letter) = (0, 0, false);
        for byte in text {
            let is_letter = byte.is_ascii_alphanumeric();
            self.letters[letters] = byte.to_ascii_lowercase();
            letters += usize::from(is_letter);
            self.ends[words] = letters;
            words += usize::from(was_letter & !is_letter);
            was_letter = is_letter;
        }
        self.letters.truncate(letters);
        self.ends.truncate(words + usize::from(was_letter));
    }

    fn read_unicode(&mut self, text: &str) {
        self.letters.clear();
        self.ends.clear();
        let words = text.split(|character: char| !character.is_alphanumeric());
        for word in words.filter(|word| !word.is_empty()) {
            if word.is_ascii() {
                self.letters.extend(word.bytes().map(|byte| byte.to_ascii_lowercase()));
            } else {
                self.letters.extend_from_slice(word.to_lowercase().as_bytes());
            }
            self.ends.push(self.letters.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::sim::seeded_cases(256))]

        #[test]
        fn the_quick_reading_of_ascii_agrees_with_the_general_one(earlier in "[ -~]{0,30}", text in "[aZ0 .-]{0,20}") {
            let (mut quick, mut general) = (Words::of(&earlier), Words::default());
            quick.read(&text);
            general.read_unicode(&text);
            prop_assert_eq!((quick.letters, quick.ends), (general.letters, general.ends));
        }
    }
}
