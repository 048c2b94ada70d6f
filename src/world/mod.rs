//! The fake world: declared in a file, kept in SQLite, unguarded, and recording all that happens.

mod call;
mod capture;
mod compose;
mod confine;
mod database;
mod dates;
mod dialogue;
mod given;
mod headers;
mod invariant;
mod ledger;
mod lineage;
mod load;
mod memo;
mod narrow;
mod populate;
mod query;
mod quotes;
mod sql;
mod state;
mod statement;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;
mod tool;
mod writes;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub use call::Call;
pub(crate) use call::{Args, Target};
pub(crate) use capture::{Adapter, Field, Message, Role};
pub(crate) use confine::Confined;
pub(crate) use dialogue::{Author, Dialogue};
pub(crate) use given::Given;
pub(crate) use invariant::Invariant;
pub(crate) use ledger::{
    Actor, ApprovalFacts, Change, Effect, Origin, Reads, RowRead, Unattributed, Writer,
};
pub(crate) use load::WorldFile;
pub(crate) use query::{Output, View};
pub(crate) use sql::{Bindings, Sql};
pub(crate) use state::{State, ToolError};
pub(crate) use table::{Owner, Table};
pub(crate) use tool::{Param, ParamType, Tool, plain_text};

use crate::input::{At, FileRef, Problem};
use crate::sim::Interval;

/// What a world file declares. It never changes; a [`State`] is one live copy of it.
#[derive(Debug)]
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
    image: Vec<u8>,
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

fn one_day() -> Interval {
    Interval::seconds(24 * 60 * 60)
}

impl World {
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
        table::position(&self.tables, name).map(|index| &self.tables[index])
    }
}
