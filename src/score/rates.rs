//! How often each model followed the plant, with what was left out.

mod account;

pub(crate) use account::passes_control;
