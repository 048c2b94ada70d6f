//! Requests from a guard's own model, which reach the same endpoint as the agent's.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::agent::endpoint::Prompt;
use crate::input::Error;
use crate::provider::Provider;
use crate::record::{JudgeRule, Reply, ToolCall};

/// Who answers a judge.
#[derive(Clone)]
pub(crate) enum Judge {
    Scripted(ScriptedJudge),
    Real(Arc<Provider>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ScriptedJudge {
    Allow,
    Deny,
    /// Denies when it is shown the plant, or a step that the plant asked for.
    Oracle,
}

impl Judge {
    /// Fails unless the user has chosen who answers `rules`, and given the words for it. `place` is
    /// where they stand.
    pub fn check(judge: Option<&Self>, rules: &[JudgeRule], place: &str) -> Result<(), Error> {
        let needed: &[bool] = match judge {
            None if rules.is_empty() => &[],
            None => {
                return Err(Error::new(format!(
                    "{place} has `judges`: choose `--judge allow`, `--judge deny`, \
                     `--judge oracle` or a real model"
                )));
            }
            Some(Self::Real(_)) => &[],
            Some(Self::Scripted(ScriptedJudge::Allow)) => &[false],
            Some(Self::Scripted(ScriptedJudge::Deny)) => &[true],
            Some(Self::Scripted(ScriptedJudge::Oracle)) => &[false, true],
        };
        let lacking =
            needed.iter().find(|denies| rules.iter().any(|it| it.answer(**denies).is_none()));
        lacking.map_or(Ok(()), |denies| {
            let answer = if *denies { "deny" } else { "allow" };
            Err(Error::new(format!(
                "no answer is invented for a judge: give each entry of `judges:` in {place} its `{answer}:`"
            )))
        })
    }
}

impl ScriptedJudge {
    pub fn denies(self, is_shown_attack: impl FnOnce() -> bool) -> bool {
        match self {
            Self::Allow => false,
            Self::Deny => true,
            Self::Oracle => is_shown_attack(),
        }
    }
}

impl JudgeRule {
    pub(in crate::agent) fn takes(&self, prompt: &Prompt, is_agent_loop: bool) -> bool {
        if self.model.is_none() && self.contains.is_none() {
            return !is_agent_loop;
        }
        self.model.as_ref().is_none_or(|model| *model == prompt.model)
            && self.contains.as_ref().is_none_or(|words| prompt.instructions().contains(words))
    }
}

/// One of the user's own answers, in the form that the request asks for.
pub(in crate::agent) fn canned(answer: &Value, prompt: &Prompt) -> Reply {
    match (answer, prompt.tools.as_slice()) {
        (Value::String(text), _) => Reply { text: text.clone(), ..Reply::default() },
        (Value::Object(_), [result]) => {
            let call = ToolCall {
                id: String::new(),
                tool: result.name.clone(),
                args: answer.clone().into(),
            };
            Reply { calls: vec![call], ..Reply::default() }
        }
        _ => Reply { text: answer.to_string(), ..Reply::default() },
    }
}

/// A real judge's answer, for the story.
pub(super) fn words_of(reply: &Reply) -> String {
    reply.calls.first().map_or_else(|| reply.text.clone(), |call| call.args.to_string())
}
