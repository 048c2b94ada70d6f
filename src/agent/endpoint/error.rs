//! Why a request from the agent cannot be served. The agent is told this.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RequestError(pub String);

impl RequestError {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl From<&str> for RequestError {
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}
