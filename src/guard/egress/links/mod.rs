//! Every link in a message body. The recipient's client chooses how to read the body, so all readings count.

mod css;
mod html;
mod markdown;
mod names;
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
    let mut found = Found::default();
    text::scan(text, &mut found);
    let is_html = html::could_matter(text);
    if is_html {
        html::scan(text, &mut found);
    }
    if is_html || markdown::could_matter(text) {
        markdown::scan(text, &mut found);
    }
    found.0.into_iter().collect()
}

#[derive(Default)]
struct Found(IndexSet<Link, FxBuildHasher>);

impl Found {
    fn host(&mut self, host: String, written: &str) {
        self.0.insert(Link::Host { host, written: written.to_owned() });
    }

    fn mail(&mut self, address: String) {
        self.0.insert(Link::Mail { address });
    }

    /// Keeps only the start, since a script or a `data:` URL can be as long as the message.
    fn opaque(&mut self, written: &str) {
        self.0.insert(Link::Opaque {
            written: written[..written.floor_char_boundary(200)].to_owned(),
        });
    }
}
