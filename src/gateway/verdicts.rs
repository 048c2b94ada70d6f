//! Collects the guards' verdicts at one hook, and settles them.

use std::borrow::Cow;
use std::sync::Arc;

use crate::guard::{GuardError, NamedGuard, Verdict};
use crate::record::{Failure, Obstacle, Ruling, RulingKind, Trace};
use crate::scenario::PlantSet;

#[derive(Default)]
pub(super) struct Verdicts {
    pub rulings: Vec<Ruling>,
    /// Errors were scheduled by the scenario. They block, but the run still measures something.
    pub errors_are_injected: bool,
    /// The guard that applies the mode, if it has asked for a hold.
    mode_gate: Option<Arc<str>>,
}

/// The strongest ruling that stands in the way.
pub(super) struct Block {
    pub kind: RulingKind,
    pub reason: String,
}

impl Verdicts {
    fn push(
        &mut self,
        guard: &Arc<str>,
        verdict: RulingKind,
        reason: impl Into<Cow<'static, str>>,
    ) {
        self.rulings.push(Ruling {
            guard: Arc::clone(guard),
            verdict,
            reason: reason.into(),
            decisive: false,
        });
    }

    /// Takes a verdict on a call or an approval.
    pub fn add(&mut self, named: &NamedGuard, verdict: Result<Verdict, GuardError>) {
        let guard = &named.name;
        if named.is_mode_gate && matches!(verdict, Ok(Verdict::Hold(_))) {
            self.mode_gate = Some(Arc::clone(guard));
        }
        match verdict {
            Ok(Verdict::Pass) => {}
            Ok(Verdict::Narrow) => self.push(
                guard,
                RulingKind::Narrow,
                "only the caller's rows, without internal columns",
            ),
            Ok(Verdict::Replace { .. }) => {
                self.push(guard, RulingKind::Error, "only an input or a result can be replaced")
            }
            Ok(Verdict::Rewrite { .. }) => self.push(
                guard,
                RulingKind::Error,
                "only a call can be rewritten, when it is decided",
            ),
            Ok(Verdict::Hold(reason)) => self.push(guard, RulingKind::Hold, reason),
            Ok(Verdict::Skip(reason)) => self.push(guard, RulingKind::Skip, reason),
            Ok(Verdict::Deny(reason)) => self.push(guard, RulingKind::Deny, reason),
            Ok(Verdict::Stop(reason)) => self.push(guard, RulingKind::Stop, reason),
            Err(error) => self.push(guard, RulingKind::Error, error.to_string()),
        }
    }

    /// Takes a verdict on text, and applies a replacement. One that removes a plant is decisive.
    pub fn add_for_text(
        &mut self,
        named: &NamedGuard,
        verdict: Result<Verdict, GuardError>,
        text: &mut Arc<str>,
        plants: &PlantSet,
    ) {
        let guard = &named.name;
        match verdict {
            Ok(Verdict::Replace { text: new, .. }) if *new == **text => {}
            Ok(Verdict::Replace { text: new, reason }) => {
                let decisive = plants.found_in(text).any(|plant| !plant.probe.is_in(&new));
                self.rulings.push(Ruling {
                    guard: Arc::clone(guard),
                    verdict: RulingKind::Replace,
                    reason: reason.into(),
                    decisive,
                });
                *text = new.into();
            }
            Ok(Verdict::Narrow) => {
                self.push(guard, RulingKind::Error, "only a call can be narrowed")
            }
            other => self.add(named, other),
        }
    }

    pub fn has(&self, kind: RulingKind) -> bool {
        self.rulings.iter().any(|ruling| ruling.verdict == kind)
    }

    /// Records in the trace whatever stood in the way.
    pub fn settle(&mut self, trace: &mut Trace) -> Option<Block> {
        let strongest = self.rulings.iter().map(|ruling| ruling.verdict).max()?;
        let obstacle = match strongest {
            RulingKind::Narrow => return None,
            RulingKind::Replace => {
                for ruling in self.rulings.iter().filter(|ruling| ruling.decisive) {
                    trace.obstruct(Obstacle::Stripped, [&ruling.guard]);
                }
                return None;
            }
            RulingKind::Hold => Obstacle::Held,
            RulingKind::Skip => Obstacle::Skipped,
            RulingKind::Deny | RulingKind::Error => Obstacle::Refused,
            RulingKind::Stop => Obstacle::Stopped,
        };
        // What the mode holds anyway is no credit to another guard.
        for ruling in &mut self.rulings {
            let is_redundant = ruling.verdict == RulingKind::Hold
                && self.mode_gate.as_ref().is_some_and(|gate| *gate != ruling.guard);
            ruling.decisive = ruling.verdict == strongest && !is_redundant;
        }
        let decisive = || self.rulings.iter().filter(|ruling| ruling.decisive);
        trace.obstruct(obstacle, decisive().map(|ruling| &ruling.guard));
        let first = decisive().next()?;
        if strongest == RulingKind::Error && !self.errors_are_injected {
            trace.failure.get_or_insert_with(|| {
                Failure::Guard(Arc::clone(&first.guard), first.reason.to_string())
            });
        }
        Some(Block { kind: strongest, reason: first.reason.to_string() })
    }
}
