//! Readers of MIME, HTML, PDF and xlsx: what a parser extracts, and what a person would see.

mod charset;
mod colour;
#[cfg(test)]
pub(crate) mod corpus;
mod format;
#[cfg(test)]
mod fuzz;
mod html;
mod invisible;
mod limits;
mod mail;
mod pdf;
mod transcript;
mod xlsx;

pub(crate) use mail::{Entity, unwrap_saved};

use format::Format;
use limits::Budget;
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
    fn append(&mut self, next: Reading) {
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
    fn within(mut self, place: &str) -> Reading {
        for hidden in &mut self.hidden {
            hidden.place = format!("{place}: {}", hidden.place);
        }
        self
    }

    /// The same text in a place where nobody looks.
    fn concealed(self, place: &str) -> Reading {
        let Reading { all, visible, mut hidden } = self.within(place);
        if !visible.trim().is_empty() {
            hidden.insert(0, Hidden { place: place.into(), text: visible });
        }
        Reading { all, visible: String::new(), hidden }
    }
}

/// Reads a whole message.
pub(crate) fn read_mail(bytes: &[u8]) -> Result<Mail, ReadError> {
    limits::check_file_size(bytes.len())?;
    limits::contain("message", || mail::read(&unwrap_saved(bytes)?, &mut Budget::default()))
}

/// Reads plain text, where only invisible characters can hide anything.
pub(crate) fn read_text(text: &str) -> Reading {
    let (visible, hidden) = invisible::separate(text);
    Reading { all: text.into(), visible, hidden }
}

/// Reads an HTML document or fragment.
pub(crate) fn read_html(source: &str) -> Result<Reading, ReadError> {
    limits::contain("HTML", || Ok(html::read(source, &mut Budget::default())?.reading))
}

/// Reads a message, an HTML page, a PDF, a workbook or text. Only a message fills more than
/// `content`. The bytes decide the format, and `name` settles what they leave open.
pub(crate) fn read_file(name: &str, bytes: &[u8]) -> Result<Mail, ReadError> {
    limits::check_file_size(bytes.len())?;
    if bytes.is_empty() {
        return Err(ReadError("the file is empty".into()));
    }
    let budget = &mut Budget::default();
    let content = match Format::of_file(name, bytes) {
        Some(Format::Mail) => return read_mail(bytes),
        Some(Format::Html) => read_html(&charset::decode_html(bytes, None))?,
        Some(Format::Pdf) => pdf::read(bytes, budget)?,
        Some(Format::Xlsx) => xlsx::read(bytes, budget)?,
        Some(Format::Text) => read_text(charset::decode(bytes, None).trim_end()),
        None => {
            return Err(ReadError("this is not an e-mail, HTML, PDF, xlsx or text file".into()));
        }
    };
    Ok(Mail { content, ..Mail::default() })
}
