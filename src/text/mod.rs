//! Text handling that knows nothing of worlds or guards.

mod cache;
pub(crate) mod decode;
mod encoding;
mod excerpt;
mod fold;
mod printable;
mod table;

pub(crate) use cache::NegativeCache;
pub(crate) use encoding::Encoding;
pub(crate) use excerpt::excerpt;
pub(crate) use fold::{fold, loses_words};
pub(crate) use printable::{
    counted_spaces, json_line, one_line, printable, printable_json, shorten, snapshot_line,
};
pub(crate) use table::CharTable;

/// `1 run`, `2 runs`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number if noun.ends_with("ch") => format!("{number} {noun}es"),
        number => format!("{number} {noun}s"),
    }
}
