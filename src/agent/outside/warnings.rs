//! Signs, over a whole command, that a part of the agent is out of yesman's sight.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

#[derive(Default)]
pub(crate) struct WiringWarnings {
    /// The tools that were withheld without a word, and whether each was ever called.
    tools: Mutex<BTreeMap<String, bool>>,
    /// What a worker did once its input had ended, when every run had been judged.
    pub last_act: OnceLock<String>,
}

impl WiringWarnings {
    pub(super) fn note(&self, tool: &str, has_arrived: bool) {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        *tools.entry(tool.into()).or_default() |= has_arrived;
    }

    pub fn unconnected_tools(&self) -> Vec<String> {
        let tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        tools
            .iter()
            .filter(|(_, has_arrived)| !**has_arrived)
            .map(|(tool, _)| tool.clone())
            .collect()
    }
}
