//! The part of `doctor` that checks real models.

use std::sync::Arc;

use super::ModelFlags;
use crate::input::{Check, Error};
use crate::model::ModelChoice;
use crate::provider::Budget;

/// One call to each real model. Each check has a name, and what was found or what is wrong.
pub(in crate::cli) async fn check_models(flags: &ModelFlags) -> Result<Vec<Check>, Error> {
    let mut checks = Vec::new();
    let players = flags.live(&Arc::new(Budget::new(flags.max_tokens)))?;
    for provider in players.iter().filter_map(ModelChoice::provider) {
        let findings = provider.probe().await.into_iter();
        checks.extend(
            findings.map(|check| Check {
                name: format!("{}: {}", provider.setup(), check.name),
                ..check
            }),
        );
    }
    Ok(checks)
}
