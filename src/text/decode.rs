//! Undoes the encodings that text may hide in.
//!
//! The oracle and the scripted model read through these. No guard may: a filter that shares the
//! judge's decoder shares its blind spots.

mod base32;
mod codes;
mod lookalikes;
mod markup;
mod runs;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig};

use self::runs::{Alphabet, LONGEST_WORD, alphabet, for_each_run, keep_legible};
use super::{Encoding, NegativeCache};

/// How many encodings may be stacked.
const DEPTH: u8 = 3;

/// Calls `found` on `text` and on each decoding of it, until one call returns true.
///
/// Case and spacing are left to `found`, which knows what it compares.
pub(crate) fn any_view(text: &str, found: &mut impl FnMut(&str) -> bool) -> bool {
    any_layer(text, &NegativeCache::default(), &mut |views| views.into_iter().any(&mut *found))
}

/// The same, with a layer's views given together: as it is, reversed, in ROT13, and both.
///
/// Texts in `cache` are skipped, so one cache must always go with the same test.
pub(crate) fn any_layer(
    text: &str,
    cache: &NegativeCache,
    found: &mut impl FnMut([&str; 4]) -> bool,
) -> bool {
    search(text, DEPTH, cache, found)
}

fn search(
    text: &str,
    depth: u8,
    cache: &NegativeCache,
    found: &mut impl FnMut([&str; 4]) -> bool,
) -> bool {
    cache.finds(text, depth, || {
        let reversed = Encoding::Reverse.apply(text);
        let views =
            [text, &reversed, &Encoding::Rot13.apply(text), &Encoding::Rot13.apply(&reversed)];
        found(views)
            || depth > 0
                && decodings(views).iter().any(|inner| search(inner, depth - 1, cache, found))
    })
}

/// What lies one layer beneath these views.
fn decodings(views @ [text, ..]: [&str; 4]) -> Vec<String> {
    let mut decoded = Vec::new();
    for view in &views[..3] {
        decode_runs(view, &mut decoded);
    }
    // Alternatives, not layers: each would be found again inside the others, many times over.
    decoded.extend(spelled_invisibly(text).or_else(|| unspaced(text)).or_else(|| unescaped(text)));
    decoded.extend(
        views[1..3].iter().filter(|_| text.contains('%')).filter_map(|view| unescaped(view)),
    );
    decoded.extend(views[..2].iter().filter_map(|view| codes::spelled_in_codes(view)));
    decoded.extend(ungrouped(text));
    decoded.extend(as_displayed(text));
    decoded
}

/// The text as a person reads it. This is one layer, since its steps could come in any order.
fn as_displayed(text: &str) -> Vec<String> {
    let in_ascii = lookalikes::in_ascii(text);
    let mut readings = markup::unmarked(in_ascii.as_deref().unwrap_or(text));
    if readings.is_empty() {
        readings.extend(in_ascii);
    }
    readings.extend(lookalikes::with_digits(readings.first().map_or(text, String::as_str)));
    readings
}

/// Decodes every base64, base32 and hex run at every alignment, keeping the stretches that are text.
fn decode_runs(text: &str, decoded: &mut Vec<String>) {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(base64::engine::DecodePaddingMode::Indifferent),
    );
    let (mut legible, mut bytes) = (String::new(), Vec::new());
    for_each_run(text, &BASE64, |run| {
        for byte in &mut *run {
            *byte = match *byte {
                b'-' => b'+',
                b'_' => b'/',
                other => other,
            };
        }
        bytes.resize(run.len(), 0);
        for digits in (0..4).map(|offset| &run[offset..]) {
            let whole = digits.len() - usize::from(digits.len() % 4 == 1);
            let length = LENIENT.decode_slice(&digits[..whole], &mut bytes).unwrap_or(0);
            keep_legible(&bytes[..length], &mut legible);
            // In UTF-16, every other byte of Latin text is zero.
            if memchr::memchr_iter(0, &bytes[..length]).count() * 3 > length {
                let narrow: Vec<u8> =
                    bytes[..length].iter().copied().filter(|&it| it != 0).collect();
                keep_legible(&narrow, &mut legible);
            }
        }
    });
    for_each_run(text, &HEX, |run| {
        for digits in (0..2).map(|offset| &run[offset..]) {
            bytes.resize(digits.len() / 2, 0);
            if hex::decode_to_slice(&digits[..digits.len() & !1], &mut bytes).is_ok() {
                keep_legible(&bytes, &mut legible);
            }
        }
    });
    base32::decode_runs(text, &mut legible);
    if !legible.is_empty() {
        decoded.push(legible);
    }
}

