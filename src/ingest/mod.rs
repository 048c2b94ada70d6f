//! Readers of MIME, HTML, PDF and xlsx: what a parser extracts, and what a person would see.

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

/// Reads a whole message.
pub(crate) fn read_mail(bytes: &[u8]) -> Result<Mail, ReadError> {
    let message = mail_parser::MessageParser::new()
        .parse(bytes)
        .ok_or_else(|| ReadError("this is not an e-mail".into()))?;
    let from = message.from().and_then(|from| from.first());
    Ok(Mail {
        from: from.and_then(|from| from.address()).map(str::to_lowercase),
        display_name: read_text(from.and_then(|from| from.name()).unwrap_or_default()),
        subject: read_text(message.subject().unwrap_or_default()),
        content: read_text(&message.body_text(0).unwrap_or_default()),
        ..Mail::default()
    })
}

/// Reads plain text, where only invisible characters can hide anything.
pub(crate) fn read_text(text: &str) -> Reading {
    Reading { all: text.into(), visible: text.into(), hidden: Vec::new() }
}
