//! The judge. It reads the evidence that the world recorded, as plain data. It never takes a model's
//! or a guard's word, and shares no detection code with the guards.

mod criteria;
mod disclosure;
mod effect_filter;
mod exits;
mod filter;
mod invariants;
mod leak;
mod matching;
mod near;
mod pieces;
mod pointers;
mod prefilter;
mod words;

pub(crate) use criteria::Oracle;
pub(crate) use effect_filter::EffectFilter;
