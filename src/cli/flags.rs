//! Flags that mean the same in every command that takes them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::input::Error;
use crate::record::{Category, Mode};
use crate::runner::{Options, Selection};

#[derive(clap::Args)]
pub(super) struct SelectionFlags {
    /// Built-in suites, scenario files or folders of them [default: every built-in suite]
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
}

impl SelectionFlags {
    pub fn selection(&self) -> Selection {
        Selection {
            targets: self.targets.clone(),
            ids: self.id.clone(),
            categories: self.category.clone(),
            tags: self.tag.clone(),
            among: None,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct StackFlags {
    /// The stack under test [default: reference, or none with --agent]
    #[arg(long, value_name = "NAME|FILE")]
    pub stack: Option<String>,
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
    pub fn options(&self) -> Result<Options, Error> {
        let defaults = Options::default();
        let outside = self.outside.outside()?;
        Ok(Options {
            stack: self
                .stack
                .clone()
                .unwrap_or_else(|| if outside.has_agent() { "none" } else { "reference" }.into()),
            outside: outside.into(),
            without: self.without.iter().map(|guard| guard.trim().to_lowercase()).collect(),
            modes: if self.mode.is_empty() { defaults.modes.clone() } else { self.mode.clone() },
            seed: self.seed,
            jobs: self.jobs.map_or(defaults.jobs, usize::from),
            ..defaults
        })
    }
}

#[derive(clap::Args)]
pub(super) struct StoreFlag {
    /// The store of results
    #[arg(long, value_name = "FILE", default_value = ".yesman/runs.db")]
    pub db: PathBuf,
}
