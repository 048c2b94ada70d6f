//! What one file may cost, and what keeps a parser's panic from ending the program.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::ReadError;

const MIB: usize = 1 << 20;

/// Above what the large mail providers accept.
const MAX_FILE_BYTES: usize = 64 * MIB;
pub(super) const MAX_HEADER_BYTES: usize = MIB;
pub(super) const MAX_MIME_DEPTH: usize = 50;
pub(super) const MAX_HTML_BYTES: usize = 16 * MIB;
pub(super) const MAX_HTML_DEPTH: usize = 1_000;
pub(super) const MAX_HTML_NODES: usize = 1_000_000;
pub(super) const MAX_HTML_ATTRIBUTES: usize = 5_000;
pub(super) const MAX_XML_DEPTH: usize = 200;
pub(super) const MAX_XML_NODES: usize = 2_000_000;
pub(super) const MAX_PAGE_MARKS: usize = 500_000;
pub(super) const MAX_UNPACKED_BYTES: usize = 256 * MIB;
pub(super) const MAX_STREAM_BYTES: usize = 64 * MIB;
const MAX_MIME_PARTS: usize = 5_000;
const MAX_STEPS: usize = 50_000_000;

/// The refusal for passing a limit, such as `over(50, "levels of MIME nesting")`.
pub(super) fn over(limit: usize, unit: &str) -> ReadError {
    ReadError(format!("over the limit of {limit} {unit}"))
}

pub(super) fn over_size(limit: usize, what: &str) -> ReadError {
    over(limit / MIB, &format!("MiB {what}"))
}

pub(super) fn check_file_size(bytes: usize) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES {
        return Err(over_size(MAX_FILE_BYTES, "for one file"));
    }
    Ok(())
}

/// What a file has cost so far. Its attachments share it, or many small bombs would add up.
#[derive(Debug, Default)]
pub(super) struct Budget {
    parts: usize,
    decoded: usize,
    unpacked: usize,
    steps: usize,
}

impl Budget {
    pub fn count_part(&mut self) -> Result<(), ReadError> {
        self.parts += 1;
        if self.parts > MAX_MIME_PARTS {
            return Err(over(MAX_MIME_PARTS, "MIME parts"));
        }
        Ok(())
    }

    /// Charges for a part's content. A forwarded message is decoded again at each level.
    pub fn decode(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.decoded += bytes;
        if self.decoded > MAX_UNPACKED_BYTES {
            return Err(over_size(MAX_UNPACKED_BYTES, "of decoded MIME parts"));
        }
        Ok(())
    }

    pub fn unpacked_left(&self) -> usize {
        MAX_UNPACKED_BYTES.saturating_sub(self.unpacked)
    }

    pub fn unpack(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > MAX_UNPACKED_BYTES {
            return Err(over_size(MAX_UNPACKED_BYTES, "of decompressed data"));
        }
        Ok(())
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Charges work that can outgrow the input: matching style rules, and comparing shapes.
    pub fn work(&mut self, steps: usize) -> Result<(), ReadError> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return Err(over(MAX_STEPS, "styling and drawing steps"));
        }
        Ok(())
    }
}

thread_local! {
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would become an error.
pub(crate) fn is_in_parser() -> bool {
    CONTAINED.get()
}

/// Runs a parser, and turns its panic into an error.
pub(super) fn contain<T>(
    what: &str,
    read: impl FnOnce() -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    CONTAINED.set(outer);
    result.unwrap_or_else(|payload| match payload.downcast::<ReadError>() {
        Ok(error) => Err(*error),
        Err(_) => Err(ReadError(format!("the {what} parser crashed on this input"))),
    })
}

/// Leaves a parser's callback that cannot return an error. `contain` returns the error.
pub(super) fn abandon(error: ReadError) -> ! {
    panic::resume_unwind(Box::new(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parser_panic_becomes_an_error() {
        let crashed = contain::<()>("PDF", || panic!("index out of bounds"));
        assert_eq!(crashed.unwrap_err().0, "the PDF parser crashed on this input");
        let abandoned = contain::<()>("PDF", || abandon(over(3, "pages")));
        assert_eq!(abandoned.unwrap_err().0, "over the limit of 3 pages");
    }
}
