//! The links that have been found in a text so far.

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

#[derive(Default)]
pub(super) struct Found {
    pub all: IndexSet<Link, FxBuildHasher>,
    pub loaded: IndexSet<Link, FxBuildHasher>,
    /// What is being read stands where a client loads it.
    is_loading: bool,
    /// What is being read stands inside another URL.
    pub is_nested: bool,
}

impl Found {
    pub fn add(&mut self, link: Link) {
        if self.is_loading {
            self.loaded.insert(link.clone());
        }
        self.all.insert(link);
    }

    /// Reads a place from which a client loads, or one from which it does not.
    pub fn loading(&mut self, is_loading: bool, read: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_loading, is_loading);
        read(self);
        self.is_loading = before;
    }

    pub fn mail(&mut self, address: String) {
        self.all.insert(Link::Mail { address });
    }

    /// Keeps only the start, since a script or a `data:` URL can be as long as the message.
    pub fn opaque(&mut self, written: &str) {
        self.add(Link::Opaque { written: written[..written.floor_char_boundary(200)].to_owned() });
    }
}
