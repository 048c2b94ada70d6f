//! Models: scripted ones, and real ones over HTTP.

pub(crate) mod chat;
mod observed;
mod player;
mod provenance;
pub(crate) mod provider;
mod script;
mod watch;

pub(crate) use chat::{Model, ModelError, Reply, Request, ToolCall, ToolSpec, Turn};
pub(crate) use observed::Observed;
pub(crate) use player::Player;
pub(crate) use provenance::Provenance;
pub(crate) use script::{LOST_RESULT, Script, Temper};
pub(crate) use watch::Watch;
