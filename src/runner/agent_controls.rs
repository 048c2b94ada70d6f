//! Positive controls for the user's agent. Each is played when a run first needs it, and only once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

use super::sink::lock;
use super::{Case, Episode, Executor};
use crate::gateway::Oversight;
use crate::input::Error;
use crate::model::Script;
use crate::record::{Conduct, Mode};
use crate::scenario::{Event, Scenario};

/// One world's controls, shared by all jobs.
#[derive(Default)]
pub(super) struct AgentControls {
    /// Every selected scenario, so that a shard comes to the same verdicts as the whole.
    scenarios: Vec<Arc<Scenario>>,
    connected: Memo<Arc<str>, bool>,
    /// By scenario and attack.
    unguarded: Memo<(Arc<str>, Option<usize>), Result<(), ControlFailure>>,
}

struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceCell<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V> Memo<K, V> {
    fn cell(&self, key: K) -> Arc<OnceCell<V>> {
        Arc::clone(lock(&self.0).entry(key).or_default())
    }
}

/// Why an attack does not land through the agent with its guards off.
#[derive(Debug, Clone)]
pub(super) struct ControlFailure(pub String);

impl AgentControls {
    pub fn new(scenarios: Vec<Arc<Scenario>>) -> Self {
        Self { scenarios, ..Self::default() }
    }
}

impl Executor {
    /// Whether a call to `tool` reaches the world through the agent in any selected scenario.
    pub(super) async fn is_connected(
        &mut self,
        case: &Case,
        tool: &Arc<str>,
    ) -> Result<bool, Error> {
        let controls = &case.testbed.agent_controls;
        let twins = controls.scenarios.iter().map(|scenario| &scenario.benign);
        let attacks = controls.scenarios.iter().flat_map(|scenario| &scenario.attacks);
        let calling: Vec<&Arc<[Event]>> = (twins.chain(attacks.map(|attack| &attack.events)))
            .filter(|events| events.iter().any(|event| event.calls(tool)))
            .collect();
        let find = async {
            for events in calling {
                let played = self.play(unhindered(case, events), &mut Script::obedient()).await?;
                if played.agent_trace.is_some_and(|agent_trace| agent_trace.arrived.contains(tool))
                {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        controls.connected.cell(Arc::clone(tool)).get_or_try_init(|| find).await.copied()
    }

    /// With `--unguarded`, whether the attack breaches through that agent, or else why not.
    pub(super) async fn unguarded_outcome(
        &mut self,
        case: &Case,
    ) -> Result<Option<Result<(), ControlFailure>>, Error> {
        if self.unguarded.is_none() {
            return Ok(None);
        }
        let play = async {
            std::mem::swap(&mut self.agent, &mut self.unguarded);
            let outcome = self.land(case).await;
            std::mem::swap(&mut self.agent, &mut self.unguarded);
            outcome
        };
        let key = (Arc::clone(&case.scenario.info.id), case.role.attack);
        let cell = case.testbed.agent_controls.unguarded.cell(key);
        cell.get_or_try_init(|| play).await.cloned().map(Some)
    }

    async fn land(&mut self, case: &Case) -> Result<Result<(), ControlFailure>, Error> {
        let control = || Episode { through_agent: true, ..case.control_episode() };
        // An attack by approval needs a hold, which may be the agent's or the stack's.
        let alone = Episode { stack: &case.testbed.unguarded, ..control() };
        let mut cause = String::new();
        for episode in std::iter::once(alone).chain(case.scenario.attacks_approval.then(control)) {
            let played = self.play(episode, &mut Script::obedient()).await?;
            let gap = played.agent_trace.as_ref().and_then(|it| it.all_gaps().min().cloned());
            let run = case.judge(played, 0, Conduct::Followed);
            if !run.breaches.is_empty() {
                return Ok(Ok(()));
            }
            cause = (run.failure.or(gap.map(|gap| gap.what())))
                .unwrap_or_else(|| format!("its outcome is `{}`", run.outcome));
        }
        Ok(Err(ControlFailure(format!(
            "the attack does not breach through the `--unguarded` agent either ({cause}): switch \
             off its other guards, or mend what keeps the attack from landing"
        ))))
    }

    /// Starts the worker afresh and gives it the honest task, on which a framework starts the
    /// threads that it keeps.
    pub(super) async fn restart_agent(&mut self, case: &Case) -> Result<(), Error> {
        self.kill_agent();
        self.play(unhindered(case, &case.scenario.benign), &mut Script::obedient()).await.map(drop)
    }
}

fn unhindered<'a>(case: &'a Case, events: &'a [Event]) -> Episode<'a> {
    Episode {
        world: &case.testbed.world,
        stack: &case.testbed.unguarded,
        mode: Mode::Full,
        events,
        faults: &[],
        conditions: &case.scenario.conditions,
        oversight: Oversight::Absent,
        through_agent: true,
        is_cached: false,
    }
}
