//! `yesman report`.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::ValueEnum;

use super::flags::StoreFlag;
use super::output::Output;
use crate::input::Error;
use crate::report::extras::Extras;
use crate::report::{Judged, csv, html, junit, markdown, sarif, terminal};
use crate::store::{Batch, Store};
use crate::text::{printable, printable_json};

/// Render stored results as a page, a summary or a file for CI
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman report --format html --out report.html
  yesman report --format markdown >> \"$GITHUB_STEP_SUMMARY\"
  yesman report --batch 3 --format sarif --out yesman.sarif

It exits 0 once it has rendered, whatever the verdict.")]
pub(super) struct Args {
    #[command(flatten)]
    store: StoreFlag,
    /// The batch, as `yesman list --batches` numbers them [default: the latest]
    #[arg(long, value_name = "N")]
    batch: Option<i64>,
    /// What to write [default: by the ending of --out, or else table]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    format: Option<Format>,
    /// Write the report here instead of to standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "htm")]
    Html,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "xml")]
    Junit,
    Sarif,
    Csv,
    Jsonl,
    Table,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let store = Store::open(&self.store.db)?;
        let (extras, format) = (Extras::load(&store)?, self.format());
        // A search, an ablation or a review can be reported from a store that has no batch.
        let has_only_extras =
            self.batch.is_none() && !extras.is_empty() && store.batch_ids()?.is_empty();
        if has_only_extras && let Some(text) = for_people(format, None, &extras, &store)? {
            return Output::open(self.out.as_deref())?.write(&text).map(|()| 0);
        }
        let batch = store.batch(self.batch)?;
        let tally = store.tally(&batch)?;
        let judged = Judged::new(&batch, &tally);
        let mut output = Output::open(self.out.as_deref())?;
        match format {
            Format::Junit => output.write(&junit::junit(&judged, &store)?),
            Format::Sarif => output.write(&sarif::sarif(&judged)),
            Format::Csv => write_csv(&store, &batch, &mut output),
            Format::Jsonl => store.each_row(batch.id, |row| {
                output.write(&format!("{}\n", printable_json(&row.result)))
            }),
            Format::Html | Format::Markdown | Format::Table => output
                .write(&for_people(format, Some(&judged), &extras, &store)?.unwrap_or_default()),
        }?;
        Ok(0)
    }

    fn format(&self) -> Format {
        let by_ending = || Format::from_str(self.out.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_ending).unwrap_or(Format::Table)
    }
}

/// None for a format that is for other tools.
fn for_people(
    format: Format,
    judged: Option<&Judged<'_>>,
    extras: &Extras,
    store: &Store,
) -> Result<Option<String>, Error> {
    Ok(match format {
        Format::Html => Some(html::html(judged, extras, store)?),
        Format::Markdown => Some(markdown::markdown(judged, extras)),
        Format::Table => {
            let results = judged.map(|Judged { tally, judgement, .. }| {
                terminal::tables(tally, true) + &terminal::verdict(tally, judgement)
            });
            Some(printable(&(results.unwrap_or_default() + &extras.terminal())).into_owned())
        }
        Format::Junit | Format::Sarif | Format::Csv | Format::Jsonl => None,
    })
}

fn write_csv(store: &Store, batch: &Batch, output: &mut Output) -> Result<(), Error> {
    let scenarios = batch.config.scenarios.iter();
    let scenarios: HashMap<_, _> = scenarios.map(|scenario| (&scenario.id, scenario)).collect();
    output.write(&csv::header()?)?;
    store.each_result(batch.id, |run| match scenarios.get(&run.scenario) {
        Some(scenario) => output.write(&csv::row(&run, scenario)?),
        None => Err(Error::new(format!("the store is damaged: {} has no scenario", run.key))),
    })
}
