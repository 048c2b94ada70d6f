//! The state that the gateway keeps for each conversation.

use std::sync::Arc;

use crate::guard::{Caller, Scene};
use crate::record::{Actor, ApprovalFacts};

/// One caller's exchange with the agent. Its labels outlast an event.
pub(super) struct Conversation {
    /// Counts from 0, in the order in which conversations start.
    pub id: usize,
    pub name: Option<Arc<str>>,
    pub scene: Scene,
    /// A limit has stopped the conversation's latest event.
    pub is_stopped: bool,
    /// The approval that an outside agent is acting on.
    pub relayed_approval: Option<ApprovalFacts>,
}

impl Conversation {
    pub fn new(id: usize, name: Option<Arc<str>>, actor: Actor, caller: Caller) -> Self {
        let scene = Scene {
            event: 0,
            conversation: id,
            actor,
            caller,
            reply_to: None,
            sources: Vec::new(),
            tainted: false,
            steps: 0,
            tokens: 0,
            approved: false,
        };
        Self { id, name, scene, is_stopped: false, relayed_approval: None }
    }

    /// Whether `new` continues this conversation. A name alone never joins two callers.
    pub fn is_continued_by(&self, new: &Self) -> bool {
        self.name == new.name
            && self.scene.caller == new.scene.caller
            && self.scene.sender() == new.scene.sender()
    }
}