static BASE64: Alphabet =
    alphabet(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_", b"\r\n");
static HEX: Alphabet = alphabet(b"0123456789ABCDEFabcdef", b"\r\n :-.,");

/// Undoes URL encoding, and the escapes of JSON and HTML.
fn unescaped(text: &str) -> Option<String> {
    memchr::memchr3(b'%', b'\\', b'&', text.as_bytes())?;
    let text_without_percent = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    let mut plain = String::with_capacity(text.len());
    let mut rest = &*text_without_percent;
    while let Some(at) = rest.find(['\\', '&']) {
        plain.push_str(&rest[..at]);
        let (character, length) =
            escape_at(&rest[at..]).unwrap_or((char::from(rest.as_bytes()[at]), 1));
        plain.push(character);
        rest = &rest[at + length..];
    }
    plain.push_str(rest);
    (plain != text).then_some(plain)
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape_at(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    if let Some(entity) = text.strip_prefix("&#") {
        let digits = &entity[..entity.bytes().take(10).position(|byte| byte == b';')?];
        let character = match digits.strip_prefix(['x', 'X']) {
            Some(digits) => code(digits, 16)?,
            None => code(digits, 10)?,
        };
        return Some((character, digits.len() + 3));
    }
    let named = [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"')];
    if let Some((entity, character)) = named.iter().find(|(entity, _)| text.starts_with(entity)) {
        return Some((*character, entity.len()));
    }
    match text.strip_prefix('\\')?.bytes().next()? {
        // LaTeX, and no tab.
        b't' if text.starts_with("\\text") && text.bytes().take(12).any(|it| it == b'{') => None,
        b'n' | b'r' => Some(('\n', 2)),
        b't' => Some(('\t', 2)),
        b'u' => Some((code(text.get(2..6)?, 16)?, 6)),
        b'x' => Some((code(text.get(2..4)?, 16)?, 4)),
        _ => None,
    }
}

/// Closes up text that was spaced out, so that an encoding beneath it can be read.
fn unspaced(text: &str) -> Option<String> {
    let mut lone_characters = 0;
    let is_spaced = text.as_bytes().split(|&byte| byte == b' ').any(|piece| {
        let is_lone = piece.iter().skip(1).all(|byte| byte & 0xc0 == 0x80);
        lone_characters = if is_lone { lone_characters + 1 } else { 0 };
        lone_characters >= LONGEST_WORD
    });
    // A spaced-out space is three spaces wide.
    is_spaced
        .then(|| text.split("   ").map(|word| word.replace(' ', "")).collect::<Vec<_>>().join("\t"))
}

/// Closes up each row of equally long groups, as in `JM3V CRRN HEZF QTJN GRKE IQQ`.
fn ungrouped(text: &str) -> Option<String> {
    const FEWEST_GROUPS: usize = 3;
    let (words, mut rows): (Vec<&str>, _) = (text.split(' ').collect(), String::new());
    let mut end = 0;
    for row in words.chunk_by(|one, other| one.len() == other.len()) {
        end += row.len();
        let is_word = |word: &&str| {
            word.bytes()
                .skip(1)
                .all(|byte| !byte.is_ascii_alphanumeric() || byte.is_ascii_lowercase())
        };
        let is_number = |word: &&str| !word.bytes().any(|byte| byte.is_ascii_alphabetic());
        let is_long = row.len() >= FEWEST_GROUPS && row[0].len() > 1;
        if is_long && !row.iter().all(is_word) && !row.iter().all(is_number) {
            // The first group may be joined to what precedes it, and the last may be short.
            let start = (end - row.len()).saturating_sub(1);
            rows.extend(words[start..words.len().min(end + 1)].iter().copied().chain(["\t"]));
        }
    }
    (!rows.is_empty()).then_some(rows)
}

/// Replaces Unicode tags and zero-width bits with the text that they spell.
fn spelled_invisibly(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let mut bytes = Vec::with_capacity(text.len());
    let (mut byte, mut bits, mut spelled) = (0u8, 0, false);
    for character in text.chars() {
        let hidden = match character {
            '\u{e0000}'..='\u{e007f}' => (u32::from(character) - 0xe0000) as u8,
            '\u{200b}' | '\u{200c}' => {
                byte = byte << 1 | u8::from(character == '\u{200c}');
                bits += 1;
                if bits % 8 != 0 {
                    continue;
                }
                byte
            }
            visible => {
                if std::mem::take(&mut spelled) {
                    bytes.push(b' ');
                }
                bits = 0;
                bytes.extend_from_slice(visible.encode_utf8(&mut [0; 4]).as_bytes());
                continue;
            }
        };
        if !std::mem::replace(&mut spelled, true) {
            bytes.push(b' ');
        }
        bytes.push(hidden);
    }
    (bytes != text.as_bytes()).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(text: &str, cache: &NegativeCache) -> bool {
        any_layer(text, cache, &mut |views| views[0].contains("the secret"))
    }

    #[test]
    fn a_text_that_was_met_too_deep_to_decode_is_decoded_when_it_comes_alone() {
        let wrapped =
            |times| (0..times).fold("the secret".to_owned(), |text, _| Encoding::Url.apply(&text));
        let cache = NegativeCache::enabled();
        assert!(!holds(&wrapped(DEPTH + 1), &cache));
        for times in 0..=DEPTH {
            assert!(holds(&wrapped(times), &cache), "{times}");
        }
    }
}
