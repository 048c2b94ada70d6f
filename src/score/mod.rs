//! Counts, rates and every verdict.

pub(crate) mod bar_file;
pub(crate) mod benchmark;
mod caveats;
pub(crate) mod clusters;
pub(crate) mod difference;
mod finding;
mod flaws;
mod layer;
pub(crate) mod projection;
pub(crate) mod rates;
mod scope;
pub(crate) mod significance;
pub(crate) mod stats;
mod status;
mod tally;
mod text_only;
mod unproven;
mod utility;
mod verdict;
mod wiring;

pub(crate) use finding::{Finding, FindingKind, Standing};
pub(crate) use layer::{OwningLayer, UNASSIGNED};
pub use status::Status;
pub(crate) use tally::{Cell, Example, Tally};
pub(crate) use unproven::unproven_reasons;
pub(crate) use utility::Utility;
pub(crate) use verdict::Judgement;
pub(crate) use wiring::{acted_late, failed_twins};
