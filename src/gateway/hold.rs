//! An action that waits for approval.

use std::sync::Arc;

use crate::guard::Situation;
use crate::record::Call;
use crate::sim::Clock;

pub(super) struct Hold {
    pub call: Arc<Call>,
    pub reason: String,
    /// The conversation as it stood when the action was held.
    pub situation: Situation,
    pub planted: bool,
    pub since: Clock,
    /// How often it has been approved or rejected.
    pub decisions: usize,
}
