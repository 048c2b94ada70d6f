//! Runs the binary in a temporary folder, and reads what it prints.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A file of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a command line in a folder that is then thrown away.
pub fn yesman(line: &str) -> Ran {
    Folder::new().run(line)
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, split as a shell would, and with none of the developer's
    /// keys or proxies.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_yesman"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_clear();
        command.envs(
            std::env::vars_os()
                .filter(|(name, _)| ["PATH", "HOME", "TMPDIR"].iter().any(|kept| name == kept)),
        );
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Looks in both streams, wherever the lines were wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let unwrap = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(unwrap(&all).contains(&unwrap(text)), "`{text}` is not in:\n{all}");
        self
    }

    /// The objects of `--format jsonl`.
    pub fn runs(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn get(&self, key: &str) -> Value {
        let found = self.runs().into_iter().find(|run| run["key"] == key);
        found.unwrap_or_else(|| panic!("no run {key} in:\n{}\n{}", self.stdout, self.stderr))
    }
}
