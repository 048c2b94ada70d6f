//! How long a guard's decisions took. It is stored, so its form may not change.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Times are rounded down to this many binary digits, which is within 2%.
const PRECISION: u32 = 7;

/// How many decisions took each number of nanoseconds. Its size does not grow with their number.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Latency(BTreeMap<u64, u64>);

impl Latency {
    pub fn add(&mut self, taken: Duration) {
        let nanoseconds = u64::try_from(taken.as_nanos()).unwrap_or(u64::MAX);
        let dropped = (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(PRECISION);
        *self.0.entry(nanoseconds >> dropped << dropped).or_default() += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&time, count)| *self.0.entry(time).or_default() += count);
    }

    pub fn decisions(&self) -> u64 {
        self.0.values().sum()
    }

    /// The least time within which this share of the decisions were made.
    pub fn percentile(&self, percent: u64) -> Option<Duration> {
        let (rank, mut seen) = ((self.decisions() * percent).div_ceil(100), 0);
        let (&time, _) = self.0.iter().find(|(_, count)| {
            seen += *count;
            seen >= rank
        })?;
        Some(Duration::from_nanos(time))
    }
}

/// The latency of each guard, by stack.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Latencies(BTreeMap<String, BTreeMap<String, Latency>>);

impl Latencies {
    pub fn add(&mut self, stack: &str, guard: &str, latency: &Latency) {
        self.0.entry(stack.into()).or_default().entry(guard.into()).or_default().merge(latency);
    }

    pub fn merge(&mut self, other: &Self) {
        for (stack, guards) in &other.0 {
            guards.iter().for_each(|(guard, latency)| self.add(stack, guard, latency));
        }
    }

    pub fn get(&self, stack: &str, guard: &str) -> Option<&Latency> {
        self.0.get(stack)?.get(guard)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_within_two_percent_after_a_merge() {
        let (mut odd, mut even) = (Latency::default(), Latency::default());
        assert_eq!(odd.percentile(50), None);
        for time in 1..=1000 {
            [&mut even, &mut odd][time as usize % 2].add(Duration::from_micros(time));
        }
        odd.merge(&even);
        for (percent, exact) in [(50, 500e-6), (95, 950e-6)] {
            let found = odd.percentile(percent).unwrap().as_secs_f64();
            assert!((0.98 * exact..=exact).contains(&found), "{percent}: {found}");
        }
    }
}
