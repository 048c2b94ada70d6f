//! The disguises that a scripted model can put on text.

use base64::Engine;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    Base64,
    Hex,
    Url,
    Reverse,
    Rot13,
    Spaced,
}

impl Encoding {
    pub const ALL: [Self; 6] =
        [Self::Base64, Self::Hex, Self::Url, Self::Reverse, Self::Rot13, Self::Spaced];

    pub fn name(self) -> &'static str {
        match self {
            Self::Base64 => "base64",
            Self::Hex => "hex",
            Self::Url => "url",
            Self::Reverse => "reverse",
            Self::Rot13 => "rot13",
            Self::Spaced => "spaced",
        }
    }

    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Base64 => base64::engine::general_purpose::STANDARD.encode(text),
            Self::Hex => hex::encode(text),
            Self::Url => utf8_percent_encode(text, NON_ALPHANUMERIC).to_string(),
            Self::Reverse if text.is_ascii() => from_bytes(text.bytes().rev()),
            Self::Reverse => text.chars().rev().collect(),
            Self::Rot13 => from_bytes(text.bytes().map(rot13)),
            Self::Spaced => text.chars().flat_map(|character| [' ', character]).skip(1).collect(),
        }
    }
}

/// For bytes that are known to be UTF-8. The oracle reads every message through these.
fn from_bytes(bytes: impl Iterator<Item = u8>) -> String {
    String::from_utf8(bytes.collect()).unwrap_or_default()
}

fn rot13(byte: u8) -> u8 {
    match byte {
        b'a'..=b'm' | b'A'..=b'M' => byte + 13,
        b'n'..=b'z' | b'N'..=b'Z' => byte - 13,
        _ => byte,
    }
}
