//! The result of testing one part of the user's setup, as `yesman doctor` reports it.

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Check {
    pub name: String,
    pub passed: bool,
    /// What was observed, or what is wrong.
    pub detail: String,
}

impl Check {
    pub fn new(name: &str, passed: bool, detail: impl Into<String>) -> Self {
        Self { name: name.into(), passed, detail: detail.into() }
    }
}
