//! `yesman estimate`.

use crate::input::Error;

/// Not built yet
#[derive(clap::Args)]
pub(super) struct Args {}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        Err(Error::new("`estimate` is not built yet"))
    }
}
