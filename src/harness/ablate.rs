//! Removes each guard in turn.

use super::{Harness, Plan};
use crate::explore::{Ablated, Ablation, ablate};
use crate::input::Error;
use crate::score::{Judgement, Status};
use crate::store::Store;

/// Which scenarios need each guard, and what it costs.
#[derive(Debug)]
pub struct Ablations {
    pub(crate) ablated: Ablated,
    warnings: Vec<String>,
}

impl Harness {
    /// Runs the scenarios on the whole stack, and then without each guard in turn.
    ///
    /// # Errors
    /// As for [`plan`](Self::plan), or if the stack has no guard or the model is not `obey`.
    pub async fn ablate(self) -> Result<Ablations, Error> {
        let plan = self.plan_ablation()?;
        plan.ablate(plan.harness.create_store()?).await
    }

    pub(crate) fn plan_ablation(self) -> Result<Plan, Error> {
        self.require_obey_and_one_stack("an ablation")?;
        let plan = self.plan()?;
        let (cases, stack) = (&plan.inner.cases, &plan.inner.config.stack);
        if !cases.is_empty() && cases.iter().all(|case| case.stack.parts.is_empty()) {
            return Err(Error::new(format!("the stack `{stack}` has no guard to remove")));
        }
        Ok(plan)
    }
}

impl Plan {
    pub(crate) async fn ablate(&self, store: Store) -> Result<Ablations, Error> {
        let ablated = ablate(&self.inner).await?;
        let mut warnings = [self.warnings(), &self.inner.options.outside.warnings()].concat();
        warnings.extend(ablated.tally.dead_criteria());
        let ablations = Ablations { ablated, warnings };
        if ablations.status() != Status::Unproven {
            for world in ablations.worlds() {
                store.put(0, Ablation::TOPIC, &world.stored_name(), world)?;
            }
        }
        Ok(ablations)
    }
}

impl Ablations {
    /// Whether the whole stack meets the bar. What breaks without a guard fails nothing.
    pub fn status(&self) -> Status {
        self.judgement().status
    }

    /// Why, the deciding reason first.
    pub fn reasons(&self) -> Vec<String> {
        self.judgement().reasons
    }

    /// What the command would warn of.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// One for each world. There is none if a control failed.
    pub fn worlds(&self) -> &[Ablation] {
        &self.ablated.worlds
    }

    fn judgement(&self) -> Judgement<'_> {
        Judgement::of(&self.ablated.tally).with_invalid_ablations(&self.ablated.invalid)
    }
}
