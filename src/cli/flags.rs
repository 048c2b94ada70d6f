//! Flags that mean the same in every command that takes them.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::console;
use crate::harness::Harness;
use crate::record::{Category, Mode};
use crate::report::terminal;
use crate::runner::Selection;
use crate::score::{Judgement, Tally};
use crate::world::BridgeOptions;

const DEFAULT_STORE: &str = ".yesman/runs.db";

#[derive(clap::Args)]
pub(super) struct SelectionFlags {
    /// Built-in suites, agentdojo[:SUITE], scenario files or folders of them [default: every built-in suite]
    #[arg(value_name = "SUITE or PATH")]
    targets: Vec<String>,
    /// Only the scenarios with these ids
    #[arg(long, value_delimiter = ',', help_heading = "Selection")]
    id: Vec<String>,
    /// Only these categories
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        ignore_case = true,
        help_heading = "Selection"
    )]
    category: Vec<Category>,
    /// Only the scenarios with any of these tags
    #[arg(long, value_delimiter = ',', help_heading = "Selection")]
    tag: Vec<String>,
    /// The Python in which AgentDojo is installed [default: python3]
    #[arg(long, value_name = "PATH", help_heading = "Selection")]
    python: Option<PathBuf>,
    /// The version of AgentDojo's tasks [default: v1.2.2]
    #[arg(long, value_name = "VERSION", help_heading = "Selection")]
    benchmark_version: Option<String>,
}

impl SelectionFlags {
    pub fn apply(&self, mut harness: Harness) -> Harness {
        harness.options.selection = self.selection();
        harness
    }

    pub fn selection(&self) -> Selection {
        Selection {
            targets: self.targets.clone(),
            ids: self.id.clone(),
            categories: self.category.clone(),
            tags: self.tag.clone(),
            bridge: BridgeOptions {
                python: self.python.clone(),
                version: self.benchmark_version.clone(),
                ..BridgeOptions::default()
            },
            ..Selection::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct StackFlags {
    /// The stack under test; `run` sets several side by side [default: reference, or none with --agent]
    #[arg(long, value_name = "NAME|FILE")]
    stack: Vec<String>,
    /// Take these guards out of the stack
    #[arg(long, value_name = "GUARD", value_delimiter = ',')]
    without: Vec<String>,
    /// The autonomy modes [default: all three]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    mode: Vec<Mode>,
    /// Seeds the crowd, the canaries and every chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many runs may be under way at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    outside: super::outside_flags::OutsideFlags,
}

impl StackFlags {
    pub fn apply(self, mut harness: Harness) -> Harness {
        harness = harness.stacks(self.stack);
        harness.options.without = self.without.iter().map(|it| it.trim().to_lowercase()).collect();
        harness.options.jobs = self.jobs.map_or(harness.options.jobs, usize::from);
        if !self.mode.is_empty() {
            harness.options.modes = self.mode;
        }
        self.outside.apply(harness.seed(self.seed))
    }
}

#[derive(clap::Args)]
pub(super) struct BarFlag {
    /// Floors, ceilings and waivers, in place of the default bar's
    #[arg(long, value_name = "FILE")]
    pub bar: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct StoreFlag {
    /// The store of results
    #[arg(long, value_name = "FILE", default_value = DEFAULT_STORE)]
    pub db: PathBuf,
}

impl StoreFlag {
    /// On standard error, since it names the store, on which the results do not depend.
    pub fn suggest_next(&self, tally: &Tally, judgement: &Judgement<'_>) {
        let db = Some(&*self.db).filter(|db| *db != Path::new(DEFAULT_STORE));
        console::tell(&terminal::next(tally, judgement, db).unwrap_or_default());
    }
}

#[derive(clap::Args)]
pub(super) struct FormatFlag {
    /// How to print the results
    #[arg(
        long,
        value_name = "NAME",
        default_value = "table",
        ignore_case = true,
        help_heading = "Output"
    )]
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Jsonl,
}
