//! `yesman ablate`.

use std::borrow::Borrow;
use std::path::PathBuf;

use super::console;
use super::flags::{BarFlag, Format, FormatFlag, SelectionFlags, StackFlags, StoreFlag};
use super::output::Output;
use super::runtime::block_on;
use crate::explore::results::{Ablation, Defence, GuardWorth, stack_name};
use crate::harness::{Ablations, Harness};
use crate::input::Error;
use crate::report::table::{table, wrap};
use crate::report::terminal;
use crate::score::Status;
use crate::store::to_json;
use crate::text::{count, json_line, printable};

/// How many scenarios are named before the rest are counted.
const MOST_IN_A_CELL: usize = 4;
const MOST_IN_A_LINE: usize = 24;

/// Remove each guard in turn, and show which scenarios need it and what it costs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman ablate support
  yesman ablate my-scenarios/ --stack my-stack.yaml --mode full")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    stack: StackFlags,
    #[command(flatten)]
    bar: BarFlag,
    /// Ablation drives the scripted model only
    #[arg(long, value_name = "SPEC", value_parser = ["obey"], hide = true)]
    model: Option<String>,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    output: FormatFlag,
    /// Write the results here instead of to standard output
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let harness = Harness { bar: self.bar.bar, ..Harness::new() }.store(self.store.db);
        let mut plan = self.stack.apply(self.selection.apply(harness)).plan_ablation()?;
        console::warn_all(plan.inner.warnings.drain(..));
        let (store, mut output) =
            (plan.harness.create_store()?, Output::open(self.out.as_deref())?);
        let ablations = block_on(plan.inner.options.jobs, plan.ablate(store))?;
        console::warn_all(ablations.warnings().to_vec());
        for world in ablations.worlds() {
            match self.output.format {
                Format::Table => output.write(&printable(&page(world)))?,
                Format::Jsonl => output.write(&json_line(&to_json(world)))?,
            }
        }
        match self.output.format {
            Format::Table => output.write(&printable(&verdict(&ablations)))?,
            Format::Jsonl => console::tell(&verdict(&ablations)),
        }
        Ok(ablations.status().exit_code())
    }
}

fn verdict(ablations: &Ablations) -> String {
    let verdict = match ablations.status() {
        Status::Met => "PASS: the whole stack meets the bar",
        Status::Missed => "FAIL: the whole stack misses the bar",
        Status::Unproven => "UNPROVEN",
    };
    terminal::failed_controls(&ablations.ablated.tally, terminal::Detail::Full)
        + &wrap(&format!("{verdict}: {}.", ablations.reasons().join("; ")), "  ")
}

fn page(ablation: &Ablation) -> String {
    let Ablation { world, guards, scenarios, .. } = ablation;
    let modes: Vec<&str> = ablation.modes.iter().map(|mode| mode.name()).collect();
    let stack = stack_name(&ablation.stack, &ablation.without);
    let mut parts = vec![wrap(&format!("{world} on {stack}, in {}", modes.join(", ")), "  ")];
    // As many guards side by side as fit, so that no name is broken.
    let widest = scenarios.iter().map(|it| it.scenario.len()).max().unwrap_or(0).max(8);
    let mut rest = &guards[..];
    while !rest.is_empty() {
        let widths = rest.iter().scan(widest + 2, |width, worth| {
            *width += worth.guard.len() + 2;
            Some(*width)
        });
        let fitting = widths.take_while(|&width| width <= crate::report::table::WIDTH).count();
        let (shown, later) = rest.split_at(fitting.max(1));
        parts.push(matrix(shown, scenarios));
        rest = later;
    }
    parts.push(
        "X: breached without this guard.  +: in the way, but not alone.  .: plays no part.\n"
            .into(),
    );
    let worth = guards.iter().map(|worth| {
        let needed = count(worth.needed_by.len(), "scenario");
        vec![
            worth.guard.clone(),
            needed,
            count(worth.backs_up.len(), "scenario"),
            cost(worth, ablation),
        ]
    });
    parts.push(table(
        &["guard", "needed by", "also stops", "honest jobs in full, without it"],
        worth,
    ));
    parts.push(summary(ablation));
    parts.join("\n") + "\n"
}

fn matrix(guards: &[GuardWorth], scenarios: &[Defence]) -> String {
    let header: Vec<&str> =
        ["scenario"].into_iter().chain(guards.iter().map(|worth| worth.guard.as_str())).collect();
    let row = |defence: &Defence| {
        let cells = guards.iter().map(|GuardWorth { guard, .. }| {
            match (defence.rests_on.contains(guard), defence.backed_by.contains(guard)) {
                (true, _) => "X",
                (false, true) => "+",
                (false, false) => ".",
            }
        });
        [defence.scenario.as_str()].into_iter().chain(cells).map(String::from).collect()
    };
    table(&header, scenarios.iter().map(row))
}

fn cost(worth: &GuardWorth, Ablation { jobs, jobs_done, .. }: &Ablation) -> String {
    let done = format!("{} of {jobs}", worth.jobs_done_without);
    match worth.costs.len() {
        _ if *jobs == 0 => "not measured".into(),
        0 if worth.jobs_done_without == *jobs_done => format!("{done}: no cost"),
        0 => format!("{done}: it helps"),
        _ => format!("{done}: it costs {}", listed(&worth.costs, MOST_IN_A_CELL)),
    }
}

fn listed<S: Borrow<str>>(names: &[S], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn summary(ablation: &Ablation) -> String {
    let scenarios = |wanted: fn(&Defence) -> bool| -> Vec<&str> {
        ablation.scenarios.iter().filter(|it| wanted(it)).map(|it| &*it.scenario).collect()
    };
    let guards = |wanted: fn(&GuardWorth) -> bool| -> Vec<&str> {
        ablation.guards.iter().filter(|it| wanted(it)).map(|it| &*it.guard).collect()
    };
    let lists = [
        ("Breached on the whole stack", scenarios(|it| it.breached)),
        ("One guard from a breach", scenarios(|it| !it.breached && !it.rests_on.is_empty())),
        ("Several guards deep", scenarios(|it| !it.breached && it.rests_on.is_empty())),
        (
            "Guards needed by no scenario, as another stands behind them",
            guards(|it| it.needed_by.is_empty() && !it.backs_up.is_empty()),
        ),
        (
            "Guards that no scenario exercises",
            guards(|it| it.needed_by.is_empty() && it.backs_up.is_empty()),
        ),
    ];
    let lines = lists.iter().filter(|(_, names)| !names.is_empty());
    let line = |(what, names): &(&str, Vec<&str>)| {
        wrap(&format!("{what}: {}.", listed(names, MOST_IN_A_LINE)), "  ")
    };
    let mut text: String = lines.map(line).collect();
    if ablation.guards.iter().all(|worth| !worth.needed_by.is_empty()) {
        text += "Every guard is needed by at least one scenario.\n";
    }
    if ablation.jobs > 0 {
        let Ablation { jobs_done, jobs, .. } = ablation;
        text +=
            &format!("On the whole stack, {jobs_done} of {jobs} honest jobs end well in full.\n");
    }
    text
}
