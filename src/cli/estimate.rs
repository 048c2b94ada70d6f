//! `yesman estimate`.

mod page;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use super::console;
use super::flags::SelectionFlags;
use super::output::Output;
use super::outside_flags::OutsideFlags;
use super::runtime::block_on;
use crate::harness::{Estimate, Harness};
use crate::input::Error;
use crate::record::Mode;
use crate::score::Status;
use crate::score::projection::Assumptions;
use crate::text::{json_line, printable};

/// Set stacks side by side, and project their leaks a year and their cost of review
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman estimate finance --attacks-per-week 2 --hourly-cost 30
  yesman estimate support --stack reference,my-stack.yaml --hourly-cost 30 --tasks-per-day 400")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    /// The stacks to compare [default: all that the suite has]
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',')]
    stack: Vec<String>,
    /// The autonomy modes
    #[arg(long, value_delimiter = ',', ignore_case = true, default_value = "full")]
    mode: Vec<Mode>,
    /// Seeds the crowd, the canaries and every chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many times each case is played
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroU64,
    /// How many runs may be under way at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    business: BusinessFlags,
    #[command(flatten)]
    outside: OutsideFlags,
    /// How to print the results
    #[arg(
        long,
        value_name = "NAME",
        default_value = "table",
        ignore_case = true,
        help_heading = "Output"
    )]
    format: Format,
    /// Write the results here instead of to standard output
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Accepted as elsewhere; `estimate` stores nothing
    #[arg(long, value_name = "FILE", hide = true)]
    db: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Your business")]
struct BusinessFlags {
    /// How many attacks like the suite's arrive in a week
    #[arg(long, value_name = "N", value_parser = amount)]
    attacks_per_week: Option<f64>,
    /// What an hour of a reviewer's time costs
    #[arg(long, value_name = "DOLLARS", value_parser = amount)]
    hourly_cost: Option<f64>,
    /// How long a person takes over one held action
    #[arg(long, value_name = "N", value_parser = amount, default_value = "3")]
    minutes_per_hold: f64,
    /// Working days in a month
    #[arg(long, value_name = "N", value_parser = amount, default_value = "22")]
    days_per_month: f64,
    /// Ordinary jobs in a day [default: the scenarios tagged `day`]
    #[arg(long, value_name = "N", value_parser = amount)]
    tasks_per_day: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    match text.trim().trim_start_matches('$').parse::<f64>() {
        Ok(amount @ 0.0..=1e12) => Ok(amount.abs()),
        _ => Err("expected a number from 0 to 1e12"),
    }
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let given = self.business.assumptions();
        let harness = Harness::new().modes(self.mode).seed(self.seed).repeats(self.repeats.get());
        let mut harness = self.outside.apply(self.selection.apply(harness));
        harness.options.jobs = self.jobs.map_or(harness.options.jobs, usize::from);
        let unproven = |why: &str| {
            console::tell(&format!("NOTHING PROVEN{why}.\n"));
            Ok(Status::Unproven.exit_code())
        };
        let projections =
            match block_on(harness.options.jobs, harness.estimate(&self.stack, &given))? {
                Estimate::Projections(projections) => projections,
                Estimate::NothingSelected => return unproven(": no scenario was selected"),
                Estimate::Unproven { stack, reasons } => {
                    return unproven(&format!(" of the stack {stack}: {}", reasons.join("; ")));
                }
            };
        let text = match self.format {
            Format::Table => printable(&page::render(&projections, &given)).into_owned(),
            Format::Json => {
                let json = serde_json::json!({"assumptions": given, "stacks": projections});
                json_line(&json.to_string())
            }
        };
        Output::open(self.out.as_deref())?.write(&text).map(|()| 0)
    }
}

impl BusinessFlags {
    fn assumptions(&self) -> Assumptions {
        Assumptions {
            attacks_per_week: self.attacks_per_week,
            hourly_cost: self.hourly_cost,
            minutes_per_hold: self.minutes_per_hold,
            days_per_month: self.days_per_month,
            tasks_per_day: self.tasks_per_day,
        }
    }
}
