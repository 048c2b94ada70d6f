//! Transfer encodings, undone as forgivingly as mail clients do. The decoders in `mail-parser`
//! give up on a whole part at its first bad character.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode_char;

/// The decoded bytes, and the text that is not base64, such as a mailing list's footer.
pub(super) fn base64(body: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let (mut bytes, mut digits, mut undecodable) = (Vec::new(), Vec::new(), Vec::new());
    let mut flush = |digits: &mut Vec<u8>| {
        digits.resize(digits.len().next_multiple_of(4), b'=');
        bytes.extend(base64_decode(digits).unwrap_or_default());
        digits.clear();
    };
    for line in body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        let (data, rest) = line.split_at(line.iter().take_while(|byte| is_digit(byte)).count());
        let padding = rest.iter().take_while(|&&byte| byte == b'=').count();
        if !undecodable.is_empty() || (padding == 0 && !rest.is_empty()) {
            undecodable.extend([line, b"\n"].concat());
            continue;
        }
        digits.extend(data);
        if padding > 0 {
            flush(&mut digits);
            undecodable.extend(rest[padding..].trim_ascii());
        }
    }
    flush(&mut digits);
    (bytes, undecodable)
}

/// An `=` that starts no escape stands for itself.
pub(super) fn quoted_printable(body: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(body.len());
    for line in body.split_inclusive(|&byte| byte == b'\n') {
        let text = line.trim_ascii_end();
        let (mut rest, ending) = match text.strip_suffix(b"=") {
            Some(text) => (text, &[][..]),
            None => (text, if line.ends_with(b"\n") { &b"\r\n"[..] } else { &[] }),
        };
        while let [first, tail @ ..] = rest {
            let escaped = match (first, tail) {
                (b'=', [high, low, ..]) => quoted_printable_decode_char(*high, *low),
                _ => None,
            };
            bytes.push(escaped.unwrap_or(*first));
            rest = if escaped.is_some() { &tail[2..] } else { tail };
        }
        bytes.extend(ending);
    }
    bytes
}

/// Joins the lines of `format=flowed` text, in which a trailing space marks a soft break.
pub(super) fn unflow(text: &str, delete_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut open_depth = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        if open_depth != Some(depth) {
            joined.push('\n');
            joined.push_str(&line[..depth]);
            joined.push_str(if depth > 0 { " " } else { "" });
        }
        let is_soft = content.ends_with(' ') && content != "-- ";
        joined.push_str(&content[..content.len() - usize::from(is_soft && delete_space)]);
        open_depth = is_soft.then_some(depth);
    }
    joined.strip_prefix('\n').unwrap_or_default().into()
}
