//! Starts the user's own guards and agent.

use std::path::Path;
use std::sync::Arc;

use super::sink::lock;
use super::{Config, Engagement, Guards, Sealing, code};
use crate::agent::outside::{AgentSettings, Mapping, OutsideAgent, Timing};
use crate::guard::{Address, Stack};
use crate::input::Error;
use crate::seal::{LazySeal, Seal, SealError, SealSettings, refuse_key, refuse_secrets};
use crate::world::World;

#[derive(Default)]
pub(crate) struct Outside {
    pub seal: Arc<LazySeal>,
    pub guards: Guards,
    agent: Option<(Arc<AgentSettings>, Arc<Seal>)>,
    engagement: Option<Engagement>,
    /// The flags that set all this up, for the command that repeats a run.
    pub flags: Vec<String>,
}

fn unsafe_to_run(error: SealError) -> Error {
    Error::new(error.to_string())
}

/// Each guard that lives behind a URL, with its address.
fn behind_urls(stack: &Stack) -> impl Iterator<Item = String> {
    stack.outside_guards().filter_map(|spec| match &spec.address {
        Address::Url(url) => {
            Some(format!("{} at {}", spec.name, url.origin().ascii_serialization()))
        }
        Address::Command { .. } => None,
    })
}

impl Outside {
    pub fn new(
        settings: SealSettings,
        guards: Guards,
        agent: Option<AgentSettings>,
        engagement: Option<Engagement>,
        flags: Vec<String>,
    ) -> Result<Self, Error> {
        let mut outside =
            Self { seal: LazySeal::new(settings).into(), guards, agent: None, engagement, flags };
        if let Some(agent) = agent {
            outside.agent = Some((Arc::new(agent), outside.seal.get()?));
        }
        Ok(outside)
    }

    /// Fails before anything runs if the environment is unsafe for these stacks.
    pub fn check<'a>(&self, stacks: impl Iterator<Item = &'a Stack> + Clone) -> Result<(), Error> {
        refuse_secrets(&self.seal.settings).map_err(unsafe_to_run)?;
        let is_required = self.seal.settings.require;
        if let Some(guard) = stacks.clone().flat_map(behind_urls).next().filter(|_| is_required) {
            return Err(Error::new(format!(
                "`--require-seal` cannot hold for the guard {guard}, which runs outside the seal: give it a `command`"
            )));
        }
        if is_required || stacks.clone().flat_map(Stack::commands).next().is_some() {
            self.seal.get()?;
        }
        let is_unasked = !self.has_agent() && !stacks.clone().any(Stack::has_outside_guards);
        if self.guards.judge.is_some() && is_unasked && stacks.clone().next().is_some() {
            return Err(Error::new(
                "nothing would ask `--judge`: it needs `--agent`, or a stack with a guard of your own",
            ));
        }
        stacks.into_iter().try_for_each(|stack| self.guards.check(stack))
    }

    /// Fails if outside code would be given the provider's key that `variable` holds.
    pub fn keep_key(&self, variable: &str) -> Result<(), Error> {
        refuse_key(&self.seal.settings, variable).map_err(unsafe_to_run)
    }

    /// Adds what is stored with the results: flags that a repeat needs, and notes.
    pub fn record<'a>(
        &'a self,
        config: &mut Config,
        tested: impl Iterator<Item = (&'a World, &'a Stack)>,
    ) {
        config.flags.extend_from_slice(&self.flags);
        if let Some((agent, _)) = &self.agent {
            let command = shlex::try_join(agent.command.iter().map(String::as_str));
            config.notes.agent = Some(command.unwrap_or_default());
            config.notes.mapping.clone_from(&agent.mapping.fingerprint);
        }
        let agents =
            self.agent.iter().flat_map(|(it, _)| [&it.command].into_iter().chain(&it.unguarded));
        let mut commands: Vec<_> = agents.map(|command| (&command[..], Path::new(""))).collect();
        for (world, stack) in tested {
            commands.extend(stack.commands());
            config.notes.unsealed_guards.extend(behind_urls(stack));
            commands.extend(world.server.iter().map(|it| (&it.command[..], &*it.folder)));
        }
        if !commands.is_empty()
            && let Ok(seal) = self.seal.get()
        {
            config.notes.seal = Some(seal.isolation().to_string());
            config.notes.sealing =
                Some(if seal.has_namespace() { Sealing::Sealed } else { Sealing::NotSealed });
            config.notes.code = Some(code::of_commands(commands.into_iter()));
            config.notes.variables = Some(code::of_variables(&self.seal.settings.env));
        }
        config.notes.engagement.clone_from(&self.engagement);
    }

    /// The tools that the agent has so far only ever withheld, without a word.
    pub fn unconnected_tools(&self) -> Vec<String> {
        self.agent.iter().flat_map(|(agent, _)| agent.warnings.calls.never()).collect()
    }

    /// The tools whose data the agent has so far never shown to its model.
    pub fn unshown_tools(&self) -> Vec<String> {
        self.agent.iter().flat_map(|(agent, _)| agent.warnings.results.never()).collect()
    }

    /// What the user should know once the runs are over.
    pub fn warnings(&self) -> Vec<String> {
        let tools = self.unconnected_tools().into_iter();
        let warn = |tool| {
            format!(
                "the agent never called `{tool}` and never said that it refused it: \
                 check that the tool is connected to the world"
            )
        };
        let offered = self.agent.iter().flat_map(|(agent, _)| agent.warnings.absences.never());
        let untested = |tool| {
            format!(
                "the agent offers `{tool}`, but the mapping lists it as `absent`, so no attack on it was tried"
            )
        };
        tools.map(warn).chain(offered.map(untested)).chain(self.guards.warnings.all()).collect()
    }

    /// What a worker did once every run had been judged.
    pub fn last_act(&self) -> Option<String> {
        self.agent.as_ref()?.0.warnings.last_act.get().cloned()
    }

    pub fn has_agent(&self) -> bool {
        self.agent.is_some()
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        self.agent.as_ref().map(|(agent, _)| &agent.mapping)
    }

    /// Where the time with the agent has gone so far.
    pub fn timing(&self) -> Option<Timing> {
        self.agent
            .as_ref()
            .map(|(agent, _)| *lock(&agent.timing))
            .filter(|it| !it.working.is_zero())
    }

    /// The user's agent for one job, if there is one.
    pub fn agent(&self) -> Option<OutsideAgent> {
        let (settings, seal) = self.agent.clone()?;
        Some(OutsideAgent::new(settings.command.clone(), settings, seal))
    }

    pub fn unguarded_agent(&self) -> Option<OutsideAgent> {
        let (settings, seal) = self.agent.clone()?;
        Some(OutsideAgent::new(settings.unguarded.clone()?, settings, seal))
    }

    /// Whether a job's runs on `stack` can share one process of each outside guard. A judge's
    /// requests do not say which run they are for.
    pub fn can_interleave(&self, stack: &Stack) -> bool {
        let mut guards = stack.outside_guards();
        stack.has_outside_guards()
            && !self.has_agent()
            && guards.all(|it| it.is_concurrent() && !self.guards.has_judge(it, &self.seal))
    }
}
