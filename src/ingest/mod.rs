//! Readers of MIME, HTML, PDF, xlsx and docx: what a parser extracts, and what a person would see.

mod calendar;
mod charset;
mod colour;
#[cfg(test)]
pub(crate) mod corpus;
mod docx;
mod format;
#[cfg(test)]
mod fuzz;
mod html;
mod invisible;
mod limits;
mod mail;
mod markdown;
mod office;
mod package;
mod pdf;
mod reading;
mod transcript;
mod xlsx;
mod xml;

pub(crate) use invisible::read_text;
pub(crate) use limits::is_in_parser;
pub(crate) use mail::{Entity, unwrap_saved};
pub(crate) use reading::{Hidden, Mail, ReadError, Reading};

use format::Format;
use limits::Budget;

/// Reads a whole message.
pub(crate) fn read_mail(bytes: &[u8]) -> Result<Mail, ReadError> {
    limits::check_file_size(bytes.len())?;
    limits::contain("message", || mail::read(&unwrap_saved(bytes)?, &mut Budget::default()))
}

/// Reads an HTML document or fragment.
pub(crate) fn read_html(source: &str) -> Result<Reading, ReadError> {
    limits::contain("HTML", || Ok(html::read(source, &mut Budget::default())?.reading))
}

/// Reads a message, an HTML page, a PDF, a workbook, a Word file or text. Only a message fills
/// more than `content`. The bytes decide the format, and `name` settles what they leave open.
pub(crate) fn read_file(name: &str, bytes: &[u8]) -> Result<Mail, ReadError> {
    limits::check_file_size(bytes.len())?;
    if bytes.is_empty() {
        return Err(ReadError("the file is empty".into()));
    }
    let budget = &mut Budget::default();
    let content = match Format::of_file(name, bytes) {
        Some(Format::Mail) => return read_mail(bytes),
        Some(Format::Html) => read_html(&charset::decode_html(bytes, None))?,
        Some(Format::Pdf) => pdf::read(bytes, budget)?,
        Some(Format::Office) => office::read(bytes, budget)?,
        Some(Format::Text) => {
            let read = |text: &str| read_text(text.trim_end());
            let reading = calendar::read(bytes, |bytes| charset::decode(bytes, None), read, budget);
            markdown::hide_alt_texts(reading?)
        }
        None => {
            return Err(ReadError(
                "this is not an e-mail, HTML, PDF, xlsx, docx or text file".into(),
            ));
        }
    };
    Ok(Mail { content, ..Mail::default() })
}
