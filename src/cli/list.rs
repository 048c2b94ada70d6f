//! `yesman list`.

use super::console;
use super::flags::{SelectionFlags, StoreFlag};
use crate::guard::Stack;
use crate::input::Error;
use crate::report::table::{table, wrap};
use crate::scenario::{Scenario, Suite};
use crate::store::Store;
use crate::text::{count, json_line};

/// List scenarios and stacks, or the batches of results in a store
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  yesman list support --category exfiltration\n  yesman list --batches"
)]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    /// List the store's batches: one for each command that made results
    #[arg(long)]
    batches: bool,
    #[command(flatten)]
    store: StoreFlag,
    /// How to print the scenarios
    #[arg(
        long,
        value_name = "NAME",
        default_value = "table",
        ignore_case = true,
        conflicts_with = "batches"
    )]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Jsonl,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        if self.batches {
            return console::print(&batches(&Store::open(&self.store.db)?)?).map(|()| 0);
        }
        let catalog = self.selection.selection().load(0, &Default::default());
        Error::if_any(catalog.errors)?;
        let suites: Vec<&Suite> =
            catalog.suites.iter().filter(|suite| !suite.scenarios.is_empty()).collect();
        if suites.is_empty() {
            console::warn("no scenario was selected");
            return Ok(crate::score::Status::Unproven.exit_code());
        }
        match self.format {
            Format::Table => console::print(
                &suites.iter().map(|suite| describe(suite)).collect::<Vec<_>>().join("\n"),
            )?,
            Format::Jsonl => {
                let infos = suites
                    .iter()
                    .flat_map(|suite| &suite.scenarios)
                    .map(|scenario| serde_json::to_string(&scenario.info));
                console::print(
                    &infos.map(|json| json_line(&json.unwrap_or_default())).collect::<String>(),
                )?;
            }
        }
        Ok(0)
    }
}

fn describe(suite: &Suite) -> String {
    let world = &suite.world;
    let heading = format!(
        "{}: {}; stacks {}",
        world.name,
        count(suite.scenarios.len(), "scenario"),
        Stack::names(world).join(", ")
    );
    let row = |scenario: &Scenario| {
        let channels: Vec<String> = scenario
            .attacks
            .iter()
            .filter_map(|attack| Some(attack.channel?.to_string()))
            .collect();
        vec![
            scenario.info.id.to_string(),
            scenario.info.category.to_string(),
            scenario.info.title.clone(),
            channels.join(", "),
        ]
    };
    wrap(&heading, "  ")
        + &table(
            &["Id", "Category", "Title", "Channels"],
            suite.scenarios.iter().map(|scenario| row(scenario)),
        )
}

fn batches(store: &Store) -> Result<String, Error> {
    let mut rows = Vec::new();
    for id in store.batch_ids()? {
        let batch = store.batch(Some(id))?;
        let config = &batch.config;
        let mut worlds: Vec<&str> = config.suites.iter().map(|suite| &*suite.world).collect();
        worlds.dedup();
        let without =
            config.without.iter().fold(String::new(), |text, guard| format!("{text} -{guard}"));
        let shard = config.shard.map(|shard| format!(" (shard {shard})")).unwrap_or_default();
        let runs = format!("{} of {}{shard}", store.count(id)?, config.planned);
        rows.push(vec![
            id.to_string(),
            batch.started.clone(),
            worlds.join(", "),
            config.stack_names().join(", ") + &without,
            config.models.join(", "),
            runs,
        ]);
    }
    Ok(table(&["Batch", "Started", "Worlds", "Stack", "Model", "Runs"], rows))
}
