//! Looks for what no scenario describes: a seeded search for breaches, and guard ablation.
//!
//! The `author` writes a `plot` from a world's `vocabulary`, and the `stage` plays and judges it.
//! `coverage` keeps the plots that reached something new, for `mutate` to build on. A breach goes to
//! the `casebook`, which has it shrunk and filed under its `cause`, and `export` writes it out.

mod ablation;
pub(crate) mod api;
mod arguments;
mod author;
mod casebook;
mod cast;
mod cause;
mod coverage;
mod disguises;
mod display;
mod export;
mod mutate;
mod opener;
mod plot;
pub(crate) mod results;
mod rounds;
mod sample;
mod search;
mod shrink;
mod stage;
mod telling;
mod trial;
mod vocabulary;
mod weighted;

pub(crate) use ablation::{Ablated, ablate};
pub(crate) use search::Explorer;
