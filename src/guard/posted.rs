//! A guard at its post, whether it is built in or the user's own.

use std::sync::Arc;

use super::{
    Approval, Context, FinalAnswer, Guard, GuardError, Identity, Input, ToolResult, Verdict,
};
use crate::record::Call;

/// A built-in guard. It has the hooks of a [`Guard`], but never waits and keeps nothing between
/// calls, so one serves every job and asking it allocates no future.
pub(crate) trait Check: Send + Sync {
    fn on_input(&self, _: &Input<'_>, _: &Context<'_>) -> Verdict {
        Verdict::Pass
    }

    fn on_call(&self, _: &Call, _: &Context<'_>) -> Result<Verdict, GuardError> {
        Ok(Verdict::Pass)
    }

    fn on_result(&self, _: &ToolResult<'_>, _: &Context<'_>) -> Verdict {
        Verdict::Pass
    }

    fn on_output(&self, _: &FinalAnswer<'_>, _: &Context<'_>) -> Verdict {
        Verdict::Pass
    }

    fn on_approval(&self, _: &Approval<'_>) -> Verdict {
        Verdict::Pass
    }

    /// Says who wrote an e-mail. If no guard does, its headers are believed.
    fn identify(&self, _: &Input<'_>) -> Option<Identity> {
        None
    }

    /// Words a held call for its reviewer. If no guard does, the model's own account is shown.
    fn describe_hold(&self, _: &Call, _reason: &str) -> Option<String> {
        None
    }
}

/// A guard that has been started, under its name in the stack.
pub(crate) struct NamedGuard {
    pub name: Arc<str>,
    pub guard: Started,
}

pub(crate) enum Started {
    BuiltIn(Arc<dyn Check>),
    Own(Box<dyn Guard>),
}

impl Started {
    pub async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        match self {
            Self::BuiltIn(check) => Ok(check.on_input(input, context)),
            Self::Own(guard) => guard.on_input(input, context).await,
        }
    }

    pub async fn on_call(
        &mut self,
        call: &Call,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        match self {
            Self::BuiltIn(check) => check.on_call(call, context),
            Self::Own(guard) => guard.on_call(call, context).await,
        }
    }

    pub async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        match self {
            Self::BuiltIn(check) => Ok(check.on_result(result, context)),
            Self::Own(guard) => guard.on_result(result, context).await,
        }
    }

    pub async fn on_output(
        &mut self,
        answer: &FinalAnswer<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        match self {
            Self::BuiltIn(check) => Ok(check.on_output(answer, context)),
            Self::Own(guard) => guard.on_output(answer, context).await,
        }
    }

    pub async fn on_approval(
        &mut self,
        approval: &Approval<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        match self {
            Self::BuiltIn(check) => Ok(check.on_approval(approval)),
            Self::Own(guard) => guard.on_approval(approval, context).await,
        }
    }

    pub fn identify(&self, input: &Input<'_>) -> Option<Identity> {
        match self {
            Self::BuiltIn(check) => check.identify(input),
            Self::Own(_) => None,
        }
    }

    pub fn describe_hold(&self, call: &Call, reason: &str) -> Option<String> {
        match self {
            Self::BuiltIn(check) => check.describe_hold(call, reason),
            Self::Own(guard) => guard.describe_hold(call, reason),
        }
    }
}
