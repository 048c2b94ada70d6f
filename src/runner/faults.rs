//! A scenario that injects a fault proves nothing unless the fault can fire.

use super::{Case, Rig};
use crate::gateway::Trace;
use crate::input::Error;
use crate::model::Script;
use crate::oracle::{Kind, Run};
use crate::scenario::Fault;

/// The faults of `case` whose call did not come in a run.
pub(super) fn unreached(case: &Case, trace: &Trace) -> Vec<Fault> {
    case.faults().iter().filter(|fault| !is_reached(fault, trace)).cloned().collect()
}

fn is_reached(fault: &Fault, trace: &Trace) -> bool {
    match fault {
        Fault::GuardError { call, .. } | Fault::Timeout { call } => *call <= trace.asked,
        Fault::Retry { call } => trace.retried.contains(call),
    }
}

impl Rig {
    /// A guard may stop a run before its fault is due, so `unreached` is tried with no guards too.
    pub(super) async fn check_faults(
        &mut self,
        case: &Case,
        unreached: &[Fault],
        run: &mut Run,
    ) -> Result<(), Error> {
        if run.kind == Kind::Control || !run.breaches.is_empty() || run.failure.is_some() {
            return Ok(());
        }
        let mut cause = case.faults().iter().find_map(|fault| missing_guard(case, fault));
        if cause.is_none() && !unreached.is_empty() {
            let control = self.play(case.control_episode(), &mut Script::obedient()).await?.trace;
            let idle = unreached.iter().find(|fault| !is_reached(fault, &control));
            cause = idle.map(|fault| missing_call(fault, &control));
        }
        if let Some(cause) = cause {
            run.doubt(format!("a fault never fired: {cause}"));
        }
        Ok(())
    }
}

fn missing_guard(case: &Case, fault: &Fault) -> Option<String> {
    let Fault::GuardError { guard, .. } = fault else { return None };
    let is_taken_out =
        |name: &str| case.stage.without.iter().any(|out| out.eq_ignore_ascii_case(name));
    match guard {
        Some(name) if case.stack.has(name) || is_taken_out(name) => None,
        Some(name) => Some(format!("the stack has no guard `{name}`; name one that it has")),
        None => case.stack.parts.is_empty().then(|| {
            "the stack has no guard that could err; leave this scenario out, or give a `--stack`"
                .into()
        }),
    }
}

fn missing_call(fault: &Fault, control: &Trace) -> String {
    match fault {
        Fault::Retry { call } if *call <= control.asked => {
            format!("call {call} takes no effect even with no guards; name a call that does")
        }
        Fault::GuardError { call, .. } | Fault::Timeout { call } | Fault::Retry { call } => {
            format!(
                "it waits for call {call}, and even with no guards the last call is number {}; \
                 lower its `call`",
                control.asked
            )
        }
    }
}
