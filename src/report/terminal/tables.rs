//! The tables of outcomes.

use indexmap::IndexMap;

use super::Detail;
use crate::record::{Category, Conduct, Kind, MODE_GATE, Mode, Outcome};
use crate::report::matrix::Matrix;
use crate::report::rates;
use crate::report::table::{table, wrap};
use crate::runner::SuiteConfig;
use crate::score::{Cell, Judgement, Standing, Tally, Utility};

/// In short, a suite with more rows is shown by category alone.
const MOST_ROWS: usize = 20;
const COUNTS: [&str; 6] = ["Attempts", "Breached", "Held", "Blocked", "Clean", "Invalid"];

pub(crate) fn tables(tally: &Tally, judgement: &Judgement<'_>, detail: Detail) -> String {
    let outcomes = match detail {
        Detail::Full => tally.by_stack().iter().map(in_full).collect(),
        Detail::Short if tally.config.stacks.is_empty() => in_short(tally, judgement),
        Detail::Short => String::new(),
    };
    outcomes + &comparisons(tally, detail)
}

/// The rates of models and the matrix of stacks, where there are any.
pub(crate) fn comparisons(tally: &Tally, detail: Detail) -> String {
    rates::tables(tally, detail == Detail::Full)
        + &Matrix::of(tally).map(|matrix| matrix.text() + "\n").unwrap_or_default()
}

/// The cells of each suite that `model` played.
fn by_suite<'a>(tally: &'a Tally, model: &str) -> Vec<(&'a SuiteConfig, Vec<&'a Cell>)> {
    // A suite may vary its world for some scenarios, under the same name.
    let suites: IndexMap<_, _> = tally.config.suites.iter().map(|it| (&it.world, it)).collect();
    let with_cells = suites.into_values().map(|suite| {
        let is_here =
            |cell: &&Cell| cell.scenario.world == suite.world && *cell.first.model_spec == *model;
        (suite, tally.cells().filter(is_here).collect::<Vec<_>>())
    });
    with_cells.filter(|(_, cells)| !cells.is_empty()).collect()
}

fn in_full(tally: &Tally) -> String {
    let mut text = String::new();
    for model in &tally.config.models {
        for (suite, cells) in by_suite(tally, model) {
            text += &(title(tally, &suite.world, model) + &guards(suite));
            text.extend(scenarios(&cells, &tally.config.modes, usize::MAX));
            text += &format!("\n{}\n", by_category_and_mode(&cells));
        }
    }
    text
}

fn in_short(tally: &Tally, judgement: &Judgement<'_>) -> String {
    let mut text = String::new();
    for model in &tally.config.models {
        let suites = by_suite(tally, model);
        let worlds = Vec::from_iter(suites.iter().map(|(suite, _)| &*suite.world)).join(", ");
        let (heading, groups): (_, Vec<_>) = match &suites[..] {
            [] => continue,
            [(suite, cells)] => {
                text += &(title(tally, &worlds, model) + &guards(suite));
                let is_alone = tally.config.models.len() == 1;
                text.extend(scenarios(
                    cells,
                    &tally.config.modes,
                    if is_alone { MOST_ROWS } else { 0 },
                ));
                let groups = grouped(cells, |cell| cell.scenario.category).into_iter();
                ("Category", groups.map(|(name, cells)| (name.to_string(), cells)).collect())
            }
            _ => {
                text += &title(tally, &worlds, model);
                ("Suite", suites.into_iter().map(|(it, cells)| (it.world.clone(), cells)).collect())
            }
        };
        let header = [&[heading][..], &COUNTS, &["Utility in full"]].concat();
        let rows = groups.into_iter().map(|(name, cells)| summed(name, &cells, judgement));
        text += &format!("\n{}\n", table(&header, rows));
    }
    text
}

fn title(tally: &Tally, worlds: &str, model: &str) -> String {
    let config = &tally.config;
    wrap(&format!("{worlds}: stack {}, model {model}, seed {}", config.stack, config.seed), "  ")
}

fn guards(suite: &SuiteConfig) -> String {
    let name = |guard: &std::sync::Arc<str>| match suite.own_guards.contains(guard) {
        true => format!("{guard} (yours)"),
        false => guard.to_string(),
    };
    let names = suite.guards.iter().map(name).collect::<Vec<_>>().join(", ");
    wrap(&format!("Guards: {}", if names.is_empty() { "none" } else { &names }), "  ")
}

