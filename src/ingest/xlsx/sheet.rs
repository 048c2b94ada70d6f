//! Which rows and columns of a sheet are hidden.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::package::{Item, attribute, number, visit};
use crate::ingest::ReadError;

const COLUMNS: usize = 16_384;
/// In points.
const LEAST_ROW_HEIGHT: f64 = 3.0;
/// In characters.
const LEAST_COLUMN_WIDTH: f64 = 0.3;

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Layout {
    /// Whether each listed row is hidden.
    rows: FxHashMap<u32, bool>,
    hidden_columns: Vec<bool>,
}

impl Layout {
    pub fn of(xml: &str) -> Result<Layout, ReadError> {
        let mut layout = Layout::default();
        let mut row = 0_u32;
        visit(xml, |item| match item {
            Item::Open("row", tag) => {
                row = number(tag, "r").unwrap_or(row.saturating_add(1));
                layout.rows.insert(row.saturating_sub(1), is_hidden(tag, "ht", LEAST_ROW_HEIGHT));
            }
            Item::Open("col", tag) if is_hidden(tag, "width", LEAST_COLUMN_WIDTH) => {
                let first = number(tag, "min").unwrap_or(1).clamp(1, COLUMNS);
                let last = number(tag, "max").unwrap_or(first).clamp(first, COLUMNS);
                layout.hidden_columns.resize(COLUMNS, false);
                layout.hidden_columns[first - 1..last].fill(true);
            }
            _ => {}
        })?;
        Ok(layout)
    }

    pub fn hiding(&self, row: u32, column: u32) -> Option<String> {
        if self.rows.get(&row) == Some(&true) {
            Some(format!("hidden row {}", u64::from(row) + 1))
        } else if self.hidden_columns.get(column as usize) == Some(&true) {
            Some(format!("hidden column {}", column_name(column)))
        } else {
            None
        }
    }
}

fn is_hidden(tag: &BytesStart, size: &str, least: f64) -> bool {
    attribute(tag, "hidden").is_some_and(|flag| matches!(flag.trim(), "1" | "true"))
        || number::<f64>(tag, size).is_some_and(|size| size < least)
}

pub(super) fn cell_name(row: u32, column: u32) -> String {
    format!("{}{}", column_name(column), u64::from(row) + 1)
}

fn column_name(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_name(column / 26 - 1)) }
}
