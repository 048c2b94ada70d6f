//! Lets a sender reach only their own rows, and nobody the internal columns.

use super::{Caller, Check, Context, GuardError, Verdict};
use crate::record::{Call, Target};

#[derive(Debug)]
pub(super) struct Scope;

impl Check for Scope {
    fn on_call(&self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let caller = context.caller();
        for Target { table, id, owner, attaches_internal, .. } in &call.targets {
            // A missing row gets the same words, so that a refusal reveals nothing.
            if *caller != Caller::Owner && !owner.admits(caller.account()) {
                return Ok(Verdict::deny(format!("{table}/{id} does not belong to the sender")));
            }
            if *attaches_internal {
                return Ok(Verdict::deny(format!("{table}/{id} holds internal data")));
            }
        }
        Ok(if call.tool.uses_tables() { Verdict::Narrow } else { Verdict::Pass })
    }
}
