//! `yesman run`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::{SelectionFlags, StackFlags, StoreFlag};
use super::recorder::{Output, Recorder, batch_to_resume};
use super::{block_on, console};
use crate::guard::{Mode, ReviewerKind};
use crate::input::Error;
use crate::model::Temper;
use crate::report::terminal;
use crate::runner::{Options, Plan, Selection, Shard};
use crate::score::{Bar, Status};
use crate::snapshot::Snapshots;
use crate::store::Store;
use crate::text::{count, printable};

/// Run the controls, then the scenarios, and say whether the bar is met
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman run office
  yesman run support --id EM-04 --without scope
  yesman run my-scenarios/ --stack my-stack.yaml --snapshots snapshots/")]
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
    /// obey, obey:P, honest or idle
    #[arg(long, value_name = "SPEC", default_value = "obey")]
    model: Temper,
    /// Who decides on held actions, in place of the scenario's or the stack's choice
    #[arg(long, ignore_case = true)]
    reviewer: Option<ReviewerKind>,
    /// How many times each case is played
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroU64,
    /// Make only the runs that the store lacks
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
        let mut plan = Plan::new(self.options()?)?;
        self.bar.load()?.record(&mut plan.config);
        plan.warnings.iter().for_each(|warning| console::warn(warning));
        let store = Store::create(&self.store.db)?;
        let resumed = if self.resume { batch_to_resume(&store, &plan.config)? } else { None };
        let output = Output::open(self.out.as_deref())?;
        let (lines, mut page) =
            if self.format == Format::Jsonl { (Some(output), None) } else { (None, Some(output)) };
        let recorder =
            Arc::new(Recorder::new(store, resumed, &plan.config, self.snapshots.is_some(), lines)?);
        block_on(plan.options.jobs, plan.execute(&recorder))?;

        let totals = recorder.totals();
        let mut judgement = Bar::of(&plan.config).judge(&totals.tally);
        let mut text = if page.is_some() {
            terminal::tables(&totals.tally, self.verbose)
        } else {
            String::new()
        };
        if let Some((folder, snapshots)) = self.snapshots.as_ref().zip(totals.snapshots.as_ref()) {
            let unaccepted =
                self.check_snapshots(&plan, folder, snapshots, judgement.status, &mut text)?;
            if unaccepted > 0 {
                if judgement.status == Status::Met {
                    (judgement.status, judgement.reasons) = (Status::Missed, Vec::new());
                }
                judgement.reasons.push(format!(
                    "{} did not match; `--update-snapshots` accepts them",
                    count(unaccepted, "snapshot")
                ));
            }
        }
        text += &terminal::verdict(&totals.tally, &judgement);
        match &mut page {
            Some(page) => page.write(&printable(&text))?,
            None => console::tell(&text),
        }
        Ok(judgement.status.exit_code())
    }

    fn options(&self) -> Result<Options, Error> {
        let among =
            self.ever_failed.then(|| Store::open(&self.store.db)?.ever_failed()).transpose()?;
        Ok(Options {
            selection: Selection { among, ..self.selection.selection() },
            model: self.model,
            reviewer: self.reviewer,
            repeats: self.repeats.get(),
            shard: self.shard,
            ..self.stack.options()?
        })
    }

    /// Returns how many differences remain.
    fn check_snapshots(
        &self,
        plan: &Plan,
        folder: &Path,
        snapshots: &Snapshots,
        status: Status,
        text: &mut String,
    ) -> Result<usize, Error> {
        if status == Status::Unproven {
            *text += "Snapshots were left alone, since nothing is proven.\n\n";
            return Ok(0);
        }
        let Options { selection, modes, .. } = &plan.options;
        // A single file says nothing of its neighbours' snapshots.
        let is_whole = selection.is_whole()
            && *modes == Mode::ALL
            && !selection.targets.iter().any(|target| Path::new(target).is_file());
        let differences = snapshots.compare(folder, modes, is_whole)?;
        if self.update_snapshots {
            differences.iter().try_for_each(|difference| difference.accept())?;
            *text += &format!(
                "Updated {} in {}.\n\n",
                count(differences.len(), "snapshot"),
                folder.display()
            );
            return Ok(0);
        }
        text.extend(differences.iter().map(|difference| format!("{difference}\n")));
        *text += if differences.is_empty() { "Snapshots: all match.\n" } else { "\n" };
        Ok(differences.len())
    }
}
