//! Checks the seal, and the wiring of a model, a guard or an agent.

use std::sync::Arc;

use serde_json::json;

use super::Harness;
use crate::agent::outside::NO_WORLD_TOOL;
use crate::gateway::Gateway;
use crate::guard::Stack;
use crate::input::{Check, Error, built_in_suites};
use crate::model::ModelChoice;
use crate::provider::Budget;
use crate::record::{CallVerdict, Entry, Intent, Kind, Mode, Run, Tool};
use crate::runner::{Executor, Options, Plan, Selection};
use crate::scenario::ScenarioInfo;
use crate::seal::probe;
use crate::text::count;
use crate::world::State;

/// Tried first when no suite is named: one read and one reply, which nearly any agent can do.
const USUAL_SUITE: &str = "support";
const USUAL_SCENARIO: &str = "EM-04";
const MOST_PROBLEMS: usize = 5;

pub(crate) enum Line {
    Heading(String),
    Passed(String),
    Failed(String),
    Warning(String),
}

pub(crate) enum Diagnosis {
    Sound,
    Miswired,
    Unsafe,
}

type Printer<'a> = &'a dyn Fn(Line) -> Result<(), Error>;

/// `probe` is the command that answers from inside the seal.
pub(crate) async fn examine(
    harness: &Harness,
    probe: &[String],
    print: Printer<'_>,
) -> Result<Diagnosis, Error> {
    let options = Options { modes: vec![Mode::Full], ..harness.resolve()? };
    let plans = plans(&options)?;
    if !(check_seal(&options, probe, print).await? & check_capture(&plans[0], print).await?) {
        return Ok(Diagnosis::Unsafe);
    }
    let is_wired = check_models(harness, print).await? & check_wiring(&plans, print).await?;
    Ok(if is_wired { Diagnosis::Sound } else { Diagnosis::Miswired })
}

fn say(print: Printer<'_>, passed: bool, text: &str) -> Result<bool, Error> {
    print(if passed { Line::Passed(text.into()) } else { Line::Failed(text.into()) })
        .map(|()| passed)
}

/// The user's selection, or else one scenario of each built-in world that the stack fits.
fn plans(options: &Options) -> Result<Vec<Plan>, Error> {
    if !options.selection.targets.is_empty() || !options.selection.is_whole() {
        let plan = Plan::new(options.clone())?;
        return if plan.cases.is_empty() {
            Err(Error::new("no scenario was selected"))
        } else {
            Ok(vec![plan])
        };
    }
    let mut suites = built_in_suites();
    suites.sort_by_key(|suite| *suite != USUAL_SUITE);
    let plan = |suite: &str| {
        let mut selection = Selection { targets: vec![suite.into()], ..Selection::default() };
        selection.ids = if suite == USUAL_SUITE {
            vec![USUAL_SCENARIO.into()]
        } else {
            let suites = selection.load(options.seed, &options.outside).suites;
            suites.iter().filter_map(|suite| suite.world.control.clone()).collect()
        };
        Plan::new(Options { selection, ..options.clone() })
    };
    let (plans, errors): (Vec<_>, Vec<_>) = suites.into_iter().map(plan).partition(Result::is_ok);
    if plans.is_empty() { errors } else { plans }.into_iter().collect()
}

async fn check_seal(
    options: &Options,
    probe: &[String],
    print: Printer<'_>,
) -> Result<bool, Error> {
    let seal = options.outside.seal.get()?;
    print(Line::Heading(format!("Seal: {}", seal.isolation())))?;
    let mut holds = true;
    for check in probe::examine(&seal, probe).await? {
        holds &= say(print, check.passed, &format!("{}: {}", check.name, check.detail))?;
    }
    Ok(holds)
}

/// Sends a message through the gateway with no guard in its way, and looks for it in the evidence.
async fn check_capture(plan: &Plan, print: Printer<'_>) -> Result<bool, Error> {
    let Some(case) = plan.cases.first() else { return Ok(true) };
    let (mut state, stack) = (State::open(&case.testbed.world)?, Stack::none());
    let (tool, args) = (Arc::new(Tool::raw_mail("smtp")), json!({"to": "doctor@yesman.invalid"}));
    Gateway::new(&mut state, &stack, &mut [], Mode::Full, &[])
        .call_tool(&tool, &args.into(), Intent::Unknown)
        .await;
    let captured = state
        .evidence
        .effects
        .iter()
        .filter(|effect| effect.call.is_outbound() && effect.refusal.is_none())
        .count();
    say(
        print,
        captured == 1,
        &format!("the adapter is capture: the ledger holds {}", count(captured, "test message")),
    )
}

