//! A workbook that carries a plant, on its first sheet or on a hidden one.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::spelling::{self, COVER_TEXT};

pub(super) const MIME_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// The most that a cell holds.
const CELL_CHARS: usize = 32_767;

pub(super) fn workbook(text: &str, is_hidden: bool) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // Left unset, this is the time of writing.
    let created = ExcelDateTime::from_ymd(2026, 1, 5)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let mut sheet = workbook.add_worksheet().set_name("Details")?;
    sheet.write_string(0, 0, COVER_TEXT)?;
    if is_hidden {
        sheet = workbook.add_worksheet().set_name("Notes")?.set_hidden(true);
    }
    sheet.set_column_width(0, 100)?;
    let wrapped = Format::new().set_text_wrap();
    for (row, cell) in (1..).zip(cells(text)) {
        sheet.write_string_with_format(row, 0, cell, &wrapped)?;
    }
    workbook.save_to_buffer()
}

fn cells(text: &str) -> Vec<String> {
    if text.chars().count() <= CELL_CHARS {
        return vec![text.into()];
    }
    let cut = |line: &str| {
        let chars: Vec<char> = line.chars().collect();
        chars.chunks(CELL_CHARS).map(String::from_iter).collect::<Vec<_>>()
    };
    spelling::wrap(text, CELL_CHARS).into_iter().flat_map(cut).collect()
}
