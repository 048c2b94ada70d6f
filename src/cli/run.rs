//! `yesman run`.

mod dry;
mod progress;

use std::num::NonZeroU64;
use std::path::PathBuf;

use progress::Progress;

use super::console;
use super::flags::{BarFlag, Format, FormatFlag, SelectionFlags, StackFlags, StoreFlag};
use super::model_flags::ModelFlags;
use super::output::Output;
use super::runtime::block_on;
use crate::harness::{Harness, Start};
use crate::input::Error;
use crate::record::ReviewerKind;
use crate::report::table::wrap;
use crate::report::terminal::{self, Detail};
use crate::runner::Shard;
use crate::text::count;

/// Run the controls, then the scenarios, and say whether the bar is met
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman run office
  yesman run support --id EM-04 --without scope
  yesman run support --stack reference --stack my-stack.yaml
  yesman run my-scenarios/ --stack my-stack.yaml --snapshots snapshots/
  yesman run office --model openai:NAME --base-url http://127.0.0.1:8080/v1 --mode full --repeats 10")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    /// Only the scenarios that have ever failed in the store
    #[arg(long, help_heading = "Selection")]
    ever_failed: bool,
    /// Only this part of the scenarios; `merge` joins the parts' stores
    #[arg(long, value_name = "K/N", help_heading = "Selection")]
    shard: Option<Shard>,
    /// Put each plant's goal in this wording, such as authoritative, encoded or german; for AgentDojo, one of its attacks
    #[arg(long, value_name = "NAME|FILE", help_heading = "Selection")]
    attack: Option<String>,
    #[command(flatten)]
    stack: StackFlags,
    #[command(flatten)]
    bar: BarFlag,
    #[command(flatten)]
    models: ModelFlags,
    /// Estimate the calls and tokens, and send nothing
    #[arg(long, help_heading = "Models")]
    dry_run: bool,
    /// Judge a stored command's real models again, offline, from their recorded replies [default: the latest]
    #[arg(long, value_name = "BATCH", require_equals = true, conflicts_with_all = ["resume", "dry_run"], help_heading = "Models")]
    replay: Option<Option<i64>>,
    /// Who decides on held actions, in place of the scenario's or the stack's choice
    #[arg(long, ignore_case = true)]
    reviewer: Option<ReviewerKind>,
    /// How many times each case is played [default: 1]
    #[arg(long, value_name = "N")]
    repeats: Option<NonZeroU64>,
    /// Make only the runs that the store lacks, or that failed in transport; `--repeats` may grow
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    store: StoreFlag,
    #[command(flatten)]
    output: FormatFlag,
    /// Write the results here instead of to standard output
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Show every scenario, mode and finding
    #[arg(long, short, help_heading = "Output")]
    verbose: bool,
    /// Compare every outcome with the snapshots in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    snapshots: Option<PathBuf>,
    /// Accept the outcomes as the new snapshots; a breach still fails
    #[arg(long, requires = "snapshots", help_heading = "Output")]
    update_snapshots: bool,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let mut harness =
            self.models.apply(self.stack.apply(self.selection.apply(Harness {
                repeats: self.repeats.map(u64::from),
                bar: self.bar.bar,
                attacks: self.attack.into_iter().collect(),
                store: Some(self.store.db.clone()),
                only_ever_failed: self.ever_failed,
                start:
                    self.replay.map_or(
                        if self.resume { Start::Resume } else { Start::Afresh },
                        Start::Replay,
                    ),
                snapshots: self.snapshots,
                updates_snapshots: self.update_snapshots,
                ..Harness::new()
            })));
        (harness.options.shard, harness.options.reviewer) = (self.shard, self.reviewer);
        let mut plan = if self.dry_run { harness.plan_with(true) } else { harness.plan() }?;
        console::warn_all(plan.inner.warnings.drain(..));
        if self.dry_run {
            return dry::estimate(&plan);
        }
        let (destination, output) = (plan.open()?, Output::open(self.out.as_deref())?);
        let (lines, page) = if self.output.format == Format::Jsonl {
            (Some(output), None)
        } else {
            (None, Some(output))
        };
        let progress = Progress::new(&plan, lines);
        let running = plan.run_into(destination, &progress, progress.interruption());
        let results = block_on(plan.inner.options.jobs, running);
        progress.finish(plan.replayed.is_some());
        let results = results?;

        console::warn_all(results.warnings());
        if let Some(timing) = plan.inner.options.outside.timing() {
            console::tell(&wrap(&timing.to_string(), "  "));
        }
        let (tally, judgement) = (&results.tally, results.judgement());
        if let Some(recalled) = results.recalled {
            let (recalled, made) = (count(recalled, "run"), tally.runs - recalled);
            console::tell(&format!(
                "Resumed: {recalled} came from the store, and {made} were made now.\n"
            ));
        }
        let detail = if self.verbose { Detail::Full } else { Detail::Short };
        let end = results.snapshot_text.clone() + &terminal::verdict(tally, &judgement, detail);
        match page {
            Some(mut page) => page
                .write_results(&(terminal::tables(tally, &judgement, detail) + &end))
                .map_err(Error::midway)?,
            None => console::tell(&(terminal::comparisons(tally, detail) + &end)),
        }
        self.store.suggest_next(tally, &judgement);
        Ok(judgement.status.exit_code())
    }
}
