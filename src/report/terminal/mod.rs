//! What `run` prints.

mod blocking;
mod detail;
mod finding;
mod next;
mod reported;
mod tables;
mod verdict;

pub(crate) use detail::Detail;
pub(crate) use next::next;
pub(crate) use tables::{comparisons, tables};
pub(crate) use verdict::{failed_controls, verdict};
