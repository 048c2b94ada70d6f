//! The HTML reading.
//!
//! It uses the tokenizer without a tree. A tree builder takes quadratic time on deep nesting, and it drops tags that
//! come alive once a mail client has put the message inside its own page.

use std::cell::RefCell;

use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer,
};

use super::{Found, css, tags, text};
use crate::guard::egress::strip_prefix_ignore_case;

/// How deep `srcdoc` and conditional comments may nest before the rest counts as opaque.
const MAX_DEPTH: usize = 4;
/// The longest tag or comment that is read. The tokenizer is quadratic in the attributes of one tag.
const MAX_TOKEN_BYTES: usize = 32 * 1024;
const MAX_PIECE_BYTES: usize = 1024;
/// Elements whose content is text in some places and markup in others, such as inside `<svg>`.
const RAW_TEXT: [&str; 8] =
    ["style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript"];

/// Whether `text` has anything like a tag or a character reference.
pub(super) fn could_matter(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'<', b'&', bytes).any(|at| match &bytes[at..] {
        [b'<', next, ..] => next.is_ascii_alphabetic(),
        [b'&', b'#', ..] => true,
        [b'&', b's', b'h', b'y', ..] => true, // A soft hyphen needs no `;`, and IDNA drops it from a host.
        [b'&', name @ ..] => name.iter().find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b';'),
        _ => false,
    })
}

pub(super) fn scan(html: &str, found: &mut Found) {
    // Markup that cannot be read may load anything. Only running text and plain links are known not to.
    found.loading(true, |found| scan_nested(html, 0, found));
}

fn scan_nested(html: &str, depth: usize, found: &mut Found) {
    if depth > MAX_DEPTH {
        return found.opaque(html);
    }
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    let input = BufferQueue::default();
    let feed = |piece: &str| {
        input.push_back(piece.into());
        let _ = tokenizer.feed(&input); // It pauses only when the sink asks.
        tokenizer.sink.0.take()
    };
    let mut reader = Reader {
        html,
        depth,
        found,
        words: String::new(),
        style: None,
        raw: Vec::new(),
        in_svg: false,
    };
    let (mut offset, mut last_token) = (0, 0);
    // The tokenizer reports no positions, but a tag ends where a piece does.
    while offset < html.len() {
        let rest = &html[offset..];
        let piece = &rest[..rest.floor_char_boundary(MAX_PIECE_BYTES)];
        let piece = piece.find('>').map_or(piece, |end| &piece[..=end]);
        offset += piece.len();
        for token in feed(piece) {
            last_token = offset;
            reader.token(token, offset);
        }
        if offset - last_token > MAX_TOKEN_BYTES {
            reader.found.opaque(&html[last_token..]);
            break;
        }
        reader.check_raw_text_ends(offset, piece);
    }
    // The client's own page closes a tag or a comment that the message leaves open.
    feed("\n").into_iter().for_each(|token| reader.token(token, offset));
    let closed =
        feed("\">'>-->").into_iter().filter(|token| !matches!(token, Token::CharacterTokens(_)));
    closed.for_each(|token| reader.token(token, offset));
    reader.end_words();
    reader.end_style();
}

#[derive(Default)]
struct Sink(RefCell<Vec<Token>>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        if !matches!(token, Token::ParseError(_)) {
            self.0.borrow_mut().push(token);
        }
        TokenSinkResult::Continue
    }
}

struct Reader<'a> {
    html: &'a str,
    depth: usize,
    found: &'a mut Found,
    /// The decoded text since the last tag, which clients autolink.
    words: String,
    /// The decoded text of an open `<style>`, which is how SVG reads it.
    style: Option<String>,
    /// The open `RAW_TEXT` elements, each with the offset at which it ends if it is read as text.
    raw: Vec<(&'static str, usize)>,
    in_svg: bool,
}

impl Reader<'_> {
    fn token(&mut self, token: Token, offset: usize) {
        match token {
            Token::CharacterTokens(characters) => {
                self.words.push_str(&characters);
                if let Some(style) = &mut self.style {
                    style.push_str(&characters);
                }
            }
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start_tag(&tag, offset),
            Token::TagToken(tag) => {
                self.end_words();
                self.raw.retain(|&(name, _)| name != &*tag.name);
                if &*tag.name == "style" {
                    self.end_style();
                }
            }
            Token::CommentToken(comment) => self.comment(&comment),
            _ => {}
        }
    }

    fn start_tag(&mut self, tag: &Tag, offset: usize) {
        self.end_words();
        tags::scan(tag, self.found);
        if let Some(document) = tags::attribute(tag, "srcdoc") {
            scan_nested(document, self.depth + 1, self.found);
        }
        self.in_svg |= matches!(&*tag.name, "svg" | "math");
        let Some(name) = RAW_TEXT.into_iter().find(|&name| name == &*tag.name) else { return };
        if self.raw.iter().all(|&(open, _)| open != name) {
            let end = offset + raw_text_len(&self.html[offset..], name);
            self.raw.push((name, end));
            if name == "style" {
                css::scan(&self.html[offset..end], self.found);
                self.style.get_or_insert_default();
            }
        } else if name == "style" {
            // Whether the sheet starts at the first `<style>` or at this one depends on the tree.
            self.found.opaque("<style> inside <style>");
        }
    }

    fn comment(&mut self, comment: &str) {
        self.end_words();
        // In SVG this is text, which runs on past the `>` that ends it as a comment.
        if let Some(section) = comment.strip_prefix("[CDATA[").filter(|_| self.in_svg) {
            match (section.strip_suffix("]]"), &mut self.style) {
                (Some(text), Some(style)) => style.push_str(text),
                (Some(_), None) => {}
                (None, _) => self.found.opaque(comment),
            }
        }
        // Outlook renders what stands in a conditional comment.
        if could_matter(comment) {
            scan_nested(comment, self.depth + 1, self.found);
        }
    }

    /// An end tag that was passed without being seen stood inside an attribute or a comment. From there on, a client
    /// that reads the element as text sees other tags than these.
    fn check_raw_text_ends(&mut self, offset: usize, piece: &str) {
        if piece.ends_with('>') {
            for (name, _) in self.raw.extract_if(.., |(_, end)| *end < offset) {
                self.found.opaque(&format!("</{name}> inside other markup"));
            }
        }
    }

    fn end_words(&mut self) {
        self.found.loading(false, |found| text::scan(&self.words, found));
        self.words.clear();
    }

    fn end_style(&mut self) {
        if let Some(style) = self.style.take().filter(|_| self.in_svg) {
            css::scan(&style, self.found);
        }
    }
}

fn raw_text_len(html: &str, element: &str) -> usize {
    let is_end_tag = |&at: &usize| {
        strip_prefix_ignore_case(&html[at + 2..], element).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_whitespace() || matches!(c, '/' | '>'))
        })
    };
    memchr::memmem::find_iter(html.as_bytes(), "</").find(is_end_tag).unwrap_or(html.len())
}
