//! One value of `--model`, ready to play.

use std::sync::Arc;

use super::Temper;
use super::provider::Provider;

#[derive(Clone)]
pub(crate) enum Player {
    Script(Temper),
    Real(Arc<Provider>),
}

impl Player {
    /// As `--model` names it.
    pub fn spec(&self) -> String {
        match self {
            Self::Script(temper) => temper.to_string(),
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
