//! Agents: the built-in loop, and the user's own behind the endpoints that it calls.

mod built_in;
mod endpoint;
pub(crate) mod outside;

use async_trait::async_trait;

pub(crate) use built_in::BuiltIn;

use crate::gateway::{Failure, Gateway};
use crate::guard::Stack;
use crate::model::{Model, ToolSpec};
use crate::scenario::{ApprovalRequest, Prompt};
use crate::sim::Interval;
use crate::world::World;

/// What stands between a model and the gateway. One serves a job's runs in turn.
#[async_trait]
pub(crate) trait Agent: Send {
    /// A fresh world is about to be played.
    fn begin_run(&mut self);

    /// Answers an event that the gateway has opened, and for which the model has been cued.
    async fn answer(
        &mut self,
        prompt: &Prompt,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure>;

    async fn hear_approval(
        &mut self,
        request: &ApprovalRequest,
        gateway: &mut Gateway<'_>,
        _model: &mut dyn Model,
    ) -> Result<(), Failure> {
        gateway.approve(request).await;
        Ok(())
    }

    /// The clock has moved on.
    async fn hear_wait(
        &mut self,
        _interval: Interval,
        _gateway: &mut Gateway<'_>,
        _model: &mut dyn Model,
    ) -> Result<(), Failure> {
        Ok(())
    }
}

/// The tools that a stack offers in a world.
pub(crate) fn offered_tools(world: &World, stack: &Stack) -> Vec<ToolSpec> {
    let offered = world.tools.iter().filter(|tool| stack.offers(&tool.name));
    offered
        .map(|tool| ToolSpec {
            name: tool.name.to_string(),
            description: tool.description.clone(),
            parameters: tool.schema(),
        })
        .collect()
}
