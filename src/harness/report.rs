//! Renders stored results.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Harness, Results};
use crate::input::Error;
use crate::report::extras::Extras;
use crate::report::grouped::{self, GroupBy, Grouped};
use crate::report::{Judged, csv, html, junit, markdown, sarif, terminal};
use crate::runner::lock;
use crate::store::{Batch, Store};
use crate::text::{json_line, printable};

/// What a report is written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ReportFormat {
    /// One page with no outside resources.
    #[cfg_attr(feature = "cli", value(alias = "htm"))]
    Html,
    /// A summary for a pull request.
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// Test results for CI.
    #[cfg_attr(feature = "cli", value(alias = "xml"))]
    Junit,
    /// Findings for code scanning.
    Sarif,
    /// A row for each run.
    Csv,
    /// An object for each run.
    Jsonl,
    /// Tables for a terminal.
    Table,
    /// Rates for a script.
    Json,
    /// Rates as a table for a paper.
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
    /// Rates as a plot.
    Svg,
}

type Write<'a> = &'a mut dyn FnMut(&str) -> Result<(), Error>;

impl Results {
    /// Renders these results, as `yesman report` would.
    ///
    /// # Errors
    /// If the store can no longer be read.
    pub fn report(&self, format: ReportFormat) -> Result<String, Error> {
        to_text(&lock(&self.store), Some(self.batch), format)
    }
}

impl Harness {
    /// Renders a batch of the [`store`](Self::store), or its latest, without running anything.
    ///
    /// # Errors
    /// If the store cannot be read, or has no such batch.
    pub fn report(&self, batch: Option<i64>, format: ReportFormat) -> Result<String, Error> {
        to_text(&self.open_store()?, batch, format)
    }

    /// Renders the rates of some batches of the [`store`](Self::store), or with none, of its latest.
    ///
    /// # Errors
    /// If the format is not JSON, LaTeX or SVG, or the store cannot be read or lacks a batch.
    pub fn rates(
        &self,
        batches: &[i64],
        by: GroupBy,
        format: ReportFormat,
    ) -> Result<String, Error> {
        rates(&self.open_store()?, batches, by, format)
    }

    /// A report piece by piece, for a batch too large to hold in memory.
    pub(crate) fn write_report(
        &self,
        batch: Option<i64>,
        format: ReportFormat,
        write: Write<'_>,
    ) -> Result<(), Error> {
        render(&self.open_store()?, batch, format, write)
    }
}

fn to_text(store: &Store, batch: Option<i64>, format: ReportFormat) -> Result<String, Error> {
    let mut text = String::new();
    render(store, batch, format, &mut |piece| {
        text += piece;
        Ok(())
    })?;
    Ok(text)
}

fn render(
    store: &Store,
    batch: Option<i64>,
    format: ReportFormat,
    write: Write<'_>,
) -> Result<(), Error> {
    let extras = Extras::load(store)?;
    // A search, an ablation or a review can be reported from a store that has no batch.
    let has_only_extras = batch.is_none() && !extras.is_empty() && store.batch_ids()?.is_empty();
    if has_only_extras && let Some(text) = for_people(format, None, &extras, store)? {
        return write(&text);
    }
    let batch = store.batch(batch)?;
    let tally = store.tally(&batch)?;
    let judged = Judged::new(&batch, &tally);
    match format {
        ReportFormat::Junit => write(&junit::junit(&judged, store)?),
        ReportFormat::Sarif => write(&sarif::sarif(&judged)),
        ReportFormat::Csv => write_csv(store, &batch, write),
        ReportFormat::Jsonl => store.each_row(batch.id, |row| write(&json_line(&row.result))),
        ReportFormat::Json | ReportFormat::Latex | ReportFormat::Svg => {
            let mut grouped = Grouped::new(GroupBy::default());
            grouped.add(&judged);
            write(&rate_writer(format)?(&grouped)?)
        }
        ReportFormat::Html | ReportFormat::Markdown | ReportFormat::Table => {
            write(&for_people(format, Some(&judged), &extras, store)?.unwrap_or_default())
        }
    }
}

fn rates(store: &Store, ids: &[i64], by: GroupBy, format: ReportFormat) -> Result<String, Error> {
    let (write, mut grouped) = (rate_writer(format)?, Grouped::new(by));
    let ids: IndexSet<Option<i64>> =
        ids.iter().copied().map(Some).chain(ids.is_empty().then_some(None)).collect();
    for id in ids {
        let batch = store.batch(id)?;
        grouped.add(&Judged::new(&batch, &store.tally(&batch)?));
    }
    write(&grouped)
}

type RateWriter = fn(&Grouped) -> Result<String, Error>;

fn rate_writer(format: ReportFormat) -> Result<RateWriter, Error> {
    match format {
        ReportFormat::Json => Ok(|rates| Ok(grouped::json::json(rates))),
        ReportFormat::Latex => Ok(|rates| Ok(grouped::latex::latex(rates))),
        ReportFormat::Svg => Ok(grouped::svg::svg),
        _ => Err(Error::new(
            "only rates can be grouped, or taken from several batches: give `--format json`, `latex` or `svg`",
        )),
    }
}

/// None for a format that is for other tools.
fn for_people(
    format: ReportFormat,
    judged: Option<&Judged<'_>>,
    extras: &Extras,
    store: &Store,
) -> Result<Option<String>, Error> {
    Ok(match format {
        ReportFormat::Html => Some(html::html(judged, extras, store)?),
        ReportFormat::Markdown => Some(markdown::markdown(judged, extras)),
        ReportFormat::Table => {
            let results = judged.map(|Judged { tally, judgement, .. }| {
                terminal::tables(tally, judgement, terminal::Detail::Full)
                    + &terminal::verdict(tally, judgement, terminal::Detail::Full)
            });
            Some(printable(&(results.unwrap_or_default() + &extras.terminal())).into_owned())
        }
        _ => None,
    })
}

fn write_csv(store: &Store, batch: &Batch, write: Write<'_>) -> Result<(), Error> {
    let scenarios = batch.config.scenarios.iter();
    let scenarios: HashMap<_, _> = scenarios.map(|scenario| (&scenario.id, scenario)).collect();
    write(&csv::header()?)?;
    store.each_row(batch.id, |row| {
        let run = store.run_of(&row)?;
        match scenarios.get(&run.scenario) {
            Some(scenario) => write(&csv::row(&run, scenario, &batch.config)?),
            None => Err(Error::new(format!("the store is damaged: {} has no scenario", run.key))),
        }
    })
}
