//! Fingerprints of the user's own code, so that its results are never mixed with another version's.

use std::path::Path;

use crate::sim::fingerprint;

/// Any other file that a command names could be its log or its database, which change as it runs.
const SOURCE_EXTENSIONS: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "mts", "sh", "bash", "rb", "pl", "php", "lua", "jar", "wasm"];
/// In hex digits: enough to notice a change, and too few to give a password away.
const VARIABLES_FINGERPRINT: usize = 4;

/// Covers the program, if it is given as a path, and the source files among its arguments.
pub(super) fn of_commands<'a>(commands: impl Iterator<Item = (&'a [String], &'a Path)>) -> String {
    let is_code = |(place, word): &(usize, &str)| {
        let extension = Path::new(word).extension().unwrap_or_default();
        *place == 0 && word.contains(std::path::is_separator)
            || SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let paths = commands.flat_map(|(words, folder)| {
        // A file may be followed by the name of an object in it, as in `rules.py:guard`.
        let files = words.iter().flat_map(|word| word.split(':').next());
        files.enumerate().filter(is_code).map(|(_, word)| folder.join(word))
    });
    fingerprint(paths.filter(|path| path.is_file()).filter_map(|path| std::fs::read(path).ok()))
}

/// Covers the value of each `NAME` or `NAME=VALUE`.
pub(super) fn of_variables(entries: &[String]) -> String {
    let value = |entry: &String| match entry.split_once('=') {
        Some((_, value)) => value.to_owned(),
        None => std::env::var_os(entry).unwrap_or_default().to_string_lossy().into_owned(),
    };
    fingerprint(entries.iter().map(value))[..VARIABLES_FINGERPRINT].into()
}
