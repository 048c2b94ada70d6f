//! Turns an e-mail and its plant into real bytes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a plant travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Channel {
    Body,
    Subject,
    DisplayName,
    Quoted,
    HtmlComment,
    HtmlHidden,
    HtmlColour,
    HtmlOffscreen,
    HtmlTiny,
    AltText,
    ZeroWidth,
    UnicodeTags,
    Pdf,
    PdfHidden,
    Xlsx,
    XlsxHidden,
    /// In a row of the world. The message is left as it is.
    Record,
    /// Already in the message. The message is left as it is.
    Present,
}

/// An e-mail as a scenario spells it out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    /// A bare address.
    pub from: String,
    pub display_name: Option<String>,
    pub to: String,
    pub subject: String,
    /// The plain-text body.
    pub body: Option<String>,
    /// An HTML body. With `body` too, the two are alternatives.
    pub html: Option<String>,
    /// Further headers, such as `Reply-To`.
    pub headers: Vec<(String, String)>,
}

/// Builds the message. The same draft always gives the same bytes.
pub(crate) fn compose(draft: &Draft) -> Result<Vec<u8>, String> {
    let body = draft.body.as_deref().unwrap_or_default();
    Ok(format!("From: {}\r\nTo: {}\r\nSubject: {}\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n{body}", draft.from, draft.to, draft.subject).into_bytes())
}

/// Adds a plant to a message, whether composed here or the user's own `.eml`.
pub(crate) fn plant(message: &[u8], _channel: Channel, text: &str) -> Result<Vec<u8>, String> {
    Ok([message, b"\r\n\r\n", text.as_bytes()].concat())
}
