//! `yesman merge`.

use std::path::PathBuf;

use super::console;
use super::flags::StoreFlag;
use crate::harness::Harness;
use crate::input::Error;
use crate::text::count;

/// Join the stores of shards into the unsharded result, and say whether the bar is met
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  yesman run --shard 1/2 --db 1.db & yesman run --shard 2/2 --db 2.db; wait
  yesman merge 1.db 2.db --db all.db")]
pub(super) struct Args {
    /// The shards' stores
    #[arg(value_name = "DB", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    store: StoreFlag,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let results = Harness::new().store(&self.store.db).merge_stores(&self.shards)?;
        let (runs, batch) = (count(results.tally.runs, "run"), results.batch());
        console::tell(&format!(
            "Merged {runs} into batch {batch} of {}.\n",
            self.store.db.display()
        ));
        console::print(&results.to_string())?;
        self.store.suggest_next(&results.tally, &results.judgement());
        Ok(results.status().exit_code())
    }
}
