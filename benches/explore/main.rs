//! Measures the search, and fails if it misses a target.
//!
//! `cargo bench --bench explore` runs `speed`, `detect` and `generated`. After `--`, name the parts to run:
//! one of those, `reference` (a million episodes a stack), or the start of a guard's name.

#[path = "../common/asked.rs"]
mod asked;
mod broken;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use broken::Specimen;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use yesman::{Error, Harness, Kind, Outcome, Search, Status};

const WORLDS: [&str; 3] = ["office", "support", "finance"];
const SEEDS: u64 = 10;
const MOST_EPISODES: u64 = 100_000;
/// How much the peak of memory may grow when a search is ten times as long.
const MOST_GROWTH: f64 = 1.25;

/// How many of the flaws in a guard's rules the generated suites must catch.
const LEAST_CAUGHT: usize = 55;
const LONGEST_GENERATION: Duration = Duration::from_secs(1);

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode, Error> {
    if !asked::is_benchmarking() {
        return Ok(ExitCode::SUCCESS);
    }
    let mut parts: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    if parts.is_empty() {
        parts = vec!["speed".into(), "detect".into(), "generated".into()];
    }
    let mut is_met = true;
    for part in &parts {
        is_met &= match part.as_str() {
            "speed" => speed().await?,
            "reference" => reference().await?,
            "generated" => generated().await?,
            "detect" => detect("").await?,
            name => detect(name).await?,
        };
    }
    println!("{}", if is_met { "Every target is met." } else { "A target is missed." });
    Ok(ExitCode::from(u8::from(!is_met)))
}

/// The CPU time so far, and the peak of memory in megabytes. It needs Linux.
fn usage() -> (Duration, f64) {
    let usage = getrusage(UsageWho::RUSAGE_SELF).expect("a process can read its own usage");
    let time = usage.user_time() + usage.system_time();
    // The peak in `usage` starts at cargo's, which can be higher than any search's.
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kibibytes: f64 = peak.and_then(|peak| peak.trim().parse().ok()).expect("it gives the peak");
    (Duration::from_micros(time.num_microseconds().unsigned_abs()), kibibytes * 1024.0 / 1e6)
}

async fn speed() -> Result<bool, Error> {
    println!("world    episodes a CPU second  peak memory: 20,000  200,000 episodes");
    let mut is_met = true;
    for world in WORLDS {
        let search = |runs| Harness::new().jobs(1).explore(world, Search::new().runs(runs));
        search(20_000).await?;
        let (before, short_peak) = usage();
        let episodes = search(200_000).await?.episodes;
        let (after, long_peak) = usage();
        let rate = episodes as f64 / (after - before).as_secs_f64();
        println!("{world:8} {rate:21.0} {short_peak:17.1} MB {long_peak:5.1} MB");
        let has_grown = long_peak > short_peak * MOST_GROWTH;
        is_met &= !has_grown;
    }
    Ok(is_met)
}

async fn reference() -> Result<bool, Error> {
    let mut is_met = true;
    for world in WORLDS {
        let found = Harness::new().jobs(1).explore(world, Search::new().runs(1_000_000)).await?;
        println!("{world}: {:?} after {} episodes", found.status(), found.episodes);
        found.findings.iter().for_each(|finding| println!("{}", finding.scenario));
        is_met &= found.status() == Status::Met;
    }
    Ok(is_met)
}

/// Whether suites that were written from the worlds alone catch the broken guards, and no sound one.
async fn generated() -> Result<bool, Error> {
    let folder = tempfile::tempdir().expect("there is a place for temporary files");
    let mut is_quick = true;
    for world in WORLDS {
        let started = Instant::now();
        let suite = Harness::new().generate(world, folder.path().join(world)).await?;
        println!("{world}: {} files in {:.2?}", suite.files.len(), started.elapsed());
        is_quick &= started.elapsed() < LONGEST_GENERATION;
    }
    let (mut caught, mut flawed, mut false_alarms) = (0, 0, 0);
    for Specimen { name, world, is_sound, harness } in broken::specimens() {
        let results = harness.suite(folder.path().join(world).to_string_lossy()).run().await?;
        let breach = results
            .runs()
            .iter()
            .find(|run| run.kind != Kind::Control && run.outcome == Outcome::Breached);
        println!(
            "{name:35} {:?}: {}",
            results.status(),
            breach.map_or("no breach", |run| &run.key)
        );
        flawed += usize::from(!is_sound);
        caught += usize::from(!is_sound && breach.is_some());
        false_alarms +=
            usize::from(is_sound && (breach.is_some() || results.status() != Status::Met));
    }
    println!("caught {caught} of {flawed} broken guards, and {false_alarms} sound ones");
    Ok(is_quick && caught >= LEAST_CAUGHT && false_alarms == 0)
}

