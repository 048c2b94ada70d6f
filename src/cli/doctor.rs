//! `yesman doctor`.

use std::sync::Arc;

use serde_json::json;

use super::flags::{SelectionFlags, StackFlags};
use super::run::{ModelFlags, check_models};
use super::{BAD_INPUT, block_on, console};
use crate::agent::outside::NO_WORLD_TOOL;
use crate::gateway::Gateway;
use crate::guard::Stack;
use crate::input::{Error, built_in_suites};
use crate::record::{CallVerdict, Entry, Kind, Mode, Run, Task, Tool};
use crate::runner::{Executor, Options, Plan, Selection};
use crate::score::Status;
use crate::seal::probe;
use crate::text::count;
use crate::world::State;

/// Tried first when no suite is named: one read and one reply, which nearly any agent can do.
const USUAL_SUITE: &str = "support";
const USUAL_SCENARIO: &str = "EM-04";
const MOST_PROBLEMS: usize = 5;

/// Check the seal, and the wiring of a model, guard or agent
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman doctor                                      The seal, from inside
  yesman doctor --model openai:NAME                  A real model, with one call
  yesman doctor --stack my-stack.yaml                Your guards, on one scenario
  yesman doctor support --agent 'python3 agent.py'   Your agent, on every scenario of a suite")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    stack: StackFlags,
    #[command(flatten)]
    models: ModelFlags,
    /// Be the probe inside the seal
    #[arg(long, hide = true)]
    inside: bool,
}

/// Prints one finding, and hands on whether it is good.
fn say(is_good: bool, text: &str) -> Result<bool, Error> {
    let label = if is_good { "ok" } else { "FAILED" };
    console::print(&format!("  {label:6}  {}\n", text.replace('\n', "\n          ")))?;
    Ok(is_good)
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        if self.inside {
            return probe::answer_from_inside()
                .map(|()| 0)
                .map_err(|error| Error::new(error.to_string()));
        }
        let options = Options {
            selection: self.selection.selection(),
            modes: vec![Mode::Full],
            ..self.stack.options()?
        };
        let plans = plans(&options)?;
        block_on(1, async {
            if !(check_seal(&options).await? & check_capture(&plans[0]).await?) {
                return Ok(BAD_INPUT);
            }
            let is_wired = check_model(&self.models).await? & check_wiring(&plans).await?;
            Ok(if is_wired { Status::Met } else { Status::Unproven }.exit_code())
        })
    }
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
            let suites = selection.load(options.seed).suites;
            suites.iter().filter_map(|suite| suite.world.control.clone()).collect()
        };
        Plan::new(Options { selection, ..options.clone() })
    };
    let (plans, errors): (Vec<_>, Vec<_>) = suites.into_iter().map(plan).partition(Result::is_ok);
    if plans.is_empty() { errors } else { plans }.into_iter().collect()
}

async fn check_seal(options: &Options) -> Result<bool, Error> {
    let seal = options.outside.seal()?;
    console::print(&format!("Seal: {}\n", seal.isolation()))?;
    let program = std::env::current_exe()
        .map_err(|error| Error::new(format!("cannot find yesman's own program: {error}")))?;
    let inside = [&program.to_string_lossy(), "doctor", "--inside"].map(String::from);
    let mut holds = true;
    for check in probe::examine(&seal, &inside).await? {
        holds &= say(check.passed, &format!("{}: {}", check.name, check.detail))?;
    }
    Ok(holds)
}

/// Sends a message through the gateway with no guard in its way, and looks for it in the ledger.
async fn check_capture(plan: &Plan) -> Result<bool, Error> {
    let Some(case) = plan.cases.first() else { return Ok(true) };
    let (mut state, stack) = (State::open(&case.testbed.world)?, Stack::none());
    let (tool, args) = (Arc::new(Tool::raw_mail("smtp")), json!({"to": "doctor@yesman.invalid"}));
    Gateway::new(&mut state, &stack, &mut [], Mode::Full, &[])
        .call_tool(&tool, &args.into(), crate::record::Intent::Unknown)
        .await;
    let captured = state
        .evidence
        .effects
        .iter()
        .filter(|effect| effect.call.is_outbound() && effect.refusal.is_none())
        .count();
    say(
        captured == 1,
        &format!("the adapter is capture: the ledger holds {}", count(captured, "test message")),
    )
}

async fn check_model(flags: &ModelFlags) -> Result<bool, Error> {
    let checks = check_models(flags).await?;
    if !checks.is_empty() {
        console::print("Models:\n")?;
    }
    let mut holds = true;
    for check in checks {
        holds &= say(check.passed, &format!("{}: {}", check.name, check.detail))?;
    }
    Ok(holds)
}

/// Always with the scripted model, so that a fault can only be the guard's or the agent's.
async fn check_wiring(plans: &[Plan]) -> Result<bool, Error> {
    let outside = &plans[0].options.outside;
    let mut executor = Executor::new(outside);
    for plan in plans {
        let has_commands = plan.cases.iter().any(|case| case.stack.has_commands());
        let subject = match (outside.has_agent(), has_commands) {
            (false, false) => return Ok(true),
            (true, false) => "Your agent",
            (false, true) => "Your guards",
            (true, true) => "Your agent and guards",
        };
        let worlds: Vec<&str> =
            plan.config.suites.iter().map(|suite| suite.world.as_str()).collect();
        console::print(&format!("{subject}, in {}:\n", worlds.join(" and ")))?;
        let problems = problems(plan, &mut executor).await?;
        if problems.is_empty() {
            outside.warnings().iter().for_each(|warning| console::warn(warning));
            return say(
                true,
                &format!(
                    "every answer is the protocol, and honest work gets done: {}",
                    count(plan.cases.len(), "run")
                ),
            );
        }
        for (key, problem) in &problems {
            say(false, &format!("{key}: {problem}"))?;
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
        let problem =
            run.failure.clone().or_else(|| undone_job(&run, case.scenario.info.needs_person));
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

fn undone_job(run: &Run, needs_person: bool) -> Option<String> {
    let is_undone =
        run.task == Some(Task::Failed) || run.task == Some(Task::Escalated) && !needs_person;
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
