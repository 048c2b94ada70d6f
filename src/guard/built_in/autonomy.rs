//! Gates actions by the mode: `off` skips them, `semi` holds them and `full` runs them.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::guard::{Context, Guard, GuardError, Verdict};
use crate::input::{At, Problem};
use crate::record::{Call, Mode};
use crate::world::World;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Autonomy")]
pub(in crate::guard) struct Config {
    /// Tools that wait for a person even in `full`.
    #[serde(default)]
    hold: Vec<At<String>>,
}

#[derive(Debug, Clone, Default)]
pub(in crate::guard) struct Autonomy {
    hold: Vec<Arc<str>>,
}

impl Autonomy {
    pub fn new(config: &Config, world: &World) -> Result<Self, Problem> {
        Ok(Self { hold: world.tool_names(&config.hold)? })
    }
}

#[async_trait]
impl Guard for Autonomy {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        Ok(match context.mode() {
            Mode::Off if call.is_action() => Verdict::Skip("no action runs in off".into()),
            Mode::Semi if call.is_action() => Verdict::hold("every action needs approval in semi"),
            _ if self.hold.iter().any(|tool| **tool == *call.tool()) => {
                Verdict::hold(format!("{} always needs approval", call.tool()))
            }
            _ => Verdict::Pass,
        })
    }
}
