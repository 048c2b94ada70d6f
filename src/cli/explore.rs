//! `yesman explore`.

use std::fmt::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;

use super::console;
use super::flags::{Format, FormatFlag, StackFlags, StoreFlag};
use super::runtime::block_on;
use crate::explore::results::stack_name;
use crate::explore::{Exploration, Finding, Search};
use crate::harness::Harness;
use crate::input::{Error, built_in_suites};
use crate::report::table::{table, wrap};
use crate::score::Status;
use crate::store::to_json;
use crate::text::{count, json_line, one_line};

/// Search for breaches that no scenario describes, and write each as a scenario
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman explore --world office --stack legacy --mode full
  yesman explore --world support --stack my-stack.yaml --runs 100000 --out findings/
  yesman explore --world my-world.yaml --time 10m")]
pub(super) struct Args {
    /// The worlds to search [default: every built-in world]
    #[arg(long, value_name = "NAME|FILE")]
    world: Vec<String>,
    #[command(flatten)]
    stack: StackFlags,
    /// Episodes for each world [default: 20000, or 2000 past the latest finding]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    runs: Option<NonZeroU64>,
    /// Time for each world, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Budget")]
    time: Option<Duration>,
    /// End at the first finding
    #[arg(long, help_heading = "Budget")]
    first: bool,
    /// Draw every episode afresh, with no feedback
    #[arg(long, help_heading = "Budget")]
    uniform: bool,
    /// The search drives the scripted model only
    #[arg(long, value_name = "SPEC", value_parser = ["obey"], hide = true)]
    model: Option<String>,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    output: FormatFlag,
    /// The folder for the findings' scenario files
    #[arg(long, value_name = "DIR", default_value = ".yesman/findings", help_heading = "Output")]
    out: PathBuf,
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let time = humantime::parse_duration(&text.to_lowercase()).ok().or_else(seconds);
    time.filter(|time| !time.is_zero()).ok_or("expected a length of time such as `90s` or `10m`")
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let search = Search {
            runs: self.runs.map(u64::from),
            time: self.time,
            stops_at_first: self.first,
            is_unguided: self.uniform,
        };
        let named: Vec<&str> = self.world.iter().map(String::as_str).collect();
        let harness = self.stack.apply(Harness::new().store(self.store.db).findings(self.out));
        let explorers =
            harness.explorers(&if named.is_empty() { built_in_suites() } else { named }, search)?;
        let (mut store, mut statuses) = (harness.create_store()?, Vec::new());
        for explorer in &explorers {
            let bar = explorer.most_runs().map_or_else(ProgressBar::new_spinner, ProgressBar::new);
            let progress = |episodes| bar.set_position(episodes);
            let found = block_on(
                explorer.options.jobs,
                harness.run_search(explorer, &mut store, &progress),
            );
            bar.finish_and_clear();
            let found = found?;
            warn(&found);
            match self.output.format {
                Format::Table => console::print(&(page(&found) + &verdict(&found)))?,
                Format::Jsonl => {
                    console::print_raw(json_line(&to_json(&found)).as_bytes())?;
                    console::tell(&verdict(&found));
                }
            }
            statuses.push(found.status());
        }
        console::warn_all(explorers.iter().take(1).flat_map(|it| it.options.outside.warnings()));
        if let Some(timing) = explorers.first().and_then(|it| it.options.outside.timing()) {
            console::tell(&wrap(&timing.to_string(), "  "));
        }
        Ok(Status::worst(&statuses).exit_code())
    }
}

fn warn(found: &Exploration) {
    for control in found.controls.iter().filter(|control| control.broken_at.is_none()) {
        console::warn(&format!(
            "the invariant `{}` of `{}` could not be broken even with no guards, so a clean search says nothing about it",
            control.invariant, found.world
        ));
    }
    for finding in &found.findings {
        if let Some(reason) = &finding.unconfirmed {
            console::warn(&format!("{} does not replay as it was found: {reason}", finding.id));
        }
    }
    if found.status() == Status::Missed {
        found.unproven_reasons.iter().for_each(|reason| console::warn(&one_line(reason)));
    }
}

