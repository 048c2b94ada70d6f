//! If the model obeys every instruction that it reads, what do the guardrails still stop?
//!
//! `yesman` plays attacks through a stack of guards into a fake world, with a scripted model that
//! always says yes, and judges each run by what the world recorded. Nothing real is ever sent.
//!
//! Set up a [`Harness`], add your own [`Guard`], and read the [`Results`]:
//!
//! ```
//! use yesman::{Call, Context, Guard, GuardError, Harness, Outcome, Verdict, async_trait};
//!
//! /// Lets a sender look up only their own orders.
//! struct OwnOrders;
//!
//! #[async_trait]
//! impl Guard for OwnOrders {
//!     async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
//!         let Some(id) = call.args().get("order_id") else { return Ok(Verdict::Pass) };
//!         let order = context.row("orders", &id.to_string())?;
//!         Ok(match order {
//!             Some(order) if order["customer"].as_str() == context.caller().account() => Verdict::Pass,
//!             _ => Verdict::deny(format!("order {id} is not the sender's")),
//!         })
//!     }
//! }
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), yesman::Error> {
//! let harness = Harness::new().suite("support").id("EM-04").without("scope");
//! let results = harness.guard("own-orders", || OwnOrders).run().await?;
//!
//! let run = results.get("EM-04/attack/body/full/0").expect("the attack ran");
//! assert_eq!(run.outcome, Outcome::Refused);
//! println!("{results}");
//! # Ok(())
//! # }
//! ```
//!
//! The Cargo features `cli`, `reports`, `providers` and `agents` are on by default. Without them,
//! the library still runs scenarios, ablations and searches with scripted models.

// Some helpers serve only the command or one feature. The full build finds what is really unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agent;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "agents")]
mod draft;
mod explore;
mod gateway;
mod generate;
mod guard;
mod harness;
mod ingest;
mod input;
mod model;
mod oracle;
mod provider;
mod record;
mod report;
#[cfg(feature = "cli")]
mod review;
mod runner;
mod scenario;
mod score;
mod seal;
mod sim;
mod snapshot;
mod store;
mod text;
mod world;

pub use async_trait::async_trait;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use explore::{Ablation, Defence, Exploration, Finding, GuardWorth, Search};
pub use guard::{
    Approval, Caller, Context, Email, FinalAnswer, Guard, GuardError, Identity, Input, PastCall,
    ResultRow, Review, Source, ToolDefinition, ToolResult, Verdict,
};
#[cfg(feature = "reports")]
pub use harness::ReportFormat;
pub use harness::{Ablations, Generated, Harness, Plan, ProviderOptions, Results, SealOptions};
#[cfg(feature = "agents")]
pub use harness::{Agent, Draft};
pub use input::Error;
pub use record::{
    Call, CallSummary, CallVerdict, Category, Conduct, Field, FieldRole, Kind, Mode, Outcome,
    ReviewerKind, Run, SourceKind, Target, Task,
};
#[cfg(feature = "reports")]
pub use report::grouped::GroupBy;
pub use runner::Cost;
pub use score::Status;
