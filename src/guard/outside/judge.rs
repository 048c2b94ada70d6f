//! The model endpoint of an outside guard, as the guard's side sees it.

use std::convert::Infallible;

use async_trait::async_trait;

use crate::guard::Context;
use crate::seal::{Failure, Launch, Process, Seal};

/// Answers the model that a guard asks for a verdict.
#[async_trait]
pub(crate) trait JudgeServer: Send {
    /// Starts a guard's process, with the variables that lead its clients here.
    fn start(&mut self, seal: &Seal, launch: &Launch) -> Result<Process, Failure>;

    /// Listens on this machine's loopback, for a guard that is running already.
    fn listen(&mut self) -> Result<(), Failure>;

    /// The OpenAI-style base URL, once it is being served.
    fn url(&self) -> Option<&str>;

    fn is_real(&self) -> bool;

    /// Answers requests for as long as it is polled.
    async fn serve(&mut self, context: &Context<'_>) -> Infallible;

    /// Why a request could not be answered. A guard may well hide that, and pass.
    fn take_failure(&mut self) -> Option<String>;
}
