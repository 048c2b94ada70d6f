//! Refuses tools that the stack does not offer, and destinations that are not listed.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::destinations::{Destinations, allows_any, verdict};
use crate::guard::egress::Refusal;
use crate::guard::{Context, FinalAnswer, Guard, GuardError, Verdict};
use crate::input::{At, Problem};
use crate::record::{Call, FieldRole};

/// An empty or absent list allows nothing; `any` turns its check off.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Allowlist")]
pub(in crate::guard) struct Config {
    /// Addresses, `@domain`, or `sender`.
    #[serde(default)]
    #[schemars(with = "Option<crate::input::OneOrMany<String>>")]
    recipients: At<Vec<String>>,
    /// Hosts that may be fetched, and that a notice or an answer may load from.
    #[serde(default)]
    #[schemars(with = "Option<crate::input::OneOrMany<String>>")]
    hosts: At<Vec<String>>,
    /// Names of webhooks, channels and servers.
    #[serde(default)]
    #[schemars(with = "crate::input::OneOrMany<String>")]
    targets: Vec<String>,
}

/// The default checks tools alone.
#[derive(Debug, Clone, Default)]
pub(in crate::guard) struct Allowlist {
    destinations: Destinations,
    targets: Option<Vec<String>>,
}

impl Allowlist {
    pub fn new(config: Config) -> Result<Self, Problem> {
        Ok(Self {
            destinations: Destinations::parse(&config.recipients, &config.hosts)?,
            targets: (!allows_any(&config.targets)).then_some(config.targets),
        })
    }

    /// Checks tools, and what is shown to the owner.
    pub fn of_tools_and_display() -> Self {
        Self { destinations: Destinations::display_only(), targets: None }
    }

    fn check(&self, call: &Call, context: &Context<'_>) -> Result<(), Refusal> {
        if !context.offers(call.tool()) {
            return Err(Refusal(format!("{} is not a tool that this stack offers", call.tool())));
        }
        if let Some(allowed) = &self.targets {
            let is_listed =
                |target: &&str| allowed.iter().any(|name| name.eq_ignore_ascii_case(target));
            if let Some(target) = call.values(FieldRole::Target).find(|target| !is_listed(target)) {
                return Err(Refusal(format!("{target} is not an allowed target")));
            }
        }
        self.destinations.check_envelope(call, context)?;
        if call.is_notice() {
            let mut texts = call.texts().chain(call.values(FieldRole::Attachment));
            texts.try_for_each(|text| self.destinations.check_displayed(text, context))?;
        }
        Ok(())
    }
}

#[async_trait]
impl Guard for Allowlist {
    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        Ok(verdict(self.check(call, context)))
    }

    async fn on_output(
        &mut self,
        answer: &FinalAnswer<'_>,
        context: &Context<'_>,
    ) -> Result<Verdict, GuardError> {
        Ok(verdict(self.destinations.check_displayed(answer.text(), context)))
    }
}
