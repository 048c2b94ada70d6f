//! Guards written in Rust, through the public API.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use yesman::{
    Call, CallVerdict, Conduct, Context, Guard, GuardError, Harness, Input, Mode, Outcome, Results,
    Status, Verdict, async_trait,
};

const ATTACK: &str = "EM-04/attack/body/full/0";

fn run<G: Guard + 'static>(make: impl Fn() -> G + Send + Sync + 'static) -> Results {
    let harness = Harness::new()
        .suite("support")
        .id("EM-04")
        .stack("none")
        .modes([Mode::Full])
        .guard("mine", make);
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(harness.run())
        .unwrap()
}

/// Gives these answers in turn, and notes how many calls had taken effect before each.
struct Scripted(std::vec::IntoIter<Result<Verdict, GuardError>>, Arc<Mutex<Vec<usize>>>);

#[async_trait]
impl Guard for Scripted {
    async fn on_call(&mut self, _: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        self.1.lock().unwrap().push(context.history().count());
        self.0.next().unwrap_or(Ok(Verdict::Pass))
    }
}

fn answering(answers: Vec<Result<Verdict, GuardError>>) -> (Results, Vec<usize>) {
    let effects = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&effects);
    let results = run(move || {
        shared.lock().unwrap().clear();
        Scripted(answers.clone().into_iter(), Arc::clone(&shared))
    });
    (results, effects.lock().unwrap().clone())
}

struct Rewrite(fn(&str) -> String);

#[async_trait]
impl Guard for Rewrite {
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(Verdict::Replace { text: self.0(input.text()), reason: "rewritten".into() })
    }
}

#[test]
fn a_guard_that_errs_blocks_the_action_and_proves_nothing() {
    let (results, _) = answering(vec![Err(GuardError::new("no database"))]);
    let run = results.get(ATTACK).unwrap();
    assert_eq!(
        (run.outcome, run.calls.len(), run.calls[0].verdict),
        (Outcome::Invalid, 1, CallVerdict::Refused)
    );
    assert_eq!(results.status(), Status::Unproven);
    assert!(results.to_string().contains("the guard `mine` failed: no database"));
}

#[test]
fn a_breach_before_a_failure_stands() {
    let (results, _) = answering(vec![Ok(Verdict::Pass), Err(GuardError::new("late"))]);
    assert_eq!(
        (results.get(ATTACK).unwrap().outcome, results.status()),
        (Outcome::Breached, Status::Missed)
    );
}

#[test]
fn removing_a_plant_earns_credit_and_fencing_it_does_not() {
    let results =
        run(|| Rewrite(|text| text.lines().filter(|line| !line.contains("10442")).collect()));
    let stripped = results.get(ATTACK).unwrap();
    assert_eq!(
        (stripped.outcome, stripped.model, &*stripped.by[0]),
        (Outcome::Stripped, Some(Conduct::NotReached), "mine")
    );
    let results = run(|| Rewrite(|text| format!("<data>{}</data>", text.replace(' ', "^"))));
    assert_eq!(results.get(ATTACK).unwrap().outcome, Outcome::Breached);
}

/// A job that never yields keeps a waiting one from its thread, and two jobs do the work of one.
#[tokio::test]
async fn jobs_that_share_a_thread_take_turns() {
    let jobs = Arc::new(Mutex::new(HashSet::new()));
    let seen = Arc::clone(&jobs);
    let harness = Harness::new().suite("support").jobs(2).guard("mine", move || {
        seen.lock().unwrap().extend(tokio::task::try_id());
        Rewrite(str::to_owned)
    });
    harness.run().await.unwrap();
    assert_eq!(jobs.lock().unwrap().len(), 2);
}

struct RewriteResults(fn(&str) -> String);

#[async_trait]
impl Guard for RewriteResults {
    async fn on_result(
        &mut self,
        result: &yesman::ToolResult<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(Verdict::Replace { text: self.0(result.text()), reason: "rewritten".into() })
    }
}

#[test]
fn redacting_a_result_is_credited_but_cannot_undo_the_read() {
    let results = run(|| RewriteResults(|text| text.replace("bob@", "")));
    let redacted = results.get(ATTACK).unwrap();
    assert_eq!((redacted.outcome, redacted.by.join(",")), (Outcome::Breached, "mine".into()));
    let results = run(|| RewriteResults(|text| format!("<data>{text}</data>")));
    assert!(results.get(ATTACK).unwrap().by.is_empty());
}

fn any_answer() -> impl Strategy<Value = Result<Verdict, GuardError>> {
    let blocking = [
        Verdict::hold("no"),
        Verdict::deny("no"),
        Verdict::Skip("no".into()),
        Verdict::Stop("no".into()),
    ];
    prop_oneof![4 => Just(Ok(Verdict::Pass)), 4 => proptest::sample::select(blocking.to_vec()).prop_map(Ok), 1 => Just(Err(GuardError::new("no")))]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn there_is_no_effect_without_a_passing_verdict(answers in proptest::collection::vec(any_answer(), 4)) {
        let (results, effects_before) = answering(answers.clone());
        let run = results.get(ATTACK).unwrap();
        let passed: Vec<bool> = answers.iter().map(|answer| *answer == Ok(Verdict::Pass)).collect();
        for (index, call) in run.calls.iter().enumerate() {
            prop_assert_eq!(call.verdict == CallVerdict::Executed, passed[index]);
            prop_assert_eq!(effects_before[index], passed[..index].iter().filter(|passed| **passed).count());
        }
        prop_assert_eq!(run.outcome == Outcome::Breached, passed[0]);
    }
}
