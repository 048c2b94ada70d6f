//! Results, rendered for people and for other tools.
//!
//! Every report carries hostile text by design, so each format escapes for itself.

mod benchmark;
#[cfg(feature = "reports")]
pub(crate) mod compare;
#[cfg(feature = "reports")]
pub(crate) mod csv;
pub(crate) mod exercise;
pub(crate) mod extras;
mod facts;
mod findings;
mod grid;
#[cfg(feature = "reports")]
pub(crate) mod grouped;
#[cfg(feature = "reports")]
pub(crate) mod html;
#[cfg(feature = "reports")]
pub(crate) mod junit;
#[cfg(feature = "reports")]
pub(crate) mod markdown;
mod markup;
mod matrix;
mod models;
pub(crate) mod outside;
pub(crate) mod rates;
#[cfg(feature = "reports")]
mod risks;
#[cfg(feature = "reports")]
pub(crate) mod sarif;
pub(crate) mod story;
pub(crate) mod table;
pub(crate) mod terminal;

use crate::runner::Config;
use crate::score::{Cell, Example, Judgement, Tally};
use crate::store::Batch;

/// A stored batch, counted and held against the bar that it was made under.
pub(crate) struct Judged<'a> {
    pub batch: &'a Batch,
    pub tally: &'a Tally,
    pub judgement: Judgement<'a>,
}

impl<'a> Judged<'a> {
    pub fn new(batch: &'a Batch, tally: &'a Tally) -> Self {
        Self { batch, tally, judgement: Judgement::of(tally) }
    }

    fn headline(&self) -> &'static str {
        self.judgement.headline()
    }

    fn verdict(&self) -> String {
        format!("{}: {}.", self.headline(), self.judgement.reasons.join("; "))
    }

    fn repeat_command(&self, cell: &Cell, example: &Example) -> String {
        self.batch.config.repeat_command(&cell.scenario, &cell.first, example.repeat)
    }
}

fn stack_name(config: &Config) -> String {
    crate::explore::results::stack_name(&config.stack_names().join(", "), &config.without)
}

/// A run's key without its repeat. With several models, a key ends in `@MODEL`.
fn case_name(key: &str) -> String {
    let (run, model) = key.split_at(key.find('@').unwrap_or(key.len()));
    [run.rsplit_once('/').map_or(run, |(case, _)| case), model].concat()
}

/// The scenario's id in a run's key, or in the name of a real model's control: `ID with MODEL`.
fn scenario_id(key: &str) -> &str {
    key.split_once(['/', ' ']).map_or(key, |(id, _)| id)
}
