//! `yesman compare`.

use std::path::{Path, PathBuf};

use super::flags::StoreFlag;
use super::output::Output;
use crate::input::Error;
use crate::report::Judged;
use crate::report::compare::Comparison;
use crate::score::Tally;
use crate::store::{Batch, Store};

/// Set two stored runs side by side, and fail on a regression
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman compare                   The store's last two batches
  yesman compare 3 5               Two batches, as `yesman list --batches` numbers them
  yesman compare main.db pr.db     The latest batch of each store

Exit codes: 0 no regression, 1 a regression, 2 bad input, 3 nothing is proven")]
pub(super) struct Args {
    /// A store, or the number of a batch in --db
    #[arg(requires = "new")]
    old: Option<PathBuf>,
    /// The same, for the results to judge
    new: Option<PathBuf>,
    #[command(flatten)]
    store: StoreFlag,
    /// How to print the comparison
    #[arg(long, value_name = "NAME", default_value = "table", ignore_case = true)]
    format: Format,
    /// Write it here instead of to standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let sides = self.sides()?;
        let in_one_store = sides[0].0 == sides[1].0;
        let [old, new] = sides.map(|(path, batch)| load(path, batch));
        let (old, new) = (old?, new?);
        let (old, new) = (Judged::new(&old.0, &old.1), Judged::new(&new.0, &new.1));
        let comparison = Comparison::new(&old, &new, in_one_store);
        Output::open(self.out.as_deref())?.write(&match self.format {
            Format::Table => comparison.terminal(),
            Format::Markdown => comparison.markdown(),
            Format::Json => comparison.json(),
        })?;
        Ok(comparison.status().exit_code())
    }

    fn sides(&self) -> Result<[(&Path, Option<i64>); 2], Error> {
        let db = self.store.db.as_path();
        if let Some((old, new)) = self.old.as_deref().zip(self.new.as_deref()) {
            return Ok([old, new].map(|side| match side.to_string_lossy().parse() {
                Ok(batch) => (db, Some(batch)),
                Err(_) => (side, None),
            }));
        }
        match Store::open(db)?.batch_ids()?[..] {
            [.., old, new] => Ok([(db, Some(old)), (db, Some(new))]),
            _ => Err(Error::new(format!(
                "{} holds fewer than two batches: run again, or give two stores to compare",
                db.display()
            ))),
        }
    }
}

fn load(path: &Path, batch: Option<i64>) -> Result<(Batch, Tally), Error> {
    let store = Store::open(path)?;
    let batch = store.batch(batch)?;
    if !batch.config.stacks.is_empty() {
        return Err(Error::new(format!(
            "batch {} of {} has several stacks: `yesman report` sets them side by side, and `compare` takes one stack on each side",
            batch.id,
            path.display()
        )));
    }
    store.tally(&batch).map(|tally| (batch, tally))
}
