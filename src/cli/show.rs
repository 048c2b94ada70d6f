//! `yesman show`.

use super::console;
use super::flags::StoreFlag;
use crate::input::{Error, suggest};
use crate::provider::Exchange;
use crate::record::Run;
use crate::report::story::story;
use crate::store::{Batch, Store};
use crate::text::json_line;

/// Tell one stored run, step by step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  yesman show EM-04/attack/body/full/0")]
pub(super) struct Args {
    /// SCENARIO/KIND/CHANNEL/MODE/REPEAT, as `run` prints it
    key: String,
    /// Look in this batch [default: the latest that has the key]
    #[arg(long, value_name = "N")]
    batch: Option<i64>,
    /// Print a real model's raw requests and replies instead, as JSON lines
    #[arg(long)]
    exchanges: bool,
    #[command(flatten)]
    store: StoreFlag,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let store = Store::open(&self.store.db)?;
        let latest = store.batch(self.batch)?;
        let Some((batch, run)) = store.find(self.key.trim(), self.batch)? else {
            return Err(Error::new(format!(
                "no stored run has the key `{}`: {}",
                self.key,
                self.hint(&store, &latest)?
            )));
        };
        if self.exchanges {
            return print_exchanges(&store, batch, &run);
        }
        console::print(&story(&run, &store.batch(Some(batch))?.config)).map(|()| 0)
    }

    fn hint(&self, store: &Store, batch: &Batch) -> Result<String, Error> {
        let scenario = self.key.split('/').next().unwrap_or_default();
        let mut keys = Vec::new();
        store.each_result(batch.id, |run: Run| {
            keys.extend(
                (run.repeat == 0 && run.scenario.eq_ignore_ascii_case(scenario)).then_some(run.key),
            );
            Ok(())
        })?;
        if keys.is_empty() {
            return Ok(format!(
                "for its scenario, {}",
                suggest(scenario, batch.config.scenarios.iter().map(|scenario| &*scenario.id))
            ));
        }
        Ok(suggest(&self.key, keys))
    }
}

fn print_exchanges(store: &Store, batch: i64, run: &Run) -> Result<u8, Error> {
    let exchanges =
        Exchange::in_order(store.get(batch, &Exchange::topic(&run.key_with_model()), None)?);
    if exchanges.is_empty() {
        return Err(Error::new(format!(
            "{} called no server in batch {batch}; `--batch` chooses another",
            run.key
        )));
    }
    for exchange in exchanges {
        console::print_raw(json_line(&serde_json::json!(exchange).to_string()).as_bytes())?;
    }
    Ok(0)
}
