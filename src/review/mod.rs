//! The blind exercise for human reviewers.
//!
//! Escalations from the `reviewer` category are mixed among ordinary ones. The page gets only an
//! item's place and the text that the stack shows of it, so that nothing else can tell them apart.

mod item;
mod queue;
mod server;
mod session;

pub(crate) use server::Server;
pub(crate) use session::ReviewSession;
