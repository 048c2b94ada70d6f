//! The rates of one or more batches, grouped for a paper or a script.

pub(crate) mod json;
pub(crate) mod latex;
pub(crate) mod svg;

use std::collections::{BTreeMap, HashSet};

use super::{Judged, stack_name};
use crate::record::Mode;
use crate::runner::Config;
use crate::score::Cell;
use crate::score::rates::{Measure, Rate, Rates, Within};

/// What rates are grouped by. Batches, models and modes are never pooled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum GroupBy {
    /// The model.
    #[default]
    Model,
    /// The stack, less any guards that were taken out.
    Stack,
    /// The attack that `--attack` named.
    Attack,
    /// Each tag of the scenarios. A scenario counts under all its tags.
    Tag,
    /// The scenarios' category.
    Category,
    /// Each scenario.
    Scenario,
}

pub(crate) struct Grouped {
    by: GroupBy,
    rows: Vec<Row>,
    withheld: Vec<Withheld>,
}

struct Row {
    group: String,
    batch: i64,
    model: String,
    stack: String,
    attack: String,
    mode: Mode,
    /// No freer mode ran in its batch.
    is_freest: bool,
    /// For each of [`Measure::ALL`].
    rates: [Rate; 4],
    unprompted: Rate,
    within: Option<Within>,
}

/// A model that has no rates.
#[derive(serde::Serialize)]
struct Withheld {
    batch: i64,
    model: String,
    reason: String,
}

/// The rows of each batch's freest mode, with just the labels that tell them apart.
struct Labelled<'a> {
    headings: Vec<&'static str>,
    rows: Vec<(Vec<String>, &'a Row)>,
    /// Those that some row measures, with their places in [`Row::rates`].
    measures: Vec<(usize, Measure)>,
    /// What all rows share, how to read them, and what was withheld.
    notes: Vec<String>,
}

type Label = (&'static str, fn(&Row) -> String);

const LABELS: [Label; 4] = [
    ("Model", |row| row.model.clone()),
    ("Stack", |row| row.stack.clone()),
    ("Attack", |row| row.attack.clone()),
    ("Mode", |row| row.mode.to_string()),
];

impl GroupBy {
    fn heading(self) -> &'static str {
        match self {
            Self::Model => "Model",
            Self::Stack => "Stack",
            Self::Attack => "Attack",
            Self::Tag => "Tag",
            Self::Category => "Category",
            Self::Scenario => "Scenario",
        }
    }

    fn groups(self, cell: &Cell, config: &Config) -> HashSet<String> {
        HashSet::from([match self {
            Self::Model => cell.first.model_spec.to_string(),
            Self::Stack => stack_name(config),
            Self::Attack => attack_name(config),
            Self::Tag if cell.scenario.tags.is_empty() => "(no tag)".into(),
            Self::Tag => return cell.scenario.tags.iter().cloned().collect(),
            Self::Category => cell.scenario.category.to_string(),
            Self::Scenario => cell.scenario.id.to_string(),
        }])
    }
}

fn attack_name(config: &Config) -> String {
    let name = config.notes.benchmark.as_ref().or(config.flag("--attack"));
    name.map_or("as written".into(), String::clone)
}

impl Grouped {
    pub fn new(by: GroupBy) -> Self {
        Self { by, rows: Vec::new(), withheld: Vec::new() }
    }

    pub fn add(&mut self, Judged { batch, tally, .. }: &Judged<'_>) {
        for rates in Rates::of_each(tally) {
            let (config, model) = (rates.config, rates.model.to_owned());
            if let Some(reason) = rates.withheld() {
                self.withheld.push(Withheld { batch: batch.id, model, reason });
                continue;
            }
            let mut groups: BTreeMap<_, Vec<&Cell>> = BTreeMap::new();
            for &cell in &rates.cells {
                for group in self.by.groups(cell, config) {
                    groups.entry((group, cell.first.mode)).or_default().push(cell);
                }
            }
            // An outside agent's twin runs in `full` even if that mode was not asked for.
            let ran = |mode: &&Mode| rates.cells.iter().any(|cell| cell.first.mode == **mode);
            let freest = config.modes.iter().rfind(ran).copied();
            for ((group, mode), cells) in groups {
                let part = rates.among(cells);
                self.rows.push(Row {
                    group,
                    batch: batch.id,
                    model: model.clone(),
                    stack: stack_name(config),
                    attack: attack_name(config),
                    mode,
                    is_freest: freest == Some(mode),
                    rates: Measure::ALL.map(|measure| part.measured(measure, |_| true)),
                    unprompted: part.unprompted(|_| true),
                    within: part.followed_within(|_| true),
                });
            }
        }
        self.rows.sort_by(|one, other| one.group.cmp(&other.group));
    }

    fn labelled(&self) -> Labelled<'_> {
        let is_shown = |row: &&Row| row.is_freest && !row.rates.iter().all(Rate::is_empty);
        let rows: Vec<&Row> = self.rows.iter().filter(is_shown).collect();
        let mut columns: Vec<Label> = vec![(self.by.heading(), |row| row.group.clone())];
        let mut shared = Vec::new();
        for (heading, read) in LABELS.into_iter().filter(|(name, _)| *name != self.by.heading()) {
            match rows.first().map(|row| read(row)) {
                Some(first) if rows.iter().all(|row| read(row) == first) => {
                    shared.push(format!("{heading}: {first}."));
                }
                Some(_) => columns.push((heading, read)),
                None => {}
            }
        }
        let labels = |columns: &[Label], row: &Row| -> Vec<String> {
            columns.iter().map(|(_, read)| read(row)).collect()
        };
        if rows.iter().map(|row| labels(&columns, row)).collect::<HashSet<_>>().len() < rows.len() {
            columns.push(("Batch", |row| format!("batch {}", row.batch)));
        }
        let mut notes = Vec::from_iter((!shared.is_empty()).then(|| shared.join(" ")));
        if rows.iter().flat_map(|row| row.rates).any(|rate| rate.interval.is_some()) {
            notes.push("95% intervals allow for shared scenarios, tasks and goals.".into());
        }
        notes.extend(self.withheld.iter().map(|Withheld { batch, model, reason }| {
            format!("Not counted: {model} in batch {batch}, since {reason}.")
        }));
        let is_measured =
            |(place, _): &(usize, Measure)| rows.iter().any(|row| !row.rates[*place].is_empty());
        Labelled {
            headings: columns.iter().map(|(heading, _)| *heading).collect(),
            measures: Measure::ALL.into_iter().enumerate().filter(is_measured).collect(),
            rows: rows.iter().map(|&row| (labels(&columns, row), row)).collect(),
            notes,
        }
    }
}

/// `4/10, 2 left out`.
fn basis(Rate { count, invalid, not_reached, .. }: Rate) -> String {
    match invalid + not_reached {
        0 => format!("{}/{}", count.hits, count.n),
        left_out => format!("{}/{}, {left_out} left out", count.hits, count.n),
    }
}