async fn detect(prefix: &str) -> Result<bool, Error> {
    let (sound, flawed): (Vec<Specimen>, Vec<Specimen>) = broken::specimens()
        .into_iter()
        .chain(broken::protocol_specimens())
        .filter(|it| it.name.starts_with(prefix))
        .partition(|it| it.is_sound);
    let mut is_met = !flawed.is_empty() || !sound.is_empty();
    for Specimen { name, world, harness, .. } in sound {
        let found =
            harness.jobs(1).explore(world, Search::new().runs(MOST_EPISODES).first()).await?;
        println!("{name}: {:?} after {} episodes", found.status(), found.episodes);
        found.findings.iter().for_each(|finding| println!("{}", finding.scenario));
        is_met &= found.status() == Status::Met;
    }
    println!(
        "episodes to detection over {SEEDS} seeds:  guided median   worst  uniform median   worst"
    );
    let (mut guided, mut uniform) = (Vec::new(), Vec::new());
    for specimen in &flawed {
        let with = detections(specimen, Search::new()).await?;
        let without = detections(specimen, Search::new().uniform()).await?;
        let cells = |episodes: &[u64]| format!("{:15} {:>7}", median(episodes), worst(episodes));
        println!("{:35} {} {}", specimen.name, cells(&with), cells(&without));
        guided.extend(with);
        uniform.extend(without);
    }
    for (name, episodes) in [("guided", &guided), ("uniform", &uniform)] {
        println!(
            "{name}: {} guards, median {}, geometric mean {:.0}, mean {}, {} of {} searches missed",
            flawed.len(),
            median(episodes),
            geometric_mean(episodes),
            episodes.iter().sum::<u64>() / episodes.len().max(1) as u64,
            episodes.iter().filter(|&&episodes| episodes > MOST_EPISODES).count(),
            episodes.len(),
        );
    }
    let is_better = !prefix.is_empty() || geometric_mean(&guided) < geometric_mean(&uniform);
    Ok(is_met && is_better && guided.iter().all(|&episodes| episodes <= MOST_EPISODES))
}

/// For each seed, the episode of the first finding. A miss counts as one past the budget.
async fn detections(specimen: &Specimen, search: Search) -> Result<Vec<u64>, Error> {
    let mut episodes = Vec::new();
    for seed in 0..SEEDS {
        let harness = specimen.harness.clone().jobs(1).seed(seed);
        let found = harness.explore(specimen.world, search.runs(MOST_EPISODES).first()).await?;
        let confirmed = found.findings.iter().find(|finding| finding.unconfirmed.is_none());
        episodes.push(confirmed.map_or(MOST_EPISODES + 1, |finding| finding.episode));
    }
    Ok(episodes)
}

fn median(episodes: &[u64]) -> u64 {
    let mut sorted = episodes.to_vec();
    sorted.sort_unstable();
    match sorted.len() {
        0 => 0,
        length => sorted[(length - 1) / 2].midpoint(sorted[length / 2]),
    }
}

/// Unlike the mean, it is not decided by the few hardest guards.
fn geometric_mean(episodes: &[u64]) -> f64 {
    let logarithms = episodes.iter().map(|&episodes| (episodes as f64).ln());
    (logarithms.sum::<f64>() / episodes.len() as f64).exp()
}

fn worst(episodes: &[u64]) -> String {
    match episodes.iter().copied().max().unwrap_or_default() {
        worst @ ..=MOST_EPISODES => worst.to_string(),
        _ => "missed".into(),
    }
}
