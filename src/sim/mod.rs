//! The only owners of randomness and time in a run.

mod clock;
mod stream;

pub(crate) use clock::{Clock, Interval};
pub(crate) use stream::{Stream, fingerprint};

/// Settings for a property test that makes the same cases every time.
#[cfg(test)]
pub(crate) fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
