//! The blind exercise for human reviewers.
