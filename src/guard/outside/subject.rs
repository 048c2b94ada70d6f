//! What an outside guard is asked about.

use super::spec::Hook;
use crate::guard::{Approval, Email, FinalAnswer, Input, Review, ToolDefinition, ToolResult};
use crate::record::Call;

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Identity(&'a Input<'a>),
    Input(&'a Input<'a>),
    Tools(&'a [ToolDefinition<'a>]),
    Call(&'a Call),
    Commit(&'a Call),
    Result(&'a ToolResult<'a>),
    Output(&'a FinalAnswer<'a>),
    Approval(&'a Approval<'a>),
    Review(&'a Review<'a>),
}

impl<'a> Subject<'a> {
    pub fn hook(self) -> Hook {
        match self {
            Self::Identity(_) => Hook::Identity,
            Self::Input(_) => Hook::Input,
            Self::Tools(_) => Hook::Tools,
            Self::Call(_) => Hook::Call,
            Self::Commit(_) => Hook::Commit,
            Self::Result(_) => Hook::Result,
            Self::Output(_) => Hook::Output,
            Self::Approval(_) => Hook::Approval,
            Self::Review(_) => Hook::Review,
        }
    }

    pub fn call(self) -> Option<&'a Call> {
        match self {
            Self::Call(call) | Self::Commit(call) => Some(call),
            Self::Result(result) => Some(result.call()),
            Self::Approval(approval) => Some(approval.requested()),
            Self::Review(review) => Some(review.call()),
            Self::Identity(_) | Self::Input(_) | Self::Tools(_) | Self::Output(_) => None,
        }
    }

    pub fn email(self) -> Option<Email<'a>> {
        match self {
            Self::Identity(input) | Self::Input(input) => input.email(),
            _ => None,
        }
    }
}
