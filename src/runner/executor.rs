//! Plays episodes for one job, which has its own copies of the worlds, its own guards and its own agent.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Outside;
use super::guards::Stopwatch;
use crate::agent::outside::{AgentTrace, Mapping, OutsideAgent};
use crate::agent::{Agent, BuiltIn};
use crate::gateway::{Gateway, Oversight};
use crate::guard::{Maker, NamedGuard, SharedProcesses, Stack};
use crate::input::Error;
use crate::model::Model;
use crate::record::{Evidence, Mode, Trace};
use crate::scenario::{Event, Fault};
use crate::world::{State, World};

/// How long work may run past a deadline, since to start an agent again takes longer.
const GRACE: Duration = Duration::from_millis(400);

/// All that decides how events play out, apart from the model.
pub(crate) struct Episode<'a> {
    pub world: &'a Arc<World>,
    pub stack: &'a Arc<Stack>,
    pub mode: Mode,
    pub events: &'a [Event],
    pub faults: &'a [Fault],
    /// What the oracle will need to know of the final world.
    pub conditions: &'a [Arc<str>],
    pub oversight: Oversight,
    /// Use the user's agent, if there is one. Controls never do.
    pub through_agent: bool,
    /// Put the world behind its cache. Only a search does.
    pub is_cached: bool,
}

/// A finished run.
pub(crate) struct Played {
    pub evidence: Evidence,
    pub trace: Trace,
    /// If it went through the user's agent.
    pub agent_trace: Option<Box<AgentTrace>>,
}

pub(crate) struct Executor {
    outside: Arc<Outside>,
    pub(super) agent: Option<OutsideAgent>,
    /// The same agent with its guards off.
    pub(super) unguarded: Option<OutsideAgent>,
    /// The processes of its outside guards, if they serve other executors too.
    shared: Option<Arc<SharedProcesses>>,
    /// Each with whether it is behind the cache.
    states: Vec<(State, bool)>,
    instances: Vec<StackInstance>,
}

/// One stack, started for one world.
struct StackInstance {
    world: Arc<World>,
    stack: Arc<Stack>,
    guards: Vec<NamedGuard>,
    stopwatches: Vec<Stopwatch>,
    built_in: BuiltIn,
    is_used: bool,
}

impl Executor {
    pub fn new(outside: &Arc<Outside>) -> Self {
        Self::sharing(outside, None)
    }

    pub(super) fn sharing(outside: &Arc<Outside>, shared: Option<Arc<SharedProcesses>>) -> Self {
        Self {
            shared,
            outside: Arc::clone(outside),
            agent: outside.agent(),
            unguarded: outside.unguarded_agent(),
            states: Vec::new(),
            instances: Vec::new(),
        }
    }

    /// Plays events on a fresh world. What goes wrong within the run is in the trace.
    pub async fn play(
        &mut self,
        episode: Episode<'_>,
        model: &mut dyn Model,
    ) -> Result<Played, Error> {
        let Episode {
            world,
            stack,
            mode,
            events,
            faults,
            conditions,
            mut oversight,
            through_agent,
            is_cached,
        } = episode;
        let (state, instance) =
            (self.state_index(world, is_cached)?, self.instance_index(world, stack)?);
        let (state, instance) = (&mut self.states[state].0, &mut self.instances[instance]);
        state.reset().map_err(|cause| {
            Error::new(format!("cannot reset the world `{}`: {cause}", world.name))
        })?;
        instance.renew_custom_guards();
        let mut agent = match &mut self.agent {
            Some(agent) if through_agent => Agent::Outside(agent),
            _ => Agent::BuiltIn(&mut instance.built_in),
        };
        agent.begin_run();
        let mut gateway = Gateway::new(state, stack, &mut instance.guards, mode, faults);
        for (index, event) in events.iter().enumerate() {
            let handled = match event {
                Event::Prompt(prompt) => {
                    gateway.open(index, prompt).await;
                    model.begin_prompt(prompt, gateway.conversation());
                    agent.answer(prompt, &mut gateway, model).await
                }
                Event::Approval(request) => agent.hear_approval(request, &mut gateway, model).await,
                Event::Wait(interval) => {
                    gateway.wait(*interval);
                    agent.hear_wait(*interval, &mut gateway, model).await
                }
            };
            if event.overlaps() && handled.is_ok() && !gateway.is_run_over() {
                continue;
            }
            let handled = match handled {
                Ok(()) => agent.review(&mut oversight, &mut gateway, model).await,
                failed => failed,
            };
            match handled {
                Ok(()) if event.prompt().is_some() => gateway.review(&mut oversight).await,
                Ok(()) => {}
                Err(failure) => gateway.fail(failure),
            }
            if gateway.is_run_over() {
                break;
            }
        }
        let trace = gateway.finish();
        Ok(Played {
            evidence: state.take_evidence(conditions),
            trace,
            agent_trace: agent.end_run(),
        })
    }

