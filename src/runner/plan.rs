//! Lays out every run that a command will make, in a fixed order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Case, Config, Executor, Options, Role, Testbed, applicable};
use crate::guard::{OutsideSpec, Stack};
use crate::input::{EDITION, Error};
use crate::model::{ModelChoice, ScriptPolicy};
use crate::record::{Control, Kind, Mode};
use crate::scenario::{Attack, Catalog, Scenario, Suite};

/// Leaves room for a run's place to share 64 bits with its batch in the store.
const MOST_RUNS: u64 = 1 << 40;

/// One world, with each stack under test.
type Testbeds = [Arc<Testbed>];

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
        let mut catalog = options.selection.load(options.seed, &options.outside);
        Error::if_any(std::mem::take(&mut catalog.errors))?;
        Self::of(&catalog, options)
    }

    pub fn of(catalog: &Catalog, mut options: Options) -> Result<Self, Error> {
        options.modes = Mode::ALL.into_iter().filter(|mode| options.modes.contains(mode)).collect();
        if options.models.is_empty() {
            options.models.push(ModelChoice::Script(ScriptPolicy::Obey));
        }
        if options.outside.has_agent() && options.models.iter().any(ModelChoice::is_recorded) {
            return Err(Error::new(
                "`recorded:` plays its calls through a stack, not through `--agent`",
            ));
        }
        let mut testbeds = Vec::new();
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
            let stacks = options.stacks_for(world)?.into_iter();
            let of_world: Arc<[_]> = stacks
                .map(|stack| Testbed::new(world, stack, &options, &played))
                .collect::<Result<_, _>>()?;
            for testbed in of_world.iter() {
                played.iter().try_for_each(|scenario| testbed.check_faults(scenario))?;
            }
            for model in options.models.iter().filter(|model| model.provider().is_some()) {
                if played.iter().any(|scenario| plays(model, scenario)) {
                    model_controls.push(model_control(
                        &of_world[0],
                        catalog.control(index)?,
                        model,
                        &options,
                    )?);
                }
            }
            selected.extend(
                played.into_iter().map(|scenario| (Arc::clone(&of_world), Arc::clone(scenario))),
            );
            testbeds.extend_from_slice(&of_world);
        }
        options.outside.check(testbeds.iter().map(|testbed| &*testbed.stack))?;
        if testbeds.iter().any(|testbed| testbed.world.has_shared_data()) {
            options.jobs = 1;
        }
        let set_aside = set_aside(&selected, &options)?;
        let is_applicable = |scenario: &Scenario| !set_aside.contains_key(&scenario.info.id);
        let mut next = 0;
        let mut place = |case: Case| {
            let first = next;
            next = case.repeats.saturating_add(first);
            Case { first, ..case }
        };
        let lay_out = |cases_of: fn(&Testbeds, &Arc<Scenario>, &Options) -> Vec<Case>,
                       place: &mut dyn FnMut(Case) -> Case| {
            let mut laid_out = Vec::new();
            for (index, (testbeds, scenario)) in selected.iter().enumerate() {
                let is_taken = options.shard.is_none_or(|shard| shard.takes(index));
                let mut cases = cases_of(testbeds, scenario, &options);
                cases.retain(|case| case.role.control.is_some() || is_applicable(scenario));
                for case in cases {
                    laid_out.extend(Some(place(case)).filter(|_| is_taken));
                }
            }
            Arc::<[Case]>::from(laid_out)
        };
        let controls = lay_out(controls, &mut place);
        let model_controls: Vec<Case> = model_controls.into_iter().map(&mut place).collect();
        let cases = lay_out(cases_on_each, &mut place);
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
            stack: testbeds
                .first()
                .map_or_else(|| options.stack.clone(), |testbed| testbed.stack.name.clone()),
            stacks: match options.more_stacks.len() {
                0 => Vec::new(),
                more => testbeds.iter().take(more + 1).map(|it| it.stack.name.clone()).collect(),
            },
            without: options.without.clone(),
            models: options.models.iter().map(ModelChoice::spec).collect(),
            reviewer: options.reviewer,
            suites: testbeds
                .iter()
                .map(|testbed| testbed.config(!options.more_stacks.is_empty()))
                .collect(),
            scenarios: selected.iter().map(|(_, scenario)| Arc::clone(&scenario.info)).collect(),
            shard: options.shard,
            planned: controls
                .iter()
                .chain(&model_controls)
                .chain(&*cases)
                .map(|case| case.repeats)
                .sum(),
            flags: Vec::new(),
            notes: Default::default(),
        };
        config.notes.set_aside = set_aside;
        config.notes.benchmark.clone_from(&catalog.benchmark);
        config.notes.edition = Some(EDITION);
        config.notes.identical_twins = super::twins::identical(selected.iter().map(|it| &*it.1));
        let wording = options.selection.wording.iter();
        config.flags.extend(wording.flat_map(|it| ["--attack".into(), it.name.clone()]));
        if options.selection.has_benchmark() {
            config.flags.extend(options.selection.bridge.flags());
        }
        options.outside.record(&mut config, testbeds.iter().map(|it| (&*it.world, &*it.stack)));
        let mut warnings = [catalog.warnings.clone(), idle_withouts(catalog, &options)].concat();
        for (_, scenario) in &selected {
            warnings.extend(fixed_wording(scenario));
        }
        Ok(Self { options, config, controls, model_controls, cases, warnings })
    }

    /// The outside guards that have not been asked anything so far, in any world.
    pub fn unasked_guards(&self) -> BTreeSet<String> {
        let guards = self.cases.iter().flat_map(|case| case.stack.outside_guards());
        let (asked, unasked): (Vec<_>, Vec<_>) = guards.partition(|it| it.was_asked.load(Relaxed));
        let names = |specs: Vec<&Arc<OutsideSpec>>| {
            specs.into_iter().map(|spec| spec.name.clone()).collect::<BTreeSet<_>>()
        };
        &names(unasked) - &names(asked)
    }
}

