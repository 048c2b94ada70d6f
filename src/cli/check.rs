//! `yesman check`.

use super::console;
use super::runtime::block_on;
use crate::harness::check::{Checked, check};
use crate::input::Error;
use crate::report::terminal;
use crate::score::Status;
use crate::text::count;

/// Validate scenario, world, stack, bar and mapping files, and run each scenario's controls
#[derive(clap::Args)]
#[command(after_help = "Example:\n  yesman check my-scenarios/ my-stack.yaml")]
pub(super) struct Args {
    /// Files, folders or built-in suites
    #[arg(value_name = "PATH", required = true)]
    targets: Vec<String>,
    /// Seeds the crowd and the canaries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Accepted as elsewhere; `check` stores nothing
    #[arg(long, value_name = "FILE", hide = true)]
    db: Option<String>,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let Checked { tally, others, warnings, errors } =
            block_on(usize::MAX, check(&self.targets, self.seed))?;
        console::warn_all(warnings);
        console::print(&terminal::failed_controls(&tally, terminal::Detail::Full))?;
        Error::if_any(errors)?;
        let scenarios = tally.config.scenarios.len();
        let status = Status::of_check(scenarios + others, tally.failed_controls.len());
        if status == Status::Met {
            let (scenarios, others) = (count(scenarios, "scenario"), count(others, "other file"));
            let controls = count(tally.controls, "control");
            console::print(&format!("OK: {scenarios} and {others}; {controls} held.\n"))?;
        } else if scenarios + others == 0 {
            console::warn("there is no file to check");
        }
        Ok(status.exit_code())
    }
}
