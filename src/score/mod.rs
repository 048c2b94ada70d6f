//! Counts, rates and the bar.

mod bar;
pub(crate) mod bar_file;
mod doubts;
mod finding;
pub(crate) mod projection;
pub(crate) mod rates;
pub(crate) mod stats;
mod tally;
pub(crate) mod wiring;

pub use bar::Status;
pub(crate) use bar::{Bar, Judgement, Utility};
pub(crate) use doubts::doubts;
pub(crate) use finding::{Finding, FindingKind, Standing, Wording};
pub(crate) use tally::{Cell, Example, Tally};
