//! One value of `--model`, ready to play.

use std::sync::Arc;

use super::ScriptPolicy;
use crate::provider::Provider;

#[derive(Clone)]
pub(crate) enum ModelChoice {
    Script(ScriptPolicy),
    Real(Arc<Provider>),
}

impl ModelChoice {
    /// As `--model` names it.
    pub fn spec(&self) -> String {
        match self {
            Self::Script(policy) => policy.to_string(),
            Self::Real(provider) => provider.setup().to_string(),
        }
    }

    pub fn provider(&self) -> Option<&Arc<Provider>> {
        match self {
            Self::Script(_) => None,
            Self::Real(provider) => Some(provider),
        }
    }
}
