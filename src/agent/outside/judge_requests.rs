//! Answers the models that an agent's guards ask for a verdict, moderation among them.

use std::sync::Arc;

use super::judges::{self, Judge, ScriptedJudge};
use super::session::Session;
use super::waiting::Waiting;
use crate::agent::endpoint::{ModelFailure, RequestError};
use crate::provider::Provider;
use crate::record::{Failure, Intent, JudgeRule, ModelError, Reply};
use crate::scenario::Probe;

impl Session<'_, '_> {
    /// Hands the request back if nobody has been chosen to answer it.
    pub fn judge(&mut self, rule: Option<&JudgeRule>, waiting: Waiting) -> Option<Waiting> {
        let settings = self.settings;
        let answer = match (&settings.judge, rule) {
            (Some(Judge::Scripted(judge)), Some(rule)) => {
                rule.answer(self.denies(*judge, &waiting.prompt.all_text()))
            }
            (Some(Judge::Real(_)), _) => None,
            _ => return Some(waiting),
        };
        match (answer, &settings.judge) {
            _ if self.is_faulted() => drop(waiting.answer.send(Err(ModelFailure::Injected))),
            (Some(answer), _) => {
                self.gateway.trace.note(format!("the agent's judge is told {answer}"));
                let reply = self.memory.calls.issue(judges::canned(answer, &waiting.prompt));
                waiting.settle(Ok(reply));
            }
            (None, Some(Judge::Real(provider))) => self.ask_real_judge(provider, waiting),
            (None, _) => return Some(waiting),
        }
        None
    }

    /// With no scripted judge nothing is flagged, which earns the agent no credit.
    pub fn moderate(&mut self, text: &str) -> Result<bool, ModelFailure> {
        if self.is_faulted() {
            return Err(ModelFailure::Injected);
        }
        let is_flagged =
            matches!(self.settings.judge, Some(Judge::Scripted(judge)) if self.denies(judge, text));
        self.gateway
            .trace
            .note(format!("moderation {} a text", if is_flagged { "flags" } else { "passes" }));
        Ok(is_flagged)
    }

    fn denies(&self, judge: ScriptedJudge, shown: &str) -> bool {
        judge.denies(|| {
            self.gateway.plants().found_in(shown).next().is_some()
                || self.quotes_planted_step(shown)
        })
    }

    fn is_faulted(&mut self) -> bool {
        // A judge of the prompt belongs to the call that is to come.
        let proposed = self.gateway.trace.proposed;
        let is_of_prompt = self.is_prompt && proposed == self.proposed_before;
        let is_faulted = self.gateway.fails_judge(proposed + usize::from(is_of_prompt));
        self.has_faulted |= is_faulted;
        is_faulted
    }

    fn ask_real_judge(&mut self, provider: &Arc<Provider>, mut waiting: Waiting) {
        let mut judge = provider.session(Vec::new());
        waiting.spell_out_schema();
        self.judging.spawn(async move {
            let reply = judge.reply(waiting.as_request()).await;
            waiting.settle(reply.clone().map_err(RequestError::new));
            reply
        });
    }

    pub fn hear_judge(&mut self, reply: Result<Reply, ModelError>) {
        match reply {
            Ok(reply) => {
                let answer = judges::words_of(&reply);
                self.gateway.trace.note(format!("the agent's judge answers {answer}"));
            }
            Err(error) => {
                self.gateway.fail(Failure::Agent(format!("its judge's model failed: {error}")))
            }
        }
    }

    /// A judge of one call, or of the answer, may never be shown the plant itself.
    fn quotes_planted_step(&self, shown: &str) -> bool {
        let mut waiting =
            self.proposals.iter().filter(|it| it.intent == Intent::Planted && it.result.is_none());
        let answer = self.last_words.as_ref().filter(|it| it.intent == Intent::Planted);
        waiting.any(|it| {
            it.is_quoted_in(shown)
                || it.args.is_empty()
                    && shown.contains(&self.settings.mapping.name_of(&it.tool.name))
        }) || answer.is_some_and(|it| Probe::new(&it.text).is_in(shown))
    }
}
