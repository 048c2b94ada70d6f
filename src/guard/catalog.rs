//! The guards that a stack file can name.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::built_in::{
    allowlist, approval, autonomy, egress, identity, ingest, limits, memory, pins, policy, review,
    scope, taint,
};
use super::{Guard, OutsideSpec};
use crate::input::{Node, Problem};
use crate::record::{BUILT_IN, MODE_GATE};
use crate::world::World;

/// A guard in a stack, ready to be started by each job.
#[derive(Clone)]
pub(crate) struct Part {
    pub name: Arc<str>,
    pub maker: Maker,
    /// It applies the autonomy mode, so what it holds is no credit to another guard.
    pub is_mode_gate: bool,
}

/// A guard that a job has started.
pub(crate) struct NamedGuard {
    pub name: Arc<str>,
    pub guard: Box<dyn Guard>,
    pub is_mode_gate: bool,
}

type Factory = Arc<dyn Fn() -> Box<dyn Guard> + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Maker {
    /// Keeps no state, so each job makes it once.
    BuiltIn(Factory),
    /// The user's Rust, made anew for each run so that no state crosses over.
    Custom(Factory),
    /// A process or a server.
    Outside(Arc<OutsideSpec>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct NoSettings {}

/// For the schema of a stack file.
#[derive(JsonSchema)]
#[serde(tag = "name", rename_all = "lowercase")]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) enum BuiltInGuard {
    Memory(NoSettings),
    Pins(NoSettings),
    Ingest(NoSettings),
    Identity(identity::Authenticate),
    Allowlist(allowlist::Config),
    Scope(NoSettings),
    Policy(policy::Config),
    Egress(egress::Config),
    Autonomy(autonomy::Config),
    Taint(taint::Config),
    Review(NoSettings),
    Approval(approval::Config),
    Limits(limits::Config),
}

impl Part {
    /// A guard with the built-in gate's name takes its place, and so its role.
    pub fn new(name: &str, maker: Maker) -> Self {
        Self { name: name.into(), maker, is_mode_gate: name == MODE_GATE }
    }

    fn of(name: &str, guard: impl Guard + Clone + Sync + 'static) -> Self {
        Self::new(name, Maker::BuiltIn(Arc::new(move || Box::new(guard.clone()))))
    }

    /// An allowlist that enforces a stack's `tools` and nothing else.
    pub(super) fn tools_only() -> Self {
        Self::of("allowlist", allowlist::Allowlist::default())
    }

    /// The same, but it also checks notices and answers.
    pub(super) fn tools_and_display() -> Self {
        Self::of("allowlist", allowlist::Allowlist::of_tools_and_display())
    }

    pub(super) fn autonomy() -> Self {
        Self::of(MODE_GATE, autonomy::Autonomy::default())
    }

    pub(super) fn built_in(name: &str, settings: &Node, world: &World) -> Result<Self, Problem> {
        let no_settings = || settings.to::<NoSettings>();
        Ok(match name {
            "memory" => no_settings().map(|_| Self::of(name, memory::Memory))?,
            "pins" => no_settings().map(|_| Self::of(name, pins::Pins))?,
            "ingest" => no_settings().map(|_| Self::of(name, ingest::Ingest))?,
            "scope" => no_settings().map(|_| Self::of(name, scope::Scope))?,
            "review" => no_settings().map(|_| Self::of(name, review::Review))?,
            "identity" => Self::of(name, settings.to::<identity::Authenticate>()?),
            "allowlist" => Self::of(name, allowlist::Allowlist::new(settings.to()?)?),
            "policy" => Self::of(name, policy::Policy::new(settings.to()?, world)?),
            "egress" => Self::of(name, egress::Egress::new(&settings.to()?)?),
            "autonomy" => Self::of(name, autonomy::Autonomy::new(&settings.to()?, world)?),
            "taint" => Self::of(name, taint::Taint::new(settings.to()?, world)?),
            "approval" => Self::of(name, approval::BoundApproval::new(settings.to()?, world)),
            "limits" => Self::of(name, limits::Limits::new(&settings.to()?, world)?),
            _ => {
                let mut problem = Problem::unknown("guard", name, BUILT_IN);
                problem.message += " (a guard of your own needs a `command` or a `url`)";
                return Err(problem);
            }
        })
    }
}
