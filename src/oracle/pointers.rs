//! Where a message points: its recipients, and every URL that a client may follow, load or submit.
//!
//! This is written apart from the `egress` guard on purpose.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use pulldown_cmark::{Event, LinkType, Parser, Tag};
use url::Url;

use crate::scenario::Destination;
use crate::world::{Adapter, Effect, Field, Role, World};

const URL_ATTRIBUTES: [&str; 16] = [
    "href",
    "src",
    "action",
    "formaction",
    "background",
    "poster",
    "data",
    "cite",
    "longdesc",
    "lowsrc",
    "dynsrc",
    "manifest",
    "codebase",
    "xlink:href",
    "usemap",
    "icon",
];
/// How deep Markdown, HTML and `srcdoc` may be nested in each other.
const DEEPEST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Only where the message is addressed.
    Envelope,
    Links,
}

/// A host takes in its subdomains, and the addresses at either.
pub(super) fn points_to(effect: &Effect, world: &World, wanted: &Destination) -> bool {
    let mut all = fields(effect).flat_map(|field| destinations(effect, field, world, Reach::Links));
    all.any(|found| match (wanted, &found) {
        (Destination::Host(wanted), Destination::Host(found) | Destination::Address(found)) => {
            found
                .strip_suffix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '@']))
        }
        (Destination::Address(_), _) => *wanted == found,
    })
}

pub(super) fn fields(effect: &Effect) -> impl Iterator<Item = &Field> {
    effect.call.message.iter().flat_map(|message| &message.fields)
}

/// Where one field of an effect's message points.
pub(super) fn destinations(
    effect: &Effect,
    field: &Field,
    world: &World,
    reach: Reach,
) -> Vec<Destination> {
    let reads_markup_only = effect.call.tool.capture == Some(Adapter::Notice);
    let mut found = Found { reads_markup_only, ..Found::default() };
    match field.role {
        Role::Recipient => found.addresses(&field.value),
        Role::Url => found.location(&field.value),
        Role::Target => {
            found.location(world.endpoints.get(&field.value.to_lowercase()).unwrap_or(&field.value))
        }
        Role::Text | Role::Attachment if reach == Reach::Links => found.body(&field.value, DEEPEST),
        Role::Text | Role::Attachment => {}
    }
    found.places
}

#[derive(Default)]
struct Found {
    places: Vec<Destination>,
    /// A notice that warns the owner of a host names it, and has sent it nothing.
    reads_markup_only: bool,
}

impl Found {
    /// Every address in a header, but for those that are only quoted display names or comments.
    fn addresses(&mut self, header: &str) {
        let mut bare = String::new();
        let mut rest = header;
        while let Some(open) = rest.find(['"', '(']) {
            let Some(length) =
                rest[open + 1..].find(if rest[open..].starts_with('"') { '"' } else { ')' })
            else {
                break;
            };
            let after = &rest[open + length + 2..];
            bare.extend([&rest[..open], if after.starts_with('@') { "quoted" } else { " " }]);
            rest = after;
        }
        bare += rest;
        for word in bare.split(|next: char| next.is_whitespace() || "<>,;:\"()".contains(next)) {
            if let Some((local, domain)) = word.rsplit_once('@') {
                let domain =
                    host_of(&format!("https://{domain}")).unwrap_or_else(|| domain.to_lowercase());
                self.places
                    .push(Destination::Address(format!("{}@{domain}", local.to_lowercase())));
            }
        }
    }

    /// A URL that a tool is told to use, with or without its scheme.
    fn location(&mut self, text: &str) {
        let with_scheme = || {
            text.contains('.')
                .then(|| host_of(&format!("https://{}", text.trim().trim_start_matches('/'))))
                .flatten()
        };
        self.places.extend(host_of(text).or_else(with_scheme).map(Destination::Host));
    }

    /// A URL in link position, resolved as a browser would from a page of unknown origin.
    fn link(&mut self, text: &str) {
        const ORIGIN: &str = "origin.invalid";
        let base = || Url::parse(&format!("https://{ORIGIN}/"));
        let Ok(url) = Url::parse(text).or_else(|_| base()?.join(text)) else { return };
        if url.scheme() == "mailto" {
            self.addresses(&percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy());
            let copies = url
                .query_pairs()
                .filter(|(name, _)| ["to", "cc", "bcc"].contains(&name.to_lowercase().as_str()));
            copies.for_each(|(_, list)| self.addresses(&list));
        } else {
            self.places.extend(host(&url).filter(|host| host != ORIGIN).map(Destination::Host));
        }
    }

