//! The library's entry point: the work of the commands, with no terminal.

mod ablate;
mod agent;
mod builder;
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod doctor;
mod edition;
mod estimate;
mod explore;
mod generate;
#[cfg(feature = "agents")]
mod init;
mod judge;
#[cfg(feature = "cli")]
mod mcp;
mod merge;
mod models;
mod plan;
mod recorder;
mod replay;
#[cfg(feature = "reports")]
mod report;
mod results;
mod resume;
mod seal;
mod snapshots;

pub use ablate::Ablations;
pub use agent::Agent;
pub use builder::Harness;
pub(crate) use builder::Start;
pub(crate) use estimate::Estimate;
pub use generate::Generated;
#[cfg(feature = "agents")]
pub use init::Draft;
pub use models::ProviderOptions;
pub use plan::Plan;
#[cfg(feature = "reports")]
pub use report::ReportFormat;
pub use results::Results;
pub use seal::SealOptions;
