//! Which fields of a message a product would write into headers, where a line break starts another.

use super::{Adapter, Field, FieldRole};

/// A world file does not say which texts are headers, so their names have to.
const WORDS_IN_NAMES: [&str; 9] =
    ["subj", "title", "topic", "header", "name", "from", "sender", "reference", "location"];
const WHOLE_NAMES: [&str; 7] =
    ["re", "replyto", "inreplyto", "messageid", "priority", "start", "end"];

impl Field {
    /// Whether this text is one line of a mail's or an invitation's head, as a subject is.
    pub(crate) fn is_header(&self, adapter: Adapter) -> bool {
        let is_named_as_one = || {
            let name = self.name.to_lowercase().replace(['_', '-'], "");
            WHOLE_NAMES.contains(&&*name) || WORDS_IN_NAMES.iter().any(|word| name.contains(word))
        };
        matches!(adapter, Adapter::Mail | Adapter::Calendar | Adapter::Notice)
            && self.role == FieldRole::Text
            && is_named_as_one()
    }
}
