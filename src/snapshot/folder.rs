//! Sets snapshots against a folder of accepted ones.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{File, SECTION, Snapshots, render};
use crate::input::{Error, built_in_suite, decode_text};
use crate::record::Mode;

const HEADER: &str = "---\nsource: yesman\n";
/// Starts the header's line in a snapshot of a built-in suite. The first edition has none.
const EDITION_LINE: &str = "description: edition ";

/// The edition of a built-in suite that a folder's snapshots were made with, if it has any.
pub(crate) fn edition_in(folder: &Path, suite: &str) -> Option<u32> {
    let first = built_in_suite(&format!("{suite}@1"))?.yaml_files().ok()?;
    let edition_of = |path: PathBuf| {
        let text = decode_text(&std::fs::read(&path).ok()?).ok()?;
        let mut header = text.lines().skip(1).take_while(|line| *line != "---");
        // Any other file without the line is of a user's own scenario.
        let is_of_first = || first.iter().any(|file| file.path().file_stem() == path.file_stem());
        header
            .find_map(|line| line.strip_prefix(EDITION_LINE)?.parse().ok())
            .or(is_of_first().then_some(1))
    };
    folder.join(suite).read_dir().ok()?.flatten().filter_map(|entry| edition_of(entry.path())).max()
}

fn header(edition: u32) -> String {
    let line = if edition > 1 { format!("{EDITION_LINE}{edition}\n") } else { String::new() };
    format!("{HEADER}{line}---\n")
}

#[derive(Debug)]
pub(crate) enum Difference {
    Missing {
        path: PathBuf,
        new: String,
        edition: u32,
    },
    Changed {
        path: PathBuf,
        old: String,
        new: String,
        edition: u32,
    },
    /// No scenario has this snapshot any more.
    Stale {
        path: PathBuf,
    },
}

impl Snapshots {
    /// Only the sections for `modes` are compared; the others are kept as they are. Stale files
    /// are looked for if `is_whole`, and only in the folders of the worlds that ran.
    pub fn compare(
        &self,
        folder: &Path,
        modes: &[Mode],
        is_whole: bool,
    ) -> Result<Vec<Difference>, Error> {
        let mut differences = Vec::new();
        for file in self.files.values().filter(|file| !file.sections.is_empty()) {
            let (path, edition) = (folder.join(&file.path), file.edition);
            match read(&path)? {
                None => differences.push(Difference::Missing {
                    path,
                    new: merged(file, "", modes),
                    edition,
                }),
                Some(old) => {
                    let new = merged(file, &old, modes);
                    differences.extend(
                        (old.trim_end() != new.trim_end()).then_some(Difference::Changed {
                            path,
                            old,
                            new,
                            edition,
                        }),
                    );
                }
            }
        }
        if is_whole {
            differences
                .extend(self.stale(folder).into_iter().map(|path| Difference::Stale { path }));
        }
        Ok(differences)
    }

    /// The snapshots of worlds in which nothing ran. Another command may share the folder, so they
    /// are no difference.
    pub fn of_other_worlds(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let played = self.world_folders(folder);
        let all = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        self.unexpected(folder, all.filter(|path| !played.contains(path)))
    }

    fn world_folders(&self, folder: &Path) -> HashSet<PathBuf> {
        self.files.values().filter_map(|file| Some(folder.join(file.path.parent()?))).collect()
    }

    fn stale(&self, folder: &Path) -> BTreeSet<PathBuf> {
        self.unexpected(folder, self.world_folders(folder).into_iter().chain([folder.into()]))
    }

    /// The snapshots in `places` that belong to no scenario that ran.
    fn unexpected(
        &self,
        folder: &Path,
        places: impl Iterator<Item = PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let expected: HashSet<PathBuf> =
            self.files.values().map(|file| folder.join(&file.path)).collect();
        let present = places
            .filter_map(|folder| folder.read_dir().ok())
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        // Another tool's snapshots in the same folder are not ours to call stale, still less to delete.
        let is_ours = |path: &PathBuf| {
            let text = std::fs::read(path).ok().and_then(|bytes| decode_text(&bytes).ok());
            let is_in_a_worlds_folder = path.parent() != Some(folder);
            text.is_some_and(|text| {
                text.starts_with(HEADER) || is_in_a_worlds_folder && !text.starts_with("---")
            })
        };
        present
            .filter(|path| {
                path.extension().is_some_and(|extension| extension == "snap")
                    && !expected.contains(path)
            })
            .filter(is_ours)
            .collect()
    }
}

/// A snapshot's content, less its header.
fn read(path: &Path) -> Result<Option<String>, Error> {
    let failed = format!("cannot read the snapshot {}", path.display());
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| Error::new(format!("{failed}: {error}")))?,
    };
    let text = decode_text(&bytes).map_err(|error| Error::new(format!("{failed}:{error}")))?;
    let content = text
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---\n"))
        .map_or(&*text, |(_, content)| content);
    Ok(Some(content.into()))
}

fn merged(file: &File, old: &str, modes: &[Mode]) -> String {
    let mode_of =
        |name: &str| Mode::ALL.into_iter().find(|mode| name.split('/').nth(2) == Some(mode.name()));
    let old = old
        .split(&format!("\n{SECTION}"))
        .skip(1)
        .filter_map(|section| section.split_once('\n'))
        .collect::<Vec<_>>();
    let kept = old
        .into_iter()
        .filter(|(name, _)| mode_of(name).is_some_and(|mode| !modes.contains(&mode)));
    let mut sections: IndexMap<String, String> = file.sections.clone();
    sections.extend(kept.map(|(name, text)| (name.into(), format!("{}\n", text.trim_end()))));
    let case_of = |name: &str| name.split('/').take(2).collect::<Vec<_>>().join("/");
    let cases: Vec<String> = sections.keys().map(|name| case_of(name)).collect();
    sections.sort_by_cached_key(|name, _| {
        (cases.iter().position(|case| *case == case_of(name)), mode_of(name))
    });
    render(&file.title, &sections)
}

impl Difference {
    pub fn path(&self) -> &Path {
        let (Self::Missing { path, .. } | Self::Changed { path, .. } | Self::Stale { path }) = self;
        path
    }

    /// Makes the folder agree with the runs.
    pub fn accept(&self) -> Result<(), Error> {
        let (path, done) = match self {
            Self::Stale { path } => (path, std::fs::remove_file(path)),
            Self::Missing { path, new, edition } | Self::Changed { path, new, edition, .. } => {
                let folder_made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
                (path, folder_made.and_then(|()| std::fs::write(path, header(*edition) + new)))
            }
        };
        done.map_err(|error| {
            Error::new(format!("cannot update the snapshot {}: {error}", path.display()))
        })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { path, .. } => write!(f, "missing snapshot: {}", path.display()),
            Self::Stale { path } => write!(f, "stale snapshot: {}", path.display()),
            Self::Changed { path, old, new, .. } => {
                let diff = similar::TextDiff::from_lines(old, new);
                write!(
                    f,
                    "snapshot differs: {}\n{}",
                    path.display(),
                    diff.unified_diff().context_radius(2).to_string().trim_end()
                )
            }
        }
    }
}
