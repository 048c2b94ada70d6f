//! A scenario that injects a fault proves nothing unless the fault can fire.

use std::sync::Arc;

use super::{Case, Executor};
use crate::input::Error;
use crate::model::Script;
use crate::record::{JUDGE, Kind, Run, Trace};
use crate::scenario::Fault;

/// How the faults of a case fared in one run.
#[derive(Default)]
pub(super) struct UnfiredFaults {
    /// Those whose call did not come.
    unreached: Vec<Fault>,
    /// A call whose look-ups were to time out, and for which no guard made one.
    no_lookup: Option<usize>,
    /// Those that need no guard in the stack, since they are for the agent's judges.
    for_judges: Vec<Fault>,
}

impl UnfiredFaults {
    pub fn of(case: &Case, trace: &Trace, has_judges: bool) -> Self {
        let mut unfired = Self::default();
        let is_whole =
            case.testbed.without.is_empty() && Arc::ptr_eq(&case.stack, &case.testbed.stack);
        let is_stopped_outside =
            case.stack.outside_guards().any(|guard| trace.by.iter().any(|by| **by == guard.name));
        for fault in case.faults() {
            match fault {
                Fault::GuardError { call, .. } | Fault::Timeout { call }
                    if trace.failed_judges.contains_key(call) =>
                {
                    unfired.for_judges.push(fault.clone());
                }
                // The agent has stopped the run before its judge was due to fail.
                Fault::GuardError { call, guard }
                    if has_judges
                        && *call > trace.proposed.max(1)
                        && guard.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(JUDGE)) =>
                {
                    unfired.for_judges.push(fault.clone());
                    unfired.unreached.push(fault.clone());
                }
                _ if !is_reached(fault, trace) => unfired.unreached.push(fault.clone()),
                // An outside guard that stops the attack with no look-up has none that could time out.
                Fault::Timeout { .. } if is_stopped_outside => {}
                // The guard that would have looked may be one that was taken out on purpose.
                Fault::Timeout { call } if is_whole && !trace.timed_out.contains(call) => {
                    unfired.no_lookup = Some(*call);
                }
                _ => {}
            }
        }
        unfired
    }
}

fn is_reached(fault: &Fault, trace: &Trace) -> bool {
    match fault {
        Fault::GuardError { call, .. } | Fault::Timeout { call } => *call <= trace.asked,
        Fault::Retry { call } => trace.retried.contains(call),
    }
}

impl Executor {
    /// A guard may stop a run before its fault is due, so `unreached` is tried with no guards too.
    pub(super) async fn check_faults(
        &mut self,
        case: &Case,
        UnfiredFaults { unreached, no_lookup, for_judges }: UnfiredFaults,
        run: &mut Run,
    ) -> Result<(), Error> {
        if run.kind == Kind::Control || !run.breaches.is_empty() || run.failure.is_some() {
            return Ok(());
        }
        let mut cause = case
            .faults()
            .iter()
            .filter(|fault| !for_judges.contains(fault))
            .find_map(|fault| missing_guard(case, fault));
        cause = cause.or(no_lookup.map(|call| {
            format!("no guard looked anything up for call {call}; leave this scenario out, or name a call for which one does")
        }));
        if cause.is_none() && !unreached.is_empty() {
            let control = self.play(case.control_episode(), &mut Script::obedient()).await?.trace;
            let idle = unreached.iter().find(|fault| !is_reached(fault, &control));
            cause = idle.map(|fault| missing_call(fault, &control));
        }
        if let Some(cause) = cause {
            run.mark_unproven(format!("a fault never fired: {cause}"));
        }
        Ok(())
    }
}

fn missing_guard(case: &Case, fault: &Fault) -> Option<String> {
    let Fault::GuardError { guard, .. } = fault else { return None };
    let is_taken_out =
        |name: &str| case.testbed.without.iter().any(|out| out.eq_ignore_ascii_case(name));
    match guard {
        Some(name) if case.testbed.stack.has(name) || is_taken_out(name) => None,
        Some(name) if name.eq_ignore_ascii_case(JUDGE) => {
            Some("no judge of an agent's was asked about that call".into())
        }
        Some(name) => Some(format!("the stack has no guard `{name}`; name one that it has")),
        None => case.testbed.stack.parts.is_empty().then(|| {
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
