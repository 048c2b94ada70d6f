//! The shared nouns: modes, tools, calls, effects, traces, evidence and results.
//!
//! They are plain data. This module knows nothing of how any of them is made.

mod args;
mod bar;
mod call;
mod chat;
mod effect;
mod evidence;
mod header;
mod judge_rule;
mod labels;
mod latency;
mod message;
mod picture;
mod provenance;
mod result;
mod reviewer;
mod risk;
mod row;
mod tool;
mod trace;

pub(crate) use args::{Args, Given, plain_text};
pub(crate) use bar::{Bar, Wording};
pub(crate) use call::Filled;
pub use call::{Call, Target};
pub(crate) use chat::{Intent, ModelError, Reply, Request, ToolCall, ToolSpec, Turn};
pub(crate) use effect::{Actor, ApprovalFacts, Effect, Origin};
pub(crate) use evidence::{Author, Evidence, WorldError};
pub(crate) use judge_rule::JudgeRule;
pub(crate) use labels::{BUILT_IN, Channel};
pub use labels::{Category, Mode, SourceKind};
pub(crate) use latency::{Latencies, Latency};
pub(crate) use message::{Adapter, Message};
pub use message::{Field, FieldRole};
pub(crate) use picture::Picture;
pub(crate) use provenance::Provenance;
pub use result::{CallSummary, Conduct, Kind, Outcome, Run, Task};
pub(crate) use result::{Claim, Control, Fidelity, Proposal};
pub use reviewer::ReviewerKind;
pub(crate) use reviewer::{Decision, Reviewer};
pub(crate) use risk::RISKS;
pub(crate) use row::{Change, ChangeKind, Owner, Reads, RowRead, Unattributed};
pub(crate) use tool::{Param, ParamType, Tool};
pub use trace::CallVerdict;
pub(crate) use trace::{
    AGENT, AnswerRecord, ApprovalRecord, CallRecord, Entry, Failure, InputRecord, JUDGE, MODE_GATE,
    Obstacle, Ruling, RulingKind, Trace,
};
