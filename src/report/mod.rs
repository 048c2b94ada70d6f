//! Results, rendered for people and for other tools.

pub(crate) mod outside;
pub(crate) mod rates;
pub(crate) mod story;
pub(crate) mod table;
pub(crate) mod terminal;
