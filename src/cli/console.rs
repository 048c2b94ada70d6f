//! Standard output and standard error. All text passes through here, so that none of it can steer
//! the terminal, and a closed pipe is never a panic.

use std::io::{ErrorKind, Write};

use super::colour::coloured;
use crate::input::Error;
use crate::text::printable;

/// Prints results for a person.
pub(super) fn print(text: &str) -> Result<(), Error> {
    print_raw(coloured(&printable(text), &std::io::stdout()).as_bytes())
}

/// Prints a format that does its own escaping. If the reader has gone, the command still finishes,
/// so that its store and its exit code are whole.
pub(super) fn print_raw(bytes: &[u8]) -> Result<(), Error> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the results: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints progress, a warning or an error.
pub(super) fn tell(text: &str) {
    // Tabs are harmless, and help text is quoted from files that have them.
    let (text, mut stderr) = (text.replace('\t', "    "), std::io::stderr());
    let _ = stderr.write_all(coloured(&printable(&text), &std::io::stderr()).as_bytes());
}

pub(super) fn warn(warning: &str) {
    tell(&format!("warning: {warning}\n"));
}

pub(super) fn warn_all(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| warn(&warning));
}
