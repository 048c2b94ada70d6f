//! The user's own guard, in any language: a sealed process or a server that answers JSON.

mod extras;
mod guard;
mod http;
mod judge;
mod link;
mod reply;
mod request;
mod schema;
mod shared;
mod spec;
mod subject;
mod warnings;

pub(crate) use guard::OutsideGuard;
pub(crate) use judge::JudgeServer;
pub(crate) use link::Link;
pub(crate) use schema::protocol_schema;
pub(crate) use shared::SharedProcesses;
pub(super) use spec::OutsideEntry;
pub(crate) use spec::{Address, OutsideSpec};
pub(crate) use warnings::GuardWarnings;
