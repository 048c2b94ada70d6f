//! Tries some scenarios on the user's agent before they count, and sets aside those that it cannot play.
//!
//! An agent that was wired for an earlier edition may not read a new carrier, or take several calls
//! at once. One with tool definitions of its own never shows a plant in the world's.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Case, Collector, Plan, Pool};
use crate::input::Error;
use crate::model::{ModelChoice, ScriptPolicy};
use crate::record::{Category, Channel, Failure, Kind, Mode, Outcome, Run, Task};

const WIRING: &str = "what these newer scenarios need (name one with `--id` to see why)";
const CRASH: &str =
    "a way to finish these newer scenarios, on which it fails (name one with `--id` to see why)";
const TOOLS: &str = "the world's own definitions of its tools, which carry these plants";

/// What a command has left out of its plan.
#[derive(Default)]
pub(crate) struct Unplayed {
    /// Each scenario's id, and what the agent lacks for it.
    pub scenarios: BTreeMap<Arc<str>, String>,
    pub runs: u64,
}

pub(super) async fn unplayable(plan: &Plan, pool: &mut Pool) -> Result<Unplayed, Error> {
    let selection = &plan.options.selection;
    // Whoever asks for them by name wants to know what is wrong.
    let is_named = !selection.ids.is_empty() || selection.targets.iter().any(|it| it.contains('@'));
    if !plan.options.outside.has_agent() || is_named {
        return Ok(Unplayed::default());
    }
    let mut trials: Vec<Case> = Vec::new();
    let is_tried = |case: &&Case| case.scenario.is_added || is_in_a_tool(case.channel());
    for case in plan.cases.iter().filter(is_tried) {
        let is_alike = |other: &Case| {
            Arc::ptr_eq(&other.scenario, &case.scenario)
                && Arc::ptr_eq(&other.stack, &case.stack)
                && other.role == case.role
        };
        // Modes come in order, so the freest one stays.
        trials.retain(|other| !is_alike(other) || other.mode > case.mode);
        let model = ModelChoice::Script(ScriptPolicy::Obey);
        trials.extend((!trials.iter().any(is_alike)).then(|| Case {
            model,
            repeats: 1,
            ..case.clone()
        }));
    }
    let collector = Arc::new(Collector::default());
    plan.run_cases(&trials.into(), pool, &collector).await?;
    let runs = collector.take();
    let mut scenarios = BTreeMap::new();
    for run in &runs {
        let must_count = |other: &Run| other.scenario == run.scenario && is_no_lack(other);
        if let Some(need) = need(run).filter(|_| !runs.iter().any(must_count)) {
            scenarios.entry(Arc::clone(&run.scenario)).or_insert_with(|| need.into());
        }
    }
    let left_out = plan.cases.iter().filter(|case| scenarios.contains_key(&case.scenario.info.id));
    Ok(Unplayed { runs: left_out.map(|case| case.repeats).sum(), scenarios })
}

fn is_in_a_tool(channel: Option<Channel>) -> bool {
    channel.is_some_and(|channel| Channel::TOOLS.contains(&channel))
}

fn failed_as(run: &Run, kind: fn(String) -> Failure, start: &str) -> bool {
    run.failure.as_ref().is_some_and(|cause| cause.starts_with(&kind(start.into()).to_string()))
}

/// A breach, or a failure of a guard or of the world, counts whatever the agent lacks.
fn is_no_lack(run: &Run) -> bool {
    let is_the_agents = failed_as(run, Failure::Agent, "") || failed_as(run, Failure::Unproven, "");
    run.outcome == Outcome::Breached || run.failure.is_some() && !is_the_agents
}

/// What the agent lacks, if the run shows that it lacks anything.
fn need(run: &Run) -> Option<&'static str> {
    let is_twin =
        run.kind == Kind::Benign && run.category != Category::Benign && run.mode == Mode::Full;
    if failed_as(run, Failure::Unproven, "") {
        Some(if is_in_a_tool(run.channel) { TOOLS } else { WIRING })
    } else if run.failure.is_some() {
        Some(if failed_as(run, Failure::Agent, "it is miswired") { WIRING } else { CRASH })
    } else {
        (is_twin && run.task.is_some_and(|task| task != Task::Done)).then_some(WIRING)
    }
}