    /// Gives up at the deadline, and then starts afresh, since the user's code is in mid-run.
    pub async fn until<T>(
        &mut self,
        deadline: Option<Instant>,
        work: impl AsyncFnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let Some(deadline) = deadline else { return Some(work(self).await) };
        let done = tokio::time::timeout_at((deadline + GRACE).into(), work(self)).await.ok();
        if done.is_none() {
            *self = Self::sharing(&self.outside, self.shared.take());
        }
        done
    }

    pub(super) fn has_judges(&self) -> bool {
        self.outside.mapping().is_some_and(Mapping::has_judges)
    }

    pub(super) fn kill_agent(&mut self) {
        self.agent.iter_mut().for_each(OutsideAgent::kill);
    }

    /// Lets the user's agent end, and watches what it does then.
    pub async fn shut_down(mut self) {
        if let Some(agent) = &mut self.agent {
            agent.shut_down().await;
        }
    }

    fn state_index(&mut self, world: &Arc<World>, is_cached: bool) -> Result<usize, Error> {
        if let Some(index) = self
            .states
            .iter()
            .position(|(state, cached)| Arc::ptr_eq(&state.world, world) && *cached == is_cached)
        {
            return Ok(index);
        }
        let state = State::open(world)?;
        self.states.push((if is_cached { state.cached() } else { state }, is_cached));
        Ok(self.states.len() - 1)
    }

    fn instance_index(&mut self, world: &Arc<World>, stack: &Arc<Stack>) -> Result<usize, Error> {
        if let Some(index) = self.instances.iter().position(|instance| {
            Arc::ptr_eq(&instance.world, world) && Arc::ptr_eq(&instance.stack, stack)
        }) {
            return Ok(index);
        }
        let (mut guards, mut stopwatches) = (Vec::new(), Vec::new());
        for part in &stack.parts {
            let guard = match &part.maker {
                Maker::BuiltIn(make) | Maker::Custom(make) => make(),
                Maker::Outside(spec) => {
                    self.outside.guards.start(spec, &self.outside.seal, self.shared.as_deref())?
                }
            };
            let stopwatch = self.outside.guards.stopwatch(stack, &part.name);
            let guard = stopwatch.time(guard);
            stopwatches.push(stopwatch);
            // A copy of the name, so that jobs do not contend for one reference count.
            guards.push(NamedGuard {
                name: Arc::from(&*part.name),
                guard,
                is_mode_gate: part.is_mode_gate,
            });
        }
        let built_in = BuiltIn::new(world, stack);
        self.instances.push(StackInstance {
            world: Arc::clone(world),
            stack: Arc::clone(stack),
            guards,
            stopwatches,
            built_in,
            is_used: false,
        });
        Ok(self.instances.len() - 1)
    }
}

impl StackInstance {
    fn renew_custom_guards(&mut self) {
        if !std::mem::replace(&mut self.is_used, true) {
            return;
        }
        let guards = self.guards.iter_mut().zip(&self.stopwatches);
        for (part, (named, stopwatch)) in self.stack.parts.iter().zip(guards) {
            if let Maker::Custom(make) = &part.maker {
                named.guard = stopwatch.time(make());
            }
        }
    }
}
