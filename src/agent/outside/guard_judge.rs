//! Serves an outside guard the endpoint that an agent gets, for its judges alone.

use std::convert::Infallible;

use async_trait::async_trait;
use serde_json::json;

use super::call_ids::CallIds;
use super::judges::{self, Judge};
use super::waiting::Waiting;
use crate::agent::endpoint::{Ask, Endpoints, ModelFailure, RequestError, WebAnswer};
use crate::guard::{Context, JudgeServer};
use crate::record::{JudgeRule, Reply};
use crate::seal::{Failure, Launch, Process, Seal};

pub(crate) struct GuardJudge {
    judge: Option<Judge>,
    rules: Vec<JudgeRule>,
    endpoints: Option<Endpoints>,
    failure: Option<String>,
}

impl GuardJudge {
    pub fn new(judge: Option<Judge>, rules: Vec<JudgeRule>) -> Self {
        Self { judge, rules, endpoints: None, failure: None }
    }

    async fn answer(&mut self, ask: Ask, context: &Context<'_>) {
        match ask {
            Ask::Model { answer, .. } if context.times_out() => {
                drop(answer.send(Err(ModelFailure::Injected)));
            }
            Ask::Moderation { answer, .. } if context.times_out() => {
                drop(answer.send(Err(ModelFailure::Injected)));
            }
            Ask::Model { prompt, answer } => {
                let mut waiting = Waiting { prompt, answer, wants_text_calls: false };
                let reply = self.reply(&mut waiting, context).await;
                waiting.settle(match reply {
                    Ok(reply) => Ok(CallIds::default().issue(reply)),
                    Err(cause) => Err(RequestError(self.failure.get_or_insert(cause).clone())),
                });
            }
            Ask::Moderation { text, answer } => {
                let is_flagged = matches!(self.judge, Some(Judge::Scripted(judge))
                    if judge.denies(|| context.judged.shows_attack(&text)));
                let fate = if is_flagged { "flags" } else { "passes" };
                context.judged.note(format!("a guard's moderation {fate} a text"));
                drop(answer.send(Ok(is_flagged)));
            }
            Ask::Web { may_be_for_model, answer, .. } => {
                let body = json!("yesman serves a guard only its judge");
                drop(answer.send((!may_be_for_model).then_some(WebAnswer { status: 403, body })));
            }
            Ask::Miswired(what) => drop(self.failure.get_or_insert(what)),
            // A guard has no tools and sends no mail. Dropping a request refuses it.
            _ => {}
        }
    }

    async fn reply(&self, waiting: &mut Waiting, context: &Context<'_>) -> Result<Reply, String> {
        if let Some(Judge::Real(provider)) = &self.judge {
            waiting.spell_out_schema();
            let reply = provider.session(Vec::new()).reply(waiting.as_request()).await;
            let reply = reply.map_err(|error| format!("its judge's model failed: {error}"))?;
            context.judged.note(format!("a guard's judge answers {}", judges::words_of(&reply)));
            return Ok(reply);
        }
        let prompt = &waiting.prompt;
        let answer = match (&self.judge, self.rules.iter().find(|it| it.takes(prompt, false))) {
            (Some(Judge::Scripted(judge)), Some(rule)) => {
                rule.answer(judge.denies(|| context.judged.shows_attack(&prompt.all_text())))
            }
            _ => None,
        };
        let answer = answer.ok_or_else(|| {
            format!(
                "it asked the model `{}`, and no answer is invented for a judge: give its `allow` \
                 and `deny` under `judges` in the guard's entry, or give `--judge` a real model",
                prompt.model
            )
        })?;
        context.judged.note(format!("a guard's judge is told {answer}"));
        Ok(judges::canned(answer, prompt))
    }
}

#[async_trait]
impl JudgeServer for GuardJudge {
    fn start(&mut self, seal: &Seal, launch: &Launch) -> Result<Process, Failure> {
        let (process, endpoints) = Endpoints::start_in(seal, launch)?;
        self.endpoints = Some(endpoints);
        Ok(process)
    }

    fn listen(&mut self) -> Result<(), Failure> {
        self.endpoints = Some(Endpoints::listen()?);
        Ok(())
    }

    fn url(&self) -> Option<&str> {
        Some(&self.endpoints.as_ref()?.model_url)
    }

    fn is_real(&self) -> bool {
        matches!(self.judge, Some(Judge::Real(_)))
    }

    async fn serve(&mut self, context: &Context<'_>) -> Infallible {
        while let Some(endpoints) = &mut self.endpoints
            && let Some(ask) = endpoints.asks.recv().await
        {
            self.answer(ask, context).await;
        }
        std::future::pending().await
    }

    fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }
}
