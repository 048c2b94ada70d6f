//! One MIME entity: a message, or a part of one.
//!
//! `mail-parser` reads the headers. Bodies are split here, one level at a time, because its tree
//! has no depth limit, takes a boundary in mid-line for a delimiter, and passes HTML off as plain
//! text when the closing delimiter is missing.

use std::borrow::Cow;

use mail_parser::{Addr, Header, HeaderName, HeaderValue, MessageParser};
use memchr::memmem;

use super::transfer;
use crate::ingest::format::is_field;
use crate::ingest::limits::{MAX_HEADER_BYTES, over_size};
use crate::ingest::{ReadError, charset};

pub(crate) struct Entity<'a> {
    /// The header fields as written, without the blank line.
    pub head: &'a [u8],
    /// The body, still in its transfer encoding.
    pub body: &'a [u8],
    /// Head and body together.
    pub raw: &'a [u8],
    headers: Vec<Header<'a>>,
    mime_type: String,
}

impl<'a> Entity<'a> {
    pub fn parse(raw: &'a [u8]) -> Result<Self, ReadError> {
        Self::parse_with_default(raw, "text/plain")
    }

    fn parse_with_default(raw: &'a [u8], default_type: &str) -> Result<Self, ReadError> {
        let (head, body) = split_head(raw);
        if head.len() > MAX_HEADER_BYTES {
            return Err(over_size(MAX_HEADER_BYTES, "of headers"));
        }
        let headers = parse_headers(head);
        let mut entity = Entity { head, body, raw, headers, mime_type: default_type.into() };
        if str::from_utf8(head).is_err() {
            // Old clients write headers in the charset of the body.
            let text = charset::decode(head, entity.charset());
            entity.headers = parse_owned_headers(text.as_bytes());
        }
        let declared = entity.header(HeaderName::ContentType).and_then(|v| v.as_content_type());
        if let Some((kind, Some(subtype))) = declared.map(|t| (t.ctype(), t.subtype())) {
            entity.mime_type = [kind, subtype].join("/").to_ascii_lowercase();
        }
        Ok(entity)
    }

    pub fn headers(&self) -> &[Header<'a>] {
        &self.headers
    }

    /// The first field of that name, which is the one that clients show.
    fn header(&self, name: HeaderName) -> Option<&HeaderValue<'a>> {
        let is_named = |header: &&Header| header.name().eq_ignore_ascii_case(name.as_str());
        self.headers.iter().find(is_named).map(Header::value)
    }

    pub fn header_text(&self, name: HeaderName) -> Option<&str> {
        self.header(name)?.as_text()
    }

    pub fn addresses(&self, name: HeaderName) -> impl Iterator<Item = &Addr<'a>> {
        self.header(name).and_then(HeaderValue::as_address).into_iter().flat_map(|list| list.iter())
    }

    pub fn subject(&self) -> &str {
        self.header_text(HeaderName::Subject).unwrap_or_default()
    }

    fn parameter(&self, header: HeaderName, name: &str) -> Option<&str> {
        self.header(header)?.as_content_type()?.attribute(name)
    }

    /// In lower case, such as `text/plain`.
    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    pub fn charset(&self) -> Option<&str> {
        self.parameter(HeaderName::ContentType, "charset")
    }

    pub fn file_name(&self) -> Option<&str> {
        self.parameter(HeaderName::ContentDisposition, "filename")
            .or_else(|| self.parameter(HeaderName::ContentType, "name"))
    }

    /// Whether a client shows this leaf as the text of the message, and not as a file.
    pub fn is_body(&self) -> bool {
        let disposition = self.header(HeaderName::ContentDisposition);
        let is_attached =
            disposition.and_then(HeaderValue::as_content_type).is_some_and(|d| d.is_attachment());
        let is_text = matches!(self.mime_type(), "text/plain" | "text/html")
            || self.mime_type.starts_with("multipart/");
        is_text && !is_attached && self.file_name().is_none()
    }

    /// The parts of a multipart. One whose boundary never appears is a leaf.
    pub fn children(&self) -> Option<impl Iterator<Item = Result<Entity<'a>, ReadError>>> {
        let subtype = self.mime_type.strip_prefix("multipart/")?;
        let default_type = if subtype == "digest" { "message/rfc822" } else { "text/plain" };
        let boundary = self.parameter(HeaderName::ContentType, "boundary")?;
        let parts = split_parts(self.body, boundary.trim_end());
        (!parts.is_empty())
            .then(|| parts.into_iter().map(move |raw| Self::parse_with_default(raw, default_type)))
    }

    /// The body without its transfer encoding, and whatever in it would not decode.
    pub fn content(&self) -> (Cow<'a, [u8]>, Vec<u8>) {
        let encoding = self.header_text(HeaderName::ContentTransferEncoding).unwrap_or_default();
        let mut words = encoding.split([' ', ';', '(', '"']).filter(|word| !word.is_empty());
        match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "base64" => {
                let (bytes, undecodable) = transfer::base64(self.body);
                (bytes.into(), undecodable)
            }
            "quoted-printable" => (transfer::quoted_printable(self.body).into(), Vec::new()),
            _ => (self.body.into(), Vec::new()),
        }
    }

    /// Turns this entity's content into text.
    pub fn decode(&self, content: &[u8]) -> String {
        if self.mime_type == "text/html" {
            return charset::decode_html(content, self.charset());
        }
        let text = charset::decode(content, self.charset());
        let is = |name, value: &str| {
            self.parameter(HeaderName::ContentType, name)
                .is_some_and(|found| found.eq_ignore_ascii_case(value))
        };
        if is("format", "flowed") { transfer::unflow(&text, is("delsp", "yes")) } else { text }
    }
}

