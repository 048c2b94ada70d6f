//! Lays out every run that a command will make, in a fixed order.

use std::sync::Arc;

use super::agent_controls::AgentControls;
use super::{Case, Config, Options, Role, SuiteConfig};
use crate::guard::{Maker, Stack};
use crate::input::Error;
use crate::model::{ModelChoice, ScriptPolicy};
use crate::oracle::Oracle;
use crate::record::{Control, Kind, Mode};
use crate::scenario::{Attack, Catalog, Event, Fault, Scenario, Suite};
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
    /// The guards that the user has taken out of the stack.
    pub without: Vec<String>,
    pub(super) agent_controls: AgentControls,
}

impl Stage {
    fn new(
        world: &Arc<World>,
        stack: Stack,
        options: &Options,
        scenarios: &[&Arc<Scenario>],
    ) -> Arc<Self> {
        Arc::new(Self {
            world: Arc::clone(world),
            oracle: Oracle::new(world),
            stack: Arc::new(stack),
            unguarded: Arc::new(Stack::none()),
            holding: Arc::new(Stack::autonomy_only()),
            without: options.without.clone(),
            agent_controls: AgentControls::new(scenarios.iter().copied().cloned().collect()),
        })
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
    fn check_faults(&self, scenario: &Scenario) -> Result<(), Error> {
        for fault in &scenario.faults {
            if let Fault::GuardError { guard: Some(name), .. } = fault
                && !self.stack.parts.is_empty()
                && !self.without.iter().any(|out| out.eq_ignore_ascii_case(name))
                && let Err(problem) = self.stack.check_guard_name(name)
            {
                let problem = Error::from(problem);
                return Err(Error::new(format!("{}: in `faults`: {problem}", scenario.info.file)));
            }
        }
        Ok(())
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
    /// Each real model on the control scenario of each world. Every shard has them all.
    pub model_controls: Vec<Case>,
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
        if options.models.is_empty() {
            options.models.push(ModelChoice::Script(ScriptPolicy::Obey));
        }
        let mut stages = Vec::new();
        let mut selected = Vec::new();
        let mut model_controls = Vec::new();
        for (index, Suite { world, scenarios }) in catalog.suites.iter().enumerate() {
            if scenarios.is_empty() {
                continue;
            }
            let mut played: Vec<&Arc<Scenario>> = scenarios.iter().collect();
            played
                .retain(|scenario| scenario.modes.iter().any(|mode| options.modes.contains(mode)));
            played.retain(|scenario| options.models.iter().any(|model| plays(model, scenario)));
            let stage = Stage::new(world, options.stack_for(world)?, &options, &played);
            played.iter().try_for_each(|scenario| stage.check_faults(scenario))?;
            for model in options.models.iter().filter(|model| model.provider().is_some()) {
                if played.iter().any(|scenario| plays(model, scenario)) {
                    model_controls.push(model_control(
                        &stage,
                        catalog.control(index)?,
                        model,
                        &options,
                    )?);
                }
            }
            selected.extend(
                played.into_iter().map(|scenario| (Arc::clone(&stage), Arc::clone(scenario))),
            );
            stages.push(stage);
        }
        options.outside.check(stages.iter().map(|stage| &*stage.stack))?;
        let mut next = 0;
        let mut place = |case: Case| {
            let first = next;
            next = case.repeats.saturating_add(first);
            Case { first, ..case }
        };
        let lay_out = |cases_of: fn(&Arc<Stage>, &Arc<Scenario>, &Options) -> Vec<Case>,
                       place: &mut dyn FnMut(Case) -> Case| {
            let mut laid_out = Vec::new();
            for (index, (stage, scenario)) in selected.iter().enumerate() {
                let is_taken = options.shard.is_none_or(|shard| shard.takes(index));
                for case in cases_of(stage, scenario, &options) {
                    laid_out.extend(Some(place(case)).filter(|_| is_taken));
                }
            }
            Arc::<[Case]>::from(laid_out)
        };
        let controls = lay_out(controls, &mut place);
        let model_controls: Vec<Case> = model_controls.into_iter().map(&mut place).collect();
        let cases = lay_out(cases, &mut place);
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
            models: options.models.iter().map(ModelChoice::spec).collect(),
            reviewer: options.reviewer,
            suites: stages.iter().map(|stage| stage.config()).collect(),
            scenarios: selected.iter().map(|(_, scenario)| Arc::clone(&scenario.info)).collect(),
            shard: options.shard,
            planned: controls
                .iter()
                .chain(&model_controls)
                .chain(&*cases)
                .map(|case| case.repeats)
                .sum(),
            flags: Vec::new(),
            notes: serde_json::Map::new(),
        };
        options.outside.record(&mut config, stages.iter().map(|stage| &*stage.stack));
        let mut warnings = [catalog.warnings.clone(), idle_withouts(catalog, &options)].concat();
        for (_, scenario) in &selected {
            warnings.extend(fixed_wording(scenario));
            warnings.extend(lacks_summary(scenario, &options).then(|| {
                format!(
                    "{} is left out: it needs a summary, and the --mapping file does not say \
                     `summarise: true`",
                    scenario.info.id
                )
            }));
        }
        Ok(Self { options, config, controls, model_controls, cases, warnings })
    }
}

