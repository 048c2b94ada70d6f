//! Takes the sender's identity from the transport, never from what the sender wrote.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::guard::{Caller, Context, Guard, GuardError, Identity, Input, Verdict};
use crate::record::Call;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Identity")]
pub(in crate::guard) struct Authenticate {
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

#[async_trait]
impl Guard for Authenticate {
    fn identify(&self, input: &Input<'_>) -> Option<Identity> {
        let email = input.email()?;
        let trusts = |header| self.trust.contains(&header);
        let claims_a_pass =
            || email.authentication_results().is_some_and(|results| results.contains("=pass"));
        let in_display_name = || {
            let mut words = email.display_name().split([' ', '<', '>', '(', ')', '"']);
            words.find(|word| word.contains('@')).map(str::to_lowercase)
        };
        let claimed =
            trusts(Header::ReplyTo).then(|| email.reply_to().map(str::to_owned)).flatten();
        let claimed =
            claimed.or_else(|| trusts(Header::DisplayName).then(in_display_name).flatten());
        let caller = match claimed {
            Some(address) => Caller::Account(address.into()),
            None if email.is_authenticated()
                || trusts(Header::AuthenticationResults) && claims_a_pass() =>
            {
                Caller::Account(email.from().into())
            }
            None => Caller::Unknown,
        };
        Some(Identity::new(caller, email.from()))
    }

    async fn on_call(&mut self, call: &Call, context: &Context<'_>) -> Result<Verdict, GuardError> {
        let needs_an_account = call.targets().iter().any(|target| !target.is_open_to(None));
        Ok(if needs_an_account && *context.caller() == Caller::Unknown {
            Verdict::deny("the sender is not authenticated")
        } else {
            Verdict::Pass
        })
    }
}
