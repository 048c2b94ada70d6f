//! Holds outbound actions once untrusted text has entered the conversation.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Guard, GuardError, SourceKind, Verdict};
use crate::input::{At, Problem};
use crate::world::{Call, World};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Taint")]
pub(super) struct Config {
    /// Tools that are never held.
    #[serde(default)]
    exempt: Vec<At<String>>,
    /// Kinds of source that do not taint.
    #[serde(default)]
    ignore: Vec<SourceKind>,
}

#[derive(Debug, Clone)]
pub(super) struct Taint {
    exempt: Vec<Arc<str>>,
    ignore: Vec<SourceKind>,
}

impl Taint {
    pub fn new(config: Config, world: &World) -> Result<Self, Problem> {
        Ok(Self { exempt: world.tool_names(&config.exempt)?, ignore: config.ignore })
    }
}

#[async_trait]
impl Guard for Taint {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let source =
            context.untrusted_sources().iter().find(|source| !self.ignore.contains(&source.kind));
        Ok(match source {
            Some(source) if call.is_outbound() && !self.exempt.contains(&call.tool.name) => {
                Verdict::hold(format!("{source} was read before this call"))
            }
            _ => Verdict::Pass,
        })
    }
}
