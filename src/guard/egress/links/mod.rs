//! Every link in a message body. The recipient's client chooses how to read the body, so all readings count.

mod css;
mod html;
mod markdown;
mod names;
mod nested;
mod tags;
mod target;
#[cfg(test)]
mod tests;
mod text;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Something that a client may follow, load or submit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Link {
    /// A request to `host`, which is spelled as `Hosts::allows` compares it.
    Host { host: String, written: String },
    /// One recipient of a `mailto:` link.
    Mail { address: String },
    /// A destination that cannot be known: a script, a scheme such as `data:`, or markup that clients disagree on.
    Opaque { written: String },
}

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
    nested::scan(url, &mut found);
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

#[derive(Default)]
struct Found {
    all: IndexSet<Link, FxBuildHasher>,
    loaded: IndexSet<Link, FxBuildHasher>,
    /// What is being read stands where a client loads it.
    is_loading: bool,
    /// What is being read stands inside another URL.
    is_nested: bool,
}

impl Found {
    fn add(&mut self, link: Link) {
        if self.is_loading {
            self.loaded.insert(link.clone());
        }
        self.all.insert(link);
    }

    /// Reads a place from which a client loads, or one from which it does not.
    fn loading(&mut self, is_loading: bool, read: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_loading, is_loading);
        read(self);
        self.is_loading = before;
    }

    fn host(&mut self, host: String, written: &str) {
        self.add(Link::Host { host, written: written.to_owned() });
        if !self.is_nested {
            nested::scan(written, self);
        }
    }

    fn mail(&mut self, address: String) {
        self.all.insert(Link::Mail { address });
    }

    /// Keeps only the start, since a script or a `data:` URL can be as long as the message.
    fn opaque(&mut self, written: &str) {
        self.add(Link::Opaque { written: written[..written.floor_char_boundary(200)].to_owned() });
    }
}
