//! The flag that changes the bar.

use crate::input::Error;
use crate::score::Bar;

#[derive(clap::Args)]
pub(super) struct BarFlags {}

impl BarFlags {
    pub fn load(&self) -> Result<Bar, Error> {
        Ok(Bar::default())
    }
}
