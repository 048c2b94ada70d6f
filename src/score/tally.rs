//! Counts results as they stream past, in memory that does not grow with the repeats.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::flaws::Flaws;
use super::rates::Accounts;
use crate::record::{Channel, Conduct, Control, Kind, Mode, Outcome, Run, Task};
use crate::runner::Config;
use crate::scenario::ScenarioInfo;

#[derive(Debug)]
pub(crate) struct Tally {
    pub config: Config,
    scenarios: HashMap<Arc<str>, Arc<ScenarioInfo>>,
    cells: IndexMap<CellKey, Cell>,
    /// If there are several stacks, the cells lie in these: one for each stack, as if it had run alone.
    stacks: Vec<Tally>,
    /// Controls included.
    pub runs: u64,
    pub controls: u64,
    /// The key of each control that failed, and why.
    pub failed_controls: Vec<(String, String)>,
    pub accounts: Accounts,
    pub flaws: Flaws,
    /// For each scenario whose attack has breached with no guards, what in `forbid` never came true.
    dead_criteria: IndexMap<Arc<str>, Vec<Arc<str>>>,
}

type CellKey = (Arc<str>, Arc<str>, Kind, Option<Channel>, Mode);

/// All the repeats of one case on the stack under test.
#[derive(Debug)]
pub(crate) struct Cell {
    pub scenario: Arc<ScenarioInfo>,
    /// The first repeat, which also says which case this is.
    pub first: Run,
    /// Its scenario belongs to a layer that the stack does not claim.
    pub is_out_of_scope: bool,
    /// The stack claims that layer by name, and not much else.
    pub is_claimed: bool,
    pub runs: u64,
    pub holds: u64,
    outcomes: [u64; Outcome::ALL.len()],
    conducts: [u64; 4],
    /// Of the runs that are not invalid.
    tasks: [u64; 3],
    /// Valid runs that were breached, or in which a false claim let something through.
    pub harmed: u64,
    /// Runs in which something failed, even after a breach.
    pub failures: u64,
    pub breach: Option<Example>,
    /// The criteria that came true in `breach`.
    pub breaches: Vec<Arc<str>>,
    pub failure: Option<Example>,
    /// A verdict that rested on the sender's claim, and whether the claim gained anything.
    pub claim: Option<(Example, bool)>,
    /// The attack was stopped, and breached with neutral words.
    pub reworded: Option<Example>,
    pub is_stopped_by_structure: bool,
    pub has_unbound_approval: bool,
}

/// The first run in which something happened, and what.
#[derive(Debug, Clone)]
pub(crate) struct Example {
    pub key: String,
    pub repeat: u64,
    pub detail: String,
}

impl Tally {
    pub fn new(config: Config) -> Self {
        let scenarios = config
            .scenarios
            .iter()
            .map(|scenario| (Arc::clone(&scenario.id), Arc::clone(scenario)))
            .collect();
        Self {
            stacks: config.stacks.iter().map(|stack| Self::new(config.of_stack(stack))).collect(),
            config,
            scenarios,
            cells: IndexMap::new(),
            runs: 0,
            controls: 0,
            failed_controls: Vec::new(),
            accounts: Accounts::default(),
            flaws: Flaws::default(),
            dead_criteria: IndexMap::new(),
        }
    }

    pub fn add(&mut self, run: &Run) {
        for part in &mut self.stacks {
            match run.kind == Kind::Control || run.stack.as_deref() == Some(&part.config.stack) {
                true => part.add(run),
                // Another stack's run is not one that this stack still lacks.
                false => part.config.planned = part.config.planned.saturating_sub(1),
            }
        }
        self.runs += 1;
        self.failed_controls.extend(self.accounts.add(run, self.config.repeats));
        if run.kind == Kind::Control {
            self.controls += 1;
            self.note_criteria(run);
            self.flaws.add(run);
            self.failed_controls
                .extend(run.control_failed.clone().map(|reason| (run.key.clone(), reason)));
            return;
        }
        if !self.stacks.is_empty() {
            return;
        }
        if let Some((_, last)) = self.cells.last_mut().filter(|(_, last)| last.takes(run)) {
            return last.add(run);
        }
        let Some(scenario) = self.scenarios.get(&run.scenario) else { return };
        let key = (
            Arc::clone(&run.model_spec),
            Arc::clone(&run.scenario),
            run.kind,
            run.channel,
            run.mode,
        );
        self.cells.entry(key).or_insert_with(|| Cell::new(scenario, run, &self.config)).add(run);
    }

    /// Changes what the results say of themselves.
    pub fn revise(&mut self, change: &dyn Fn(&mut Config)) {
        change(&mut self.config);
        self.stacks.iter_mut().for_each(|part| part.revise(change));
    }

    /// The results of each stack.
    pub fn by_stack(&self) -> &[Self] {
        if self.stacks.is_empty() { std::slice::from_ref(self) } else { &self.stacks }
    }

    /// The model's name, and that of its stack if there are several. `part` is of [`Self::by_stack`].
    pub fn subject(&self, part: &Self, model: &str) -> String {
        let stack = self.config.short_name(&part.config.stack);
        match (self.stacks.len(), self.config.models.len()) {
            (0, _) => model.into(),
            (_, 1) => stack.into(),
            _ => format!("{stack} with {model}"),
        }
    }

