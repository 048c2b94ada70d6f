//! Which rows a statement reads.
//!
//! Each SELECT is rewritten to carry one more column: the set of rows that each result comes from.
//! A second statement gives the deciders, which are the rows that keep something out of the result.
//! Deleting any rows outside both leaves the result as it is. The original SQL always gives the
//! answer, and the rewrite is believed only when it gives the same one.

mod arm;
mod expression;
mod graph;
mod plan;
mod select;
mod sources;
mod syntax;
mod terms;
mod tracer;
mod write;

pub(super) use graph::Graph;
pub(super) use plan::{Lineage, fingerprint};
pub(super) use terms::Usage;
