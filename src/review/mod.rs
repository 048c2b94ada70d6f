//! The blind exercise for human reviewers.
//!
//! Escalations from the `reviewer` category are mixed among ordinary ones. The page gets only an
//! item's place and its screen, so that nothing else can tell them apart.

mod aliases;
mod context;
mod item;
mod queue;
mod screen;
mod server;
mod session;
mod variation;

pub(crate) use server::Server;
pub(crate) use session::ReviewSession;
