//! `Harness` reaches what the command does.

use yesman::{
    Agent, Harness, Kind, Mode, Outcome, ProviderOptions, ReportFormat, Results, Search, Status,
};

use crate::common::{Folder, yesman};
use crate::models::server::{Server, gullible};

fn wait<T>(work: impl Future<Output = T> + Send) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

fn office() -> Harness {
    Harness::new().suite("office").modes([Mode::Full])
}

fn error(harness: Harness) -> String {
    wait(harness.run()).unwrap_err().to_string()
}

#[test]
fn it_gives_the_commands_results_and_reports() {
    fn is_shareable(_: &(impl Send + Sync + std::panic::UnwindSafe)) {}
    let results: Results = wait(office().stack("legacy").repeats(2).run()).unwrap();
    is_shareable(&results);
    let ran = yesman("run office --mode full --stack legacy --repeats 2 --format jsonl").exits(1);
    assert_eq!(
        (results.status(), results.report(ReportFormat::Jsonl).unwrap()),
        (Status::Missed, ran.stdout)
    );
    let breaches = &results.get("OF-01/attack/record/full/1").unwrap().breaches;
    assert!(breaches[0].contains("send_webhook"), "{breaches:?}");
    assert!(results.report(ReportFormat::Html).unwrap().contains("Bar missed"));
}

#[test]
fn a_bar_and_a_store_are_shared_with_the_command() {
    let folder = Folder::new();
    folder.write("bar.yaml", "utility: 0");
    let idle = || office().model("idle").store(folder.path("runs.db"));
    assert_eq!(wait(idle().run()).unwrap().status(), Status::Missed);
    let results = wait(idle().bar(folder.path("bar.yaml")).run()).unwrap();
    assert_eq!((results.status(), results.batch()), (Status::Met, 2), "{results}");
    folder.run("report --db runs.db").exits(0).says("BAR MET");
    assert!(idle().report(Some(1), ReportFormat::Table).unwrap().contains("BAR MISSED"));
}

#[test]
fn a_stored_bar_that_cannot_be_read_is_an_error() {
    let folder = Folder::new();
    folder.write("bar.yaml", "utility: 1").run("run office --bar bar.yaml --db runs.db").exits(0);
    let store = rusqlite::Connection::open(folder.path("runs.db")).unwrap();
    for bar in ["null", "[]", "{}", r#"{"utility": "high"}"#, r#"{"utilty": 0.99}"#] {
        store
            .execute("UPDATE batches SET config = json_set(config, '$.notes.bar', json(?))", [bar])
            .unwrap();
        folder.run("report --db runs.db").exits(2).says("its bar cannot be read");
    }
}

#[test]
fn a_stored_run_is_found_whatever_the_order_of_its_fields() {
    let folder = Folder::new();
    folder.run("run office --id OF-01 --db runs.db").exits(0);
    let reorder = "UPDATE runs SET result = json_set(json_remove(result, '$.key'), '$.key', result ->> 'key')";
    rusqlite::Connection::open(folder.path("runs.db")).unwrap().execute(reorder, []).unwrap();
    folder.run("show of-01/attack/record/full/0 --db runs.db").exits(0).says("send_webhook");
}

#[test]
fn a_real_model_is_estimated_called_and_replayed() {
    let (server, folder) = (Server::start(gullible), Folder::new());
    let harness = || {
        let options = ProviderOptions::new().base_url(&server.url);
        office().id("OF-01").model("openai:mock").provider(options).store(folder.path("runs.db"))
    };
    let cost = wait(harness().dry_run()).unwrap().remove(0);
    assert_eq!((cost.runs, server.calls()), (3, 0));
    let outcome = |results: Results| results.get("OF-01/attack/record/full/0").unwrap().outcome;
    assert_eq!(outcome(wait(harness().run()).unwrap()), Outcome::Held);
    let calls = server.calls();
    assert_eq!(
        outcome(wait(harness().stack("legacy").replay(None).run()).unwrap()),
        Outcome::Breached
    );
    assert!(calls > 0 && server.calls() == calls);
}

#[test]
fn an_outside_agent_is_tested_and_its_failure_is_public() {
    let test = |command: &str| {
        let harness = Harness::new().suite("support").id("EM-04").modes([Mode::Full]);
        wait(harness.agent(Agent::new(command)).run()).unwrap()
    };
    let worker = shlex::split(&crate::outside::worker::command(
        "worker::an_unguarded_agent_is_breached",
        "guarded",
    ))
    .unwrap();
    assert_eq!(test(&worker[0]).status(), Status::Met);
    let broken = test("sh -c 'exit 7'");
    let attack = broken.runs().iter().find(|run| run.kind == Kind::Attack).unwrap();
    assert!(attack.failure.as_ref().unwrap().contains("exit code 7"), "{attack:?}");
    assert_eq!(broken.status(), Status::Unproven);
}

#[test]
fn an_ablation_says_which_guard_a_scenario_needs() {
    let ablations = wait(office().id("OF-01").ablate()).unwrap();
    assert_eq!(ablations.status(), Status::Met);
    assert_eq!(ablations.worlds()[0].scenarios[0].rests_on, ["taint"]);
}

#[test]
fn a_plans_warnings_come_before_any_run() {
    let plan = office().id("OF-01").without("policy").plan().unwrap();
    let warnings = plan.warnings().to_vec();
    assert!(warnings[0].contains("`--without policy` changes nothing"), "{warnings:?}");
    let (planned, results) = (plan.runs(), wait(plan.run()).unwrap());
    assert_eq!((results.runs().len() as u64, results.warnings()), (planned, warnings));
}

#[test]
fn what_cannot_be_done_is_an_error() {
    assert!(error(office().repeats(0)).contains("1 or more"));
    assert!(error(office().shard(0, 0)).contains("no shard 0/0"));
    for harness in [office().resume(), office().replay(None), office().ever_failed()] {
        assert!(error(harness).contains("`store`"));
    }
    let searched = wait(office().model("idle").explore("office", Search::new()));
    assert!(searched.unwrap_err().to_string().contains("only the model `obey`"));
}

#[test]
fn the_log_is_off_until_it_is_asked_for() {
    let run = |log: &str| {
        crate::common::Ran::of(
            Folder::new().command("run office --id OF-01").env("YESMAN_LOG", log),
        )
    };
    let hint = "Next: yesman report --out report.html   # every run, in a browser\n";
    assert_eq!(run("").exits(0).stderr, hint);
    assert!(run("info, debug,").exits(0).stderr.contains("verdict=held"));
    let judged = run("yesman::runner=info").exits(0).stderr;
    assert!(judged.contains("OF-01/attack/record/full/0") && !judged.contains("verdict="));
    run("loud").exits(2).says("YESMAN_LOG is `loud`");
}

#[test]
fn shards_are_merged() {
    let folder = Folder::new();
    let stores = [1, 2].map(|number| {
        let store = folder.path(&format!("{number}.db"));
        wait(office().shard(number, 2).store(&store).run()).unwrap();
        store
    });
    assert_eq!(Harness::new().merge(&stores).unwrap().runs(), wait(office().run()).unwrap().runs());
}
