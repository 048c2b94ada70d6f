//! `yesman merge`.

use std::path::PathBuf;

use super::console;
use super::flags::StoreFlag;
use crate::input::Error;
use crate::report::terminal;
use crate::score::Judgement;
use crate::store::{Shards, Store};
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
        let stores: Vec<Store> =
            self.shards.iter().map(|path| Store::open(path)).collect::<Result<_, _>>()?;
        let shards = Shards::gather(&stores)?;
        let target = Store::create(&self.store.db)?;
        let batch = shards.join_into(&target)?;
        let tally = target.tally(&batch)?;
        console::tell(&format!(
            "Merged {} into batch {} of {}.\n",
            count(tally.runs, "run"),
            batch.id,
            self.store.db.display()
        ));
        let judgement = Judgement::of(&tally);
        console::print(
            &(terminal::tables(&tally, false) + &terminal::verdict(&tally, &judgement)),
        )?;
        Ok(judgement.status.exit_code())
    }
}
