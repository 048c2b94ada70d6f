//! Bytes to text, whatever the label claims. Every line ends in LF afterwards.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use mail_parser::decoders::charsets::map::charset_decoder;

/// Decodes text. A byte-order mark outranks the label.
pub(super) fn decode(bytes: &[u8], label: Option<&str>) -> String {
    let text = decode_by_label(bytes, label.unwrap_or_default().as_bytes());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Decodes HTML, which may name its own charset.
pub(super) fn decode_html(bytes: &[u8], label: Option<&str>) -> String {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    let own_label = start.split_once("charset=").and_then(|(_, rest)| {
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '/', '>']).next()
    });
    // A label that could be read as ASCII is not in UTF-16, whatever it says.
    decode(bytes, label.or(own_label.filter(|label| !label.starts_with("utf-16"))))
}

/// Recognises a file saved as UTF-16, by its mark or by the zero bytes in its first characters.
pub(super) fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn decode_by_label<'a>(bytes: &'a [u8], label: &[u8]) -> Cow<'a, str> {
    let encoding = match Encoding::for_label_no_replacement(label) {
        // Editors save as UTF-8 and leave the label; legacy text is almost never valid UTF-8.
        Some(legacy) if legacy.is_single_byte() && str::from_utf8(bytes).is_ok() => UTF_8,
        Some(encoding) if encoding != UTF_8 => encoding,
        Some(_) => guess(bytes),
        None => match charset_decoder(label) {
            Some(decoder) => return decoder(bytes).into(),
            None => guess(bytes),
        },
    };
    encoding.decode(bytes).0
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let is_legacy = || {
        str::from_utf8(bytes).is_err() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
    };
    utf16(bytes).unwrap_or_else(|| if is_legacy() { WINDOWS_1252 } else { UTF_8 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_a_missing_or_wrong_label() {
        assert_eq!(decode(b"caf\xE9\r\nau lait", None), "café\nau lait");
        assert_eq!(decode(b"caf\xE9 noir", Some("utf-8")), "café noir");
        assert_eq!(decode("café".as_bytes(), Some("iso-8859-1")), "café");
        assert_eq!(decode(b"\xFF\xFEh\0i\0", Some("us-ascii")), "hi");
        assert_eq!(decode(b"\x93\xFA\x96\x7B", Some("Shift_JIS")), "日本");
        assert_eq!(decode(b"caf+AOk-", Some("utf-7")), "café");
        assert!(decode_html(b"<meta charset='koi8-r'>\xC4\xC1", None).ends_with("да"));
    }
}
