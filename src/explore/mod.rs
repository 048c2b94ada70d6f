//! Seeded search.

pub(crate) mod results;

pub(crate) mod api {}
