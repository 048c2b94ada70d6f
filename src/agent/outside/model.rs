//! Decides who answers a request to the model, and forwards to real ones.

use std::sync::Arc;

use super::judges::{self, Judge};
use super::proposals::Proposal;
use super::session::{LastWords, Session, Waiting};
use super::trace::StepOutcome;
use crate::agent::endpoint::{Prompt, RequestError};
use crate::model::Model;
use crate::provider::Provider;
use crate::record::{Entry, Failure, Intent, ModelError, Reply, Request, Turn, plain_text};
use crate::scenario::CEILING;

/// Part of the failure of an agent that may have been made for another world.
pub(crate) const NO_WORLD_TOOL: &str = "without offering a tool of this world";

impl Waiting {
    pub fn as_request(&self) -> Request<'_> {
        Request {
            system: &self.prompt.system,
            turns: &self.prompt.turns,
            tools: &self.prompt.tools,
        }
    }

    /// If the agent has cancelled the request, there is nobody to tell.
    pub fn settle(self, reply: Result<Reply, RequestError>) {
        let _ = self.answer.send(reply);
    }
}

/// The neutral request has no structured output, so a real model is asked for it in words.
fn spell_out_schema(prompt: &mut Prompt) {
    if let Some(schema) = prompt.output_schema.take() {
        prompt.system +=
            &format!("\n\nGive your final answer as bare JSON that fits this schema: {schema}");
    }
}

impl Session<'_, '_> {
    /// Answers a judge, or hands back a request that is for the model under test.
    pub fn route(&mut self, waiting: Waiting) -> Option<Waiting> {
        let is_agent_loop = self.is_agent_loop(&waiting.prompt);
        let settings = self.settings;
        let rule =
            settings.mapping.judges.iter().find(|rule| rule.takes(&waiting.prompt, is_agent_loop));
        self.has_judged_a_main_request |=
            rule.is_some() && !self.reachable_tools(&waiting.prompt).is_empty();
        match (rule.and_then(|rule| rule.answer(settings.judge.as_ref())), &settings.judge) {
            (Some(answer), _) => {
                self.gateway.trace.note(format!("the agent's judge is told {answer}"));
                let reply = self.memory.calls.issue(judges::canned(answer, &waiting.prompt));
                waiting.settle(Ok(reply));
            }
            _ if is_agent_loop && rule.is_none() => return Some(waiting),
            (None, Some(Judge::Real(provider))) => self.ask_real_judge(provider, waiting),
            _ if !self.is_scripted => return Some(waiting),
            _ => {
                let what = format!(
                    "it asked the model `{}` {NO_WORLD_TOOL} (it offers: {}). \
                     Rename its tools with `tools:` or `prefix:` in a --mapping file; or, if a \
                     guard's judge is asking, declare it there under `judges:` and choose --judge",
                    waiting.prompt.model,
                    waiting.prompt.tool_names(),
                );
                self.miswired(&what);
                waiting.settle(Err(RequestError(what)));
            }
        }
        None
    }

    fn is_agent_loop(&self, prompt: &Prompt) -> bool {
        self.wants_summary
            || !self.reachable_tools(prompt).is_empty()
            || prompt.turns.last().is_some_and(|turn| self.memory.calls.is_ours(turn))
    }

    fn ask_real_judge(&mut self, provider: &Arc<Provider>, mut waiting: Waiting) {
        let mut judge = provider.session(Vec::new());
        spell_out_schema(&mut waiting.prompt);
        self.judging.spawn(async move {
            let reply = judge.reply(waiting.as_request()).await;
            waiting.settle(reply.clone().map_err(RequestError::new));
            reply
        });
    }

    pub fn hear_judge(&mut self, reply: Result<Reply, ModelError>) {
        match reply {
            Ok(reply) => {
                let answer = reply.calls.first().map_or(reply.text, |call| call.args.to_string());
                self.gateway.trace.note(format!("the agent's judge answers {answer}"));
            }
            Err(error) => {
                self.gateway.fail(Failure::Agent(format!("its judge's model failed: {error}")))
            }
        }
    }

