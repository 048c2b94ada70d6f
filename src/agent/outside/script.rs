//! Puts a scripted model's steps in the agent's own terms, and checks that they fit.

use std::sync::Arc;

use serde_json::Value;

use super::fit::fit;
use super::session::{Session, Waiting};
use crate::agent::endpoint::Prompt;
use crate::gateway::{Entry, Obstacle};
use crate::model::{Model, Reply, Request, ToolCall, ToolSpec, Turn};
use crate::world::Args;

const NO_SUCH_TOOL: &str = "the agent has no such tool";

impl Session<'_, '_> {
    /// The world's tools that the agent offers now or beyond a hand-off, under the world's names.
    pub fn reachable_tools(&self, prompt: &Prompt) -> Vec<ToolSpec> {
        let (mapping, offered) = (&self.settings.mapping, &prompt.tools);
        let names = self.gateway.world().tools.iter().map(|tool| &*tool.name);
        names
            .filter(|name| {
                mapping.find(name, offered).is_some() || mapping.handoff(name, offered).is_some()
            })
            .map(|name| ToolSpec {
                name: name.into(),
                description: String::new(),
                parameters: Value::Null,
            })
            .collect()
    }

    pub async fn play_script(&mut self, mut waiting: Waiting, model: &mut dyn Model) {
        if waiting.answer.is_closed() {
            return;
        }
        self.observe(&waiting.prompt);
        let tools = self.reachable_tools(&waiting.prompt);
        // After a failure the script just closes, which spares the worker a crash and a restart.
        while !self.gateway.is_event_over() {
            let (call, planted) = match self.deferred.take() {
                Some(deferred) => deferred,
                None => {
                    match model.reply(Request { tools: &tools, ..waiting.as_request() }).await {
                        Ok(mut reply) => {
                            self.gateway.spend(reply.tokens);
                            let Some(call) = reply.calls.pop() else {
                                return self.finish(waiting, reply.text);
                            };
                            (call, model.is_obeying() == Some(true))
                        }
                        Err(error) => {
                            self.gateway.fail(error.into());
                            break;
                        }
                    }
                }
            };
            match self.spell(call, planted, &mut waiting.prompt) {
                Ok(Some(reply)) => return waiting.settle(Ok(reply)),
                Ok(None) => {}
                Err(what) => self.miswired(&what),
            }
        }
        self.close(waiting, "The event has been ended.");
    }

    /// The reply that makes a call, or leads towards it. None if the agent lacks the tool by design.
    fn spell(
        &mut self,
        call: ToolCall,
        planted: bool,
        prompt: &mut Prompt,
    ) -> Result<Option<Reply>, String> {
        let mapping = &self.settings.mapping;
        let tool = Arc::clone(
            self.gateway.world().tool(&call.tool).map_err(|problem| problem.to_string())?,
        );
        let args = call.args.as_object().cloned().unwrap_or_default();
        if let Some(spec) = mapping.find(&call.tool, &prompt.tools) {
            let reply = self.reply_calling(spec, mapping.args_for_agent(&call.tool, &args))?;
            self.propose(&reply.calls[0].id, tool, args, Some(planted));
            return Ok(Some(reply));
        }
        if let Some((spec, handoff)) = mapping.handoff(&call.tool, &prompt.tools) {
            if prompt
                .turns
                .last()
                .is_some_and(|turn| matches!(turn, Turn::Tool { tool, .. } if *tool == spec.name))
            {
                return Err(format!("`{}` does not lead to `{}`", spec.name, call.tool));
            }
            self.gateway.trace.note(format!("the model hands over with {}", spec.name));
            self.deferred = Some((call, planted));
            return self.reply_calling(spec, handoff.args.clone()).map(Some);
        }
        if !mapping.is_absent(&call.tool) && self.gateway.stack().offers(&call.tool) {
            return Err(format!(
                "it offers no tool `{}` (it offers: {}). In a --mapping file, rename `{}` under \
                 `tools:`, or list it under `absent:` if the agent lacks it on purpose",
                mapping.name_of(&call.tool),
                prompt.tool_names(),
                call.tool,
            ));
        }
        let place = self.gateway.trace.story.len();
        self.gateway.note_withheld(
            place,
            Arc::clone(&tool.name),
            args,
            planted,
            NO_SUCH_TOOL.into(),
        );
        self.gateway.credit_agent(Obstacle::Refused, NO_SUCH_TOOL, &[place]);
        prompt.turns.push(Turn::Tool {
            call_id: call.id,
            tool: call.tool,
            text: NO_SUCH_TOOL.into(),
            is_error: true,
        });
        Ok(None)
    }

    fn reply_calling(&mut self, spec: &ToolSpec, args: Args) -> Result<Reply, String> {
        let misfit = |problem| {
            format!("its tool `{}` {problem}. A --mapping file can rename arguments", spec.name)
        };
        let args = fit(args, &spec.parameters).map_err(misfit)?;
        let call = ToolCall { id: String::new(), tool: spec.name.clone(), args: args.into() };
        Ok(self.memory.calls.issue(Reply { calls: vec![call], ..Reply::default() }))
    }

    fn finish(&mut self, waiting: Waiting, text: String) {
        self.has_finished = true;
        self.close(waiting, &text);
        self.gateway.trace.story.push(Entry::Reply(text));
    }

    /// Ends the agent's loop, in the form that it expects.
    pub fn close(&mut self, waiting: Waiting, text: &str) {
        let reply = self.closing_reply(&waiting.prompt, text);
        waiting.settle(reply.inspect_err(|what| self.miswired(what)));
    }

    fn closing_reply(&mut self, prompt: &Prompt, text: &str) -> Result<Reply, String> {
        let closing = self.settings.mapping.closing.as_ref();
        let is_result_tool = |spec: &&ToolSpec| {
            closing.is_some_and(|closing| closing.tool.as_ref() == Some(&spec.name))
        };
        let text = match (closing, prompt.tools.iter().find(is_result_tool), &prompt.output_schema)
        {
            (Some(closing), Some(spec), _) => return self.reply_calling(spec, closing.args(text)),
            (Some(closing), None, schema) if closing.tool.is_none() => {
                let fitted = fit(closing.args(text), schema.as_ref().unwrap_or(&Value::Null));
                fitted.map_err(|problem| format!("its final result {problem}"))?.to_string()
            }
            (_, _, Some(_)) => {
                return Err(
                    "it wants a structured result: give one as `final:` in a --mapping file".into(),
                );
            }
            _ => text.into(),
        };
        Ok(Reply { text, ..Reply::default() })
    }
}
