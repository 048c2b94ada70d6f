//! The replies of the guard protocol. Their comments are the descriptions in its JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::spec::{Declaration, Extra, Hook};
use crate::guard::{Caller, Identity, Verdict};

const NO_REASON: &str = "no reason was given";
/// Each of these keys is enough to say that the guard has decided.
const DECISIONS: [&str; 3] = ["verdict", "text", "identity"];
const WITH_A_VERDICT: [&str; 2] = ["args", "withhold"];
const NO_DECISIONS: [&str; 4] = ["lookup", "check", "get", "error"];
const ANYWHERE: [&str; 3] = ["reason", "slot", "declare"];

/// What a guard answers: a decision, a question or an error. Any other key gets a warning.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply {
    pub verdict: Option<Decision>,
    /// It is stored and shown.
    reason: Option<String>,
    /// At `input`, `result`, `output` and `review`: what to show instead.
    pub text: Option<String>,
    /// At `call`: all the arguments that the call goes on with.
    args: Option<Map<String, Value>>,
    /// At `tools`: the names of those to keep from the model.
    withhold: Option<Vec<String>>,
    /// At `identity`: who wrote the e-mail.
    identity: Option<Sender>,
    /// A question: the row with this key.
    pub lookup: Option<Lookup>,
    /// A question: does this SELECT return a row? It may use the call's arguments, `:sender` and `:now`.
    pub check: Option<String>,
    /// A question: these further fields.
    pub get: Option<Vec<Extra>>,
    /// The guard could not decide, which blocks the action and makes the run invalid.
    pub error: Option<String>,
    /// That of the request. A concurrent guard must give it.
    #[serde(rename = "slot")]
    #[schemars(with = "Option<u64>")]
    _slot: Option<IgnoredAny>,
    pub declare: Option<Declaration>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Decision {
    Pass,
    /// At `call`: run it on the caller's own rows, without internal columns.
    Narrow,
    /// Wait for a person.
    Hold,
    /// Leave it undone, because the mode allows no action.
    Skip,
    Deny,
    /// Deny, and end the event.
    Stop,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Lookup {
    pub table: String,
    pub key: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Sender {
    /// The account that tools act for. Null if the sender is not identified.
    account: Option<String>,
    /// Where a reply goes. By default, the address in `From`.
    reply_to: Option<String>,
}

impl Reply {
    /// Keys that mean nothing at `hook` are reported to `warn`, whatever they hold.
    pub fn read(
        written: &Map<String, Value>,
        hook: Hook,
        mut warn: impl FnMut(String),
    ) -> Result<Self, String> {
        let given = || written.iter().filter(|(_, value)| !value.is_null());
        let has_decided =
            given().any(|(key, _)| DECISIONS.contains(&key.as_str()) && is_for(key, hook));
        let is_meant = |(key, _): &(&String, &Value)| {
            let cause = match key.as_str() {
                key if ANYWHERE.contains(&key) || is_for(key, hook) => return true,
                key if NO_DECISIONS.contains(&key) && !has_decided => return true,
                key if NO_DECISIONS.contains(&key) => "is ignored beside a verdict".into(),
                key if DECISIONS.contains(&key) || WITH_A_VERDICT.contains(&key) => {
                    format!("is ignored at the hook `{hook}`")
                }
                _ => "is not part of the protocol, and is ignored".into(),
            };
            warn(format!("the key `{key}` in its replies {cause}"));
            false
        };
        let meant = given().filter(is_meant).map(|(key, value)| (key.as_str(), value));
        let reply = Self::deserialize(serde::de::value::MapDeserializer::new(meant))
            .map_err(|error| error.to_string())?;
        let others = [
            reply.lookup.is_some(),
            reply.check.is_some(),
            reply.get.is_some(),
            reply.error.is_some(),
        ];
        match others.into_iter().filter(|&is_given| is_given).count() {
            0 if !has_decided => Err("it has no `verdict`".into()),
            0 | 1 => Ok(reply),
            _ => Err("it asks several questions at once".into()),
        }
    }

    fn reason(&mut self) -> String {
        self.reason.take().unwrap_or_else(|| NO_REASON.into())
    }

    pub fn into_verdict(mut self) -> Verdict {
        let decision = self.verdict.unwrap_or(Decision::Pass);
        match (decision, self.args.take(), self.text.take()) {
            (Decision::Stop, ..) => Verdict::Stop(self.reason()),
            (Decision::Deny, ..) => Verdict::Deny(self.reason()),
            (Decision::Skip, ..) => Verdict::Skip(self.reason()),
            (_, Some(args), _) => {
                let reason = self.reason();
                let then = match decision {
                    Decision::Hold => Verdict::Hold(reason.clone()),
                    Decision::Narrow => Verdict::Narrow,
                    _ => Verdict::Pass,
                };
                Verdict::Rewrite { args, reason, then: then.into() }
            }
            (Decision::Hold, ..) => Verdict::Hold(self.reason()),
            (Decision::Narrow, ..) => Verdict::Narrow,
            (Decision::Pass, _, Some(text)) => Verdict::Replace { text, reason: self.reason() },
            (Decision::Pass, ..) => Verdict::Pass,
        }
    }

    /// Each tool to withhold, with the reason. An objection that names none means them all.
    pub fn into_withheld<'a>(
        mut self,
        listed: impl Iterator<Item = &'a str>,
    ) -> Vec<(String, String)> {
        let objects = self.verdict.is_some_and(|verdict| verdict != Decision::Pass);
        let withheld = match self.withhold.take().unwrap_or_default() {
            named if named.is_empty() && objects => listed.map(Into::into).collect(),
            named => named,
        };
        let reason = if withheld.is_empty() { String::new() } else { self.reason() };
        withheld.into_iter().map(|tool| (tool, reason.clone())).collect()
    }

    pub fn into_identity(self, from: &str) -> Option<Identity> {
        let Sender { account, reply_to } = self.identity?;
        let caller =
            account.map_or(Caller::Unknown, |it| Caller::Account(it.to_lowercase().into()));
        Some(Identity::new(caller, reply_to.as_deref().unwrap_or(from)))
    }
}

fn is_for(key: &str, hook: Hook) -> bool {
    match key {
        "verdict" => true,
        "text" => matches!(hook, Hook::Input | Hook::Result | Hook::Output | Hook::Review),
        "args" => hook == Hook::Call,
        "withhold" => hook == Hook::Tools,
        "identity" => hook == Hook::Identity,
        _ => false,
    }
}