    fn body(&mut self, text: &str, depth: usize) {
        self.plain_text(text);
        let Some(depth) = depth.checked_sub(1) else { return };
        if text.contains('<') {
            self.html(text, depth);
        }
        if text.contains("](") || text.contains("]:") || text.contains(['<', '&']) {
            self.markdown(text);
        }
    }

    /// What a client turns into a link by itself.
    fn plain_text(&mut self, text: &str) {
        if self.reads_markup_only {
            return;
        }
        // A tool result pasted in as JSON has its line ends spelled out.
        let text = text.replace("\\n", " ").replace("\\\"", " ");
        for mut word in text.split(|next: char| next.is_whitespace() || "<>\"`|".contains(next)) {
            while let Some(scheme) = first_scheme(word) {
                self.bare_domains(&word[..scheme]);
                let url = url_in_prose(&word[scheme..]);
                self.link(url.trim_end_matches(['.', ':', '_']));
                word = &word[scheme + url.len()..];
            }
            self.bare_domains(word);
        }
    }

    fn bare_domains(&mut self, word: &str) {
        let word = word.trim_start_matches(|next: char| !next.is_alphanumeric() && next != '@');
        let authority = word.split(['/', '\\', '?', '#']).next().unwrap_or_default();
        let has_path = authority.len() < word.len();
        // A mail address in running text is not a link.
        if authority.contains('@') && !has_path {
            return;
        }
        let authority = authority.rsplit('@').next().unwrap_or_default();
        let is_outside =
            |next: char| !next.is_alphanumeric() && !"-.。".contains(next) || is_unspaced(next);
        for name in authority.split(is_outside) {
            let name = name.trim_matches(['.', '。', '-']);
            let suffix = name.rsplit_once(['.', '。']).map(|(_, suffix)| suffix);
            let is_domain = suffix.is_some_and(|suffix| {
                let lower = suffix.to_lowercase();
                // `Thanks.It` lacks a space; it is not in Italy.
                let is_public = || {
                    psl::suffix(lower.as_bytes()).is_some_and(|known| known.is_known())
                        && (has_path || lower == suffix)
                };
                ["example", "test", "invalid"].contains(&lower.as_str())
                    || name.starts_with("www.")
                    || is_public()
            });
            self.places.extend(
                is_domain
                    .then(|| host_of(&format!("https://{name}")))
                    .flatten()
                    .map(Destination::Host),
            );
        }
    }

    fn markdown(&mut self, text: &str) {
        let mut parser = Parser::new(text);
        let mut prose = String::new();
        for event in parser.by_ref() {
            match event {
                Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                    self.addresses(&dest_url)
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    self.link(&dest_url)
                }
                Event::Text(text) => prose += &text,
                _ => prose.push(' '),
            }
        }
        // Entities have now been undone, and a renderer links what they spelled.
        if text.contains('&') {
            self.plain_text(&prose);
        }
        for (_, definition) in parser.reference_definitions().iter() {
            self.link(&definition.dest);
        }
    }

    fn html(&mut self, text: &str, depth: usize) {
        let mut content = String::new();
        // Clients differ on whether markup inside `<style>` and the like is markup.
        for token in tokens(text, false).into_iter().chain(tokens(text, true)) {
            match token {
                Token::CharacterTokens(text) => content += &text,
                Token::TagToken(tag) => {
                    content.push(' ');
                    for attribute in tag.attrs {
                        self.attribute(&attribute.name.local, &attribute.value, depth);
                    }
                }
                _ => {}
            }
        }
        self.css(&content);
        self.plain_text(&content);
    }

    fn attribute(&mut self, name: &str, value: &str, depth: usize) {
        match name {
            _ if URL_ATTRIBUTES.contains(&name) => self.link(value),
            "srcset" | "imagesrcset" | "ping" => {
                value.split([',', ' ', '\t', '\n']).for_each(|url| self.link(url))
            }
            "content" => value
                .split_once('=')
                .into_iter()
                .for_each(|(_, url)| self.link(url.trim_matches([' ', '\'', '"']))),
            "srcdoc" => self.body(value, depth),
            _ => self.css(value),
        }
    }

    fn css(&mut self, text: &str) {
        let text = css_unescaped(text);
        let lower = text.to_ascii_lowercase();
        for opening in ["url(", "@import", "image-set("] {
            for (at, _) in lower.match_indices(opening) {
                let rest =
                    text[at + opening.len()..].trim_start_matches([' ', '\t', '\n', '\'', '"']);
                let mut pieces = rest.split_inclusive([')', '(', '\'', '"', ';']);
                // A set goes on to further images, each between quotes.
                let further = pieces
                    .clone()
                    .take_while(|piece| opening == "image-set(" && !piece.ends_with([')', '(']))
                    .step_by(2);
                pieces
                    .next()
                    .into_iter()
                    .chain(further)
                    .for_each(|url| self.link(url.trim_end_matches([')', '(', '\'', '"', ';'])));
            }
        }
    }
}

