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
    /// `targets` are where the scenarios that it waives may be.
    pub fn load(&self, targets: &[String]) -> Result<Bar, Error> {
        match &self.bar {
            Some(path) => Bar::load(&FileRef::Disk(path.clone()), targets),
            None => Ok(Bar::default()),
        }
    }
}
