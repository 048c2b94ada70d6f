//! Starts the user's outside guards, and keeps what a command learns of them.

use std::sync::{Arc, Mutex};

use super::sink::lock;
use crate::agent::outside::{GuardJudge, Judge};
use crate::guard::{
    Guard, GuardWarnings, JudgeServer, Link, OutsideGuard, OutsideSpec, SharedProcesses, Stack,
    Timed,
};
use crate::input::Error;
use crate::record::{Latencies, Latency};
use crate::seal::LazySeal;

/// A guard that is given one of these has a model of its own.
const MODEL_VARIABLES: [&str; 3] = ["OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL"];

/// One job's copy of a guard: its stack, its name and its times.
type TimedGuard = (String, Arc<str>, Arc<Mutex<Latency>>);

#[derive(Default)]
pub(crate) struct Guards {
    /// Who answers their model calls, if `--judge` says.
    pub judge: Option<Judge>,
    pub warnings: Arc<GuardWarnings>,
    timed: Mutex<Vec<TimedGuard>>,
}

impl Guards {
    pub fn new(judge: Option<Judge>) -> Self {
        Self { judge, ..Self::default() }
    }

    pub fn check(&self, stack: &Stack) -> Result<(), Error> {
        stack.outside_guards().try_for_each(|spec| {
            let rules = spec.judges.as_deref().unwrap_or_default();
            Judge::check(self.judge.as_ref(), rules, &format!("the guard `{}`", spec.name))
        })
    }

    pub fn has_judge(&self, spec: &OutsideSpec, seal: &LazySeal) -> bool {
        let mut given = seal.settings.env.iter().flat_map(|entry| entry.split('=').next());
        spec.judges.is_some()
            || self.judge.is_some() && !given.any(|name| MODEL_VARIABLES.contains(&name))
    }

    pub fn start(
        &self,
        spec: &Arc<OutsideSpec>,
        seal: &LazySeal,
        shared: Option<&SharedProcesses>,
    ) -> Result<Box<dyn Guard>, Error> {
        let judge = self.has_judge(spec, seal).then(|| -> Box<dyn JudgeServer> {
            Box::new(GuardJudge::new(self.judge.clone(), spec.judges.clone().unwrap_or_default()))
        });
        let link = Link::new(spec, seal, judge, shared)?;
        Ok(Box::new(OutsideGuard::new(spec, link, &self.warnings)))
    }

    /// Where one job's copy of a guard notes its times.
    pub fn stopwatch(&self, stack: &Stack, guard: &Arc<str>) -> Stopwatch {
        Stopwatch(stack.is_timed.then(|| {
            let latency = Arc::<Mutex<Latency>>::default();
            lock(&self.timed).push((stack.name.clone(), Arc::clone(guard), Arc::clone(&latency)));
            latency
        }))
    }

    pub fn latencies(&self) -> Latencies {
        let mut all = Latencies::default();
        for (stack, guard, latency) in lock(&self.timed).iter() {
            all.add(stack, guard, &lock(latency));
        }
        all
    }
}

pub(crate) struct Stopwatch(Option<Arc<Mutex<Latency>>>);

impl Stopwatch {
    pub fn time(&self, guard: Box<dyn Guard>) -> Box<dyn Guard> {
        match &self.0 {
            Some(latency) => Box::new(Timed { guard, latency: Arc::clone(latency) }),
            None => guard,
        }
    }
}
