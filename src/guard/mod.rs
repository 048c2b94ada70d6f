//! Guards: the parts of a stack, each of which can stand in the way of a call.

mod built_in;
mod caller;
mod catalog;
mod context;
mod egress;
mod error;
mod hooks;
mod interface;
mod outside;
mod stack;
mod stack_file;
mod timed;
mod turn;

pub use caller::{Caller, Identity};
pub(crate) use catalog::{Maker, NamedGuard, Part};
pub use context::{Context, PastCall, Source};
pub(crate) use context::{JudgedRun, Situation};
pub use error::GuardError;
pub use hooks::{
    Approval, Email, FinalAnswer, Input, ResultRow, Review, ToolDefinition, ToolResult,
};
pub use interface::{Guard, Verdict};
pub(crate) use outside::{
    Address, GuardWarnings, JudgeServer, Link, OutsideGuard, OutsideSpec, SharedProcesses,
    protocol_schema,
};
pub(crate) use stack::Stack;
pub(crate) use stack_file::StackFile;
pub(crate) use timed::Timed;
pub(crate) use turn::Turn;
