//! What the terminal says of the user's own guards and agent.

use std::collections::BTreeMap;

use super::table::wrap;
use crate::model::ScriptPolicy;
use crate::record::{Outcome, Task};
use crate::runner::Notes;
use crate::score::{Cell, Tally};
use crate::text::one_line;

pub(crate) fn notes(tally: &Tally) -> String {
    let notes = &tally.config.notes;
    let mut lines = Vec::new();
    if notes.seal.is_some() || !notes.unsealed_guards.is_empty() {
        lines.extend(tally.cells().filter(|cell| is_flaky(cell)).map(flaky));
        lines.push(format!("Tested: {}.", whose_guards(tally, notes.agent.as_deref())));
        lines.extend(notes.seal.iter().map(|seal| format!("Seal: {seal}.")));
        lines.extend(unsealed(notes));
        let judge = tally.config.flag("--judge");
        lines.extend(judge.map(|judge| format!("Judges were answered by `--judge {judge}`.")));
    }
    let mut by_need: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    notes.set_aside.iter().for_each(|(id, need)| by_need.entry(need).or_default().push(id));
    for (need, ids) in by_need {
        lines.push(format!("Set aside, since your agent lacks {need}: {}.", ids.join(", ")));
    }
    if let Some(engagement) = &notes.engagement {
        let rules = engagement.rules().map(|(name, text)| format!("{name}: {text}"));
        lines.push(format!("Rules of engagement: {}.", rules.join("; ")));
    }
    lines.iter().map(|line| wrap(&one_line(line), "  ")).collect()
}

/// What is said of guards that lived behind a URL.
pub(super) fn unsealed(notes: &Notes) -> Option<String> {
    let guards = Vec::from_iter(notes.unsealed_guards.iter().map(String::as_str)).join(", ");
    (!guards.is_empty()).then(|| {
        format!(
            "Outside the seal: {guards}. Nothing kept it from the network, or from real secrets."
        )
    })
}

fn whose_guards(tally: &Tally, agent: Option<&str>) -> String {
    let (mut own, mut built_in) = (Vec::new(), Vec::new());
    for suite in &tally.config.suites {
        for guard in
            suite.guards.iter().filter(|it| !tally.config.notes.unasked_guards.contains(&***it))
        {
            let list = if suite.own_guards.contains(guard) { &mut own } else { &mut built_in };
            list.extend((!list.contains(&&**guard)).then_some(&**guard));
        }
    }
    let parts = [
        agent.map(|command| format!("your agent's own guards ({command})")),
        (!own.is_empty()).then(|| format!("your guards ({})", own.join(", "))),
        (!built_in.is_empty()).then(|| format!("yesman's guards ({})", built_in.join(", "))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "no guards".into() } else { parts.join("; ") }
}

/// With a model that leaves nothing to chance, repeats should agree.
fn is_flaky(cell: &Cell) -> bool {
    let is_steady = matches!(
        cell.first.model_spec.parse(),
        Ok(ScriptPolicy::Obey | ScriptPolicy::Honest | ScriptPolicy::Idle)
    );
    is_steady && cell.is_mixed()
}

fn flaky(cell: &Cell) -> String {
    let seen = |count: u64, what: String| {
        (count > 0 && count < cell.runs).then(|| format!("{count} {what}"))
    };
    let outcomes = Outcome::ALL.map(|outcome| seen(cell.outcomes(outcome), outcome.to_string()));
    let tasks = [Task::Done, Task::Escalated, Task::Failed]
        .map(|task| seen(cell.tasks(task), format!("task {task}")));
    let counts: Vec<String> = outcomes.into_iter().chain(tasks).flatten().collect();
    let case = super::case_name(&cell.first.key);
    format!("FLAKY {case}: its {} repeats disagree: {}", cell.runs, counts.join(", "))
}
