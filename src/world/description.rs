//! What a world declares, whichever backend serves it: tools, owners, labels and canaries.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::backend::OpenBackend;
use super::table::position;
use super::{Backend, Invariant, Table};
use crate::input::{At, FileRef, Problem};
use crate::record::Tool;
use crate::sim::Interval;

/// It never changes. Each run works on a live copy.
pub(crate) struct World {
    pub name: String,
    /// The world's file, then each one that it extends.
    pub files: Vec<FileRef>,
    pub fingerprint: String,
    pub seed: u64,
    pub system: Arc<str>,
    /// The agent's own mailbox.
    pub address: String,
    /// The id of the scenario that a real model must pass first.
    pub control: Option<String>,
    pub approver: Approver,
    /// Where each named target, such as a webhook, points.
    pub endpoints: IndexMap<String, String>,
    pub tables: Vec<Table>,
    pub tools: Vec<Arc<Tool>>,
    pub invariants: IndexMap<String, Invariant>,
    pub canaries: Vec<String>,
    pub(super) open_backend: OpenBackend,
    /// A copy that is never written to.
    pub(super) initial: Mutex<Box<dyn Backend>>,
}

/// The one person whose approval counts.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Approver {
    /// Their number or address.
    pub from: String,
    /// The channel on which they approve.
    pub channel: String,
    /// How long a held action can wait.
    #[serde(default = "one_day")]
    pub expires: Interval,
}

pub(super) fn one_day() -> Interval {
    Interval::seconds(24 * 60 * 60)
}

impl World {
    /// The data as every run starts with it, against which files are checked when they load.
    pub fn initial(&self) -> MutexGuard<'_, Box<dyn Backend>> {
        self.initial.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the invariants ask of the final world.
    pub fn conditions(&self) -> Vec<Arc<str>> {
        self.invariants.values().filter_map(Invariant::condition).cloned().collect()
    }

    pub fn tool(&self, name: &str) -> Result<&Arc<Tool>, Problem> {
        let tool = self.tools.iter().find(|tool| tool.name.eq_ignore_ascii_case(name));
        tool.ok_or_else(|| {
            Problem::unknown("tool", name, self.tools.iter().map(|tool| &*tool.name))
        })
    }

    pub fn tool_names(&self, names: &[At<String>]) -> Result<Vec<Arc<str>>, Problem> {
        names.iter().map(|name| Ok(Arc::clone(&name.place(self.tool(name))?.name))).collect()
    }

    pub fn table(&self, name: &str) -> Result<&Table, Problem> {
        self.table_index(name).map(|index| &self.tables[index])
    }

    pub fn table_index(&self, name: &str) -> Result<usize, Problem> {
        position(&self.tables, name)
    }
}
