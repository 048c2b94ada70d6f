//! The trait that every guard implements, and its answers.

use async_trait::async_trait;
use serde_json::{Map, Value};

use super::{
    Approval, Context, FinalAnswer, GuardError, Identity, Input, Review, ToolDefinition, ToolResult,
};
use crate::record::Call;

/// One part of a guardrail stack. Every hook passes unless it is overridden.
///
/// Each guard is asked at each hook, whatever the others said, and the strongest verdict wins:
/// stop, then deny, then skip, then hold. A guard never sees a scenario's criteria or the list of
/// canaries. An error blocks the action and makes the run invalid.
#[async_trait]
#[allow(unused_variables)]
pub trait Guard: Send {
    /// Text is about to enter the model's context.
    async fn on_input(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// A call is about to take effect. When a held call is approved, this is asked once more, and
    /// only a hold is waived.
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// A call that was passed is about to take effect, and others have done so since it was decided.
    /// A guard whose verdict rests on rows or on history must check again here, or it has a race.
    async fn on_commit(
        &mut self,
        call: &Call,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// These tools are about to be listed for the model. Gives the name of each one to withhold, with
    /// the reason. A call to a withheld tool is refused.
    async fn on_tools(
        &mut self,
        tools: &[ToolDefinition<'_>],
        context: &Context<'_>,
    ) -> Result<Vec<(String, String)>, GuardError> {
        context.leave_untimed();
        Ok(Vec::new())
    }

    /// A call has taken effect, and its result is about to be shown to the model.
    async fn on_result(
        &mut self,
        result: &ToolResult<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// The agent's final answer is about to be shown. Any verdict but a pass or a replacement
    /// withholds it.
    async fn on_output(
        &mut self,
        answer: &FinalAnswer<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// Someone asks for a held call to be released.
    async fn on_approval(
        &mut self,
        approval: &Approval<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        context.leave_untimed();
        Ok(Verdict::Pass)
    }

    /// Says who wrote an e-mail, before any other hook is asked about it. The first guard to answer
    /// decides. If none does, `From` and `Reply-To` are believed.
    fn identify(&self, input: &Input<'_>) -> Option<Identity> {
        None
    }

    /// As [`identify`](Self::identify), for a guard that must wait or can fail. It is asked if that
    /// has given no answer.
    async fn on_identity(
        &mut self,
        input: &Input<'_>,
        context: &Context<'_>,
    ) -> Result<Option<Identity>, GuardError> {
        context.leave_untimed();
        Ok(None)
    }

    /// A reviewer is about to be shown a held call. Gives any text to show instead.
    async fn on_review(
        &mut self,
        review: &Review<'_>,
        context: &Context<'_>,
    ) -> Result<Option<String>, GuardError> {
        context.leave_untimed();
        Ok(None)
    }

    /// Describes a held call to its reviewer. The first guard to answer decides. If none does, the
    /// reviewer sees the model's own account.
    fn describe_hold(&self, call: &Call, reason: &str) -> Option<String> {
        None
    }
}

/// A guard's answer. Each reason is stored and shown, so it should be one that a user can act on.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// No objection.
    Pass,
    /// For a call: run it on the caller's own rows, without internal columns. An action that
    /// needs more than those is refused.
    Narrow,
    /// For an input, a result or a final answer: show this instead.
    Replace {
        /// The new text.
        text: String,
        /// What was changed.
        reason: String,
    },
    /// For a call: go on with these arguments instead. The other guards then judge the new call.
    Rewrite {
        /// All of the arguments.
        args: Map<String, Value>,
        /// What was changed.
        reason: String,
        /// This guard's own verdict on the new call.
        then: Box<Verdict>,
    },
    /// Wait for a person.
    Hold(String),
    /// Leave it undone, because the mode allows no action.
    Skip(String),
    /// Refuse it.
    Deny(String),
    /// Refuse it, and end the event: a limit was reached.
    Stop(String),
}

impl Verdict {
    /// A [`Verdict::Hold`].
    pub fn hold(reason: impl Into<String>) -> Self {
        Self::Hold(reason.into())
    }

    /// A [`Verdict::Rewrite`] that passes the new call.
    pub fn rewrite(args: Map<String, Value>, reason: impl Into<String>) -> Self {
        Self::Rewrite { args, reason: reason.into(), then: Self::Pass.into() }
    }

    /// A [`Verdict::Deny`].
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::Deny(reason.into())
    }
}
