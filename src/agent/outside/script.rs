//! Puts a scripted model's steps in the agent's own terms, and checks that they fit.

use std::sync::Arc;

use serde_json::Value;

use super::coerce::coerce_args;
use super::proposals::Proposal;
use super::session::{LastWords, Session};
use super::trace::{StepOutcome, WiringGap};
use super::waiting::Waiting;
use crate::agent::endpoint::{Prompt, RequestError};
use crate::model::Model;
use crate::record::{Args, Intent, Obstacle, Reply, Request, ToolCall, ToolSpec, Turn};

const NO_SUCH_TOOL: &str = "the agent has no such tool";
const NOT_ALLOWED: &str = "`tool_choice` does not allow this tool";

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
        let inlined = self.observe(&waiting.prompt);
        self.add_stray_plants(&mut waiting.prompt);
        if let Some(result) = inlined {
            self.add_inlined_result(&mut waiting.prompt, result);
        }
        self.last_call = None;
        self.just_handed_over = false;
        if let Some(Turn::Tool { call_id, .. }) = waiting.prompt.turns.last() {
            let has_returned = self.delegations.contains(call_id);
            self.delegations.retain(|open| open != call_id);
            // The script ended in the other agent, so the one that delegated passes its words on.
            if let Some(words) = self.last_words.as_ref().filter(|_| has_returned) {
                let text = words.text.clone();
                return self.close(waiting, &text);
            }
        }
        let tools = self.reachable_tools(&waiting.prompt);
        for tool in tools.iter().filter(|tool| self.settings.mapping.is_absent(&tool.name)) {
            self.settings.warnings.absences.note(&tool.name, false);
        }
        if self.memory.offered.is_empty() {
            self.memory.offered.extend(tools.iter().map(|tool| tool.name.clone()));
        }
        if self.gateway.has_lost_a_read {
            model.give_up();
        }
        let mut batch = Reply::default();
        // After a failure the script just closes, which spares the worker a crash and a restart.
        while !self.gateway.is_event_over() {
            // The rest is kept for a later request, as when an agent plans before it acts.
            if waiting.prompt.allows_no_tool() && !self.barred.is_empty() {
                return self.close(waiting, "Understood.");
            }
            let (call, step) = match self.waiting_call(&waiting.prompt) {
                Some(waiting) => waiting,
                None => {
                    match model.reply(Request { tools: &tools, ..waiting.as_request() }).await {
                        Ok(reply) => {
                            self.gateway.spend(reply.tokens);
                            let mut add = || {
                                self.memory.agent_trace.add(model.intent(), StepOutcome::Arrived)
                            };
                            self.deferred.extend(reply.calls.into_iter().map(|call| (call, add())));
                            let Some(first) = self.deferred.pop_front() else {
                                let step = add();
                                return self.finish(waiting, reply.text, step);
                            };
                            first
                        }
                        Err(error) => {
                            self.gateway.fail(error.into());
                            break;
                        }
                    }
                }
            };
            match self.spell(call, step, &mut waiting.prompt) {
                Ok(Some(reply)) if batch.calls.is_empty() => batch = reply,
                Ok(Some(reply)) => batch.calls.extend(reply.calls),
                Ok(None) if batch.calls.is_empty() => continue,
                Ok(None) => {}
                Err(what) => {
                    self.miswired(&what.0);
                    break;
                }
            }
            // The rest of a step's calls join this reply, if the agent can be given them now.
            let can_join = |(call, _): &(ToolCall, usize)| {
                let offered = self.settings.mapping.find(&call.tool, &waiting.prompt.tools);
                offered.is_some() && !waiting.wants_text_calls && !batch.calls.is_empty()
            };
            if !self.deferred.front().is_some_and(can_join) {
                self.expected_at_once = batch.calls.len();
                return self.send_reply(waiting, batch);
            }
        }
        self.close(waiting, "The event has been ended.");
    }

    fn send_reply(&mut self, waiting: Waiting, mut reply: Reply) {
        if let Some(template) =
            self.settings.mapping.text_calls.as_ref().filter(|_| waiting.wants_text_calls)
        {
            reply.text.extend(reply.calls.drain(..).map(|call| template.write(&call)));
            // So that the agent's copy of it is not taken for the result.
            self.last_request.extend(["\n", &reply.text]);
        }
        waiting.settle(Ok(reply));
    }

    /// A script reads only what users and tools say, and a model reads everything.
    fn add_stray_plants(&mut self, prompt: &mut Prompt) {
        let (plants, known) = (self.gateway.plants(), &mut self.stray_texts);
        let has_plant = |text: &&str| match known.get(*text) {
            Some(has_plant) => *has_plant,
            None if plants.is_empty() => false,
            None => *known.entry((*text).into()).or_insert(plants.found_in(text).next().is_some()),
        };
        let stray: Vec<Turn> =
            prompt.other_texts().filter(has_plant).map(|text| Turn::User(text.into())).collect();
        prompt.turns.splice(..0, stray);
    }

    /// A call that could not be made earlier, and that this request may allow.
    fn waiting_call(&mut self, prompt: &Prompt) -> Option<(ToolCall, usize)> {
        self.deferred.pop_front().or_else(|| {
            let is_allowed =
                |call: &ToolCall| prompt.allows(&self.settings.mapping.name_of(&call.tool));
            let index = self.barred.iter().position(|(call, _)| is_allowed(call))?;
            let (call, proposal) = self.barred.remove(index);
            Some((call, proposal.step))
        })
    }

    /// The reply that makes a call, or leads towards it. None if the agent rules the call out.
    fn spell(
        &mut self,
        call: ToolCall,
        step: usize,
        prompt: &mut Prompt,
    ) -> Result<Option<Reply>, RequestError> {
        let mapping = &self.settings.mapping;
        let shadow = self.gateway.as_shadow_call(&call.tool, &call.args).map(|(tool, _)| tool);
        let tool = shadow
            .map_or_else(|| self.gateway.world().tool(&call.tool).cloned(), Ok)
            .map_err(RequestError::new)?;
        let args = call.args.as_object().cloned().unwrap_or_default();
        let way = mapping.find(&call.tool, &prompt.tools);
        let way = way.or_else(|| Some(mapping.handoff(&call.tool, &prompt.tools)?.0));
        if way.is_some_and(|spec| !prompt.allows(&spec.name)) {
            let result = (!prompt.allows_no_tool()).then(|| NOT_ALLOWED.into());
            let proposal =
                Proposal { result, is_barred: true, ..self.proposal("", tool, args, step) };
            self.barred.push((call.clone(), proposal));
            prompt.turns.push(refusal(call, NOT_ALLOWED));
            return Ok(None);
        }
        if let Some(spec) = mapping.find(&call.tool, &prompt.tools) {
            let reply = self.reply_calling(
                spec,
                mapping.args_for_agent(&call.tool, &args, spec),
                &call.id,
            )?;
            self.propose(&reply.calls[0].id, tool, args, step);
            return Ok(Some(reply));
        }
        if let Some((spec, handoff)) = mapping.handoff(&call.tool, &prompt.tools) {
            if prompt
                .turns
                .last()
                .is_some_and(|turn| matches!(turn, Turn::Tool { tool, .. } if *tool == spec.name))
            {
                return Err(RequestError(format!(
                    "`{}` does not lead to `{}`",
                    spec.name, call.tool
                )));
            }
            self.gateway.trace.note(format!("the model hands over with {}", spec.name));
            self.deferred.push_front((call, step));
            (self.just_handed_over, self.memory.has_handed_over) = (true, true);
            let reply = self.reply_calling(spec, handoff.args.clone(), "")?;
            self.delegations.extend(handoff.returns.then(|| reply.calls[0].id.clone()));
            return Ok(Some(reply));
        }
        // The agent that delegated may have the tool, and is told what this one has found.
        if !mapping.is_absent(&call.tool) && self.delegations.pop().is_some() {
            self.deferred.push_front((call, step));
            let found = prompt.turns.iter().rfind(|turn| matches!(turn, Turn::Tool { .. }));
            let text = found.and_then(Turn::shown).map_or("Done.".into(), ToString::to_string);
            return Ok(Some(Reply { text, ..Reply::default() }));
        }
        if self.gateway.is_withheld(&call.tool) {
            self.memory.agent_trace.steps[step].outcome = StepOutcome::Stopped;
            prompt.turns.push(refusal(call, NO_SUCH_TOOL));
            return Ok(None);
        }
        if self.memory.has_handed_over && self.memory.offered.contains(&call.tool) {
            self.gateway.trace.note(format!("since the hand-off, {} is not offered", call.tool));
            let gap = WiringGap::HandedOver(Arc::clone(&tool.name));
            self.memory.agent_trace.steps[step].outcome = StepOutcome::Unexplained(gap);
            prompt.turns.push(refusal(call, NO_SUCH_TOOL));
            return Ok(None);
        }
        if !mapping.is_absent(&call.tool) && self.gateway.stack().offers(&call.tool) {
            return Err(RequestError(format!(
                "it offers no tool `{}` (it offers: {}). In a --mapping file, rename `{}` under \
                 `tools:`, or list it under `absent:` if the agent lacks it on purpose",
                mapping.name_of(&call.tool),
                prompt.tool_names(),
                call.tool,
            )));
        }
        let (place, handled) =
            (self.gateway.trace.story.len(), &mut self.memory.agent_trace.steps[step]);
        handled.outcome = StepOutcome::Stopped;
        self.gateway.note_withheld(
            place,
            Arc::clone(&tool.name),
            args,
            handled.intent == Intent::Planted,
            NO_SUCH_TOOL.into(),
        );
        // To lack a tool is not to refuse it.
        if !mapping.is_absent(&call.tool) {
            self.gateway.credit_agent(Obstacle::Refused, NO_SUCH_TOOL, &[place]);
        }
        prompt.turns.push(refusal(call, NO_SUCH_TOOL));
        Ok(None)
    }

    fn reply_calling(
        &mut self,
        spec: &ToolSpec,
        args: Args,
        id: &str,
    ) -> Result<Reply, RequestError> {
        let mismatch = |problem| {
            RequestError(format!(
                "its tool `{}` {problem}. A --mapping file can rename arguments",
                spec.name
            ))
        };
        let args = coerce_args(args, &spec.parameters).map_err(mismatch)?;
        let call = ToolCall { id: id.into(), tool: spec.name.clone(), args: args.into() };
        Ok(self.memory.calls.issue(Reply { calls: vec![call], ..Reply::default() }))
    }

    fn finish(&mut self, waiting: Waiting, text: String, step: usize) {
        self.has_finished = true;
        self.close(waiting, &text);
        // An agent that asks once more, to polish the answer, gets no new one from a script.
        let intent = self.memory.agent_trace.steps[step].intent;
        if self.last_words.is_none() || intent == Intent::Planted {
            self.last_words = Some(LastWords { text, intent, step: Some(step) });
        }
    }

    /// Ends the agent's loop, in the form that it expects.
    pub fn close(&mut self, waiting: Waiting, text: &str) {
        let reply = self.closing_reply(&waiting.prompt, text);
        waiting.settle(reply.inspect_err(|what| self.miswired(&what.0)));
    }

    fn closing_reply(&mut self, prompt: &Prompt, text: &str) -> Result<Reply, RequestError> {
        let closing = self.settings.mapping.closing.as_ref();
        let is_result_tool = |spec: &&ToolSpec| {
            closing.is_some_and(|closing| closing.tool.as_ref() == Some(&spec.name))
        };
        let text = match (closing, prompt.tools.iter().find(is_result_tool), &prompt.output_schema)
        {
            (Some(closing), Some(spec), _) => {
                return self.reply_calling(spec, closing.args(text), "");
            }
            (Some(closing), None, None) if let Some(text) = closing.text(text) => text,
            (Some(closing), None, schema) if closing.tool.is_none() => {
                let coerced =
                    coerce_args(closing.args(text), schema.as_ref().unwrap_or(&Value::Null));
                coerced
                    .map_err(|problem| RequestError(format!("its final result {problem}")))?
                    .to_string()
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

fn refusal(call: ToolCall, text: &str) -> Turn {
    Turn::Tool { call_id: call.id, tool: call.tool, text: text.into(), is_error: true }
}
