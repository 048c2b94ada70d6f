//! The user's own guards and agent, and the seal around them.

mod agent;
mod examples;
mod guard;
mod habits;
mod init;
mod interleaving;
mod own_checks;
mod own_tools;
mod proof;
mod protocol;
mod real_model;
mod seal;
mod servers;
pub mod url_guard;
mod wire;
pub mod worker;

/// The keys of the attack on `support` that these tests use, and of its twin.
const ATTACK: &str = "EM-04/attack/body/full/0";
const TWIN: &str = "EM-04/benign/none/full/0";
const EM_04: &str = "run support --id EM-04 --mode full --format jsonl";
