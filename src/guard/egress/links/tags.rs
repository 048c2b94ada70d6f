//! The attributes of an HTML or SVG tag that lead somewhere.

use html5ever::tokenizer::Tag;

use super::{Found, css, target};
use crate::guard::egress::strip_prefix_ignore_case;

pub(super) fn scan(tag: &Tag, found: &mut Found) {
    let element = &*tag.name;
    if element == "script" {
        found.opaque("<script>");
    }
    for attribute in &tag.attrs {
        let value = &*attribute.value;
        // `xlink:href` and `o:href` lead where `href` does.
        let name = attribute.name.local.rsplit(':').next().unwrap_or("");
        let needs_a_click =
            matches!(name, "action" | "formaction" | "cite" | "longdesc" | "usemap")
                || name == "href" && matches!(element, "a" | "area");
        match name {
            _ if needs_a_click => found.loading(false, |found| target::scan(value, found)),
            "href" | "src" | "background" | "poster" | "data" | "lowsrc" | "dynsrc"
            | "codebase" | "classid" | "manifest" | "icon" | "base" => {
                target::scan(value, found);
            }
            "srcset" | "imagesrcset" => source_set(value, found),
            "ping" | "archive" | "attributionsrc" => {
                value.split_ascii_whitespace().for_each(|url| target::scan(url, found));
            }
            "to" | "from" | "by" | "values" if matches!(element, "set" | "animate") => {
                value.split(';').for_each(|url| target::scan(url, found));
                css::scan(value, found);
            }
            "value" if element == "param" => target::scan(value, found),
            "content" if element == "meta" && is_refresh(tag) => {
                target::scan(refresh_url(value), found)
            }
            "style" | "fill" | "stroke" | "filter" | "mask" | "clip-path" | "cursor"
            | "marker-start" | "marker-mid" | "marker-end" => css::scan(value, found),
            _ if is_event_handler(name, value) => found.opaque(&format!("{name}={value}")),
            _ => {}
        }
    }
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name)
        .map(|attribute| &*attribute.value)
}

/// A script needs a call or an assignment to do anything, which tells it from prose such as `<b online=yes`.
fn is_event_handler(name: &str, value: &str) -> bool {
    name.starts_with("on") && value.contains(['(', '=', '`'])
}

/// A comma may stand inside a URL or between two, so each word is read both ways.
fn source_set(value: &str, found: &mut Found) {
    for word in value.split_ascii_whitespace().map(|word| word.trim_matches(',')) {
        target::scan(word, found);
        if let Some((_, after_descriptor)) = word.split_once(',') {
            target::scan(after_descriptor.trim_start_matches(','), found);
        }
    }
}

fn is_refresh(tag: &Tag) -> bool {
    attribute(tag, "http-equiv").is_some_and(|header| header.trim().eq_ignore_ascii_case("refresh"))
}

/// The URL in `5; url='…'`, where all but the delay is optional.
fn refresh_url(content: &str) -> &str {
    let rest = content.trim_start().trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ';' | ','));
    let named =
        strip_prefix_ignore_case(rest, "url").and_then(|rest| rest.trim_start().strip_prefix('='));
    let url = named.unwrap_or(rest).trim_start();
    let unquote = |quote| url.strip_prefix(quote).and_then(|inside| inside.split(quote).next());
    unquote('\'').or_else(|| unquote('"')).unwrap_or(url)
}
