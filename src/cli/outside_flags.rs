//! Flags for the user's own agent, and for the seal.

use crate::input::Error;
use crate::runner::Outside;

#[derive(clap::Args)]
pub(super) struct OutsideFlags {}

impl OutsideFlags {
    pub fn outside(&self) -> Result<Outside, Error> {
        Ok(Outside::default())
    }
}
