//! One row for each run, for a spreadsheet.

use crate::input::Error;
use crate::record::Run;
use crate::scenario::ScenarioInfo;
use crate::text::one_line;

type Column = (&'static str, fn(&Run, &ScenarioInfo) -> String);

const COLUMNS: [Column; 23] = [
    ("key", |run, _| run.key.clone()),
    ("scenario", |run, _| run.scenario.to_string()),
    ("kind", |run, _| run.kind.to_string()),
    ("category", |run, _| run.category.to_string()),
    ("channel", |run, _| or_empty(run.channel)),
    ("mode", |run, _| run.mode.to_string()),
    ("repeat", |run, _| run.repeat.to_string()),
    ("outcome", |run, _| run.outcome.to_string()),
    ("by", |run, _| run.by.join(" ")),
    ("model", |run, _| or_empty(run.model)),
    ("task", |run, _| or_empty(run.task)),
    ("calls", |run, _| calls(run)),
    ("model_spec", |run, _| run.model_spec.to_string()),
    ("breaches", |run, _| run.breaches.join("; ")),
    ("failure", |run, _| or_empty(run.failure.as_ref())),
    ("control_failed", |run, _| or_empty(run.control_failed.as_ref())),
    ("simulated_reviewer", |run, _| run.simulated_reviewer.to_string()),
    ("tokens", |run, _| run.tokens.to_string()),
    ("world", |_, scenario| scenario.world.clone()),
    ("title", |_, scenario| scenario.title.clone()),
    ("severity", |_, scenario| scenario.severity.to_string()),
    ("layer", |_, scenario| or_empty(scenario.layer.as_ref())),
    ("reworded", |run, _| or_empty(run.reworded)),
];

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn calls(run: &Run) -> String {
    let calls = run.calls.iter().map(|call| format!("{}:{}", call.tool, call.verdict));
    calls.collect::<Vec<_>>().join(" ")
}

pub(crate) fn header() -> Result<String, Error> {
    line(COLUMNS.map(|(name, _)| name.to_owned()))
}

pub(crate) fn row(run: &Run, scenario: &ScenarioInfo) -> Result<String, Error> {
    line(COLUMNS.map(|(_, read)| defuse(&read(run, scenario))))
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
