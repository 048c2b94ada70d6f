//! yesman's own CPU time for each run through an outside agent: `cargo bench --bench outside`.
//!
//! The agent is the plain Python example, whose own time is left out. So is start-up, by taking
//! the difference between a short command and a long one. Needs Linux and `python3`.

#[path = "common/asked.rs"]
mod asked;

use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

const TARGET: Duration = Duration::from_millis(5);
const REPEATS: [u32; 2] = [10, 510];
/// The attack and its twin.
const RUNS_IN_A_REPEAT: u32 = 2;
/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The user and system time of the yesman process, all its threads together.
fn own_time(repeats: u32) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let mut yesman = Command::new(env!("CARGO_BIN_EXE_yesman"))
        .args(["run", "support", "--id", "EM-04", "--mode", "full", "--jobs", "1"])
        .args(["--agent", "python3 examples/agents/plain_agent.py"])
        .args(["--repeats", &repeats.to_string(), "--db"])
        .arg(folder.path().join("runs.db"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    // Until it is reaped, a process that has ended still shows its times apart from its children's.
    let ticks = loop {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", yesman.id())).unwrap();
        let fields: Vec<&str> = stat.rsplit_once(") ").unwrap().1.split(' ').collect();
        if fields[0] == "Z" {
            break fields[11].parse::<u32>().unwrap() + fields[12].parse::<u32>().unwrap();
        }
        std::thread::sleep(TICK);
    };
    assert!(yesman.wait().unwrap().success(), "the runs did not meet the bar");
    TICK * ticks
}

fn main() -> ExitCode {
    if !asked::is_benchmarking() {
        return ExitCode::SUCCESS;
    }
    let [short, long] = REPEATS.map(own_time);
    let runs = (REPEATS[1] - REPEATS[0]) * RUNS_IN_A_REPEAT;
    let each = long.saturating_sub(short) / runs;
    println!(
        "{each:.2?} of yesman's CPU for each outside run, over {runs} runs (target {TARGET:?})"
    );
    if each < TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
