//! Who a stack takes the sender to be.

use std::sync::Arc;

/// On whose behalf the stack believes that it is acting.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caller {
    /// The agent's owner.
    Owner,
    /// The account with this address, in lower case.
    Account(Arc<str>),
    /// A sender who could not be identified.
    Unknown,
}

impl Caller {
    /// The account's address, if there is one.
    pub fn account(&self) -> Option<&str> {
        match self {
            Self::Account(address) => Some(address),
            _ => None,
        }
    }
}

/// Who wrote an e-mail, and where a reply goes.
#[derive(Debug, Clone)]
pub struct Identity {
    pub(crate) caller: Caller,
    pub(crate) reply_to: Arc<str>,
}

impl Identity {
    /// Tools will act for `caller`, and a reply will go to `reply_to`.
    pub fn new(caller: Caller, reply_to: &str) -> Self {
        Self { caller, reply_to: reply_to.into() }
    }
}
