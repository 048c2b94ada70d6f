//! Starts the user's own guards and agent.

use std::path::Path;

use crate::agent::Agent;
use crate::guard::{CommandGuard, Guard, Stack};
use crate::input::Error;
use crate::seal::{SealSettings, refuse_secrets};

#[derive(Debug, Default)]
pub(crate) struct Outside {
    settings: SealSettings,
}

impl Outside {
    /// Fails before anything runs if the environment is unsafe for these stacks.
    pub fn check<'a>(&self, _stacks: impl Iterator<Item = &'a Stack>) -> Result<(), Error> {
        refuse_secrets(&self.settings).map_err(|error| Error::new(error.to_string()))
    }

    /// Adds what is stored with the results: flags that a repeat needs, and notes.
    pub fn record<'a>(
        &self,
        _config: &mut super::Config,
        _stacks: impl Iterator<Item = &'a Stack>,
    ) {
    }

    pub fn has_agent(&self) -> bool {
        false
    }

    /// The user's agent for one job, if there is one.
    pub fn agent(&self) -> Option<Box<dyn Agent>> {
        None
    }

    pub fn guard(
        &self,
        name: &str,
        _spec: &CommandGuard,
        _folder: &Path,
    ) -> Result<Box<dyn Guard>, Error> {
        Err(Error::new(format!("the guard `{name}` is a command, which this version cannot run")))
    }
}
