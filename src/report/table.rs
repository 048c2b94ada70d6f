//! Plain tables that fit a terminal.

use comfy_table::{ContentArrangement, Table, presets};

use crate::text::one_line;

pub(crate) const WIDTH: usize = 100;

/// Cells that do not fit are wrapped. Whatever they hold is shown as text.
pub(crate) fn table<S: AsRef<str>>(
    header: &[S],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    arranged(ContentArrangement::Dynamic, header, rows)
}

/// The same, as wide as it needs to be: with many columns, wrapping would cut names in two.
pub(crate) fn wide_table(header: &[String], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    arranged(ContentArrangement::Disabled, header, rows)
}

fn arranged<S: AsRef<str>>(
    arrangement: ContentArrangement,
    header: &[S],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(arrangement).set_width(WIDTH as u16);
    table.set_header(header.iter().map(|name| one_line(name.as_ref())));
    table.add_rows(
        rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>()),
    );
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt() + "\n"
}

/// Wraps prose to the terminal's width, with each line after the first indented.
pub(crate) fn wrap(text: &str, indent: &str) -> String {
    let width = unicode_width::UnicodeWidthStr::width;
    let text = one_line(text);
    let (mut wrapped, mut used) = (String::new(), 0);
    for word in text.split_inclusive(' ') {
        if used > indent.len() && used + width(word.trim_end()) > WIDTH {
            wrapped.truncate(wrapped.trim_end().len());
            wrapped.extend(["\n", indent]);
            used = indent.len();
        }
        wrapped += word;
        used += width(word);
    }
    wrapped + "\n"
}