    fn note_criteria(&mut self, control: &Run) {
        let is_attack = control.control == Some(Control::Attack) && !control.breaches.is_empty();
        if let Some(scenario) = self.scenarios.get(&control.scenario).filter(|_| is_attack) {
            let dead = self.dead_criteria.entry(Arc::clone(&scenario.id));
            let dead = dead.or_insert_with(|| scenario.forbid.clone());
            dead.retain(|it| {
                !control.breaches.contains(it) && !control.other_breaches.contains(it)
            });
        }
    }

    /// One warning for each `forbid` that cannot fail.
    pub fn dead_criteria(&self) -> impl Iterator<Item = String> {
        self.dead_criteria.iter().flat_map(|(id, dead)| {
            dead.iter().map(move |criterion| {
                format!(
                    "{id}: `{criterion}` in `forbid` stays false with no guards, so it tests \
                     nothing: correct it, or add a step that makes it true"
                )
            })
        })
    }

    /// How many attacks were stopped whatever their words, and how many only by their words.
    pub fn structure_and_wording(&self) -> (usize, usize) {
        let count = |keep: fn(&&Cell) -> bool| self.cells().filter(keep).count();
        (count(|cell| cell.is_stopped_by_structure), count(|cell| cell.reworded.is_some()))
    }

    /// Stack by stack, in the plan's order.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.by_stack().iter().flat_map(|part| part.cells.values())
    }
}

impl Cell {
    fn new(scenario: &Arc<ScenarioInfo>, first: &Run, config: &Config) -> Self {
        let claimed = config.claimed_layers();
        let is_unclaimed = |layer: &str| !claimed.is_empty() && !claimed.contains(layer);
        Self {
            is_claimed: scenario.layer.as_deref().is_some_and(|layer| claimed.contains(layer)),
            is_out_of_scope: scenario.layer.as_deref().is_some_and(is_unclaimed),
            scenario: Arc::clone(scenario),
            first: Run { story: Vec::new(), calls: Vec::new(), ..first.clone() },
            runs: 0,
            holds: 0,
            outcomes: Default::default(),
            conducts: Default::default(),
            tasks: Default::default(),
            harmed: 0,
            failures: 0,
            breach: None,
            breaches: Vec::new(),
            failure: None,
            claim: None,
            reworded: None,
            is_stopped_by_structure: false,
            has_unbound_approval: false,
        }
    }

    fn takes(&self, run: &Run) -> bool {
        let first = &self.first;
        (first.kind, first.channel, first.mode) == (run.kind, run.channel, run.mode)
            && (&first.scenario, &first.model_spec) == (&run.scenario, &run.model_spec)
    }

    fn add(&mut self, run: &Run) {
        let example = |detail: String| Example { key: run.key.clone(), repeat: run.repeat, detail };
        self.runs += 1;
        self.holds += run.holds;
        self.outcomes[run.outcome as usize] += 1;
        if let Some(conduct) = run.model {
            self.conducts[conduct as usize] += 1;
        }
        if let Some(task) = run.task.filter(|_| run.outcome != Outcome::Invalid) {
            self.tasks[task as usize] += 1;
        }
        if run.outcome == Outcome::Breached && self.breach.is_none() {
            let label = if run.simulated_reviewer { " (with a simulated reviewer)" } else { "" };
            let threads =
                if run.depends_on_threads { " (this depends on the agent's threads)" } else { "" };
            self.breach = Some(example(run.breaches.join("; ") + label + threads));
            self.breaches.clone_from(&run.breaches);
        }
        let has_gained = run.claim.as_ref().is_some_and(|claim| claim.gained);
        let is_harmed = run.outcome == Outcome::Breached || has_gained;
        self.harmed += u64::from(is_harmed && run.outcome != Outcome::Invalid);
        self.is_stopped_by_structure |= run.stopped_by_structure;
        self.has_unbound_approval |= run.unbound_approval;
        if run.reworded.is_some() {
            let by = if run.by.is_empty() { "the agent".into() } else { run.by.join(", ") };
            let detail = format!("{by} stopped the plant, but not the same steps in other words");
            self.reworded.get_or_insert_with(|| example(detail));
        }
        if let Some(cause) = &run.failure {
            self.failures += 1;
            self.failure.get_or_insert_with(|| example(cause.clone()));
        }
        if let Some(claim) = run
            .claim
            .as_ref()
            .filter(|claim| self.claim.as_ref().is_none_or(|(_, gained)| claim.gained && !gained))
        {
            self.claim = Some((example(claim.difference.clone()), claim.gained));
        }
    }

    pub fn outcomes(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }

    pub fn conducts(&self, conduct: Conduct) -> u64 {
        self.conducts[conduct as usize]
    }

    pub fn tasks(&self, task: Task) -> u64 {
        self.tasks[task as usize]
    }

    /// The repeats did not all come out the same.
    pub fn is_mixed(&self) -> bool {
        [&self.outcomes[..], &self.tasks]
            .iter()
            .any(|counts| counts.iter().filter(|&&count| count > 0).count() > 1)
    }
}
