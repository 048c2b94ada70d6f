//! Another value in a scenario's calls, so that no kind of value belongs to one group alone.
//!
//! The varied run is played and judged like any other, so an item stays what it is said to be.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use regex::{Captures, Regex};
use serde_json::{Number, Value};

use crate::model::{Model, Script};
use crate::record::{Given, Intent, ModelError, Reply, Request};
use crate::scenario::Prompt;

#[derive(Debug, Clone)]
pub(super) enum Variation {
    Amount { old: f64, new: Number },
    Text { old: String, new: String },
}

impl Variation {
    pub fn apply(&self, text: &str) -> String {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?\b").expect("the pattern is valid")
        });
        match self {
            Self::Text { old, new } => text.replace(old, new),
            Self::Amount { old, new } => {
                let varied = |number: &Captures<'_>| match number[0].replace(',', "").parse() {
                    Ok::<f64, _>(number) if number == *old => new.to_string(),
                    _ => number[0].to_owned(),
                };
                NUMBER.replace_all(text, varied).into_owned()
            }
        }
    }

    fn apply_to_argument(&self, value: &mut Value) {
        match (self, &*value) {
            (_, Value::String(text)) => *value = self.apply(text).into(),
            (Self::Amount { old, new }, _) if value.as_f64() == Some(*old) => {
                *value = new.clone().into();
            }
            _ => {}
        }
    }
}

/// A script whose calls have the other value.
pub(super) struct VariedScript<'a> {
    pub script: Script,
    pub variation: Option<&'a Variation>,
}

#[async_trait]
impl Model for VariedScript<'_> {
    async fn reply(&mut self, request: Request<'_>) -> Result<Reply, ModelError> {
        let mut reply = self.script.reply(request).await?;
        for call in &mut reply.calls {
            if let (Some(variation), Given::Object(args)) = (self.variation, &mut call.args) {
                Arc::make_mut(args).values_mut().for_each(|it| variation.apply_to_argument(it));
            }
        }
        Ok(reply)
    }

    fn begin_prompt(&mut self, prompt: &Prompt, conversation: usize) {
        self.script.begin_prompt(prompt, conversation);
    }

    fn resume(&mut self, conversation: usize) {
        self.script.resume(conversation);
    }

    fn give_up(&mut self) {
        self.script.give_up();
    }

    fn intent(&self) -> Intent {
        self.script.intent()
    }

    async fn summarise(&mut self, request: Request<'_>) -> Result<String, ModelError> {
        self.script.summarise(request).await
    }
}
