//! Seeded search.

pub(crate) mod api {}
