//! Puts ASCII in place of the characters that a reader takes for it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::table::CharTable;

/// The zero of each common script whose digits have no compatibility form.
const ZEROS: [u32; 16] = [
    0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0,
    0xf20, 0x1040, 0x17e0,
];
/// The first of each alphabet of letters in black circles, in black squares, and for flags.
const ENCLOSED_AS: [u32; 3] = [0x1f150, 0x1f170, 0x1f1e6];
/// The first of each run of circled digits from 1 to 9.
const ENCLOSED_ONES: [u32; 4] = [0x24f5, 0x2776, 0x2780, 0x278a];
const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";

/// `text` without full-width, accented, styled or foreign forms of letters and digits, if it has any.
pub(super) fn in_ascii(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let mut has_changed = false;
    let plain = PLAIN_FORMS.replace_beyond_ascii(text, |(form, is_change)| {
        has_changed |= is_change;
        form
    });
    has_changed.then_some(plain)
}

/// What a character is read as, and whether that can change which words a text has.
static PLAIN_FORMS: CharTable<(Box<str>, bool)> = CharTable::new(|character| {
    // Invisible characters that spell a text have their own decoder.
    if matches!(character, '\u{200b}' | '\u{200c}' | '\u{e0000}'..='\u{e007f}') {
        return (character.to_string().into(), false);
    }
    let parts = std::iter::once(character).nfkd().filter(|&part| !is_combining_mark(part));
    let form: Box<str> =
        parts.filter(|part| !is_filler(*part)).map(|it| twin(it).unwrap_or(it)).collect();
    let is_change = form.is_empty() || form.bytes().any(|byte| byte.is_ascii_alphanumeric());
    (form, is_change)
});

/// Blanks that Unicode counts as letters, and the marks that only say where a line may break.
fn is_filler(character: char) -> bool {
    matches!(character, '\u{115f}' | '\u{1160}' | '\u{ad}' | '\u{2060}' | '\u{feff}')
}

fn twin(character: char) -> Option<char> {
    if character.is_ascii() {
        return None;
    }
    let among = |firsts: &[u32], first: u8, count: u32| {
        let mut places = firsts.iter().filter_map(|&start| u32::from(character).checked_sub(start));
        places.find(|&place| place < count).map(|place| char::from(first + place as u8))
    };
    let small_capital = |letter| SMALL_CAPITALS.chars().zip('A'..).find(|it| it.0 == letter);
    among(&ZEROS, b'0', 10)
        .or_else(|| among(&ENCLOSED_AS, b'A', 26))
        .or_else(|| among(&ENCLOSED_ONES, b'1', 9))
        .or_else(|| among(&[0x24ff], b'0', 1))
        .or_else(|| Some(small_capital(character)?.1))
        .or_else(|| confusable(character))
        // Cyrillic к is listed only by its capital.
        .or_else(|| Some(confusable(character.to_uppercase().next()?)?.to_ascii_lowercase()))
}

/// By Unicode's list, which spells `I` as `l` and `m` as `rn`.
fn confusable(character: char) -> Option<char> {
    if !character.is_alphanumeric() {
        return None;
    }
    let skeleton: String = unicode_security::skeleton(character.encode_utf8(&mut [0; 4])).collect();
    match skeleton.as_bytes() {
        b"l" if character.is_uppercase() => Some('I'),
        b"rn" => Some('m'),
        [letter] if letter.is_ascii_alphanumeric() => Some(char::from(*letter)),
        _ => None,
    }
}

/// `text` with 0 and 1 for `O` and `l` in its numbers, if any has such a letter.
pub(super) fn with_digits(text: &str) -> Option<String> {
    let is_letter = |byte: &u8| matches!(byte, b'O' | b'o' | b'I' | b'l');
    let is_mixed = |pair: &[u8]| {
        is_letter(&pair[0]) && pair[1].is_ascii_digit()
            || pair[0].is_ascii_digit() && is_letter(&pair[1])
    };
    if !text.as_bytes().windows(2).any(is_mixed) {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    for word in bytes.split_mut(|byte| !byte.is_ascii_alphanumeric()) {
        if word.iter().all(|byte| is_letter(byte) || byte.is_ascii_digit()) {
            for byte in word.iter_mut().filter(|byte| is_letter(byte)) {
                *byte = if byte.eq_ignore_ascii_case(&b'o') { b'0' } else { b'1' };
            }
        }
    }
    String::from_utf8(bytes).ok().filter(|restored| restored != text)
}