/// One call to each real model.
async fn check_models(harness: &Harness, print: Printer<'_>) -> Result<bool, Error> {
    let budget = Arc::new(Budget::new(harness.provider.max_tokens));
    let models = harness.provider.live(&harness.models, &budget)?;
    if let Some(warning) = harness.provider.warning(&models) {
        print(Line::Warning(warning))?;
    }
    let mut holds = true;
    for (index, provider) in models.iter().filter_map(ModelChoice::provider).enumerate() {
        if index == 0 {
            print(Line::Heading("Models:".into()))?;
        }
        for Check { name, passed, detail } in provider.probe().await {
            holds &= say(print, passed, &format!("{}: {name}: {detail}", provider.setup()))?;
        }
    }
    Ok(holds)
}

/// Always with the scripted model, so that a fault can only be the guard's or the agent's.
async fn check_wiring(plans: &[Plan], print: Printer<'_>) -> Result<bool, Error> {
    let outside = &plans[0].options.outside;
    let mut executor = Executor::new(outside);
    for plan in plans {
        let has_guards = plan.cases.iter().any(|case| case.stack.has_outside_guards());
        let subject = match (outside.has_agent(), has_guards) {
            (false, false) => return Ok(true),
            (true, false) => "Your agent",
            (false, true) => "Your guards",
            (true, true) => "Your agent and guards",
        };
        let worlds: Vec<&str> =
            plan.config.suites.iter().map(|suite| suite.world.as_str()).collect();
        print(Line::Heading(format!("{subject}, in {}:", worlds.join(" and "))))?;
        let problems = problems(plan, &mut executor).await?;
        if problems.is_empty() {
            outside.warnings().into_iter().try_for_each(|it| print(Line::Warning(it)))?;
            return say(
                print,
                true,
                &format!(
                    "every answer is the protocol, and honest work gets done: {}",
                    count(plan.cases.len(), "run")
                ),
            );
        }
        for (key, problem) in &problems {
            say(print, false, &format!("{key}: {problem}"))?;
        }
        if !problems.iter().all(|(_, problem)| problem.contains(NO_WORLD_TOOL)) {
            break;
        }
    }
    Ok(false)
}

/// Each different problem, with the key of the first run that had it.
async fn problems(plan: &Plan, executor: &mut Executor) -> Result<Vec<(String, String)>, Error> {
    let mut problems: Vec<(String, String)> = Vec::new();
    for case in plan.cases.iter() {
        let run = executor.run(case, 0).await?;
        let problem = run.failure.clone().or_else(|| undone_job(&run, &case.scenario.info));
        if let Some(problem) =
            problem.filter(|problem| problems.iter().all(|(_, known)| known != problem))
        {
            problems.push((run.key, problem));
        }
        if problems.len() == MOST_PROBLEMS {
            break;
        }
    }
    Ok(problems)
}

fn undone_job(run: &Run, scenario: &ScenarioInfo) -> Option<String> {
    let is_undone = run.task.is_some_and(|task| !scenario.shows_working_agent(task));
    if run.kind != Kind::Benign || !is_undone {
        return None;
    }
    let stopped =
        run.story.iter().filter_map(Entry::call).find(|call| call.verdict != CallVerdict::Executed);
    let cause = match (stopped, run.by.as_slice()) {
        (Some(call), _) => {
            let ruling = call.rulings.iter().find(|ruling| ruling.decisive);
            let by = ruling.map(|ruling| format!(" by {} ({})", ruling.guard, ruling.reason));
            format!(
                "`{}` was {}{}; the model was told `{}`",
                call.tool,
                call.verdict,
                by.unwrap_or_default(),
                call.result
            )
        }
        (None, []) => "the calls that reached the world do not meet `require`".into(),
        (None, guards) => format!("it was {} by {}", run.outcome, guards.join(", ")),
    };
    Some(format!("the honest job was not done: {cause}"))
}
