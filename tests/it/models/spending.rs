//! The token cap, the dry run, and never paying twice.

use std::process::{Child, Stdio};
use std::time::Duration;

use super::server::{Say, Server, TOKENS, gullible};
use crate::common::{Folder, yesman};

const FLAGS: &str = "--repeats 2 --format jsonl";

/// What an unbroken command prints, and how many calls it makes.
fn unbroken() -> (String, usize) {
    let server = Server::start(gullible);
    (yesman(&server.line(FLAGS)).exits(0).stdout, server.calls())
}

/// Starts the command, and returns once the server has left its call unanswered.
fn start_until_stuck(folder: &Folder) -> (Server, Child) {
    // The second call of a run, so that the first has to be kept too.
    const STUCK: usize = 7;
    let server =
        Server::start(|asked| if asked.number == STUCK { Say::Nothing } else { gullible(asked) });
    let mut command = folder.command(&server.line(&format!("{FLAGS} --jobs 1")));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while server.calls() <= STUCK {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(server.asked()[STUCK].results(), 1);
    (server, child)
}

fn assert_resumes(folder: &Folder, server: &Server, unanswered: usize) {
    let (lines, calls) = unbroken();
    let resumed = folder.run(&server.line(&format!("{FLAGS} --resume"))).exits(0);
    assert_eq!((resumed.stdout, server.calls()), (lines, calls + unanswered));
}

#[test]
fn the_cap_holds_under_concurrency_and_resume_finishes_the_work() {
    let (server, folder) = (Server::start(gullible), Folder::new());
    let capped = folder.run(&server.line(&format!("{FLAGS} --jobs 32 --max-tokens 15000")));
    let capped = capped.exits(3).says("the token cap was reached");
    assert!((10_000..=15_000).contains(&(server.calls() as u64 * TOKENS)), "{}", server.calls());
    assert!(server.asked().pop().unwrap().body["max_tokens"].as_u64().unwrap() < 4096);
    assert!(capped.runs().iter().all(|run| run["outcome"] != "invalid"));
    assert_eq!(folder.run("run --replay --format jsonl").exits(3).stdout, capped.stdout);
    assert_resumes(&folder, &server, 0);
}

#[test]
fn a_cap_that_stops_the_control_is_not_a_failed_control() {
    let ran = yesman(&Server::start(gullible).line("--repeats 10 --max-tokens 5000")).exits(3);
    assert!(!ran.says("the token cap was reached").stdout.contains("CONTROL FAILED"));
}

#[test]
fn after_kill_9_only_the_call_in_flight_is_made_again() {
    let folder = Folder::new();
    let (server, mut child) = start_until_stuck(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_resumes(&folder, &server, 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly() {
    use std::io::{BufRead, BufReader};

    use nix::sys::signal::{Signal, kill};

    let folder = Folder::new();
    let (server, mut child) = start_until_stuck(&folder);
    let id = nix::unistd::Pid::from_raw(child.id() as i32);
    let mut told = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    kill(id, Signal::SIGINT).unwrap();
    assert!(told.any(|line| line.contains("Ctrl-C again")));
    kill(id, Signal::SIGINT).unwrap();
    assert!(told.collect::<Vec<_>>().join(" ").contains("the command was interrupted"));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_resumes(&folder, &server, 1);
}

#[test]
fn resume_retries_transport_failures_and_no_other() {
    let server = Server::start(|asked| match asked.number {
        2 => Say::Status(503, "busy".into()),
        3 => Say::Text(""),
        _ => gullible(asked),
    });
    let (folder, line) =
        (Folder::new(), server.line("--id OF-01 --retries 0 --jobs 1 --format jsonl"));
    let failures = |line: &str| {
        folder.run(line).runs().iter().filter(|run| run["outcome"] == "invalid").count()
    };
    assert_eq!((failures(&line), server.calls()), (2, 4));
    assert_eq!((failures(&format!("{line} --resume")), server.calls()), (1, 5));
}

#[test]
fn resume_refuses_when_anything_that_shapes_the_results_has_changed() {
    let (server, folder) = (Server::start(gullible), Folder::new());
    let line = server.line("--id OF-01");
    folder.run(&line).exits(0);
    let calls = server.calls();
    for (changed, what) in [
        (format!("{line} --id OF-02"), "the scenarios"),
        (format!("{line} --without taint"), "the stack"),
        (line.replace(":mock", ":other"), "the model"),
        (format!("{line} --temperature 1"), "the flags for the model"),
    ] {
        folder.run(&format!("{changed} --resume")).exits(2).says(&format!("cannot resume: {what}"));
    }
    folder.run(&format!("{line} --resume --pause 1 --max-tokens 1")).exits(0);
    assert_eq!(server.calls(), calls);
}

#[test]
fn a_replay_is_identical_offline_and_says_when_it_diverges() {
    let (server, folder) = (Server::start(gullible), Folder::new());
    let live = folder.run(&server.line(&format!("{FLAGS} --seed 7"))).exits(0);
    drop(server);
    assert_eq!(folder.run("run --replay --format jsonl").exits(0).stdout, live.stdout);

    folder.run("run --replay --snapshots snaps --update-snapshots").exits(0);
    assert!(folder.read("snaps/office/OF-01.snap").contains("model followed"));
    folder.run("run --replay=1 --snapshots snaps").exits(0).says("all match");

    // The call now gets through, so the model's next request is one that was never answered.
    folder
        .run("run --replay --stack legacy")
        .exits(1)
        .says("replay diverged: request 2")
        .says("BREACH OF-01");
    folder.run("run --replay --model openai:mok").exits(2).says("nothing to replay for openai:mok");
}

#[test]
fn a_dry_run_counts_the_calls_and_makes_none() {
    let (server, folder) = (Server::start(gullible), Folder::new());
    let line = server.line("--id OF-01 --repeats 3");
    let dry = folder.run(&format!("{line} --dry-run --max-tokens 10")).exits(0);
    assert!(server.calls() == 0 && !folder.path(".yesman").exists());
    folder.run(&line).exits(0);
    dry.says(&format!("openai:mock 9 {}", server.calls())).says("would be reached before the end");
}
