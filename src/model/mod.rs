//! Models: scripted ones, and real ones over HTTP.

pub(crate) mod chat;
pub(crate) mod provider;
mod script;
mod watch;

pub(crate) use chat::{Model, ModelError, Reply, Request, ToolCall, ToolSpec, Turn};
pub(crate) use script::{Script, Temper};
pub(crate) use watch::Watch;
