//! `yesman new`.

use crate::input::Error;

/// Not built yet
#[derive(clap::Args)]
pub(super) struct Args {}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        Err(Error::new("`new` is not built yet"))
    }
}
