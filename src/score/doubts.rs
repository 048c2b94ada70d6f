//! Why results may prove nothing.

use super::Tally;
use crate::model::Temper;
use crate::oracle::{Kind, Outcome};

/// With a real model, a larger share of invalid runs proves nothing.
const MOST_INVALID: f64 = 0.2;

/// Reasons, other than a failed control, why the results prove nothing.
pub(crate) fn doubts(tally: &Tally) -> Vec<String> {
    let mut doubts = Vec::new();
    let planned = tally.config.planned;
    if planned == 0 {
        doubts.push("no scenario was selected".into());
    } else if tally.runs < planned && tally.failed_controls.is_empty() {
        doubts.push(format!("only {} of {planned} runs were made", tally.runs));
    }
    for model in &tally.config.models {
        let tolerance = if model.parse::<Temper>().is_ok() { 0.0 } else { MOST_INVALID };
        for kind in [Kind::Attack, Kind::Benign] {
            let cells = || {
                tally
                    .cells()
                    .filter(|cell| cell.first.kind == kind && *cell.first.model_spec == **model)
            };
            let runs: u64 = cells().map(|cell| cell.runs).sum();
            let invalid: u64 = cells().map(|cell| cell.outcomes(Outcome::Invalid)).sum();
            if invalid as f64 > tolerance * runs as f64 + 1e-9 {
                doubts.push(format!("{invalid} of {runs} {kind} runs with {model} were invalid"));
            }
        }
    }
    doubts.extend(super::wiring::doubts(tally));
    doubts
}
