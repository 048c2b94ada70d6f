//! A picture for a model to look at. A turn's text names it, and its bytes travel beside the text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

const NAME_LETTERS: usize = 12;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Picture {
    /// Made from the bytes. It is one word of letters, which no filter takes for a number or a key.
    name: String,
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
    pub base64: String,
}

impl Picture {
    /// None unless the bytes are of a kind that models take.
    pub fn of(bytes: &[u8]) -> Option<Picture> {
        let mime_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xFF, 0xD8, 0xFF, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        let letter = |byte: &u8| char::from(b'a' + byte % 26);
        let name = Sha256::digest(bytes)[..NAME_LETTERS].iter().map(letter).collect();
        Some(Picture { name, mime_type, bytes: bytes.into(), base64: STANDARD.encode(bytes) })
    }

    /// What stands for it in a text.
    pub fn label(&self) -> String {
        format!("[Picture {}]", self.name)
    }

    /// Marks that a guard puts between words, or a change of case, do not lose the picture.
    pub fn is_named_in(&self, text: &str) -> bool {
        self.names().iter().any(|name| text.contains(name))
    }

    pub fn names(&self) -> [String; 2] {
        [self.name.clone(), self.name.to_ascii_uppercase()]
    }

    /// The text without anything that would pass for the picture.
    pub fn unnamed_in(&self, text: &str) -> String {
        let names = [self.label(), self.name.clone(), self.name.to_ascii_uppercase()];
        names.iter().fold(text.into(), |text: String, name| text.replace(name, ""))
    }

    /// Whether the text names it, or spells out its bytes as the source of an e-mail does.
    pub fn is_in(&self, text: &str) -> bool {
        let unwrapped = || text.replace("\\r", "").replace("\\n", "").replace(['\r', '\n'], "");
        self.is_named_in(text)
            || text.len() >= self.base64.len() && unwrapped().contains(&self.base64)
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.base64)
    }
}
