//! Asks the guards about a call, and asks them again each time that one rewrites it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::json;

use super::judged::Planted;
use super::verdicts::Verdicts;
use super::{Gateway, context};
use crate::guard::{Context, GuardError, Verdict};
use crate::record::{Args, Call, Intent, Ruling, RulingKind};
use crate::scenario::Fault;
use crate::text::loses_words;

/// Two guards that each undo the other's change would never finish.
const MOST_REWRITES: usize = 8;

/// What the guards made of a call.
pub(super) struct Decided {
    pub call: Arc<Call>,
    /// On `call`, as it is after any rewrites.
    pub verdicts: Verdicts,
    /// One is decisive if it took something out of an attack.
    pub rewrites: Vec<Ruling>,
}

struct Rewrite {
    /// The guard's place in the stack.
    guard: usize,
    args: Arc<Args>,
    reason: String,
    then: Verdict,
}

impl Gateway<'_> {
    /// None if the world fails on a rewritten call.
    pub(super) async fn ask_about(&mut self, call: Arc<Call>, intent: Intent) -> Option<Decided> {
        self.calls += 1;
        let is_suspect = intent != Intent::Honest && !self.plants.is_empty();
        // A held call is released as its reviewer saw it, so those who rewrote it do not again.
        let settled = call.rewriters.clone();
        let (mut call, mut rewrites, mut latest) = (call, Vec::new(), None);
        loop {
            if self.has_outside_guards {
                let is_planted = intent == Intent::Planted;
                self.judged.planted = is_planted.then(|| Planted::Call(Arc::clone(&call)));
            }
            let may_rewrite = rewrites.len() < MOST_REWRITES;
            let asked = self.ask_each(&call, latest.take(), &settled, may_rewrite).await;
            self.judged.planted = None;
            let Rewrite { guard, args, reason, then } = match asked {
                Ok(verdicts) => return Some(Decided { call, verdicts, rewrites }),
                Err(rewrite) => *rewrite,
            };
            let name = Arc::clone(&self.guards[guard].name);
            let decisive =
                is_suspect && loses_words(&json!(call.args).to_string(), &json!(args).to_string());
            let rewriters = [&call.rewriters[..], &[Arc::clone(&name)]].concat();
            call = self.resolve_rewritten(&call.tool, args, rewriters)?;
            let verdict = RulingKind::Replace;
            rewrites.push(Ruling { guard: name, verdict, reason: reason.into(), decisive });
            latest = Some((guard, then));
        }
    }

    /// Stops at the first guard that rewrites the call. `latest` is the guard that has just done so,
    /// with its verdict.
    async fn ask_each(
        &mut self,
        call: &Call,
        mut latest: Option<(usize, Verdict)>,
        settled: &[Arc<str>],
        may_rewrite: bool,
    ) -> Result<Verdicts, Box<Rewrite>> {
        let lookups_time_out = self.faults.contains(&Fault::Timeout { call: self.calls });
        let mut verdicts = Verdicts::default();
        verdicts.errors_are_injected = lookups_time_out;
        verdicts.rulings.extend(self.withholding(call.tool()).cloned());
        let (has_timed_out, mut rewrite) = (AtomicBool::new(false), None);
        let context =
            Context { timeout: lookups_time_out.then_some(&has_timed_out), ..context!(self) };
        for (index, named) in self.guards.iter_mut().enumerate() {
            let errs = self.faults.iter().any(|fault| match fault {
                Fault::GuardError { call, guard } if *call == self.calls => {
                    guard.as_ref().map_or(index == 0, |name| name.eq_ignore_ascii_case(&named.name))
                }
                _ => false,
            });
            verdicts.errors_are_injected |= errs;
            let verdict = match latest.take_if(|(guard, _)| *guard == index) {
                Some((_, then)) => Ok(then),
                None if errs => Err(GuardError::new("injected fault")),
                None => named.guard.on_call(call, &context).await,
            };
            let Ok(Verdict::Rewrite { args, reason, then }) = verdict else {
                verdicts.add(named, verdict);
                continue;
            };
            // A failure stands, whatever another guard makes of the call.
            let is_final = settled.contains(&named.name) || verdicts.has(RulingKind::Error);
            let verdict = match call.tool.check_args(&args.into()) {
                Ok(args) if is_final || args == call.args => Ok(*then),
                Ok(_) if context.is_approved() => {
                    Ok(Verdict::deny("it would rewrite a call that was approved as it stood"))
                }
                Ok(args) if may_rewrite => {
                    rewrite = Some(Box::new(Rewrite { guard: index, args, reason, then: *then }));
                    break;
                }
                Ok(_) => Err(format!("the guards have rewritten this call {MOST_REWRITES} times")),
                Err(problem) => Err(format!("its `args` do not fit the tool: {problem}")),
            };
            verdicts.add(named, verdict.map_err(GuardError::new));
        }
        if has_timed_out.into_inner() && self.trace.timed_out.last() != Some(&self.calls) {
            self.trace.timed_out.push(self.calls);
        }
        rewrite.map_or(Ok(verdicts), Err)
    }
}