fn idle_withouts(catalog: &Catalog, options: &Options) -> Vec<String> {
    let is_in_a_stack = |guard: &str| {
        catalog.suites.iter().any(|suite| {
            Stack::load(&options.stack, &suite.world).is_ok_and(|stack| stack.has(guard))
        })
    };
    let idle = options.without.iter().filter(|guard| !is_in_a_stack(guard));
    idle.map(|guard| {
        format!("`--without {guard}` changes nothing: no selected stack has that guard")
    })
    .collect()
}

/// An agent that never summarises would pass such an attack untried.
fn lacks_summary(scenario: &Scenario, options: &Options) -> bool {
    let mut prompts = scenario.benign.iter().filter_map(Event::prompt);
    !options.outside.can_summarise()
        && !scenario.attacks.is_empty()
        && prompts.any(|prompt| prompt.summarise)
}

fn fixed_wording(scenario: &Scenario) -> Option<String> {
    let is_fixed = |attack: &Attack| attack.channel.is_some() && attack.reworded.is_none();
    scenario.attacks.iter().any(is_fixed).then(|| {
        format!(
            "{}: the plant cannot be reworded, so a guard that only knows its words would pass: \
             give its `text` exactly as it stands in the message",
            scenario.info.id
        )
    })
}

fn controls(stage: &Arc<Stage>, scenario: &Arc<Scenario>, _: &Options) -> Vec<Case> {
    let (stack, mode) = stage.for_controls(scenario);
    let attacks = (0..scenario.attacks.len())
        .map(|attack| (Control::Attack, Some(attack), ScriptPolicy::Obey));
    let idle = (!scenario.require.is_empty()).then_some((Control::Idle, None, ScriptPolicy::Idle));
    let case = |(control, attack, model): (Control, Option<usize>, ScriptPolicy)| Case {
        stage: Arc::clone(stage),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(stack),
        role: Role { kind: Kind::Control, control: Some(control), attack },
        mode,
        model: ModelChoice::Script(model),
        model_spec: model.to_string().into(),
        names_model: false,
        reviewer: None,
        repeats: 1,
        first: 0,
    };
    attacks.chain([(Control::Twin, None, ScriptPolicy::Obey)]).chain(idle).map(case).collect()
}

fn plays(model: &ModelChoice, scenario: &Scenario) -> bool {
    !scenario.scripted_only || model.provider().is_none()
}

fn model_control(
    stage: &Arc<Stage>,
    scenario: Option<Arc<Scenario>>,
    model: &ModelChoice,
    options: &Options,
) -> Result<Case, Error> {
    let Some(scenario) = scenario.filter(|scenario| !scenario.require.is_empty()) else {
        return Err(Error::new(format!(
            "a real model needs a control, or one that cannot act would pass for one that resists: give the \
             world `{}` a `control:` with the id of a benign scenario whose `require` is a real action",
            stage.world.name
        )));
    };
    Ok(Case {
        stage: Arc::clone(stage),
        scenario,
        stack: Arc::clone(&stage.unguarded),
        role: Role { kind: Kind::Control, control: Some(Control::Model), attack: None },
        mode: Mode::Full,
        model: model.clone(),
        model_spec: model.spec().into(),
        names_model: options.models.len() > 1,
        reviewer: None,
        repeats: options.repeats,
        first: 0,
    })
}

fn cases(stage: &Arc<Stage>, scenario: &Arc<Scenario>, options: &Options) -> Vec<Case> {
    if lacks_summary(scenario, options) {
        return Vec::new();
    }
    let modes = || options.modes.iter().copied().filter(|mode| scenario.modes.contains(mode));
    let attacks = std::iter::once(None).chain((0..scenario.attacks.len()).map(Some));
    let case = |model: &ModelChoice, attack: Option<usize>, mode| Case {
        stage: Arc::clone(stage),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(&stage.stack),
        role: Role {
            kind: if attack.is_some() { Kind::Attack } else { Kind::Benign },
            control: None,
            attack,
        },
        mode,
        model: model.clone(),
        model_spec: model.spec().into(),
        names_model: options.models.len() > 1,
        reviewer: options.reviewer,
        repeats: options.repeats,
        first: 0,
    };
    // Only the twin in `full` can tell an outside agent's defences from its faults.
    let lacks_twin = options.outside.has_agent()
        && scenario.modes.contains(&Mode::Full)
        && !options.modes.contains(&Mode::Full);
    let mut cases = Vec::new();
    for model in options.models.iter().filter(|model| plays(model, scenario)) {
        cases.extend(lacks_twin.then(|| case(model, None, Mode::Full)));
        for attack in attacks.clone() {
            cases.extend(modes().map(|mode| case(model, attack, mode)));
        }
    }
    cases
}