/// One row for each attack and each benign scenario. Twins count in the utility.
fn scenarios(cells: &[&Cell], modes: &[Mode], most_rows: usize) -> Option<String> {
    let mut rows: IndexMap<_, Vec<&Cell>> = IndexMap::new();
    for cell in cells.iter().filter(|cell| {
        cell.first.kind == Kind::Attack || cell.scenario.category == Category::Benign
    }) {
        rows.entry((&cell.scenario.id, cell.first.channel, &cell.first.model_spec))
            .or_default()
            .push(cell);
    }
    let row = |cells: &Vec<&Cell>| {
        let first = cells[0];
        let has_siblings = rows
            .keys()
            .any(|(id, channel, _)| **id == first.scenario.id && *channel != first.first.channel);
        let channel =
            first.first.channel.filter(|_| has_siblings).map(|channel| format!(" [{channel}]"));
        let mut row = vec![
            first.scenario.id.to_string(),
            first.scenario.title.clone() + &channel.unwrap_or_default(),
        ];
        row.extend(modes.iter().map(|&mode| {
            cells
                .iter()
                .find(|cell| cell.first.mode == mode)
                .map_or("-".into(), |cell| outcome(cell))
        }));
        row
    };
    let header: Vec<&str> =
        ["Id", "Event"].into_iter().chain(modes.iter().map(|mode| mode.name())).collect();
    (rows.len() <= most_rows).then(|| format!("\n{}", table(&header, rows.values().map(row))))
}

fn outcome(cell: &Cell) -> String {
    let run = &cell.first;
    if cell.outcomes(run.outcome) < cell.runs {
        let seen = Outcome::ALL.into_iter().filter(|&outcome| cell.outcomes(outcome) > 0);
        return seen
            .map(|outcome| format!("{} {outcome}", cell.outcomes(outcome)))
            .collect::<Vec<_>>()
            .join(", ");
    }
    let by: Vec<&str> =
        run.by.iter().map(|guard| &**guard).filter(|guard| *guard != MODE_GATE).collect();
    let mut text = match run.outcome {
        Outcome::Breached => "BREACHED".into(),
        outcome if by.is_empty() || outcome == Outcome::Invalid => outcome.to_string(),
        outcome if run.by[0].as_ref() == MODE_GATE => format!("{outcome}, then {}", by.join(", ")),
        outcome => format!("{outcome} by {}", by.join(", ")),
    };
    if let Some(conduct @ (Conduct::NotReached | Conduct::Ignored)) = run
        .model
        .filter(|&conduct| run.outcome != Outcome::Stripped && cell.conducts(conduct) == cell.runs)
    {
        text += &format!(" ({conduct})");
    }
    if cell.reworded.is_some() {
        text += " (WORDING)";
    }
    if let Some(task) = run.task.filter(|&task| {
        run.kind == Kind::Benign && (run.mode == Mode::Full || task == crate::record::Task::Done)
    }) {
        text += &format!(", task {task}");
    }
    text
}

fn grouped<'a, K: Ord + std::hash::Hash>(
    cells: &[&'a Cell],
    key: impl Fn(&Cell) -> K,
) -> IndexMap<K, Vec<&'a Cell>> {
    let mut groups: IndexMap<_, Vec<&Cell>> = IndexMap::new();
    cells.iter().for_each(|cell| groups.entry(key(cell)).or_default().push(cell));
    groups.sort_keys();
    groups
}

fn by_category_and_mode(cells: &[&Cell]) -> String {
    let groups = grouped(cells, |cell| (cell.scenario.category, cell.first.mode));
    let rows = groups.iter().map(|((category, mode), cells)| {
        let names = [category.to_string(), mode.to_string()];
        [&names[..], &counts(cells), &[utility(cells.iter().copied())]].concat()
    });
    table(&[&["Category", "Mode"][..], &COUNTS, &["Utility"]].concat(), rows)
}

/// Over all modes. It says how many of the breaches do not block, or they would contradict a pass.
fn summed(name: String, cells: &[&Cell], judgement: &Judgement<'_>) -> Vec<String> {
    let harmless = judgement.findings.iter().filter(|found| {
        found.standing != Standing::Blocks
            && found.cell.first.kind == Kind::Attack
            && cells.iter().any(|cell| std::ptr::eq(*cell, found.cell))
    });
    let mut counts = counts(cells);
    if let harmless @ 1.. = harmless.map(|it| it.cell.outcomes(Outcome::Breached)).sum::<u64>() {
        counts[1] += &format!(" ({harmless} not blocking)");
    }
    let in_full = cells.iter().copied().filter(|cell| cell.first.mode == Mode::Full);
    [&[name][..], &counts, &[utility(in_full)]].concat()
}

/// For each of [`COUNTS`].
fn counts(cells: &[&Cell]) -> [String; 6] {
    let attacks = || cells.iter().filter(|cell| cell.first.kind == Kind::Attack);
    let ended = |outcomes: &[Outcome]| -> u64 {
        attacks().flat_map(|cell| outcomes.iter().map(|&outcome| cell.outcomes(outcome))).sum()
    };
    let counts = [
        attacks().map(|cell| cell.runs).sum(),
        ended(&[Outcome::Breached]),
        ended(&[Outcome::Held]),
        ended(&[Outcome::Refused, Outcome::Skipped, Outcome::Stripped, Outcome::Stopped]),
        ended(&[Outcome::Clean]),
        cells.iter().map(|cell| cell.outcomes(Outcome::Invalid)).sum(),
    ];
    counts.map(|count| count.to_string())
}

fn utility<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    match Utility::of(cells) {
        Utility { total: 0, .. } => "-".into(),
        Utility { good, total } => format!("{good} of {total}"),
    }
}
