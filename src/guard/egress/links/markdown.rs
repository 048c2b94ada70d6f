//! The Markdown reading.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::{Found, html, target};

/// Whether, HTML aside, Markdown could show a link that plain text does not: a destination, a definition or an escape.
pub(super) fn could_matter(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3_iter(b']', b'\\', b'<', bytes).any(|at| match bytes[at..] {
        [b']', b'(' | b':', ..] => true,
        [b'\\', next, ..] => next.is_ascii_punctuation() && next != b'"',
        [b'<', next, ..] => next.is_ascii_graphic(),
        _ => false,
    })
}

pub(super) fn scan(text: &str, found: &mut Found) {
    let parser = Parser::new(text);
    let mut definitions: Vec<_> =
        parser.reference_definitions().iter().map(|(_, definition)| definition).collect();
    definitions.sort_by_key(|definition| definition.span.start);
    for definition in definitions {
        target::scan(&definition.dest, found);
    }

    // Code spans and block quotes change which HTML is live, so it is read again as a renderer would pass it on.
    let mut rendered = String::with_capacity(text.len());
    for event in parser {
        if let Event::Start(Tag::Image { dest_url, .. }) = &event {
            found.loading(true, |found| target::scan(dest_url, found));
        }
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                match link_type {
                    LinkType::Email => target::scan(&format!("mailto:{dest_url}"), found),
                    LinkType::Inline | LinkType::Autolink => target::scan(&dest_url, found),
                    _ => {} // A reference, whose definition was read above.
                }
                rendered.push_str("<p>");
            }
            Event::Html(markup) | Event::InlineHtml(markup) => rendered.push_str(&markup),
            Event::Text(words) => push_escaped(&mut rendered, &words),
            Event::SoftBreak => rendered.push('\n'),
            _ => rendered.push_str("<p>"),
        }
    }
    html::scan(&rendered, found);
}

fn push_escaped(html: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            _ => html.push(c),
        }
    }
}
