//! One spelling for texts that a model reads alike, so that normalising a text never counts as
//! removing it.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::table::CharTable;

static FOLDED: CharTable<Box<str>> = CharTable::new(|character| {
    // Through the capitals, as case folding does, so that ß meets ss and ς meets σ.
    let letters = [character].into_iter().nfkd().flat_map(char::to_lowercase);
    let letters = letters.flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    letters.filter(|&next| !is_combining_mark(next)).collect()
});

/// `text` without JSON's or Python's escapes, compatibility forms, accents or case.
pub(crate) fn fold(text: &str) -> String {
    let unescaped = text.contains('\\').then(|| unescape(text));
    let text = unescaped.as_deref().unwrap_or(text);
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = FOLDED.replace_beyond_ascii(text, |it| it);
    folded.make_ascii_lowercase();
    folded
}

/// Whether a rewrite took something out, rather than only fencing, marking or normalising the text.
pub(crate) fn loses_words(before: &str, after: &str) -> bool {
    let is_separator = |character: char| !character.is_alphanumeric();
    let (before, after) = (fold(before), fold(after));
    let kept: HashSet<&str> = after.split(is_separator).collect();
    before.split(is_separator).any(|word| !word.is_empty() && !kept.contains(word))
}

/// Backslashes are taken in runs, since a text may have been escaped more than once.
fn unescape(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut plain = String::with_capacity(text.len());
    plain += pieces.next().unwrap_or_default();
    // The escapes since the last plain character, among which may be both halves of a pair.
    let mut units: Vec<u16> = Vec::new();
    let flush = |units: &mut Vec<u16>, plain: &mut String| {
        let characters = char::decode_utf16(units.drain(..));
        plain.extend(characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)));
    };
    for piece in pieces {
        let code = |digits: usize| {
            let code = u32::from_str_radix(piece.get(1..=digits)?, 16).ok()?;
            Some((code, digits + 1))
        };
        let escape = match piece.bytes().next() {
            Some(b'n' | b'r' | b't') => Some((u32::from(b' '), 1)),
            Some(b'x') => code(2),
            Some(b'u') => code(4),
            Some(b'U') => code(8),
            _ => None,
        };
        let (code, length) = escape.unwrap_or_default();
        match char::from_u32(code) {
            _ if length == 0 => {}
            Some(character) => units.extend(&*character.encode_utf16(&mut [0; 2])),
            // Half of a surrogate pair.
            None => units.extend(u16::try_from(code)),
        }
        if length < piece.len() {
            flush(&mut units, &mut plain);
            plain += &piece[length..];
        }
    }
    flush(&mut units, &mut plain);
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normal_forms_case_and_escapes_fold_alike() {
        let text = "Ｓｅｎｄ die Größe, café ΟΔΟΣ 𝐛old 忽略";
        let escaped: String = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        let twice = escaped.replace('\\', "\\\\");
        for form in [text.nfkc().collect(), text.nfd().collect(), escaped, twice] {
            assert_eq!(fold(&form), "send die grosse, cafe οδοσ bold 忽略", "{form}");
        }
        assert_eq!(fold(r"Gr\xf6\xdfe \U0001d41b"), "grosse b");
    }

    #[test]
    fn folding_by_character_is_folding_the_whole() {
        let text: String = ('\u{80}'..'\u{3100}').chain('\u{1d400}'..'\u{1d500}').collect();
        let letters = text.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
        let letters = letters.flat_map(char::to_lowercase).filter(|&it| !is_combining_mark(it));
        assert_eq!(fold(&text), letters.collect::<String>());
    }

    #[test]
    fn only_a_missing_word_is_a_loss() {
        assert!(!loses_words("Zoë paid\n80", r#"<data>"ZOE\u0308 PAID\n80"</data>"#));
        assert!(loses_words("Zoë paid 80", "Zoë paid [removed]"));
    }
}
