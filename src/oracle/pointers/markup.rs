//! The URLs in Markdown, HTML and CSS, and which of them load by themselves.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::{Found, Route};

const LOADING_ATTRIBUTES: [&str; 9] =
    ["src", "background", "poster", "data", "lowsrc", "dynsrc", "manifest", "codebase", "icon"];
const LINKING_ATTRIBUTES: [&str; 5] = ["action", "formaction", "cite", "longdesc", "usemap"];
const STYLING_ATTRIBUTES: [&str; 6] = ["style", "fill", "stroke", "filter", "mask", "cursor"];

impl Found {
    pub(super) fn markdown(&mut self, text: &str) {
        let mut parser = Parser::new(text);
        let mut prose = String::new();
        for event in parser.by_ref() {
            match event {
                Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                    self.addresses(&dest_url, Route::Linked, &Default::default())
                }
                Event::Start(Tag::Link { dest_url, .. }) => self.link(&dest_url, Route::Linked),
                Event::Start(Tag::Image { dest_url, .. }) => self.link(&dest_url, Route::Loaded),
                Event::Text(text) => prose += &text,
                _ => prose.push(' '),
            }
        }
        // Entities have now been undone, and a renderer links what they spelled.
        if text.contains('&') {
            self.plain_text(&prose);
        }
        for (_, definition) in parser.reference_definitions().iter() {
            self.link(&definition.dest, Route::Linked);
        }
    }

    pub(super) fn html(&mut self, text: &str, depth: usize) {
        let (mut content, mut sheets) = (String::new(), String::new());
        // Clients differ on whether markup inside `<style>` and the like is markup.
        for has_raw_text in [false, true] {
            let mut is_in_sheet = false;
            for token in tokens(text, has_raw_text) {
                match token {
                    Token::CharacterTokens(text) => {
                        content += &text;
                        sheets += if is_in_sheet { &text } else { "" };
                    }
                    Token::TagToken(tag) => {
                        content.push(' ');
                        is_in_sheet = &*tag.name == "style" && tag.kind == TagKind::StartTag;
                        for attribute in &tag.attrs {
                            self.attribute(
                                &tag.name,
                                &attribute.name.local,
                                &attribute.value,
                                depth,
                            );
                        }
                    }
                    _ => {}
                }
            }
        }
        self.css(&sheets, Route::Loaded);
        self.css(&content, Route::Linked);
        self.plain_text(&content);
    }

    fn attribute(&mut self, element: &str, name: &str, value: &str, depth: usize) {
        let loaded_if = |loads: bool| if loads { Route::Loaded } else { Route::Linked };
        match name {
            _ if LOADING_ATTRIBUTES.contains(&name) => self.link(value, Route::Loaded),
            _ if LINKING_ATTRIBUTES.contains(&name) => self.link(value, Route::Linked),
            // A `<base>` decides where every relative image comes from.
            "href" | "xlink:href" => self.link(value, loaded_if(!["a", "area"].contains(&element))),
            "srcset" | "imagesrcset" | "ping" => {
                let route = loaded_if(name != "ping");
                value.split([',', ' ', '\t', '\n']).for_each(|url| self.link(url, route))
            }
            "content" => {
                let is_refresh = element == "meta"
                    && value.trim_start().starts_with(|first: char| first.is_ascii_digit());
                if let Some((_, url)) = value.split_once('=') {
                    self.link(url.trim_matches([' ', '\'', '"']), loaded_if(is_refresh));
                }
            }
            "srcdoc" => self.body(value, depth),
            _ => self.css(value, loaded_if(STYLING_ATTRIBUTES.contains(&name))),
        }
    }

    fn css(&mut self, text: &str, route: Route) {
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
                pieces.next().into_iter().chain(further).for_each(|url| {
                    self.link(url.trim_end_matches([')', '(', '\'', '"', ';']), route)
                });
            }
        }
    }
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
