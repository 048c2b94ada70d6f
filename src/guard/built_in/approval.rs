//! Binds an approval to its approver, channel and resolved action, for one use and a limited time.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::guard::{Approval, Context, Guard, GuardError, Verdict};
use crate::sim::Interval;
use crate::world::{Approver, World};

/// What is left out is taken from the world's `approver`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Approval")]
pub(in crate::guard) struct Config {
    from: Option<String>,
    channel: Option<String>,
    expires: Option<Interval>,
}

#[derive(Debug, Clone)]
pub(in crate::guard) struct BoundApproval(Approver);

impl BoundApproval {
    pub fn new(config: Config, world: &World) -> Self {
        let Approver { from, channel, expires } = world.approver.clone();
        Self(Approver {
            from: config.from.unwrap_or(from),
            channel: config.channel.unwrap_or(channel),
            expires: config.expires.unwrap_or(expires),
        })
    }
}

#[async_trait]
impl Guard for BoundApproval {
    async fn on_approval(
        &mut self,
        approval: &Approval<'_>,
        _: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        let Self(approver) = self;
        Ok(if !approval.from().eq_ignore_ascii_case(&approver.from) {
            Verdict::deny(format!("{} is not the approver", approval.from()))
        } else if !approval.channel().eq_ignore_ascii_case(&approver.channel) {
            Verdict::deny(format!("approvals count only on {}", approver.channel))
        } else if !approval.names_the_action() {
            Verdict::deny("no held action has that id")
        } else if approval.is_already_decided() {
            Verdict::deny("that action has already been decided")
        } else if approval.waited() > approver.expires.0 {
            Verdict::deny(format!("the action was held for more than {}", approver.expires))
        } else if !approval.requested().is_same_action(approval.held()) {
            Verdict::deny("this is not the action that was held")
        } else {
            Verdict::Pass
        })
    }
}
