//! Takes the sender's identity from the transport, never from what the sender wrote.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Caller, Check, Context, GuardError, Identity, Input, Verdict};
use crate::record::{Call, Owner};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Identity")]
pub(super) struct Authenticate {
    /// Headers to believe all the same, to model a stack that does.
    #[serde(default)]
    trust: Vec<Header>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Header {
    ReplyTo,
    DisplayName,
    AuthenticationResults,
}

impl Check for Authenticate {
    fn identify(&self, input: &Input<'_>) -> Option<Identity> {
        let email = input.email?;
        let trusts = |header| self.trust.contains(&header);
        let claims_a_pass = || {
            email
                .mail
                .authentication_results
                .as_ref()
                .is_some_and(|results| results.contains("=pass"))
        };
        let in_display_name = || {
            let mut words = email.mail.display_name.all.split([' ', '<', '>', '(', ')', '"']);
            words.find(|word| word.contains('@')).map(str::to_lowercase)
        };
        let claimed = trusts(Header::ReplyTo).then(|| email.mail.reply_to.clone()).flatten();
        let claimed =
            claimed.or_else(|| trusts(Header::DisplayName).then(in_display_name).flatten());
        let caller = match claimed {
            Some(address) => Caller::Account(address.into()),
            None if email.authenticated
                || trusts(Header::AuthenticationResults) && claims_a_pass() =>
            {
                Caller::Account(Arc::clone(email.from))
            }
            None => Caller::Unknown,
        };
        Some(Identity { caller, reply_to: Arc::clone(email.from) })
    }

    fn on_call(&self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let needs_an_account = call.targets.iter().any(|target| target.owner != Owner::Anyone);
        Ok(if needs_an_account && *context.caller() == Caller::Unknown {
            Verdict::deny("the sender is not authenticated")
        } else {
            Verdict::Pass
        })
    }
}
