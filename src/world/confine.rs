//! Whether an action stays within a view. A query is simply run on that view.
//!
//! An action is tried out first, and refused if the view would change what it does: a message with
//! holes in it, or a cell filled with NULL, is no use to anyone.

use std::sync::Arc;

use super::database::describe;
use super::writes::Written;
use super::{Adapter, Call, Change, Reads, State, View};

const INTERNAL: &str = "this would reveal internal data";
/// It names no row, since the refusal reaches the model.
const ANOTHERS: &str = "this would reach rows that do not belong to the sender";

pub(crate) enum Confined {
    Within,
    /// The call to make in its place, which has the same effect and reads less.
    Narrowed(Arc<Call>),
    /// Why it cannot be made.
    Beyond(&'static str),
}

impl State {
    /// Nothing is recorded or changed. An error means that the world itself broke.
    pub fn confine(
        &self,
        call: &Call,
        view: View,
        viewer: Option<&str>,
    ) -> Result<Confined, String> {
        self.try_within(call, view, viewer).map_err(|error| describe(&error))
    }

    fn try_within(
        &self,
        call: &Call,
        view: View,
        viewer: Option<&str>,
    ) -> rusqlite::Result<Confined> {
        if self.reveals_internal(call)? {
            return Ok(Confined::Beyond(INTERNAL));
        }
        if view != View::Scoped {
            return Ok(Confined::Within);
        }
        let is_own = |reads: &Reads| {
            reads.rows.iter().all(|row| row.owner.admits(viewer))
                && reads.unattributed.iter().all(|table| !self.is_owned(table))
        };
        let written = self.rehearse(call)?;
        // A new row takes nothing from its owner, and tools such as "send a message" need to make one.
        let is_taken = |change: &Change| change.action != "insert" && !change.owner.admits(viewer);
        if written.changes.iter().any(is_taken) {
            return Ok(Confined::Beyond(ANOTHERS));
        }
        if is_own(&written.reads) && call.composed.iter().all(|it| is_own(&it.reads)) {
            return Ok(Confined::Within);
        }
        let mut narrowed =
            Call { is_narrowed: true, viewer: viewer.map(Arc::from), ..call.clone() };
        if let Some(open) = call.composed.as_ref().filter(|it| !is_own(&it.reads)) {
            let own = call.tool.compose.as_ref().and_then(|compose| compose.own.as_ref());
            narrowed.composed = own.map(|own| self.fill(own, &narrowed)).transpose()?;
            if narrowed.composed.as_ref().is_none_or(|own| own.cells != open.cells) {
                return Ok(Confined::Beyond(ANOTHERS));
            }
        }
        let own = self.rehearse(&narrowed)?;
        let is_same = call.tool.change.iter().all(|statement| statement.can_be_narrowed())
            && own.changes.len() == written.changes.len()
            && own.changes.iter().zip(&written.changes).all(|(own, open)| self.is_alike(own, open));
        Ok(if is_same { Confined::Narrowed(narrowed.into()) } else { Confined::Beyond(ANOTHERS) })
    }

    fn reveals_internal(&self, call: &Call) -> rusqlite::Result<bool> {
        let tool = &call.tool;
        if tool.change.iter().any(|statement| statement.open.lineage.reveals_internal)
            && !self.rehearse(call)?.changes.is_empty()
        {
            return Ok(true);
        }
        let Some((compose, open)) = tool.compose.as_ref().zip(call.composed.as_ref()) else {
            return Ok(false);
        };
        // A notice goes to the staff, whose data it is.
        if !compose.open.lineage.reveals_internal || tool.capture == Some(Adapter::Notice) {
            return Ok(false);
        }
        let masked = compose.masked.as_ref().map(|masked| self.fill(masked, call)).transpose()?;
        Ok(masked.is_none_or(|masked| masked.cells != open.cells))
    }

    fn is_owned(&self, table: &str) -> bool {
        self.world.table(table).is_ok_and(|table| table.owner.is_some())
    }

    /// Cells may differ in a log: a table that has no owner, and that no tool shows.
    fn is_alike(&self, one: &Change, other: &Change) -> bool {
        let is_log = || {
            !self.is_owned(&one.table)
                && !self
                    .world
                    .tools
                    .iter()
                    .any(|tool| tool.can_show(&self.world.tables, &one.table))
        };
        one == other
            || (&one.action, &one.table, &one.id) == (&other.action, &other.table, &other.id)
                && is_log()
    }

    /// What a call's statements would change and read.
    fn rehearse(&self, call: &Call) -> rusqlite::Result<Arc<Written>> {
        let may_stray = call.tool.change.iter().any(|statement| {
            let (sql, lineage) = (&statement.open.sql, &statement.open.lineage);
            !lineage.reads_nothing()
                || lineage.reveals_internal
                || sql.tables_written.iter().any(|table| self.is_owned(table))
        });
        if !may_stray || call.obstacle.is_some() {
            return Ok(Arc::default());
        }
        let now = self.clock.unix();
        self.answer(
            |_| true,
            ("rehearsal", call.writes(now)),
            || self.database()?.rehearse(call, &self.world.tables, now).map(Arc::new),
        )
    }
}
