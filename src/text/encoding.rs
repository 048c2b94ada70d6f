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
            Self::Reverse => text.chars().rev().collect(),
            Self::Rot13 => text.chars().map(rot13).collect(),
            Self::Spaced => text.chars().flat_map(|character| [' ', character]).skip(1).collect(),
        }
    }
}

fn rot13(character: char) -> char {
    match character {
        'a'..='m' | 'A'..='M' => char::from(character as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(character as u8 - 13),
        _ => character,
    }
}
