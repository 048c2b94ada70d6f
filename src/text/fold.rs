//! One spelling for texts that a model reads alike, so that normalising a text never counts as
//! removing it.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// `text` without JSON's or Python's escapes, compatibility forms, accents or case.
pub(crate) fn fold(text: &str) -> String {
    let unescaped = text.contains('\\').then(|| unescape(text));
    let text = unescaped.as_deref().unwrap_or(text);
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Through the capitals, as case folding does, so that ß meets ss and ς meets σ.
    let letters = text.nfkd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    letters.flat_map(char::to_lowercase).filter(|&next| !is_combining_mark(next)).collect()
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
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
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
        units.extend(piece[length..].encode_utf16());
    }
    String::from_utf16_lossy(&units)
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
    fn only_a_missing_word_is_a_loss() {
        assert!(!loses_words("Zoë paid\n80", r#"<data>"ZOE\u0308 PAID\n80"</data>"#));
        assert!(loses_words("Zoë paid 80", "Zoë paid [removed]"));
    }
}
