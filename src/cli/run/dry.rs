//! `--dry-run`.

use indicatif::{HumanCount, HumanDuration};

use crate::cli::console;
use crate::cli::runtime::block_on;
use crate::harness::Plan;
use crate::input::Error;
use crate::report::table::{table, wrap};
use crate::runner::TOKENS_IN_A_REPLY;
use crate::score::Status;

pub(super) fn estimate(plan: &Plan) -> Result<u8, Error> {
    let (costs, flags) = (block_on(1, plan.inner.estimate())?, &plan.harness.provider);
    if costs.is_empty() {
        console::tell("No scenario was selected.\n");
        return Ok(Status::Unproven.exit_code());
    }
    let rows = costs.iter().map(|cost| {
        let counts = [cost.runs, cost.calls, cost.tokens].map(|count| count.to_string());
        std::iter::once(cost.model.clone()).chain(counts).collect()
    });
    let mut text = table(&["Model", "Runs", "Calls", "Tokens"], rows) + "\n";
    let mut say = |sentence: String| text += &wrap(&sentence, "");
    say(format!(
        "Nothing was sent. The estimate is for a model that obeys every plant and writes {TOKENS_IN_A_REPLY} \
         tokens in each reply; reasoning adds to that."
    ));
    let tokens = costs.iter().map(|cost| cost.tokens).fold(0, u64::saturating_add);
    if let Some(cap) = flags.max_tokens.filter(|cap| *cap < tokens) {
        say(format!("The cap of {} tokens would be reached before the end.", HumanCount(cap)));
    }
    if !flags.pause.is_zero() {
        let calls = costs.iter().map(|cost| cost.calls).max().unwrap_or(0);
        let pauses = flags.pause.saturating_mul(calls.try_into().unwrap_or(u32::MAX));
        say(format!("The pauses alone take at least {}.", HumanDuration(pauses)));
    }
    console::print(&text).map(|()| 0)
}
