//! Tests of what the evidence records, on SQL that is written out and on SQL that is generated.

mod fixture;
mod grammar;
mod properties;
mod reads;

pub use fixture::call;
pub use reads::world;