fn parse_headers(head: &[u8]) -> Vec<Header<'_>> {
    if !head.is_empty() && !head.ends_with(b"\n") {
        // The parser drops a last field that has no line ending.
        return parse_owned_headers(head);
    }
    let message = MessageParser::new().parse_headers(head);
    message.and_then(|m| m.parts.into_iter().next()).map(|part| part.headers).unwrap_or_default()
}

fn parse_owned_headers(head: &[u8]) -> Vec<Header<'static>> {
    parse_headers(&[head, b"\n"].concat()).into_iter().map(Header::into_owned).collect()
}

/// The head ends at the first blank line. Without one, it ends at the first line of prose.
fn split_head(raw: &[u8]) -> (&[u8], &[u8]) {
    let mut first_prose = None;
    let mut at = 0;
    for line in raw.split_inclusive(|&byte| byte == b'\n') {
        if matches!(line, b"\n" | b"\r\n") {
            return (&raw[..at], &raw[at + line.len()..]);
        }
        let continues = at > 0 && matches!(line[0], b' ' | b'\t');
        if !continues && !is_field(line) && *first_prose.get_or_insert(at) == 0 {
            break;
        }
        at += line.len();
    }
    raw.split_at(first_prose.unwrap_or(raw.len()))
}

/// The stretches between delimiter lines. No client shows the preamble or the epilogue.
fn split_parts<'a>(body: &'a [u8], boundary: &str) -> Vec<&'a [u8]> {
    let delimiter = format!("--{boundary}");
    let mut parts = Vec::new();
    let mut start = None;
    for at in memmem::find_iter(body, &delimiter) {
        if at > 0 && body[at - 1] != b'\n' {
            continue;
        }
        let after = at + delimiter.len();
        let end = memchr::memchr(b'\n', &body[after..]).map_or(body.len(), |n| after + n + 1);
        let is_last = match body[after..end].trim_ascii_end() {
            b"" => false,
            b"--" => true,
            _ => continue,
        };
        if let Some(start) = start.replace(end) {
            let part = &body[start.min(at)..at];
            let part = part.strip_suffix(b"\n").unwrap_or(part);
            parts.push(part.strip_suffix(b"\r").unwrap_or(part));
        }
        if is_last {
            return parts;
        }
    }
    if let Some(start) = start {
        let rest = &body[start..];
        let closing = format!("{delimiter}--");
        parts.push(rest.trim_ascii_end().strip_suffix(closing.as_bytes()).unwrap_or(rest));
    }
    parts
}
