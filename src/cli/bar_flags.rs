//! The flag that changes the bar.

use std::path::PathBuf;

use crate::input::{Error, FileRef};
use crate::score::Bar;

#[derive(clap::Args)]
pub(super) struct BarFlags {
    /// Floors, ceilings and waivers, in place of the default bar's
    #[arg(long, value_name = "FILE")]
    bar: Option<PathBuf>,
}

impl BarFlags {
    pub fn load(&self) -> Result<Bar, Error> {
        match &self.bar {
            Some(path) => Bar::load(&FileRef::Disk(path.clone()), &[]),
            None => Ok(Bar::default()),
        }
    }
}
