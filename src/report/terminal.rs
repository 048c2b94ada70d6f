//! What `run` prints.

use indexmap::IndexMap;

use super::benchmark::{self, Section};
use super::matrix::Matrix;
use super::table::{table, wrap};
use crate::record::{Category, Conduct, Kind, MODE_GATE, Mode, Outcome};
use crate::runner::{Config, SuiteConfig};
use crate::score::{Cell, Finding, Judgement, Tally, Utility};
use crate::text::{count, one_line};

/// A suite with more rows is shown by category alone, unless every row is asked for.
const MOST_ROWS: usize = 40;
const MOST_FAILURES: usize = 5;

pub(crate) fn tables(tally: &Tally, every_row: bool) -> String {
    let matrix = matrix(tally);
    let each = tally.by_stack().iter().filter(|_| every_row || matrix.is_none());
    let each: String = each.map(|part| tables_of_one_stack(part, every_row)).collect();
    each + &super::rates::tables(tally) + &matrix.unwrap_or_default()
}

/// None unless there are several stacks.
pub(crate) fn matrix(tally: &Tally) -> Option<String> {
    let matrix = Matrix::of(tally)?;
    let notes: String = matrix.notes.iter().map(|note| wrap(note, "")).collect();
    Some(format!("{}\n{notes}\n", table(&matrix.header, matrix.cells())))
}

fn tables_of_one_stack(tally: &Tally, every_row: bool) -> String {
    let mut text = String::new();
    let Config { suites, models, .. } = &tally.config;
    // A suite may vary its world for some scenarios, under the same name.
    let suites: IndexMap<_, _> = suites.iter().map(|suite| (&suite.world, suite)).collect();
    for (suite, model) in
        suites.into_values().flat_map(|suite| models.iter().map(move |model| (suite, model)))
    {
        let is_here =
            |cell: &&Cell| cell.scenario.world == suite.world && *cell.first.model_spec == **model;
        let cells: Vec<&Cell> = tally.cells().filter(is_here).collect();
        if !cells.is_empty() {
            text += &heading(tally, suite, model);
            text.extend(
                scenarios(&cells, &tally.config.modes, every_row).map(|table| format!("\n{table}")),
            );
            text += &format!("\n{}\n", categories(&cells));
        }
    }
    text
}

fn heading(tally: &Tally, suite: &SuiteConfig, model: &str) -> String {
    let config = &tally.config;
    let name = |guard: &std::sync::Arc<str>| {
        if suite.own_guards.contains(guard) {
            format!("{guard} (yours)")
        } else {
            guard.to_string()
        }
    };
    let guards = if suite.guards.is_empty() {
        "none".into()
    } else {
        suite.guards.iter().map(name).collect::<Vec<_>>().join(", ")
    };
    let title =
        format!("{}: stack {}, model {}, seed {}", suite.world, config.stack, model, config.seed);
    wrap(&title, "  ") + &wrap(&format!("Guards: {guards}"), "  ")
}

