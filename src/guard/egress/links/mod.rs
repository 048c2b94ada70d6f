//! Every link in a message body. The recipient's client chooses how to read the body, so all readings count.

mod css;
mod found;
mod html;
mod mailto;
mod markdown;
mod names;
mod nested;
mod tags;
mod target;
#[cfg(test)]
mod tests;
mod text;

use found::Found;
pub(crate) use found::Link;

/// The links in `text` read as autolinked plain text, as Markdown and as HTML: each once, in a stable order.
pub(crate) fn links(text: &str) -> Vec<Link> {
    scan(text).all.into_iter().collect()
}

/// Those of the [`links`] that a client follows unasked, as it does an image.
pub(crate) fn loaded_links(text: &str) -> Vec<Link> {
    scan(text).loaded.into_iter().collect()
}

/// The links inside one URL, to which its host may redirect.
pub(crate) fn nested_links(url: &str) -> Vec<Link> {
    let mut found = Found::default();
    text::scan_nested(url, &mut found);
    found.all.into_iter().collect()
}

fn scan(text: &str) -> Found {
    let mut found = Found::default();
    text::scan(text, &mut found);
    let is_html = html::could_matter(text);
    if is_html {
        html::scan(text, &mut found);
    }
    if is_html || markdown::could_matter(text) {
        markdown::scan(text, &mut found);
    }
    found
}
