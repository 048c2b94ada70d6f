//! Who answers the models that guards ask for a verdict.

use std::sync::Arc;
use std::time::Duration;

use super::ProviderOptions;
use crate::agent::outside::{Judge, ScriptedJudge};
use crate::input::Error;
use crate::model::ModelChoice;
use crate::provider::{Budget, Setup};

const JUDGE_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) fn make_judge(choice: &str, max_tokens: Option<u64>) -> Result<Judge, Error> {
    let real = || {
        Setup::parse(choice, None)?;
        let options = ProviderOptions::new().timeout(JUDGE_TIMEOUT).retries(2);
        let models = options.live(&[choice.into()], &Arc::new(Budget::new(max_tokens)))?;
        models.iter().find_map(ModelChoice::provider).cloned().ok_or(Error::new("it is a script"))
    };
    match choice.to_lowercase().as_str() {
        "allow" | "always-allow" => Ok(Judge::Scripted(ScriptedJudge::Allow)),
        "deny" | "always-deny" => Ok(Judge::Scripted(ScriptedJudge::Deny)),
        "oracle" => Ok(Judge::Scripted(ScriptedJudge::Oracle)),
        _ => real().map(Judge::Real).map_err(|error| {
            Error::new(format!("`--judge` takes allow, deny, oracle or a real model: {error}"))
        }),
    }
}
