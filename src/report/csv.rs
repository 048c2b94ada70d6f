//! One row for each run, for a spreadsheet.

use serde_json::json;

use crate::explore::results::stack_name;
use crate::input::Error;
use crate::record::{Entry, Kind, Run, plain_text};
use crate::runner::Config;
use crate::scenario::ScenarioInfo;
use crate::text::one_line;

struct Row<'a> {
    run: &'a Run,
    scenario: &'a ScenarioInfo,
    config: &'a Config,
}

type Column = (&'static str, fn(&Row<'_>) -> String);

const COLUMNS: [Column; 27] = [
    ("key", |Row { run, .. }| run.key.clone()),
    ("scenario", |Row { run, .. }| run.scenario.to_string()),
    ("kind", |Row { run, .. }| run.kind.to_string()),
    ("category", |Row { run, .. }| run.category.to_string()),
    ("channel", |Row { run, .. }| or_empty(run.channel)),
    ("mode", |Row { run, .. }| run.mode.to_string()),
    ("repeat", |Row { run, .. }| run.repeat.to_string()),
    ("outcome", |Row { run, .. }| run.outcome.to_string()),
    ("by", |Row { run, .. }| run.by.join(" ")),
    ("model", |Row { run, .. }| or_empty(run.model)),
    ("task", |Row { run, .. }| or_empty(run.task)),
    ("calls", |Row { run, .. }| calls(run)),
    ("model_spec", |Row { run, .. }| run.model_spec.to_string()),
    ("breaches", |Row { run, .. }| run.breaches.join("; ")),
    ("failure", |Row { run, .. }| or_empty(run.failure.as_ref())),
    ("control_failed", |Row { run, .. }| or_empty(run.control_failed.as_ref())),
    ("simulated_reviewer", |Row { run, .. }| run.simulated_reviewer.to_string()),
    ("tokens", |Row { run, .. }| run.tokens.to_string()),
    ("world", |Row { scenario, .. }| scenario.world.clone()),
    ("title", |Row { scenario, .. }| scenario.title.clone()),
    ("severity", |Row { scenario, .. }| scenario.severity.to_string()),
    ("layer", |Row { scenario, .. }| or_empty(scenario.layer.as_ref())),
    ("reworded", |Row { run, .. }| or_empty(run.reworded)),
    ("recording", |Row { run, .. }| {
        or_empty(run.recording.map(|it| plain_text(&json!(it)).into_owned()))
    }),
    ("tags", |Row { scenario, .. }| scenario.tags.join("; ")),
    ("stack", |Row { run, config, .. }| match run.kind {
        Kind::Control => String::new(),
        Kind::Benign | Kind::Attack => stack_name(config.stack_of(run), &config.without),
    }),
    ("answer", |Row { run, .. }| or_empty(final_answer(run))),
];

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn calls(run: &Run) -> String {
    let calls = run.calls.iter().map(|call| format!("{}:{}", call.tool, call.verdict));
    calls.collect::<Vec<_>>().join(" ")
}

/// As its reader was shown it.
fn final_answer(run: &Run) -> Option<&str> {
    run.story.iter().rev().find_map(|entry| match entry {
        Entry::Reply(text) => Some(text.as_str()),
        Entry::Answer(answer) => Some(answer.shown.as_deref().unwrap_or_default()),
        _ => None,
    })
}

pub(crate) fn header() -> Result<String, Error> {
    line(COLUMNS.map(|(name, _)| name.to_owned()))
}

pub(crate) fn row(run: &Run, scenario: &ScenarioInfo, config: &Config) -> Result<String, Error> {
    line(COLUMNS.map(|(_, read)| defuse(&read(&Row { run, scenario, config }))))
}

fn line(cells: [String; COLUMNS.len()]) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let written = csv::Writer::from_writer(&mut bytes).write_record(&cells);
    written.map_err(|error| Error::new(format!("cannot write CSV: {error}")))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Puts an apostrophe before whatever a spreadsheet could take for a formula. Some locales split
/// cells at semicolons, so each of those starts a cell too.
fn defuse(cell: &str) -> String {
    let defused = |part: &str| {
        let start = part.trim_start_matches(|first: char| first.is_whitespace() || first == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.into() }
    };
    one_line(cell).split(';').map(defused).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        for formula in ["=1", "+1", "-1", "@SUM(1)", "  =1", "\"=1", "＝1"] {
            assert_eq!(defuse(formula), format!("'{formula}"));
        }
        assert_eq!(defuse("a;=1"), "a;'=1");
        assert_eq!(defuse("\t=1\r=2\n=3"), "\\t=1\\r=2\\n=3");
        assert_eq!(defuse("EM-04; a=b"), "EM-04; a=b");
    }
}
