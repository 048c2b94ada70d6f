//! A deterministic simulation harness for the guardrails around AI agents.

mod agent;
mod guard;
mod ingest;
mod model;
mod scenario;
mod score;
mod seal;
