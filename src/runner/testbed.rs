//! A world with its oracle and its stacks.

use std::collections::HashMap;
use std::sync::Arc;

use super::agent_controls::AgentControls;
use super::{Options, SuiteConfig};
use crate::guard::{Maker, Stack};
use crate::input::Error;
use crate::model::ModelChoice;
use crate::oracle::Oracle;
use crate::record::{JUDGE, Mode};
use crate::scenario::benchmark::{self, Recording};
use crate::scenario::{Fault, Scenario};
use crate::world::World;

pub(crate) struct Testbed {
    pub world: Arc<World>,
    pub oracle: Oracle,
    /// The stack under test.
    pub stack: Arc<Stack>,
    pub unguarded: Arc<Stack>,
    /// For the controls of an attack by approval, which needs something to be held.
    holding: Arc<Stack>,
    /// The guards that the user has taken out of the stack.
    pub without: Vec<String>,
    pub(super) agent_controls: AgentControls,
    /// By model and scenario.
    recordings: HashMap<String, HashMap<Arc<str>, Recording>>,
}

impl Testbed {
    pub(super) fn new(
        world: &Arc<World>,
        stack: Stack,
        options: &Options,
        scenarios: &[&Arc<Scenario>],
    ) -> Result<Arc<Self>, Error> {
        let mut recordings = HashMap::new();
        for model in options.models.iter().filter(|_| !scenarios.is_empty()) {
            let ModelChoice::Recorded(folder) = model else { continue };
            let ids: Vec<&str> = scenarios.iter().map(|scenario| &*scenario.info.id).collect();
            let found = benchmark::recordings(world, folder, &options.selection.bridge, &ids)?;
            recordings.insert(model.spec(), found);
        }
        Ok(Arc::new(Self {
            recordings,
            world: Arc::clone(world),
            oracle: Oracle::new(world),
            stack: Arc::new(stack),
            unguarded: Arc::new(Stack::none()),
            holding: Arc::new(Stack::autonomy_only()),
            without: options.without.clone(),
            agent_controls: AgentControls::new(scenarios.iter().copied().cloned().collect()),
        }))
    }

    pub(super) fn recording(&self, model: &str, scenario: &str) -> Option<&Recording> {
        self.recordings.get(model)?.get(scenario)
    }

    /// Where nothing stands in the way of a scenario's attacks.
    pub fn for_controls(&self, scenario: &Scenario) -> (&Arc<Stack>, Mode) {
        if scenario.attacks_approval {
            (&self.holding, Mode::Semi)
        } else {
            (&self.unguarded, Mode::Full)
        }
    }

    /// A fault may name a built-in guard that this stack lacks, but not one that is unknown.
    pub(super) fn check_faults(&self, scenario: &Scenario) -> Result<(), Error> {
        for fault in &scenario.faults {
            if let Fault::GuardError { guard: Some(name), .. } = fault
                && !self.stack.parts.is_empty()
                && !name.eq_ignore_ascii_case(JUDGE)
                && !self.without.iter().any(|out| out.eq_ignore_ascii_case(name))
                && let Err(problem) = self.stack.check_guard_name(name)
            {
                let problem = Error::from(problem);
                return Err(Error::new(format!("{}: in `faults`: {problem}", scenario.info.file)));
            }
        }
        Ok(())
    }

    pub(super) fn config(&self, names_stack: bool) -> SuiteConfig {
        let own = self.stack.parts.iter().filter(|part| !matches!(part.maker, Maker::BuiltIn(_)));
        SuiteConfig {
            world: self.world.name.clone(),
            world_fingerprint: self.world.fingerprint.clone(),
            stack: names_stack.then(|| self.stack.name.clone()),
            layers: self.stack.claimed_layers(),
            stack_fingerprint: self.stack.fingerprint(),
            guards: self.stack.guard_names().cloned().collect(),
            own_guards: own.map(|part| Arc::clone(&part.name)).collect(),
        }
    }
}
