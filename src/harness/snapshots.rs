//! Compares a run's outcomes with a folder of snapshots, or updates the folder.

use std::collections::BTreeSet;
use std::path::Path;

use crate::input::Error;
use crate::record::Mode;
use crate::runner::Options;
use crate::score::Status;
use crate::snapshot::{Difference, Snapshots};
use crate::text::count;

#[derive(Default)]
pub(super) struct SnapshotCheck {
    pub text: String,
    pub warnings: Vec<String>,
    /// The snapshots that still do not match.
    pub unmatched: BTreeSet<String>,
}

pub(super) fn check(
    snapshots: &Snapshots,
    folder: &Path,
    is_update: bool,
    options: &Options,
    status: Status,
) -> Result<SnapshotCheck, Error> {
    let mut check = SnapshotCheck::default();
    if status == Status::Unproven {
        check.text += "Snapshots were left alone, since nothing is proven.\n\n";
        return Ok(check);
    }
    let Options { selection, modes, .. } = options;
    // A single file says nothing of its neighbours' snapshots.
    let is_whole = selection.is_whole()
        && *modes == Mode::ALL
        && !selection.targets.iter().any(|target| Path::new(target).is_file());
    let differences = snapshots.compare(folder, modes, is_whole)?;
    // A built-in suite is one world for good, but a folder can lose its last scenario in one.
    if is_whole && selection.targets.iter().any(|target| Path::new(target).is_dir()) {
        for path in snapshots.of_other_worlds(folder) {
            check.warnings.push(format!(
                "stale snapshot, unless another command shares the folder: {}",
                path.display()
            ));
        }
    }
    if is_update {
        differences.iter().try_for_each(|difference| difference.accept())?;
        let removed =
            differences.iter().filter(|difference| matches!(difference, Difference::Stale { .. }));
        check.text.extend(removed.map(|stale| format!("Removed the {stale}\n")));
        check.text += &format!(
            "Updated {} in {}.\n\n",
            count(differences.len(), "snapshot"),
            folder.display()
        );
        return Ok(check);
    }
    check.text.extend(differences.iter().map(|difference| format!("{difference}\n")));
    check.text += if differences.is_empty() { "Snapshots: all match.\n" } else { "\n" };
    let paths = differences.iter().map(Difference::path);
    check.unmatched =
        paths.map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string()).collect();
    Ok(check)
}