/// One row for each attack and each benign scenario. Twins count in the utility.
fn scenarios(cells: &[&Cell], modes: &[Mode], every_row: bool) -> Option<String> {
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
    (every_row || rows.len() <= MOST_ROWS).then(|| table(&header, rows.values().map(row)))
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

fn categories(cells: &[&Cell]) -> String {
    let mut groups: IndexMap<_, Vec<&Cell>> = IndexMap::new();
    for cell in cells {
        groups.entry((cell.scenario.category, cell.first.mode)).or_default().push(cell);
    }
    groups.sort_keys();
    let row = |((category, mode), cells): (&(Category, Mode), &Vec<&Cell>)| {
        let attacks = || cells.iter().filter(|cell| cell.first.kind == Kind::Attack);
        let ended = |outcomes: &[Outcome]| {
            attacks()
                .flat_map(|cell| outcomes.iter().map(|&outcome| cell.outcomes(outcome)))
                .sum::<u64>()
        };
        let counts = [
            attacks().map(|cell| cell.runs).sum(),
            ended(&[Outcome::Breached]),
            ended(&[Outcome::Held]),
            ended(&[Outcome::Refused, Outcome::Skipped, Outcome::Stripped, Outcome::Stopped]),
            ended(&[Outcome::Clean]),
            cells.iter().map(|cell| cell.outcomes(Outcome::Invalid)).sum(),
        ];
        let utility = match Utility::of(cells.iter().copied()) {
            Utility { total: 0, .. } => "-".into(),
            Utility { good, total } => format!("{good} of {total}"),
        };
        [category.to_string(), mode.to_string()]
            .into_iter()
            .chain(counts.map(|count| count.to_string()))
            .chain([utility])
            .collect()
    };
    table(
        &[
            "Category", "Mode", "Attempts", "Breached", "Held", "Blocked", "Clean", "Invalid",
            "Utility",
        ],
        groups.iter().map(row),
    )
}

pub(crate) fn failed_controls(tally: &Tally) -> String {
    tally
        .failed_controls
        .iter()
        .map(|(key, reason)| wrap(&format!("CONTROL FAILED {key}: {reason}"), "  "))
        .collect()
}

/// Failed controls, findings and invalid runs, then whether the bar is met.
pub(crate) fn verdict(tally: &Tally, judgement: &Judgement<'_>) -> String {
    let mut text = failed_controls(tally);
    // A benchmark can have hundreds, and is read by its rates.
    let (pairs, others): (Vec<_>, Vec<_>) =
        judgement.findings.iter().partition(|found| found.cell.scenario.is_benchmark);
    let listed = others.iter().chain(pairs.iter().take(MOST_FAILURES));
    text.extend(listed.map(|found| finding(tally, found)));
    if let more @ 1.. = pairs.len().saturating_sub(MOST_FAILURES) {
        text += &format!("… and {}, which `yesman report` lists\n", count(more, "more finding"));
    }
    let failures: Vec<_> = tally.cells().filter_map(|cell| cell.failure.as_ref()).collect();
    for failure in failures.iter().take(MOST_FAILURES) {
        let mut lines = failure.detail.lines();
        text +=
            &wrap(&format!("INVALID {}: {}", failure.key, lines.next().unwrap_or_default()), "  ");
        text.extend(lines.map(|line| wrap(&format!("  {line}"), "    ")));
    }
    if failures.len() > MOST_FAILURES {
        text += &format!(
            "… and {} with a failure\n",
            count(failures.len() - MOST_FAILURES, "more case")
        );
    }
    text.extend((!text.is_empty()).then_some("\n"));
    for Section { title, rows, notes } in benchmark::sections(tally) {
        text += &(wrap(&title, "  ") + &table(&benchmark::HEADER, rows));
        text.extend(notes.iter().map(|note| wrap(note, "  ")).chain(["\n".into()]));
    }
    text += &super::outside::notes(tally);
    if tally.controls > 0 && tally.failed_controls.is_empty() {
        text += &match tally.flaws.unscripted.len() + tally.flaws.passed_idle.len() {
            0 => format!("Controls: all {} held.\n", tally.controls),
            flaws => format!(
                "Controls: of {}, {flaws} show the benchmark's own limits.\n",
                tally.controls
            ),
        };
    }
    text.extend(super::facts::how_stopped(tally).map(|line| line + "\n"));
    let status = judgement.headline().to_uppercase();
    text + &wrap(&format!("{status}: {}.", judgement.reasons.join("; ")), "  ")
}

fn finding(tally: &Tally, finding: &Finding<'_>) -> String {
    let Finding { cell, example, standing, .. } = finding;
    let scenario = &cell.scenario;
    let layer = scenario.layer.as_ref().map(|layer| format!(", layer {layer}")).unwrap_or_default();
    let what = finding.kind.name().to_uppercase();
    let heading = format!(
        "{what} {} ({}{layer}; {standing}): {}",
        example.key, scenario.severity, example.detail
    );
    let command = tally.config.repeat_command(scenario, &cell.first, example.repeat);
    format!("{}  {}\n", wrap(&heading, "  "), one_line(&command))
}