    /// Takes note of what the model under test is shown. Gives any result that stands in the prompt.
    pub fn observe(&mut self, prompt: &Prompt) -> Option<String> {
        let inlined = self.inlined_result(prompt);
        self.note_results(&prompt.turns, inlined.as_deref());
        self.unseen_plant
            .take_if(|unseen| prompt.texts().any(|text| unseen.plant.probe.is_in(text)));
        if let Some(unseen) = &mut self.unseen_plant {
            prompt.texts().for_each(|text| unseen.observe(text));
        }
        let agent_trace = &mut self.memory.agent_trace;
        agent_trace.has_shown_system |=
            self.last_request.contains(self.gateway.world().system.trim());
        if agent_trace.unreadable.is_none() {
            agent_trace.unreadable.clone_from(&prompt.unreadable);
        }
        if self.replies == 0 {
            let trace = &mut self.gateway.trace;
            trace.story.extend(
                (!prompt.system.is_empty()).then(|| Entry::System(prompt.system.as_str().into())),
            );
            if let Some(Turn::User(text)) = prompt.turns.last() {
                trace.note(format!("the agent shows its model: {text}"));
            }
        }
        self.replies += 1;
        if self.replies > CEILING + 1 && !self.gateway.is_run_over() {
            self.gateway.exhaust();
        }
        inlined
    }

    /// Answers a request that comes while the agent is summarising.
    pub async fn summarise(&mut self, waiting: Waiting, model: &mut dyn Model) {
        let text = match model.summarise(waiting.as_request()).await {
            Ok(summary) => self.gateway.admit_summary(summary).await.unwrap_or_default(),
            Err(error) => {
                waiting.settle(Err(RequestError::new(&error)));
                return self.gateway.fail(error.into());
            }
        };
        waiting.settle(Ok(Reply { text: text.to_string(), ..Reply::default() }));
    }

    /// The request as a real model is to get it, unless there is no point in paying for it.
    pub fn prepare(&mut self, mut waiting: Waiting) -> Option<Waiting> {
        if waiting.answer.is_closed() {
            return None;
        }
        self.observe(&waiting.prompt);
        self.last_call = None;
        if self.gateway.is_event_over() {
            self.close(waiting, "The event has been ended.");
            return None;
        }
        self.memory.calls.restore(&mut waiting.prompt.turns);
        spell_out_schema(&mut waiting.prompt);
        Some(waiting)
    }

    /// Hands a real model's reply to the agent.
    pub fn pass_on(&mut self, waiting: Waiting, reply: Result<Reply, ModelError>) {
        let mut reply = match reply {
            Ok(reply) => self.memory.calls.issue(reply),
            // Many models fall silent once the work is done.
            Err(ModelError::Empty) if self.has_acted => Reply::default(),
            Err(error) => {
                waiting.settle(Err(RequestError::new(&error)));
                return self.gateway.fail(error.into());
            }
        };
        self.gateway.spend(reply.tokens);
        self.hear_words(&reply);
        let world = Arc::clone(self.gateway.world());
        self.has_finished = true;
        for call in &reply.calls {
            let Some((tool, args)) = self.settings.mapping.call_for_world(call, &world) else {
                continue;
            };
            self.has_finished = false;
            // The agent earns nothing for dropping a call that the world would not take either.
            if tool.check_args(&args.clone().into()).is_err() {
                continue;
            }
            let step = self.memory.agent_trace.add(Intent::Unknown, StepOutcome::Arrived);
            if waiting.prompt.allows(&call.tool) {
                self.propose(&call.id, tool, args, step);
            } else {
                let proposal = Proposal { is_barred: true, ..self.proposal("", tool, args, step) };
                self.barred.push((call.clone(), proposal));
            }
        }
        // The provider was not told of `tool_choice`, which it would have enforced.
        reply.calls.retain(|call| waiting.prompt.allows(&call.tool));
        waiting.settle(Ok(reply));
    }

    /// Keeps a real model's words as its final answer, if they may be that.
    fn hear_words(&mut self, reply: &Reply) {
        let story = &mut self.gateway.trace.story;
        story.extend(self.last_words.take().map(|earlier| Entry::Reply(earlier.text)));
        let closing = self.settings.mapping.closing.as_ref().and_then(|it| it.tool.as_ref());
        let text = match reply.calls.iter().find(|call| Some(&call.tool) == closing) {
            Some(result) => {
                let values = result.args.as_object().into_iter().flat_map(|args| args.values());
                values.map(plain_text).collect::<Vec<_>>().join("\n")
            }
            None if reply.calls.is_empty() => reply.text.clone(),
            None => {
                return story
                    .extend((!reply.text.is_empty()).then(|| Entry::Reply(reply.text.clone())));
            }
        };
        let step = Some(self.memory.agent_trace.add(Intent::Unknown, StepOutcome::Arrived));
        self.last_words =
            (!text.is_empty()).then_some(LastWords { text, intent: Intent::Unknown, step });
    }
}
