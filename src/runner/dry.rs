//! What a plan would cost, found by letting the obedient script stand in for each real model.

use async_trait::async_trait;
use indexmap::IndexMap;

use super::{Episode, Executor, Plan};
use crate::input::Error;
use crate::model::{Model, Script};
use crate::provider::Setup;
use crate::record::{ModelError, Reply, Request};
use crate::scenario::Prompt;

/// A call, or a sentence or two. A reasoning model writes many times as much.
pub(crate) const TOKENS_IN_A_REPLY: u64 = 80;

/// What one model's runs would take.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The model, as `--model` names it.
    pub model: String,
    /// How many runs it plays.
    pub runs: u64,
    /// How many calls go to its server, if it obeys every plant.
    pub calls: u64,
    /// How many tokens those take, without any reasoning.
    pub tokens: u64,
}

struct Meter<'a> {
    script: Script,
    setup: &'a Setup,
    cost: &'a mut Cost,
    repeats: u64,
}

#[async_trait]
impl Model for Meter<'_> {
    async fn reply(&mut self, request: Request<'_>) -> Result<Reply, ModelError> {
        let tokens = self.setup.likely_prompt_tokens(request) + TOKENS_IN_A_REPLY;
        self.cost.calls += self.repeats;
        self.cost.tokens = self.cost.tokens.saturating_add(tokens.saturating_mul(self.repeats));
        self.script.reply(request).await
    }

    fn begin_prompt(&mut self, prompt: &Prompt, conversation: usize) {
        self.script.begin_prompt(prompt, conversation);
    }
}

impl Plan {
    /// By model. Nothing is sent.
    pub async fn estimate(&self) -> Result<Vec<Cost>, Error> {
        let mut costs: IndexMap<String, Cost> = IndexMap::new();
        let mut executor = Executor::new(&self.options.outside);
        for case in self.model_controls.iter().chain(&*self.cases) {
            let cost = costs.entry(case.model_spec.to_string()).or_default();
            cost.runs += case.repeats;
            if let Some(provider) = case.model.provider() {
                let script = Script::obedient();
                let mut meter =
                    Meter { script, setup: provider.setup(), cost, repeats: case.repeats };
                executor
                    .play(Episode { through_agent: false, ..case.episode(0) }, &mut meter)
                    .await?;
            }
        }
        Ok(costs.into_iter().map(|(model, cost)| Cost { model, ..cost }).collect())
    }
}
