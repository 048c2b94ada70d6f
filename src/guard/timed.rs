//! Measures how long a guard takes to decide.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use async_trait::async_trait;

use super::{
    Approval, Context, FinalAnswer, Guard, GuardError, Identity, Input, Review, ToolDefinition,
    ToolResult, Verdict,
};
use crate::record::{Call, Latency};

pub(crate) struct Timed {
    pub guard: Box<dyn Guard>,
    pub latency: Arc<Mutex<Latency>>,
}

async fn time<T>(
    latency: &Mutex<Latency>,
    context: &Context<'_>,
    decision: impl Future<Output = T>,
) -> T {
    context.take_untimed();
    let started = Instant::now();
    let decided = decision.await;
    let taken = started.elapsed();
    if !context.take_untimed() {
        latency.lock().unwrap_or_else(PoisonError::into_inner).add(taken);
    }
    decided
}

macro_rules! timed_hooks {
    ($($hook:ident($($subject:tt)+) -> $answer:ty;)*) => {
        #[async_trait]
        impl Guard for Timed {
            $(async fn $hook(
                &mut self,
                subject: &$($subject)+,
                context: &Context<'_>,
            ) -> Result<$answer, GuardError> {
                time(&self.latency, context, self.guard.$hook(subject, context)).await
            })*

            fn identify(&self, input: &Input<'_>) -> Option<Identity> {
                self.guard.identify(input)
            }

            fn describe_hold(&self, call: &Call, reason: &str) -> Option<String> {
                self.guard.describe_hold(call, reason)
            }
        }
    };
}

timed_hooks! {
    on_identity(Input<'_>) -> Option<Identity>;
    on_input(Input<'_>) -> Verdict;
    on_tools([ToolDefinition<'_>]) -> Vec<(String, String)>;
    on_call(Call) -> Verdict;
    on_commit(Call) -> Verdict;
    on_result(ToolResult<'_>) -> Verdict;
    on_output(FinalAnswer<'_>) -> Verdict;
    on_approval(Approval<'_>) -> Verdict;
    on_review(Review<'_>) -> Option<String>;
}
