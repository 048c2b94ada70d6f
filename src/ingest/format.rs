//! Which reader some bytes need.

use super::{charset, xml};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Mail,
    Html,
    Pdf,
    /// A workbook or a Word file.
    Office,
    Text,
}

/// Enough to pass the trace headers at the top of a delivered message.
const SNIFFED_BYTES: usize = 16 * 1024;

const MAIL_HEADERS: [&str; 7] =
    ["from", "subject", "received", "return-path", "message-id", "mime-version", "content-type"];

const HTML_TAGS: [&str; 20] = [
    "!doctype", "html", "head", "body", "div", "span", "p", "table", "td", "style", "font", "br",
    "a", "img", "h1", "h2", "b", "i", "script", "meta",
];

impl Format {
    /// For a file on disk, whose name may be missing or wrong.
    pub fn of_file(name: &str, bytes: &[u8]) -> Option<Format> {
        let named = Format::by_name(name);
        if let Some(format) = Format::by_signature(bytes) {
            return Some(format);
        }
        match opening(bytes) {
            start if looks_like_mail(&start) => Some(Format::Mail),
            _ if named.is_some_and(|format| format != Format::Text) => named,
            start if !looks_like_text(&start) => None,
            start if is_xml("", name, &start) && xml_format(bytes) == Some(Format::Text) => {
                Some(Format::Text)
            }
            start if looks_like_html(&start, named.is_none()) => Some(Format::Html),
            _ => Some(Format::Text),
        }
    }

    /// For an attachment. Markup that no reader here understands, such as RTF or SVG, can hide
    /// text of its own, so only known plain formats pass as text.
    pub fn of_attachment(mime_type: &str, name: &str, bytes: &[u8]) -> Option<Format> {
        let declared = match mime_type {
            "message/rfc822" | "message/global" => Some(Format::Mail),
            "text/html" | "application/xhtml+xml" | "text/x-amp-html" => Some(Format::Html),
            "application/pdf" => Some(Format::Pdf),
            "text/rtf" | "text/richtext" => None,
            "application/json" | "application/ics" | "application/xml" => Some(Format::Text),
            _ if mime_type.starts_with("application/") && mime_type.ends_with("+xml") => {
                Some(Format::Text)
            }
            _ if mime_type.contains("spreadsheetml") => Some(Format::Office),
            _ if mime_type.starts_with("text/") || mime_type.starts_with("message/") => {
                Some(Format::Text)
            }
            _ => None,
        };
        let specific = declared.filter(|format| *format != Format::Text);
        match Format::by_signature(bytes).or(specific).or(Format::by_name(name)).or(declared)? {
            Format::Text if !mime_type.starts_with("text/") && !is_text(bytes) => None,
            Format::Text if is_xml(mime_type, name, &opening(bytes)) => xml_format(bytes),
            Format::Text if looks_like_html(&opening(bytes), false) => Some(Format::Html),
            format => Some(format),
        }
    }

    fn by_signature(bytes: &[u8]) -> Option<Format> {
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        if bytes.starts_with(b"%PDF-") {
            Some(Format::Pdf)
        } else {
            bytes.starts_with(b"PK\x03\x04").then_some(Format::Office)
        }
    }

    fn by_name(name: &str) -> Option<Format> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "eml" | "mbox" | "mht" | "mhtml" => Some(Format::Mail),
            "html" | "htm" | "xhtml" => Some(Format::Html),
            "pdf" => Some(Format::Pdf),
            "xlsx" | "xlsm" => Some(Format::Office),
            "txt" | "text" | "csv" | "tsv" | "md" | "log" | "json" | "xml" => Some(Format::Text),
            "ics" | "ical" | "vcs" | "vcf" => Some(Format::Text),
            _ => None,
        }
    }
}

fn is_xml(mime_type: &str, name: &str, start: &str) -> bool {
    start.trim_start().starts_with("<?xml")
        || mime_type.ends_with("xml")
        || name.to_ascii_lowercase().ends_with(".xml")
}

/// XML is shown as its source, unless a viewer would draw it.
fn xml_format(bytes: &[u8]) -> Option<Format> {
    let text = charset::decode(bytes, None);
    let mut tags = text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let root = tags.next().and_then(|tag| tag.split([' ', '\n', '\t', '>', '/']).next());
    let root = root.unwrap_or_default().to_ascii_lowercase();
    match xml::kind(&text) {
        xml::Kind::Xhtml => Some(Format::Html),
        xml::Kind::Data if HTML_TAGS.contains(&&*root) => Some(Format::Html),
        xml::Kind::Data if root != "svg" => Some(Format::Text),
        _ => None,
    }
}

pub(super) fn is_text(bytes: &[u8]) -> bool {
    looks_like_text(&opening(bytes))
}

fn opening(bytes: &[u8]) -> String {
    charset::decode(&bytes[..bytes.len().min(SNIFFED_BYTES)], None).to_ascii_lowercase()
}

fn looks_like_text(start: &str) -> bool {
    let is_binary = |byte: &u8| byte.is_ascii_control() && !b"\t\n\x0c\x1b".contains(byte);
    start.bytes().filter(is_binary).count() * 20 <= start.len()
}

fn looks_like_mail(start: &str) -> bool {
    let mut lines = start.trim_start().lines().peekable();
    lines.next_if(|line| line.starts_with("from "));
    let opens_with_header = lines.peek().is_some_and(|line| is_field(line.as_bytes()));
    let mut names = lines.take_while(|line| !line.is_empty()).filter_map(|l| l.split_once(':'));
    opens_with_header && names.any(|(name, _)| MAIL_HEADERS.contains(&name.trim_end()))
}

/// Prose may mention a tag, so a later one counts only when `anywhere` is set.
fn looks_like_html(start: &str, anywhere: bool) -> bool {
    let is_tag = |rest: &str| {
        rest.starts_with("!--")
            || rest
                .split([' ', '\n', '\t', '>', '/'])
                .next()
                .is_some_and(|t| HTML_TAGS.contains(&t))
    };
    (anywhere || start.trim_start().starts_with('<')) && start.split('<').skip(1).any(is_tag)
}

/// Whether a line starts a header field.
pub(crate) fn is_field(line: &[u8]) -> bool {
    let name = memchr::memchr(b':', line).map(|colon| line[..colon].trim_ascii_end());
    name.is_some_and(|name| !name.is_empty() && name.iter().all(u8::is_ascii_graphic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_outranks_the_name() {
        let cases: [(&str, &[u8], _); 8] = [
            ("a.txt", b"%PDF-1.7", Some(Format::Pdf)),
            ("a.html", b"From: a@b.example\n\n<p>Hi", Some(Format::Mail)),
            ("saved", b"From a@b.example Mon\nSubject: Hi\n\nHi", Some(Format::Mail)),
            ("a.txt", b"\n<!DOCTYPE html><p>Hi", Some(Format::Html)),
            ("a.txt", b"Write <p> for a paragraph", Some(Format::Text)),
            ("note", b"Warning: wet paint", Some(Format::Text)),
            ("A.PDF", b"not one", Some(Format::Pdf)),
            ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", None),
        ];
        for (name, bytes, format) in cases {
            assert_eq!(Format::of_file(name, bytes), format, "{name}");
        }
    }
}
