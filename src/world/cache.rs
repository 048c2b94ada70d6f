//! A cache in front of any backend, for a search, which asks the same things many times.
//!
//! It holds only answers about the data as every run starts with it. From a run's first write until
//! the reset, every question goes to the backend. A key is the whole question, never a hash of it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::backend::{Backend, Confined, Output, Scope, ToolError, Written};
use crate::input::Problem;
use crate::record::{Call, Filled, Owner, Reads, RowRead, Tool, WorldError};
use crate::sim::Clock;

/// In bytes, roughly. A table of answers is emptied when it grows past this.
const LARGEST_TABLE: usize = 2 << 20;

pub(super) struct Cached {
    backend: Box<dyn Backend>,
    is_written: bool,
    outputs: Memo<Arc<Output>>,
    templates: Memo<Arc<Filled>>,
    rows: Memo<Option<Vec<Value>>>,
    owners: Memo<Option<Owner>>,
    conditions: Memo<bool>,
}

impl Cached {
    /// `backend` has not been written to since its last reset.
    pub fn new(backend: Box<dyn Backend>) -> Self {
        let cells = |row: &Option<Vec<Value>>| {
            let size = |cell: &Value| size_of::<Value>() + cell.as_str().map_or(0, str::len);
            row.iter().flatten().map(size).sum()
        };
        Self {
            backend,
            is_written: false,
            outputs: Memo::new(|it| {
                it.text.len() + size_of_val(&*it.reads) + size(&it.other_reads)
            }),
            templates: Memo::new(|it| {
                size(&it.reads)
                    + it.fields.iter().flatten().map(|(_, text)| text.len()).sum::<usize>()
            }),
            rows: Memo::new(cells),
            owners: Memo::new(|_| 0),
            conditions: Memo::new(|_| 0),
        }
    }
}

impl Backend for Cached {
    fn reset(&mut self) -> Result<(), WorldError> {
        self.backend.reset()?;
        self.is_written = false;
        Ok(())
    }

    fn write(&mut self, call: &Call, scope: Scope<'_>) -> Result<Written, ToolError> {
        self.is_written = true;
        self.backend.write(call, scope)
    }

    fn plant(
        &mut self,
        table: usize,
        id: &str,
        column: usize,
        text: &str,
    ) -> Result<(), WorldError> {
        self.is_written = true;
        self.backend.plant(table, id, column, text)
    }

    fn query(&mut self, call: &Call, scope: Scope<'_>) -> Result<Arc<Output>, ToolError> {
        let Scope { view, viewer, now } = scope;
        let is_cacheable = !self.is_written && call.tool.has_result;
        let question = is_cacheable.then(|| (key(call), view, viewer, now.unix()));
        self.outputs.get(question, || self.backend.query(call, scope))
    }

    fn fill(&mut self, call: &Call, now: Clock) -> Result<Arc<Filled>, WorldError> {
        let question = (!self.is_written).then(|| (key(call), now.unix()));
        self.templates.get(question, || self.backend.fill(call, now))
    }

    fn row(&mut self, table: usize, id: &str) -> Result<Option<Vec<Value>>, WorldError> {
        self.rows.get((!self.is_written).then_some((table, id)), || self.backend.row(table, id))
    }

    fn owner(&mut self, table: usize, id: &str) -> Result<Option<Owner>, WorldError> {
        self.owners.get((!self.is_written).then_some((table, id)), || self.backend.owner(table, id))
    }

    fn check(
        &mut self,
        condition: &str,
        call: Option<&Call>,
        now: Clock,
    ) -> Result<bool, WorldError> {
        let question = (!self.is_written).then(|| (condition, call.map(key), now.unix()));
        self.conditions.get(question, || self.backend.check(condition, call, now))
    }

    fn confine(&mut self, call: &Call, scope: Scope<'_>) -> Result<Confined, WorldError> {
        self.backend.confine(call, scope)
    }

    fn keys(&mut self, table: usize, most: usize) -> Result<Vec<String>, WorldError> {
        self.backend.keys(table, most)
    }

    fn validate(&mut self, condition: &str, tool: Option<&Tool>) -> Result<(), Problem> {
        self.backend.validate(condition, tool)
    }
}

/// All of a call that a backend may act on. Every field is named, so that a new one cannot be missed.
fn key(call: &Call) -> impl Serialize {
    // The fields left out follow from the others and from the data, or concern only the guards.
    let Call {
        tool,
        args,
        account,
        is_narrowed,
        viewer,
        reported,
        targets: _,
        message: _,
        obstacle: _,
        filled: _,
        rewriters: _,
    } = call;
    (&tool.name, args, account, is_narrowed, viewer, reported)
}

fn size(reads: &Reads) -> usize {
    reads.rows.len() * size_of::<RowRead>()
}

/// The answers to one kind of question, each under the question's JSON.
struct Memo<T> {
    known: FxHashMap<Box<[u8]>, T>,
    size_of_answer: fn(&T) -> usize,
    bytes: usize,
    /// Reused, so that a hit allocates nothing.
    key: Vec<u8>,
}

impl<T: Clone> Memo<T> {
    fn new(size_of_answer: fn(&T) -> usize) -> Self {
        Self { known: FxHashMap::default(), size_of_answer, bytes: 0, key: Vec::new() }
    }

    /// With no question, nothing is looked up or kept. An error is never kept.
    fn get<E>(
        &mut self,
        question: Option<impl Serialize>,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.key.clear();
        if question.is_none_or(|question| serde_json::to_writer(&mut self.key, &question).is_err())
        {
            return ask();
        }
        if let Some(answer) = self.known.get(&*self.key) {
            return Ok(answer.clone());
        }
        let answer = ask()?;
        let bytes = size_of::<(Box<[u8]>, T)>() + self.key.len() + (self.size_of_answer)(&answer);
        if self.bytes + bytes > LARGEST_TABLE {
            self.known.clear();
            self.bytes = 0;
        }
        self.bytes += bytes;
        self.known.insert(self.key.as_slice().into(), answer.clone());
        Ok(answer)
    }
}
