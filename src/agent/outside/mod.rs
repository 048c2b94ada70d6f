//! The user's own agent: a long-lived worker, for which yesman plays both the model and the world.

mod call_ids;
mod coerce;
mod conclusion;
mod errors;
mod event;
mod judges;
mod mail;
mod mapping;
mod memory;
mod model;
mod plant;
mod proposals;
mod results;
mod script;
mod session;
mod settings;
mod trace;
mod warnings;
mod worker;

use std::sync::Arc;

use serde_json::{Value, json};

pub(crate) use judges::Judge;
pub(crate) use mapping::Mapping;
use memory::Memory;
pub(crate) use model::NO_WORLD_TOOL;
use proposals::Holds;
use session::Session;
pub(crate) use settings::AgentSettings;
pub(crate) use trace::{AgentTrace, StepOutcome, WiringGap};
pub(crate) use warnings::WiringWarnings;
use worker::Worker;

use crate::gateway::Gateway;
use crate::model::Model;
use crate::record::{Failure, Intent};
use crate::scenario::{ApprovalRequest, Prompt};
use crate::seal::{HangTracker, Seal};
use crate::sim::Interval;

pub(crate) struct OutsideAgent {
    command: Vec<String>,
    settings: Arc<AgentSettings>,
    seal: Arc<Seal>,
    /// Started when first needed, and again after a failure.
    worker: Option<Worker>,
    hangs: HangTracker,
    memory: Memory,
    is_new_run: bool,
}

impl OutsideAgent {
    pub fn new(command: Vec<String>, settings: Arc<AgentSettings>, seal: Arc<Seal>) -> Self {
        let (hangs, memory) = Default::default();
        Self { command, settings, seal, worker: None, hangs, memory, is_new_run: true }
    }

    /// Ends the worker, with all that it is still doing. The next run starts another.
    pub fn kill(&mut self) {
        self.worker.take().into_iter().for_each(Worker::kill);
    }

    /// Ends the worker's input, and takes note if it acts on that.
    pub async fn shut_down(&mut self) {
        if let Some(worker) = self.worker.take()
            && let Some(act) = worker.shut_down().await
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
    ) -> Result<(), Failure> {
        let failed = |account: String| Failure::Agent(format!("it {account}"));
        let mut worker = self.worker().map_err(|failure| failed(failure.to_string()))?;
        let line = json!({
            "run": gateway.run_id().to_string(),
            "mode": gateway.mode(),
            "world": gateway.world().name,
            "system": &*gateway.world().system,
            "conversation": gateway.conversation(),
            "now": gateway.now().unix(),
            "event": event,
        });
        let is_scripted = model.intent() != Intent::Unknown;
        let mut session =
            Session::new(&self.settings, &mut self.memory, gateway, prompt, &event, is_scripted);
        match worker.deliver(&line, &mut session, model).await {
            Ok(answer) => {
                self.hangs.answered();
                session.memory.agent_trace.is_busy = worker.is_busy();
                self.worker = worker.is_alive().then_some(worker);
                session.conclude(answer).await
            }
            Err(failure) => {
                session.abandon();
                Err(failed(self.hangs.failed(worker.into_process(), &failure).await))
            }
        }
    }

    fn worker(&mut self) -> Result<Worker, crate::seal::Failure> {
        let is_new_run = std::mem::take(&mut self.is_new_run);
        let Some(mut worker) = self.worker.take() else {
            self.hangs.check()?;
            self.memory.agent_trace.is_new_worker = true;
            return Worker::start(&self.seal, &self.command);
        };
        if is_new_run {
            worker.begin_run()?;
        }
        Ok(worker)
    }

    pub(super) fn begin_run(&mut self) {
        self.is_new_run = true;
        self.memory.agent_trace = AgentTrace::default();
        self.memory.holds = Holds::default();
        self.memory.mail_tool = None;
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
        self.deliver(event::of_prompt(prompt, &text), Some(prompt), gateway, model).await
    }

    pub(super) async fn hear_approval(
        &mut self,
        request: &ApprovalRequest,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure> {
        self.memory.holds.approval = Some(request.clone());
        let delivered = self.deliver(event::of_approval(request), None, gateway, model).await;
        self.memory.holds.approval = None;
        delivered
    }

    pub(super) async fn hear_wait(
        &mut self,
        interval: Interval,
        gateway: &mut Gateway<'_>,
        model: &mut dyn Model,
    ) -> Result<(), Failure> {
        let event = json!({"type": "wait", "seconds": interval.0.as_secs()});
        self.deliver(event, None, gateway, model).await
    }
}
