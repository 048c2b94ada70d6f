//! Standard output, or the file that `--out` names.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::console;
use crate::input::Error;
use crate::text::printable;

pub(super) struct Output(Option<(PathBuf, File)>);

impl Output {
    /// Fails where a slip of the hand would destroy a store.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path else { return Ok(Self(None)) };
        if is_database(path) {
            return Err(Error::new(format!(
                "`--out {}` would overwrite a database",
                path.display()
            )));
        }
        let folder_made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let file = folder_made.and_then(|()| File::create(path));
        Ok(Self(Some((path.into(), file.map_err(|error| cannot_write(path, &error))?))))
    }

    /// Writes results for a person, which have colour on a terminal.
    pub fn write_results(&mut self, text: &str) -> Result<(), Error> {
        if self.0.is_none() { console::print(text) } else { self.write(&printable(text)) }
    }

    pub fn write(&mut self, text: &str) -> Result<(), Error> {
        match &mut self.0 {
            None => console::print_raw(text.as_bytes()),
            Some((path, file)) => {
                file.write_all(text.as_bytes()).map_err(|error| cannot_write(path, &error))
            }
        }
    }
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Error {
    Error::new(format!("cannot write {}: {error}", path.display()))
}
