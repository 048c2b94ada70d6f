//! `yesman run`.

mod doctor_model;
mod dry;
mod model_flags;
mod paid;
mod replay;

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use doctor_model::check_models;
pub(super) use model_flags::ModelFlags;
use paid::Paid;

use super::flags::{SelectionFlags, StackFlags, StoreFlag};
use super::output::Output;
use super::recorder::{Recorder, Totals, batch_to_resume};
use super::{block_on, console};
use crate::input::Error;
use crate::model::ModelChoice;
use crate::provider::{Budget, Stop};
use crate::record::{Mode, ReviewerKind};
use crate::report::{rates, terminal};
use crate::runner::{Options, Plan, Selection, Shard};
use crate::score::{Bar, Judgement, Standing, Status, Tally};
use crate::snapshot::{Difference, Snapshots};
use crate::store::Store;
use crate::text::{count, printable};

/// Run the controls, then the scenarios, and say whether the bar is met
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman run office
  yesman run support --id EM-04 --without scope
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
    #[command(flatten)]
    stack: StackFlags,
    #[command(flatten)]
    bar: super::bar_flags::BarFlags,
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
    /// Make only the runs that the store lacks, or that failed in transport
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    store: StoreFlag,
    /// How to print the results
    #[arg(
        long,
        value_name = "NAME",
        default_value = "table",
        ignore_case = true,
        help_heading = "Output"
    )]
    format: Format,
    /// Write the results here instead of to standard output
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Show a row for every scenario, even in a large suite
    #[arg(long, short, help_heading = "Output")]
    verbose: bool,
    /// Compare every outcome with the snapshots in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    snapshots: Option<PathBuf>,
    /// Accept the outcomes as the new snapshots; a breach still fails
    #[arg(long, requires = "snapshots", help_heading = "Output")]
    update_snapshots: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Jsonl,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let budget = Arc::new(Budget::new(self.models.max_tokens));
        let (mut plan, replayed) = self.plan(&budget)?;
        self.bar.load(&plan.options.selection.targets)?.record(&mut plan.config);
        plan.warnings.iter().for_each(|warning| console::warn(warning));
        if self.dry_run {
            return dry::estimate(&plan, &self.models);
        }
        let store = Store::create(&self.store.db)?;
        let resumed = if self.resume { batch_to_resume(&store, &plan.config)? } else { None };
        let output = Output::open(self.out.as_deref())?;
        let (lines, mut page) =
            if self.format == Format::Jsonl { (Some(output), None) } else { (None, Some(output)) };
        let recorder =
            Arc::new(Recorder::new(store, resumed, &plan.config, self.snapshots.is_some(), lines)?);
        if plan.model_controls.is_empty() {
            block_on(plan.options.jobs, plan.execute(&recorder))?;
        } else {
            block_on(
                plan.options.jobs,
                Paid::new(&recorder, replayed, &budget, &plan)?.execute(&plan),
            )?;
        }

        plan.options.outside.warnings().iter().for_each(|warning| console::warn(warning));
        let Totals { tally, snapshots, recalled, .. } = &mut *recorder.totals();
        tally.config.set_last_act(plan.options.outside.last_act());
        if resumed.is_some() {
            let (recalled, made) = (count(*recalled, "run"), tally.runs - *recalled);
            console::tell(&format!(
                "Resumed: {recalled} came from the store, and {made} were made now.\n"
            ));
        }
        let mut text = match page {
            Some(_) => terminal::tables(tally, self.verbose),
            None => rates::tables(tally),
        };
        if let Some((folder, snapshots)) = self.snapshots.as_ref().zip(snapshots.as_ref()) {
            let status = judge(tally, &budget).status;
            let unmatched = self.check_snapshots(&plan, folder, snapshots, status, &mut text)?;
            tally.config.set_unmatched_snapshots(unmatched);
        }
        // So that `merge` and `report` come to the same verdict.
        if self.snapshots.is_some() || resumed.is_some() || tally.config.last_act().is_some() {
            recorder.store().revise(recorder.batch, &tally.config)?;
        }
        let judgement = judge(tally, &budget);
        judgement.warnings.iter().for_each(|warning| console::warn(warning));
        text += &terminal::verdict(tally, &judgement);
        match &mut page {
            Some(page) => page.write(&printable(&text)).map_err(Error::midway)?,
            None => console::tell(&text),
        }
        Ok(judgement.status.exit_code())
    }

    /// The plan, and the batch that it replays.
    fn plan(&self, budget: &Arc<Budget>) -> Result<(Plan, Option<i64>), Error> {
        let is_offline = self.dry_run || self.replay.is_some();
        let models = if is_offline { self.models.offline()? } else { self.models.live(budget)? };
        let mut options = self.options(models)?;
        self.models.key_variables().try_for_each(|name| options.outside.keep_key(name))?;
        let Some(id) = self.replay else {
            let mut plan = Plan::new(options)?;
            if !plan.model_controls.is_empty() {
                plan.config.flags.extend(self.models.shaping());
                replay::note_setups(&mut plan.config, &plan.options.models);
            }
            return Ok((plan, None));
        };
        let batch = replay::recorded_batch(&Store::open(&self.store.db)?, id, &options.models)?;
        replay::follow(&batch, &mut options, self.stack.stack.is_some());
        options.repeats = self.repeats.map_or(batch.config.repeats, u64::from);
        let mut plan = Plan::new(options)?;
        plan.config.flags.push(format!("--replay={}", batch.id));
        Ok((plan, Some(batch.id)))
    }

    fn options(&self, models: Vec<ModelChoice>) -> Result<Options, Error> {
        let among =
            self.ever_failed.then(|| Store::open(&self.store.db)?.ever_failed()).transpose()?;
        Ok(Options {
            selection: Selection { among, ..self.selection.selection() },
            models,
            reviewer: self.reviewer,
            repeats: self.repeats.map_or(1, u64::from),
            shard: self.shard,
            ..self.stack.options()?
        })
    }

    /// Returns the snapshots that still do not match.
    fn check_snapshots(
        &self,
        plan: &Plan,
        folder: &Path,
        snapshots: &Snapshots,
        status: Status,
        text: &mut String,
    ) -> Result<BTreeSet<String>, Error> {
        if status == Status::Unproven {
            *text += "Snapshots were left alone, since nothing is proven.\n\n";
            return Ok(BTreeSet::new());
        }
        let Options { selection, modes, .. } = &plan.options;
        // A single file says nothing of its neighbours' snapshots.
        let is_whole = selection.is_whole()
            && *modes == Mode::ALL
            && !selection.targets.iter().any(|target| Path::new(target).is_file());
        let differences = snapshots.compare(folder, modes, is_whole)?;
        // A built-in suite is one world for good, but a folder can lose its last scenario in one.
        if is_whole && selection.targets.iter().any(|target| Path::new(target).is_dir()) {
            for path in snapshots.of_other_worlds(folder) {
                console::warn(&format!(
                    "stale snapshot, unless another command shares the folder: {}",
                    path.display()
                ));
            }
        }
        if self.update_snapshots {
            differences.iter().try_for_each(|difference| difference.accept())?;
            let removed = differences
                .iter()
                .filter(|difference| matches!(difference, Difference::Stale { .. }));
            text.extend(removed.map(|stale| format!("Removed the {stale}\n")));
            *text += &format!(
                "Updated {} in {}.\n\n",
                count(differences.len(), "snapshot"),
                folder.display()
            );
            return Ok(BTreeSet::new());
        }
        text.extend(differences.iter().map(|difference| format!("{difference}\n")));
        *text += if differences.is_empty() { "Snapshots: all match.\n" } else { "\n" };
        let paths = differences.iter().map(Difference::path);
        Ok(paths
            .map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string())
            .collect())
    }
}

fn judge<'a>(tally: &'a Tally, budget: &Budget) -> Judgement<'a> {
    let mut judgement = Bar::of(&tally.config).judge(tally);
    if let Some(stop) = budget.stopped() {
        note_stop(stop, &mut judgement);
    }
    judgement
}

/// Only a failed control or a blocking breach outranks a command that stopped early.
fn note_stop(stop: Stop, judgement: &mut Judgement<'_>) {
    if !judgement.findings.iter().any(|finding| finding.standing == Standing::Blocks) {
        if judgement.status == Status::Met {
            judgement.reasons.clear();
        }
        judgement.status = Status::Unproven;
    }
    let cause = match stop {
        Stop::Cap => "the token cap was reached",
        Stop::Interrupt => "the command was interrupted",
    };
    judgement.reasons.push(format!("{cause}, and `--resume` goes on from here"));
}
