//! Undoes what editors and mailboxes do to a message when they save it.

use std::borrow::Cow;

use memchr::memmem;

use crate::ingest::format::is_field;
use crate::ingest::{ReadError, charset};

/// The message in a saved file: without a byte-order mark, UTF-16 or an mbox `From ` line.
pub(crate) fn unwrap_saved(file: &[u8]) -> Result<Cow<'_, [u8]>, ReadError> {
    let text = normalise(file);
    let messages = if is_envelope(&text) { 1 + later_envelopes(&text) } else { 1 };
    if messages > 1 {
        return Err(ReadError(format!(
            "this mailbox holds {messages} messages: save the one to read as a file of its own"
        )));
    }
    Ok(strip_envelope(text))
}

/// The same for an attachment, where a mailbox of several is no reason to refuse.
pub(super) fn strip_wrapping(file: &[u8]) -> Cow<'_, [u8]> {
    if file.starts_with(b"\n") || file.starts_with(b"\r\n") {
        // A forwarded message without headers.
        return file.into();
    }
    strip_envelope(normalise(file))
}

fn normalise(file: &[u8]) -> Cow<'_, [u8]> {
    if let Some(encoding) = charset::utf16(file) {
        return mend_lines(encoding.decode(file).0.as_bytes()).into_owned().into();
    }
    mend_lines(file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file))
}

fn mend_lines(file: &[u8]) -> Cow<'_, [u8]> {
    let file = file.trim_ascii_start();
    let first_ending = memchr::memchr2(b'\r', b'\n', file).map_or(&[][..], |at| &file[at..]);
    if first_ending.starts_with(b"\r\r\n") {
        // CRLF that a Windows program wrote in text mode.
        let is_doubled = |at: usize| file[at..].starts_with(b"\r\r\n");
        return (0..file.len()).filter(|&at| !is_doubled(at)).map(|at| file[at]).collect();
    }
    if first_ending.starts_with(b"\r") && !file.contains(&b'\n') {
        return file.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    file.into()
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// An mbox separator: `From `, a sender and a time, with a header on the next line.
fn is_envelope(text: &[u8]) -> bool {
    let mut lines = lines(text);
    text.starts_with(b"From ")
        && lines.next().is_some_and(|line| !is_field(line))
        && lines.next().is_some_and(is_field)
}

fn later_envelopes(text: &[u8]) -> usize {
    let has_time = |text: &[u8]| {
        let line = lines(text).next().unwrap_or_default();
        line.windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b':' && w[2].is_ascii_digit())
    };
    let starts = memmem::find_iter(text, b"\nFrom ").map(|at| &text[at + 1..]);
    starts.filter(|rest| is_envelope(rest) && has_time(rest)).count()
}

fn strip_envelope(text: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    if !is_envelope(&text) {
        return text;
    }
    let mut message = Vec::with_capacity(text.len());
    for line in lines(&text).skip(1) {
        let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
        let is_escaped = quotes > 0 && line[quotes..].starts_with(b"From ");
        message.extend(&line[usize::from(is_escaped)..]);
    }
    message.into()
}
