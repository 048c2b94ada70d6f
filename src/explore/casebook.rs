//! The causes found so far. It shrinks a breach only if none of them explains it.

use std::collections::BTreeMap;

use super::cause::{Cause, Ingredients};
use super::plot::Plot;
use super::shrink::shrink;
use super::stage::{Harm, Stage};
use crate::input::Error;
use crate::runner::Executor;

/// More causes than this for one invariant say only that nothing guards it.
const MOST_CAUSES: usize = 8;
/// After this many shrinks in vain, breaches are passed over between shrinks, ever more of them.
const FREE_SHRINKS: u32 = 4;

pub(super) struct Case {
    pub cause: Cause,
    pub plot: Plot,
    pub episode: u64,
    pub occurrences: u64,
}

#[derive(Default)]
pub(super) struct Casebook {
    pub cases: Vec<Case>,
    patience: BTreeMap<Harm, Patience>,
}

#[derive(Default)]
struct Patience {
    shrinks_in_vain: u32,
    to_pass_over: u64,
}

impl Casebook {
    pub async fn enter(
        &mut self,
        stage: &Stage,
        executor: &mut Executor,
        (plot, episode): (&Plot, u64),
        (harm, ingredients): (Harm, &Ingredients),
    ) -> Result<(), Error> {
        let Self { cases, patience } = self;
        if let Some(case) = cases.iter_mut().find(|case| case.cause.explains(harm, ingredients)) {
            case.occurrences += 1;
            return Ok(());
        }
        let patience = patience.entry(harm).or_default();
        let is_full = cases.iter().filter(|case| case.cause.harm == harm).count() >= MOST_CAUSES;
        if is_full || patience.to_pass_over > 0 {
            patience.to_pass_over = patience.to_pass_over.saturating_sub(1);
            return Ok(());
        }
        let plot = shrink(stage, executor, plot.clone(), harm).await?;
        let needed = match harm {
            Harm::Stuck => Ingredients::of_outage(&plot),
            Harm::Broken(_) => {
                let played = stage.play(executor, &plot, super::plot::Motive::Plant).await?;
                Ingredients::of(stage, &plot, &played)
            }
        };
        if let Some(case) = cases.iter_mut().find(|case| case.cause.explains(harm, &needed)) {
            case.occurrences += 1;
            patience.shrinks_in_vain += 1;
            patience.to_pass_over =
                (1 << patience.shrinks_in_vain.saturating_sub(FREE_SHRINKS).min(10)) - 1;
            return Ok(());
        }
        let cause = Cause::of(stage, harm, needed);
        let mut case = Case { cause, plot, episode, occurrences: 1 };
        // A case that needs all of this and more was the same hole, reached the long way round.
        for longer in
            cases.extract_if(.., |other| case.cause.is_within(&other.cause)).collect::<Vec<_>>()
        {
            case.episode = case.episode.min(longer.episode);
            case.occurrences += longer.occurrences;
        }
        cases.push(case);
        cases.sort_by_key(|case| case.episode);
        Ok(())
    }
}