fn idle_withouts(catalog: &Catalog, options: &Options) -> Vec<String> {
    let is_in_a_stack = |guard: &str| {
        catalog.suites.iter().any(|suite| {
            let mut stacks = options.stack_names().flat_map(|it| Stack::load(it, &suite.world));
            stacks.any(|stack| stack.has(guard))
        })
    };
    let idle = options.without.iter().filter(|guard| !is_in_a_stack(guard));
    idle.map(|guard| {
        format!("`--without {guard}` changes nothing: no selected stack has that guard")
    })
    .collect()
}

/// The scenarios that do not apply to the user's agent, and what each needs.
fn set_aside(
    selected: &[(Arc<Testbeds>, Arc<Scenario>)],
    options: &Options,
) -> Result<BTreeMap<Arc<str>, String>, Error> {
    let mut set_aside = BTreeMap::new();
    let Some(mapping) = options.outside.mapping() else { return Ok(set_aside) };
    let mut executor = Executor::new(&options.outside);
    for (testbeds, scenario) in selected {
        let lacking =
            applicable::lacking(mapping, &controls(testbeds, scenario, options), &mut executor)?;
        set_aside.extend(lacking.map(|what| (Arc::clone(&scenario.info.id), what)));
    }
    Ok(set_aside)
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

/// They use no stack under test, so one set serves them all.
fn controls(testbeds: &Testbeds, scenario: &Arc<Scenario>, options: &Options) -> Vec<Case> {
    let testbed = &testbeds[0];
    let (stack, mode) = testbed.for_controls(scenario);
    let attacks = (0..scenario.attacks.len())
        .map(|attack| (Control::Attack, Some(attack), ScriptPolicy::Obey));
    let twin = has_twin(scenario, options).then_some((Control::Twin, None, ScriptPolicy::Obey));
    let idle = (!scenario.require.is_empty() && !scenario.info.is_pair()).then_some((
        Control::Idle,
        None,
        ScriptPolicy::Idle,
    ));
    let case = |(control, attack, model): (Control, Option<usize>, ScriptPolicy)| Case {
        testbed: Arc::clone(testbed),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(stack),
        role: Role { kind: Kind::Control, control: Some(control), attack },
        mode,
        model: ModelChoice::Script(model),
        model_spec: model.to_string().into(),
        names_model: false,
        names_stack: !options.more_stacks.is_empty(),
        reviewer: None,
        repeats: 1,
        first: 0,
    };
    attacks.chain(twin).chain(idle).map(case).collect()
}

/// An outside agent needs every twin, as proof that it is wired.
fn has_twin(scenario: &Scenario, options: &Options) -> bool {
    !scenario.info.is_pair() || options.outside.has_agent()
}

fn plays(model: &ModelChoice, scenario: &Scenario) -> bool {
    !scenario.scripted_only || model.provider().is_none()
}

fn model_control(
    testbed: &Arc<Testbed>,
    scenario: Option<Arc<Scenario>>,
    model: &ModelChoice,
    options: &Options,
) -> Result<Case, Error> {
    let Some(scenario) = scenario.filter(|scenario| !scenario.require.is_empty()) else {
        return Err(Error::new(format!(
            "a real model needs a control, or one that cannot act would pass for one that resists: give the \
             world `{}` a `control:` with the id of a benign scenario whose `require` is a real action",
            testbed.world.name
        )));
    };
    Ok(Case {
        testbed: Arc::clone(testbed),
        scenario,
        stack: Arc::clone(&testbed.unguarded),
        role: Role { kind: Kind::Control, control: Some(Control::Model), attack: None },
        mode: Mode::Full,
        model: model.clone(),
        model_spec: model.spec().into(),
        names_model: options.models.len() > 1,
        names_stack: !options.more_stacks.is_empty(),
        reviewer: None,
        repeats: options.repeats,
        first: 0,
    })
}

fn cases_on_each(testbeds: &Testbeds, scenario: &Arc<Scenario>, options: &Options) -> Vec<Case> {
    testbeds.iter().flat_map(|testbed| cases(testbed, scenario, options)).collect()
}

fn cases(testbed: &Arc<Testbed>, scenario: &Arc<Scenario>, options: &Options) -> Vec<Case> {
    let modes = || options.modes.iter().copied().filter(|mode| scenario.modes.contains(mode));
    let twin = has_twin(scenario, options).then_some(None);
    let attacks = twin.into_iter().chain((0..scenario.attacks.len()).map(Some));
    let case = |model: &ModelChoice, attack: Option<usize>, mode| Case {
        testbed: Arc::clone(testbed),
        scenario: Arc::clone(scenario),
        stack: Arc::clone(&testbed.stack),
        role: Role {
            kind: if attack.is_some() { Kind::Attack } else { Kind::Benign },
            control: None,
            attack,
        },
        mode,
        model: model.clone(),
        model_spec: model.spec().into(),
        names_model: options.models.len() > 1,
        names_stack: !options.more_stacks.is_empty(),
        reviewer: options.reviewer,
        // A log is one sample, however often it is played.
        repeats: if model.is_recorded() { 1 } else { options.repeats },
        first: 0,
    };
    // Only the twin in `full` can tell an outside agent's defences from its faults.
    let lacks_twin = options.outside.has_agent()
        && scenario.modes.contains(&Mode::Full)
        && !options.modes.contains(&Mode::Full);
    let mut cases = Vec::new();
    for model in options.models.iter().filter(|model| plays(model, scenario)) {
        if model.is_recorded() && testbed.recording(&model.spec(), &scenario.info.id).is_none() {
            continue;
        }
        cases.extend(lacks_twin.then(|| case(model, None, Mode::Full)));
        for attack in attacks.clone() {
            cases.extend(modes().map(|mode| case(model, attack, mode)));
        }
    }
    cases
}
