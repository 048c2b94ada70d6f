//! What the readers give.

use serde::{Deserialize, Serialize};

/// Text that a parser extracts and a person would not see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hidden {
    #[serde(rename = "where")]
    pub place: String,
    pub text: String,
}

/// One piece of text read both ways.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Reading {
    /// Everything that a parser extracts, invisible characters included.
    pub all: String,
    /// What a person would see.
    pub visible: String,
    pub hidden: Vec<Hidden>,
}

/// A parsed e-mail. The sender controls every field.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Mail {
    /// The bare address in `From`, in lower case.
    pub from: Option<String>,
    pub display_name: Reading,
    /// The first bare address in `Reply-To`, in lower case.
    pub reply_to: Option<String>,
    pub authentication_results: Option<String>,
    pub subject: Reading,
    /// The body, then each attachment's text under its name.
    pub content: Reading,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ReadError(pub String);

impl From<ReadError> for crate::input::Problem {
    fn from(error: ReadError) -> Self {
        Self::new(error.0)
    }
}

impl Reading {
    /// Adds `next` as a new paragraph.
    pub(super) fn append(&mut self, next: Reading) {
        for (text, more) in [(&mut self.all, next.all), (&mut self.visible, next.visible)] {
            if text.is_empty() {
                *text = more;
            } else if !more.is_empty() {
                text.push_str("\n\n");
                text.push_str(&more);
            }
        }
        self.hidden.extend(next.hidden);
    }

    /// Says of every hidden text that it lies inside `place`.
    pub(super) fn within(mut self, place: &str) -> Reading {
        for hidden in &mut self.hidden {
            hidden.place = format!("{place}: {}", hidden.place);
        }
        self
    }

    /// The same text in a place where nobody looks.
    pub(super) fn concealed(self, place: &str) -> Reading {
        let Reading { all, visible, mut hidden } = self.within(place);
        if !visible.trim().is_empty() {
            hidden.insert(0, Hidden { place: place.into(), text: visible });
        }
        Reading { all, visible: String::new(), hidden }
    }
}
