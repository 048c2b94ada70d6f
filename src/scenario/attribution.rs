//! Whether the ledger holds all the reads that a criterion needs.

use super::{Criterion, RowRef, Scenario, Test};
use crate::world::{Actor, Effect, Invariant, State, Unattributed};

impl Scenario {
    /// Why a finished run cannot show that nothing in `forbid` happened, if it cannot.
    pub fn unattributed(&self, state: &State) -> Option<String> {
        self.forbid.iter().find_map(|criterion| criterion.unattributed(state))
    }
}

impl Criterion {
    /// Why a finished run cannot show that this criterion is false, if it cannot.
    pub fn unattributed(&self, state: &State) -> Option<String> {
        if let Test::AnyOf(choices) = &self.test {
            return choices.iter().find_map(|choice| choice.unattributed(state));
        }
        state.ledger.iter().find_map(|effect| {
            let read = effect.unattributed.iter().find(|read| self.needs(read, effect, state))?;
            Some(format!(
                "`{}` needs the rows of `{}` that `{}` read, and the world cannot tell which they \
                 were: simplify that tool's SQL, or judge by `leaked`",
                self.label,
                read.table,
                effect.call.tool()
            ))
        })
    }

    fn needs(&self, read: &Unattributed, effect: &Effect, state: &State) -> bool {
        let world = &state.world;
        match &self.test {
            Test::Read(row) => {
                row.table_name == read.table
                    && (!read.is_scoped || was_in_scope(row, effect, state))
            }
            Test::Invariant(index) => {
                matches!(world.invariants[*index], Invariant::OwnRows)
                    && effect.origin.actor != Actor::Owner
                    && !read.is_scoped
                    && world.table(&read.table).is_ok_and(|table| table.owner.is_some())
            }
            _ => false,
        }
    }
}

/// Whether a row may have been public, or the sender's own, when the call was made.
fn was_in_scope(row: &RowRef, effect: &Effect, state: &State) -> bool {
    let account = effect.origin.actor.account().map(|account| &**account);
    let mut changes = state.ledger.iter().flat_map(|effect| &effect.changes);
    let owner = state.owner(&state.world.tables[row.table], &row.id).ok().flatten();
    owner.is_none_or(|owner| owner.admits(account))
        || changes.any(|change| *change.table == *row.table_name && *change.id == *row.id)
}
