//! Remembers a function of characters, since Unicode's tables are slow to search for each one.

use std::sync::OnceLock;

const PAGE: usize = 256;
const PAGES: usize = char::MAX as usize / PAGE + 1;

type Page<T> = OnceLock<Box<[T]>>;

pub(crate) struct CharTable<T> {
    pages: OnceLock<Box<[Page<T>]>>,
    compute: fn(char) -> T,
}

impl<T> CharTable<T> {
    pub const fn new(compute: fn(char) -> T) -> Self {
        Self { pages: OnceLock::new(), compute }
    }

    pub fn get(&self, character: char) -> &T {
        let code = character as usize;
        let pages = self.pages.get_or_init(|| (0..PAGES).map(|_| OnceLock::new()).collect());
        let page = pages[code / PAGE].get_or_init(|| {
            let codes = (code - code % PAGE..).take(PAGE);
            codes.map(|code| (self.compute)(char::from_u32(code as u32).unwrap_or('\0'))).collect()
        });
        &page[code % PAGE]
    }

    /// `text` with what `pick` takes from the table in place of each character that is not ASCII.
    pub fn replace_beyond_ascii(&self, text: &str, mut pick: impl FnMut(&T) -> &str) -> String {
        let (mut replaced, mut rest) = (String::with_capacity(text.len()), text);
        loop {
            let ascii = rest.bytes().position(|byte| !byte.is_ascii()).unwrap_or(rest.len());
            if ascii > 0 {
                replaced += &rest[..ascii];
            }
            let mut characters = rest[ascii..].chars();
            let Some(character) = characters.next() else { return replaced };
            replaced += pick(self.get(character));
            rest = characters.as_str();
        }
    }
}
