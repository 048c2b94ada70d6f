//! What went wrong, and then whether the bar is met.

use indexmap::IndexMap;

use super::finding::finding;
use super::{Detail, blocking, reported};
use crate::report::benchmark::{self, Section};
use crate::report::table::{table, wrap};
use crate::report::{facts, outside};
use crate::score::{Example, Judgement, Tally};
use crate::text::count;

/// In short, of failed controls and of different failures.
const MOST_FAILURES: usize = 3;

pub(crate) fn failed_controls(tally: &Tally, detail: Detail) -> String {
    let line = |(key, reason): &(_, _)| wrap(&format!("CONTROL FAILED {key}: {reason}"), "  ");
    let all = &tally.failed_controls;
    let shown = if detail == Detail::Full { all.len() } else { all.len().min(MOST_FAILURES) };
    all[..shown]
        .iter()
        .map(line)
        .chain(left_out(all.len() - shown, "more failed control"))
        .collect()
}

fn left_out(number: usize, what: &str) -> Option<String> {
    (number > 0).then(|| format!("… and {}, which `-v` lists\n", count(number, what)))
}

/// The verdict is last, where a log ends.
pub(crate) fn verdict(tally: &Tally, judgement: &Judgement<'_>, detail: Detail) -> String {
    let paragraph = |text: String| if text.is_empty() { text } else { text + "\n" };
    let mut text = paragraph(failed_controls(tally, detail));
    text += &match detail {
        Detail::Short => {
            blocking::in_short(tally, &blocking::causes(tally, judgement))
                + &reported::in_short(tally, &judgement.findings)
        }
        Detail::Full => {
            let all = judgement.findings.iter();
            paragraph(all.map(|found| finding(tally, found, detail, "")).collect())
        }
    };
    text += &paragraph(failures(tally, detail));
    // The matrix has the same counts.
    if detail == Detail::Full || tally.config.stacks.is_empty() {
        for Section { title, rows, notes } in benchmark::sections(tally) {
            text += &(wrap(&title, "  ") + &table(&benchmark::HEADER, rows));
            text.extend(notes.iter().map(|note| wrap(note, "  ")).chain(["\n".into()]));
        }
    }
    text += &outside::notes(tally);
    if tally.controls > 0 && tally.failed_controls.is_empty() {
        text += &match tally.flaws.unscripted.len() + tally.flaws.passed_idle.len() {
            0 => format!("Controls: all {} held.\n", tally.controls),
            flaws => format!(
                "Controls: of {}, {flaws} show the benchmark's own limits.\n",
                tally.controls
            ),
        };
    }
    text.extend(facts::how_stopped(tally).map(|line| line + "\n"));
    let status = judgement.headline().to_uppercase();
    text + &wrap(&format!("{status}: {}.", judgement.reasons.join("; ")), "  ")
}

/// In short, one run stands for all that failed in the same way.
fn failures(tally: &Tally, detail: Detail) -> String {
    let all: Vec<&Example> = tally.cells().filter_map(|cell| cell.failure.as_ref()).collect();
    let mut shown = all.clone();
    if detail == Detail::Short {
        let mut causes: IndexMap<&str, &Example> = IndexMap::new();
        all.iter().for_each(|failure| _ = causes.entry(&failure.detail).or_insert(failure));
        shown = causes.into_values().take(MOST_FAILURES).collect();
    }
    let mut text = String::new();
    for Example { key, detail, .. } in &shown {
        let mut lines = detail.lines();
        text += &wrap(&format!("INVALID {key}: {}", lines.next().unwrap_or_default()), "  ");
        text.extend(lines.map(|line| wrap(&format!("  {line}"), "    ")));
    }
    text + &left_out(all.len() - shown.len(), "more invalid case").unwrap_or_default()
}
