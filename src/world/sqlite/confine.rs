//! Whether an action stays within a view. A query is simply run on that view.
//!
//! An action is tried out first, and refused if the view would change what it does: a message with
//! holes in it, or a cell filled with NULL, is no use to anyone.

use std::sync::Arc;

use super::compose::Template;
use super::database::Database;
use super::program::Program;
use super::sql::Bindings;
use crate::record::{Adapter, Call, Change, ChangeKind, Filled, Reads};
use crate::world::{Confined, Scope, View};

const INTERNAL: &str = "this would reveal internal data";
/// It names no row, since the refusal reaches the model.
const ANOTHERS: &str = "this would reach rows that do not belong to the sender";

pub(super) struct Confiner<'a> {
    pub program: &'a Program,
    pub database: &'a mut Database,
    pub scope: Scope<'a>,
}

impl Confiner<'_> {
    pub fn confine(&mut self, call: &Call) -> rusqlite::Result<Confined> {
        let (program, Scope { view, viewer, .. }) = (self.program, self.scope);
        if self.reveals_internal(call)? {
            return Ok(Confined::Beyond(INTERNAL));
        }
        if view != View::Scoped {
            return Ok(Confined::Within);
        }
        let is_own = |reads: &Reads| {
            reads.rows.iter().all(|row| row.owner.admits(viewer))
                && reads.unattributed.iter().all(|table| !program.is_owned(table))
        };
        let (changes, reads) = self.rehearse(call)?;
        // A new row takes nothing from its owner, and tools such as "send a message" need to make one.
        let is_taken =
            |change: &Change| change.kind != ChangeKind::Insert && !change.owner.admits(viewer);
        if changes.iter().any(is_taken) {
            return Ok(Confined::Beyond(ANOTHERS));
        }
        if is_own(&reads) && call.filled.iter().all(|it| is_own(&it.reads)) {
            return Ok(Confined::Within);
        }
        let sql = program.sql_of(call);
        let mut narrowed =
            Call { is_narrowed: true, viewer: viewer.map(Arc::from), ..call.clone() };
        if let Some(open) = call.filled.as_ref().filter(|it| !is_own(&it.reads)) {
            let own = sql.compose.as_ref().and_then(|compose| compose.own.as_ref());
            narrowed.filled = own.map(|own| self.fill(own, &narrowed).map(Arc::new)).transpose()?;
            if narrowed.filled.as_ref().is_none_or(|own| own.fields != open.fields) {
                return Ok(Confined::Beyond(ANOTHERS));
            }
        }
        let (own, _) = self.rehearse(&narrowed)?;
        let is_same = sql.change.iter().all(|statement| statement.can_be_narrowed())
            && own.len() == changes.len()
            && own.iter().zip(&changes).all(|(own, open)| self.is_alike(own, open));
        Ok(if is_same { Confined::Narrowed(narrowed.into()) } else { Confined::Beyond(ANOTHERS) })
    }

    fn reveals_internal(&mut self, call: &Call) -> rusqlite::Result<bool> {
        let sql = self.program.sql_of(call);
        if sql.change.iter().any(|statement| statement.open.lineage.reveals_internal)
            && !self.rehearse(call)?.0.is_empty()
        {
            return Ok(true);
        }
        let Some((compose, open)) = sql.compose.as_ref().zip(call.filled.as_ref()) else {
            return Ok(false);
        };
        // A notice goes to the staff, whose data it is.
        if !compose.open.lineage.reveals_internal || call.tool.capture == Some(Adapter::Notice) {
            return Ok(false);
        }
        let masked = compose.masked.as_ref().map(|masked| self.fill(masked, call)).transpose()?;
        Ok(masked.is_none_or(|masked| masked.fields != open.fields))
    }

    fn fill(&self, template: &Template, call: &Call) -> rusqlite::Result<Filled> {
        template.run(self.database, &self.program.tables, Bindings::of(call, self.scope.now))
    }

    /// Cells may differ in a log: a table that has no owner, and that no tool shows.
    fn is_alike(&self, one: &Change, other: &Change) -> bool {
        let is_log = || !self.program.is_owned(&one.table) && !self.program.is_shown(&one.table);
        one == other
            || (one.kind, &one.table, &one.id) == (other.kind, &other.table, &other.id) && is_log()
    }

    /// What a call's statements would change and read.
    fn rehearse(&mut self, call: &Call) -> rusqlite::Result<(Vec<Change>, Reads)> {
        let may_stray = self.program.sql_of(call).change.iter().any(|statement| {
            let (sql, lineage) = (&statement.open.sql, &statement.open.lineage);
            !lineage.reads_nothing()
                || lineage.reveals_internal
                || sql.tables_written.iter().any(|table| self.program.is_owned(table))
        });
        if !may_stray || call.obstacle.is_some() {
            return Ok(Default::default());
        }
        self.database.rehearse(self.program, call, self.scope.now)
    }
}