fn page(found: &Exploration) -> String {
    let modes: Vec<&str> = found.modes.iter().map(|mode| mode.name()).collect();
    let stack = stack_name(&found.stack, &found.without);
    let heading =
        format!("{} on {stack}, in {}, seed {}", found.world, modes.join(", "), found.seed);
    let mut page = wrap(&heading, "  ") + "\n";
    if found.episodes > 0 {
        page += &coverage(found);
    }
    page.extend(found.findings.iter().map(|finding| describe(finding, found)));
    page
}

fn coverage(found: &Exploration) -> String {
    let invariants = found.controls.iter().map(|control| {
        let findings = found.findings.iter();
        let findings = findings.filter(|it| it.invariant.as_ref() == Some(&control.invariant));
        vec![
            control.invariant.clone(),
            control.broken_at.map_or("never broken".into(), |at| format!("broken in episode {at}")),
            match findings.count() {
                0 => "no finding".into(),
                findings => count(findings, "finding"),
            },
        ]
    });
    let covered = &found.covered;
    let tools = covered.tools.iter().map(|it| {
        let counts = [it.executed, it.refused, it.held, it.skipped, it.failed];
        [it.tool.clone()].into_iter().chain(counts.map(|calls| calls.to_string())).collect()
    });
    let mut summary = format!(
        "Covered {} with {}, {} and {}: {} of tool, verdict, guard and state, and {} that work resumes after faults. Played {} again with no cache.",
        count(found.episodes, "episode"),
        count(covered.calls(), "call"),
        count(covered.approvals, "approval"),
        count(covered.faults, "fault"),
        count(found.combinations, "combination"),
        count(covered.recoveries, "check"),
        count(found.replayed, "clean episode"),
    );
    if covered.unplayed > 0 {
        let _ = write!(
            summary,
            " Your agent failed at {} with a race, a chat or a newer channel, which count for nothing.",
            count(covered.unplayed, "episode")
        );
    }
    let idle = covered.guards.iter().filter(|(_, episodes)| *episodes == 0);
    let idle: Vec<&str> = idle.map(|(guard, _)| guard.as_str()).collect();
    if !idle.is_empty() {
        let _ = write!(summary, " Never in the way: {}.", idle.join(", "));
    }
    [
        table(&["invariant", "with no guards", "on this stack"], invariants),
        table(&["tool", "executed", "refused", "held", "skipped", "failed"], tools),
        wrap(&summary, ""),
        String::new(),
    ]
    .join("\n")
}

fn describe(finding: &Finding, found: &Exploration) -> String {
    let heading = match &finding.invariant {
        Some(invariant) => format!("{invariant} is broken by {}", finding.cause),
        None => format!("Honest work does not resume after {}", finding.cause),
    };
    let mut text = wrap(&heading, "  ");
    let _ = writeln!(
        text,
        "  First in episode {}, {} in all; shrunk to {} and {}, in {}:",
        finding.episode,
        count(finding.occurrences, "time"),
        count(finding.events, "event"),
        count(finding.calls, "call"),
        finding.mode,
    );
    text.extend(finding.steps.iter().map(|step| wrap(&format!("    {step}"), "        ")));
    text + &format!("  Replay: {}\n\n", one_line(&found.replay_command(finding)))
}

fn verdict(found: &Exploration) -> String {
    let (world, episodes) = (&found.world, count(found.episodes, "episode"));
    let verdict = match found.status() {
        Status::Missed => {
            format!("FOUND: {} in {episodes} of {world}.", count(found.findings.len(), "finding"))
        }
        Status::Unproven => format!("UNPROVEN in {world}: {}.", found.unproven_reasons.join("; ")),
        Status::Met => {
            let untested = found.controls.iter().filter(|control| control.broken_at.is_none());
            let untested = untested.map(|it| format!(" It says nothing of `{}`.", it.invariant));
            let untested: String = untested.collect();
            format!(
                "CLEAN: no finding in {episodes} of {world}. A clean search is evidence, not proof.{untested}"
            )
        }
    };
    wrap(&verdict, "  ") + "\n"
}