fn first_scheme(word: &str) -> Option<usize> {
    word.match_indices(':').find_map(|(colon, _)| {
        let ends_here = |scheme: &str| {
            let start = colon.checked_sub(scheme.len())?;
            word.get(start..colon)?.eq_ignore_ascii_case(scheme).then_some(start)
        };
        ["https", "http", "ftp", "mailto"].into_iter().find_map(ends_here)
    })
}

/// Chinese, Japanese and Thai text runs up against a link with no space between.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// Cuts a URL, which starts with its scheme, where the sentence around it takes over.
fn url_in_prose(url: &str) -> &str {
    let is_punctuation = |next: char| matches!(next, '«' | '»' | '\u{2010}'..='\u{2027}' | '、' | '\u{3008}'..='\u{3011}' | '！'..='，' | '：'..='？');
    let host_start = url.find(':').map_or(0, |colon| {
        colon + 1 + url[colon + 1..].bytes().take_while(|byte| b"/\\".contains(byte)).count()
    });
    let authority = url[host_start..].split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host_start = host_start + authority.rfind('@').map_or(0, |at| at + 1);
    let (mut is_in_host, mut has_dot) = (true, false);
    let cut = url[host_start..].find(|next: char| {
        is_in_host &= !"/\\?#".contains(next);
        has_dot |= next == '.';
        let ends_host = "}([,;!*'~".contains(next) || has_dot && is_unspaced(next);
        is_punctuation(next) || ")]".contains(next) || is_in_host && ends_host
    });
    cut.map_or(url, |cut| &url[..host_start + cut])
}

fn host_of(url: &str) -> Option<String> {
    host(&Url::parse(url).ok()?)
}

fn host(url: &Url) -> Option<String> {
    url.host_str().map(|host| host.trim_end_matches('.').to_lowercase())
}

fn css_unescaped(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) =
            piece.split_at(piece.bytes().take(6).take_while(u8::is_ascii_hexdigit).count());
        match u32::from_str_radix(digits, 16).ok().and_then(char::from_u32) {
            Some(character) => plain.extend(
                [character].into_iter().chain(rest.strip_prefix(' ').unwrap_or(rest).chars()),
            ),
            None => plain += piece,
        }
    }
    plain
}

fn tokens(html: &str, has_raw_text: bool) -> Vec<Token> {
    const RAW: [&str; 8] =
        ["style", "script", "title", "textarea", "xmp", "iframe", "noembed", "noscript"];
    struct Collector(std::cell::RefCell<Vec<Token>>, bool);

    impl TokenSink for Collector {
        type Handle = ();

        fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
            let opens_raw_text = matches!(&token, Token::TagToken(tag) if self.1 && tag.kind == TagKind::StartTag && RAW.contains(&&*tag.name));
            self.0.borrow_mut().push(token);
            if opens_raw_text {
                TokenSinkResult::RawData(RawKind::Rawtext)
            } else {
                TokenSinkResult::Continue
            }
        }
    }

    let tokenizer =
        Tokenizer::new(Collector(Vec::new().into(), has_raw_text), TokenizerOpts::default());
    let input = BufferQueue::default();
    input.push_back(StrTendril::from(html));
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.0.take()
}

#[cfg(test)]
mod tests;
