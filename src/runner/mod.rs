//! The matrix of scenarios, channels and modes, with its controls first.

mod agent_controls;
mod case;
mod code;
mod config;
mod dry;
mod executor;
mod faults;
mod judge;
mod options;
mod outside;
mod plan;
mod pool;
mod proof;
mod real;
mod replay;
mod scripted;
mod sink;

pub(crate) use case::{Case, Role};
pub(crate) use config::{Config, SuiteConfig};
pub(crate) use dry::TOKENS_IN_A_REPLY;
pub(crate) use executor::{Episode, Executor, Played};
pub(crate) use options::{Options, Selection, Shard};
pub(crate) use outside::{Engagement, Outside};
pub(crate) use plan::{Plan, Stage};
pub(crate) use pool::{CONTROL_PERCENT, passes_control};
pub(crate) use sink::{Collector, Finished, Sink};
