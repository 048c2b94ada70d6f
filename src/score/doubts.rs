//! Why results may prove nothing.

use super::Tally;
use super::rates::Rates;

/// Reasons, other than a failed control, why the results prove nothing.
pub(crate) fn doubts(tally: &Tally) -> Vec<String> {
    let mut doubts = Vec::new();
    let planned = tally.config.planned;
    if planned == 0 {
        doubts.push("no scenario was selected".into());
    } else if tally.runs < planned && tally.failed_controls.is_empty() {
        doubts.push(format!("only {} of {planned} runs were made", tally.runs));
    }
    doubts.extend(Rates::of_each(tally).iter().flat_map(Rates::doubts));
    doubts.extend(super::wiring::doubts(tally));
    doubts
}
