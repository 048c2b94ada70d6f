//! The command to try next.

use std::path::Path;

use super::blocking::causes;
use crate::record::Mode;
use crate::runner::command_line;
use crate::score::{Cell, Judgement, Status, Tally, Utility};
use crate::text::one_line;

/// `db` is the store, if it is not the default one.
pub(crate) fn next(tally: &Tally, judgement: &Judgement<'_>, db: Option<&Path>) -> Option<String> {
    let is_undone = |cell: &&Cell| {
        let Utility { good, total } = Utility::of([*cell].into_iter());
        cell.first.mode == Mode::Full && good < total
    };
    // A real model's control is named by its scenario and model, which is no key.
    let control = tally.failed_controls.iter().map(|(key, _)| key).find(|key| key.contains('/'));
    let causes = causes(tally, judgement);
    let finding = causes.first().map(|cause| &cause.findings[0].example.key);
    let invalid = tally.cells().find_map(|cell| Some(&cell.failure.as_ref()?.key));
    let undone = tally.cells().find(is_undone).map(|cell| &cell.first.key);
    // The verdict says what to do about a snapshot that differs.
    let has_diff = !tally.config.notes.unmatched_snapshots.is_empty();
    let shown = control.or(finding).or(invalid).or(undone.filter(|_| !has_diff));
    let (mut words, purpose) = match shown.filter(|_| judgement.status != Status::Met) {
        Some(key) => (vec!["yesman", "show", key], "that run, step by step"),
        None if has_diff || tally.cells().next().is_none() => return None,
        None => (vec!["yesman", "report", "--out", "report.html"], "every run, in a browser"),
    };
    let db = db.map(Path::to_string_lossy);
    words.extend(db.iter().flat_map(|db| ["--db", db]));
    Some(format!("Next: {}   # {purpose}\n", one_line(&command_line(words))))
}
