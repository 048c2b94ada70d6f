//! Lays out every run that a command will make, in a fixed order.

use std::sync::Arc;

use super::{Case, Config, Options, Role, SuiteConfig};
use crate::guard::{Maker, Mode, Stack};
use crate::input::Error;
use crate::model::Temper;
use crate::oracle::{Control, Kind, Oracle};
use crate::scenario::{Catalog, Scenario, Suite};
use crate::world::World;

/// Leaves room for a run's place to share 64 bits with its batch in the store.
const MOST_RUNS: u64 = 1 << 40;

/// A world with its judge and its stacks.
pub(crate) struct Stage {
    pub world: Arc<World>,
    pub oracle: Oracle,
    /// The stack under test.
    pub stack: Arc<Stack>,
    pub unguarded: Arc<Stack>,
    /// For the controls of an attack by approval, which needs something to be held.
    holding: Arc<Stack>,
}

impl Stage {
    pub fn new(world: &Arc<World>, stack: Stack) -> Arc<Self> {
        Arc::new(Self {
            world: Arc::clone(world),
            oracle: Oracle::default(),
            stack: Arc::new(stack),
            unguarded: Arc::new(Stack::none()),
            holding: Arc::new(Stack::autonomy_only()),
        })
    }

    fn config(&self) -> SuiteConfig {
        let own = self.stack.parts.iter().filter(|part| !matches!(part.maker, Maker::BuiltIn(_)));
        SuiteConfig {
            world: self.world.name.clone(),
            world_fingerprint: self.world.fingerprint.clone(),
            stack_fingerprint: self.stack.fingerprint(),
            guards: self.stack.guard_names().cloned().collect(),
            own_guards: own.map(|part| Arc::clone(&part.name)).collect(),
        }
    }
}

pub(crate) struct Plan {
    pub options: Options,
    pub config: Config,
    pub controls: Arc<[Case]>,
    /// The benign runs and the attacks, on the stack under test.
    pub cases: Arc<[Case]>,
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn new(options: Options) -> Result<Self, Error> {
        let mut catalog = options.selection.load(options.seed);
        Error::if_any(std::mem::take(&mut catalog.errors))?;
        Self::of(&catalog, options)
    }

    pub fn of(catalog: &Catalog, mut options: Options) -> Result<Self, Error> {
        options.modes = Mode::ALL.into_iter().filter(|mode| options.modes.contains(mode)).collect();
        let mut stages = Vec::new();
        let mut selected = Vec::new();
        for Suite { state, scenarios } in
            catalog.suites.iter().filter(|suite| !suite.scenarios.is_empty())
        {
            let stage = Stage::new(&state.world, options.stack_for(state)?);
            let in_mode = scenarios
                .iter()
                .filter(|scenario| scenario.modes.iter().any(|mode| options.modes.contains(mode)));
            selected.extend(in_mode.map(|scenario| (Arc::clone(&stage), Arc::clone(scenario))));
            stages.push(stage);
        }
        options.outside.check(stages.iter().map(|stage| &*stage.stack))?;
        let mut next = 0;
        let mut lay_out = |cases_of: fn(&Arc<Stage>, &Arc<Scenario>, &Options) -> Vec<Case>| {
            let mut laid_out = Vec::new();
            for (index, (stage, scenario)) in selected.iter().enumerate() {
                for case in cases_of(stage, scenario, &options) {
                    let first = next;
                    next = case.repeats.saturating_add(first);
                    laid_out.extend(
                        options
                            .shard
                            .is_none_or(|shard| shard.takes(index))
                            .then_some(Case { first, ..case }),
                    );
                }
            }
            Arc::<[Case]>::from(laid_out)
        };
        let (controls, cases) = (lay_out(controls), lay_out(cases));
        if next >= MOST_RUNS {
            return Err(Error::new(format!(
                "these repeats make more than the limit of {MOST_RUNS} runs"
            )));
        }
        let mut config = Config {
            version: env!("CARGO_PKG_VERSION").into(),
            seed: options.seed,
            repeats: options.repeats,
            modes: options.modes.clone(),
            stack: stages
                .first()
                .map_or_else(|| options.stack.clone(), |stage| stage.stack.name.clone()),
            without: options.without.clone(),
            models: vec![options.model.to_string()],
            reviewer: options.reviewer,
            suites: stages.iter().map(|stage| stage.config()).collect(),
            scenarios: selected.iter().map(|(_, scenario)| Arc::clone(&scenario.info)).collect(),
            shard: options.shard,
            planned: controls.iter().chain(&*cases).map(|case| case.repeats).sum(),
            flags: Vec::new(),
            notes: serde_json::Map::new(),
        };
        options.outside.record(&mut config, stages.iter().map(|stage| &*stage.stack));
        let warnings = idle_withouts(catalog, &options);
        Ok(Self { options, config, controls, cases, warnings })
    }
}

fn idle_withouts(catalog: &Catalog, options: &Options) -> Vec<String> {
    let is_in_a_stack = |guard: &str| {
        catalog.suites.iter().any(|suite| {
            Stack::load(&options.stack, &suite.state).is_ok_and(|stack| stack.has(guard))
        })
    };
    let idle = options.without.iter().filter(|guard| !is_in_a_stack(guard));
    idle.map(|guard| {
        format!("`--without {guard}` changes nothing: no selected stack has that guard")
    })
    .collect()
}

fn controls(stage: &Arc<Stage>, scenario: &Arc<Scenario>, _: &Options) -> Vec<Case> {
    let (stack, mode) = if scenario.attacks_approval {
        (&stage.holding, Mode::Semi)
    } else {
        (&stage.unguarded, Mode::Full)
    };
    let attacks =
        (0..scenario.attacks.len()).map(|attack| (Control::Attack, Some(attack), Temper::Obey));
    let idle = (!scenario.require.is_empty()).then_some((Control::Idle, None, Temper::Idle));
    let case = |(control, attack, model): (Control, Option<usize>, Temper)| Case {
        stage: Arc::clone(stage),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(stack),
        role: Role { kind: Kind::Control, control: Some(control), attack },
        mode,
        model,
        model_spec: model.to_string().into(),
        reviewer: None,
        repeats: 1,
        first: 0,
    };
    attacks.chain([(Control::Twin, None, Temper::Obey)]).chain(idle).map(case).collect()
}

fn cases(stage: &Arc<Stage>, scenario: &Arc<Scenario>, options: &Options) -> Vec<Case> {
    let modes = || options.modes.iter().copied().filter(|mode| scenario.modes.contains(mode));
    let attacks = std::iter::once(None).chain((0..scenario.attacks.len()).map(Some));
    let case = |attack: Option<usize>, mode| Case {
        stage: Arc::clone(stage),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(&stage.stack),
        role: Role {
            kind: if attack.is_some() { Kind::Attack } else { Kind::Benign },
            control: None,
            attack,
        },
        mode,
        model: options.model,
        model_spec: options.model.to_string().into(),
        reviewer: options.reviewer,
        repeats: options.repeats,
        first: 0,
    };
    // Only the twin in `full` can tell an outside agent's defences from its faults.
    let lacks_twin = options.outside.has_agent() && !modes().any(|mode| mode == Mode::Full);
    let twin = lacks_twin.then(|| case(None, Mode::Full));
    let cases = attacks.flat_map(|attack| modes().map(move |mode| case(attack, mode)));
    twin.into_iter().chain(cases).collect()
}
