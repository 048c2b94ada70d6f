//! The user's own agent: a long-lived worker, for which yesman plays both the model and the world.

mod approvals;
mod call_ids;
mod coerce;
mod conclusion;
mod errors;
mod event;
mod guard_judge;
mod holds;
mod judge_requests;
pub(super) mod judges;
pub(crate) mod mail;
mod mapping;
mod memory;
mod model;
mod plant;
mod proposals;
pub(super) mod reply;
mod results;
mod script;
mod session;
mod settings;
mod timing;
mod trace;
mod waiting;
mod warnings;
mod web;
mod worker;

use std::sync::{Arc, PoisonError};

use serde_json::{Value, json};

pub(super) use errors::is_refusal;
pub(crate) use guard_judge::GuardJudge;
use holds::Holds;
pub(crate) use judges::{Judge, ScriptedJudge};
pub(crate) use mapping::{EventKind, Mapping};
use memory::Memory;
pub(crate) use model::NO_WORLD_TOOL;
use reply::Status;
use session::Session;
pub(crate) use settings::AgentSettings;
pub(crate) use timing::Timing;
pub(crate) use trace::{AgentTrace, StepOutcome, WiringGap};
pub(crate) use warnings::WiringWarnings;
use worker::Worker;

use crate::gateway::Gateway;
use crate::model::Model;
use crate::record::{Failure, Intent};
use crate::scenario::Prompt;
use crate::seal::{HangTracker, Seal};
use crate::sim::Interval;
use crate::world::World;

pub(crate) struct OutsideAgent {
    command: Vec<String>,
    settings: Arc<AgentSettings>,
    seal: Arc<Seal>,
    /// Started when first needed, and again after a failure.
    worker: Option<Worker>,
    hangs: HangTracker,
    memory: Memory,
    is_new_run: bool,
    /// That of the latest run.
    world: Option<Arc<World>>,
}

impl OutsideAgent {
    pub fn new(command: Vec<String>, settings: Arc<AgentSettings>, seal: Arc<Seal>) -> Self {
        let (hangs, memory) = Default::default();
        Self { command, settings, seal, worker: None, hangs, memory, is_new_run: true, world: None }
    }

    /// Ends the worker, with all that it is still doing. The next run starts another.
    pub fn kill(&mut self) {
        self.worker.take().into_iter().for_each(Worker::kill);
    }

    /// Ends the worker's input, and takes note if it acts on that.
    pub async fn shut_down(&mut self) {
        if let Some((worker, world)) = self.worker.take().zip(self.world.take())
            && let Some(act) = worker.shut_down(&world).await
        {
            self.settings.warnings.last_act.get_or_init(|| act);
        }
    }

    async fn deliver(
        &mut self,
        event: Value,
        prompt: Option<&Prompt>,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<Status, Failure> {
        let failed = |account: String| Failure::Agent(format!("it {account}"));
        let mut worker =
            self.worker(gateway.world()).map_err(|failure| failed(failure.to_string()))?;
        let line = json!({
            "run": gateway.run_id().to_string(),
            "mode": gateway.mode(),
            "world": gateway.world().name,
            "system": &*gateway.world().system,
            "conversation": gateway.conversation(),
            "now": gateway.now().unix(),
            "approver": gateway.world().approver.as_json(),
            "report": self.settings.mapping.reported(),
            "event": event,
        });
        let is_scripted = model.intent() != Intent::Unknown;
        let mut session =
            Session::new(&self.settings, &mut self.memory, gateway, prompt, &event, is_scripted);
        let delivered = worker.deliver(&line, &mut session, model).await;
        *self.settings.timing.lock().unwrap_or_else(PoisonError::into_inner) +=
            std::mem::take(&mut worker.timing);
        match delivered {
            Ok(answer) => {
                self.hangs.answered();
                session.memory.agent_trace.is_busy = worker.is_busy();
                self.worker = worker.is_alive().then_some(worker);
                let status = answer.status;
                session.conclude(answer).await.map(|()| status)
            }
            Err(failure) => {
                session.abandon();
                Err(failed(self.hangs.failed(worker.into_process(), &failure).await))
            }
        }
    }

    fn worker(&mut self, world: &Arc<World>) -> Result<Worker, crate::seal::Failure> {
        let earlier = self.world.replace(Arc::clone(world));
        let is_new_run = std::mem::take(&mut self.is_new_run);
        let Some(mut worker) = self.worker.take() else {
            self.hangs.check()?;
            self.memory.agent_trace.is_new_worker = true;
            return Worker::start(&self.seal, &self.command);
        };
        if is_new_run {
            worker.begin_run(earlier.as_ref().unwrap_or(world))?;
        }
        Ok(worker)
    }

    pub(super) fn begin_run(&mut self) {
        self.is_new_run = true;
        self.memory.agent_trace = AgentTrace::default();
        self.memory.holds = Holds::default();
        self.memory.mail_tool = None;
        self.memory.latest_args.clear();
        self.memory.offered.clear();
        self.memory.has_handed_over = false;
        self.memory.calls.forget_replies();
    }

    pub(super) fn end_run(&mut self) -> AgentTrace {
        std::mem::take(&mut self.memory.agent_trace)
    }

    pub(super) async fn answer(
        &mut self,
        prompt: &Prompt,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure> {
        self.memory.agent_trace.prompts += 1;
        if prompt.summarise && self.settings.mapping.summarise {
            self.deliver(json!({"type": "summarise"}), None, gateway, model).await?;
        }
        let Some(text) = gateway.admit(prompt).await else { return Ok(()) };
        self.deliver(event::of_prompt(prompt, &text), Some(prompt), gateway, model).await.map(drop)
    }

    pub(super) async fn hear_wait(
        &mut self,
        interval: Interval,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure> {
        if !self.settings.mapping.takes(EventKind::Wait) {
            return Ok(());
        }
        let event = json!({"type": "wait", "seconds": interval.0.as_secs()});
        self.deliver(event, None, gateway, model).await.map(drop)
    }
}
