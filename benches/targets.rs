//! Checks the targets for speed and scale, and exits 1 if one is missed.
//!
//! `YESMAN_PEER` is a command that prints a peer's CPU microseconds for one case. Without it, that
//! comparison is left out.

#[path = "common/asked.rs"]
mod asked;
mod common;

use std::path::Path;
use std::process::{Command, ExitCode};

use common::{Cost, FOUR_CALLS};
use nix::sys::resource::{UsageWho, getrusage};

const CASES: u32 = 50_000;

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn median_of(times: usize, measure: impl FnMut() -> f64) -> f64 {
    median(std::iter::repeat_with(measure).take(times).collect())
}

fn repeat(folder: &Path, file: &str, jobs: u32, repeats: u32) -> Cost {
    common::run(folder, &format!("{file} --mode full --jobs {jobs} --repeats {repeats}"))
}

/// Less start-up, which the peer's figure leaves out too.
fn microseconds_a_case(folder: &Path, file: &str) -> f64 {
    median_of(5, || {
        let (many, one) = (repeat(folder, file, 1, CASES + 1), repeat(folder, file, 1, 1));
        many.cpu.saturating_sub(one.cpu).as_secs_f64() * 1e6 / f64::from(CASES)
    })
}

fn peer_microseconds(command: &str) -> f64 {
    median_of(3, || {
        let output = Command::new("sh").args(["-c", command]).output().expect("the peer starts");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("the peer prints one number")
    })
}

fn main() -> ExitCode {
    if !asked::is_benchmarking() {
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let folder = folder.path();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.join(name), text).expect("a file is written")
    };
    write("case.yaml", FOUR_CALLS);
    write("large-world.yaml", "extends: support\nname: large\ncrowd: 100000");
    write("large.yaml", &FOUR_CALLS.replace("world: support", "world: large-world.yaml"));
    let mut all_met = true;
    let mut report = |what: &str, figure: f64, target: &str, is_met: bool| {
        println!(
            "{what:<52}{figure:>10.2}   {target:<14}{}",
            if is_met { "met" } else { "MISSED" }
        );
        all_met &= is_met;
    };

    // First, since the kernel keeps only the largest peak among all children so far.
    repeat(folder, "case.yaml", 2, 500_000);
    let peak =
        getrusage(UsageWho::RUSAGE_CHILDREN).expect("the kernel counts memory").max_rss() as f64;
    let megabytes = peak / if cfg!(target_os = "macos") { 1e6 } else { 1e6 / 1024.0 };
    report("peak memory of a million runs, MB", megabytes, "under 100", megabytes < 100.0);

    let case = microseconds_a_case(folder, "case.yaml");
    println!("{:<52}{case:>10.2}", "CPU of a four-call case, µs");
    if let Ok(peer) = std::env::var("YESMAN_PEER").map(|command| peer_microseconds(&command)) {
        report(
            &format!("times cheaper than the peer's {peer} µs"),
            peer / case,
            "100 or more",
            peer / case >= 100.0,
        );
    }
    let growth = microseconds_a_case(folder, "large.yaml") / case;
    report("cost with 100,000 customers over that with 50", growth, "2 or less", growth <= 2.0);

    let wall = |jobs| repeat(folder, "case.yaml", jobs, CASES).wall.as_secs_f64();
    let speed_up = median_of(5, || wall(1) / wall(2));
    println!("{:<52}{speed_up:>10.2}", "throughput of two jobs over one");

    let milliseconds =
        |arguments| median_of(9, || common::run(folder, arguments).wall.as_secs_f64() * 1e3);
    let (all, one) = (milliseconds(""), milliseconds("support --id EM-04"));
    report("every built-in suite with its controls, ms", all, "under 1000", all < 1000.0);
    report("one scenario, ms", one, "under 50", one < 50.0);
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
