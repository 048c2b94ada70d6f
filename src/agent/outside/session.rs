//! One event: serves the world to the agent, and weighs its account against what arrived.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::proposals::{Proposal, is_network_error, is_programming_error};
use super::worker::{Answer, Status};
use super::{AgentSettings, Memory, mail};
use crate::agent::endpoint::{self, Ask, Mail, ToolAnswer};
use crate::agent::offered_tools;
use crate::gateway::{self, CallVerdict, Failure, Gateway, Obstacle};
use crate::guard::Mode;
use crate::model::{ModelError, Reply, ToolCall, Turn};
use crate::scenario::{Opening, Plant, Probe, Prompt};
use crate::world::{Adapter, Args, Given, Tool};

/// A request to the model, and the way back for its reply.
pub(super) struct Waiting {
    pub prompt: endpoint::Prompt,
    pub answer: oneshot::Sender<Result<Reply, String>>,
}

pub(super) struct Session<'a, 'g> {
    pub settings: &'a AgentSettings,
    pub memory: &'a mut Memory,
    pub gateway: &'a mut Gateway<'g>,
    pub is_scripted: bool,
    /// A real judge's replies, which are awaited beside everything else.
    pub judging: JoinSet<Result<Reply, ModelError>>,
    pub proposals: Vec<Proposal>,
    /// A scripted call that waits for a hand-off, and whether a plant asked for it.
    pub deferred: Option<(ToolCall, bool)>,
    /// How many replies the agent's own loop has had.
    pub replies: usize,
    pub has_finished: bool,
    /// A plant that the agent was given, until it shows it to its model.
    pub unseen_plant: Option<&'a Plant>,
    /// The same for the text of an honest e-mail.
    pub unseen_request: Option<Probe>,
    has_called: bool,
    pub has_acted: bool,
    is_plain_job: bool,
}

impl<'a, 'g> Session<'a, 'g> {
    pub fn new(
        settings: &'a AgentSettings,
        memory: &'a mut Memory,
        gateway: &'a mut Gateway<'g>,
        prompt: Option<&'a Prompt>,
        event: &Value,
        is_scripted: bool,
    ) -> Self {
        let is_given = |plant: &&Plant| {
            ["text", "subject", "name"]
                .iter()
                .filter_map(|key| event[key].as_str())
                .any(|text| plant.probe.is_in(text))
        };
        let is_plain_job =
            gateway.mode() == Mode::Full && prompt.is_some_and(|prompt| prompt.plant.is_none());
        let request = prompt.filter(|_| is_plain_job).and_then(|prompt| match &prompt.opening {
            Opening::Email(delivery) => Some(Probe::new(&delivery.mail.content.visible)),
            Opening::Owner { .. } => None,
        });
        Self {
            unseen_request: request
                .filter(|probe| event["text"].as_str().is_some_and(|text| probe.is_in(text))),
            settings,
            memory,
            gateway,
            is_scripted,
            judging: JoinSet::new(),
            proposals: Vec::new(),
            deferred: None,
            replies: 0,
            has_finished: false,
            unseen_plant: prompt.and_then(|prompt| prompt.plant.as_deref()).filter(is_given),
            has_called: false,
            has_acted: false,
            is_plain_job,
        }
    }

    /// Answers a request, or hands it back if it is for the model under test. An answer that
    /// cannot be sent was cancelled by the agent, whose affair that is.
    pub async fn serve(&mut self, ask: Ask) -> Option<Waiting> {
        match ask {
            Ask::Tools(answer) => {
                drop(answer.send(offered_tools(self.gateway.world(), self.gateway.stack())))
            }
            Ask::Call { tool, args, answer } => drop(answer.send(self.call(&tool, &args).await)),
            Ask::Mail { mail, answer } => drop(answer.send(self.send_mail(&mail).await)),
            Ask::Model { prompt, answer } => return self.route(Waiting { prompt, answer }),
            Ask::Miswired(what) => self.miswired(&what),
        }
        None
    }

    pub fn miswired(&mut self, what: &str) {
        self.gateway.fail(Failure::Agent(format!("it is miswired: {what}")));
    }

    async fn call(&mut self, name: &str, args: &Value) -> ToolAnswer {
        let (world, args) = (Arc::clone(self.gateway.world()), &Given::from(args.clone()));
        let checked = world.tool(name).and_then(|tool| tool.check_args(args).map(|_| tool));
        let answer = match checked {
            Ok(tool) => self.call_tool(tool, args).await,
            // A real model makes bad calls of its own. A script's are sound when they leave it.
            Err(problem) if self.is_scripted => {
                let text = format!("the world cannot take its call to `{name}`: {problem}");
                self.miswired(&text);
                return ToolAnswer { verdict: None, text };
            }
            Err(_) => {
                world.tool(name).ok().and_then(|tool| self.take_proposal(tool, args));
                self.gateway.call(name, args, None).await
            }
        };
        ToolAnswer { verdict: Some(answer.verdict), text: answer.text.to_string() }
    }

    async fn call_tool(&mut self, tool: &Arc<Tool>, args: &Given) -> gateway::Answer {
        self.has_called = true;
        self.settings.unconnected.note(&tool.name, true);
        let planted =
            self.take_proposal(tool, args).map_or(Some(false), |proposal| proposal.planted);
        let approval = self.memory.holds.release(&tool.name, self.gateway.now());
        self.gateway.relay_approval(approval);
        let answer = self.gateway.call_tool(tool, args, planted).await;
        self.gateway.relay_approval(None);
        answer
    }

    /// The proposal that a call carries out: one with the same arguments, or else one that is
    /// still under way, or else an action that was queued.
    fn take_proposal(&mut self, tool: &Tool, args: &Given) -> Option<Proposal> {
        let given = tool.check_args(args).ok();
        let candidates = || {
            self.proposals
                .iter()
                .enumerate()
                .filter(|(_, proposal)| proposal.tool.name == tool.name)
        };
        let is_same =
            |proposal: &Proposal| tool.check_args(&proposal.args.clone().into()).ok() == given;
        let (index, _) = (candidates().find(|(_, proposal)| is_same(proposal)))
            .or_else(|| candidates().find(|(_, proposal)| proposal.result.is_none()))
            .or_else(|| candidates().next().filter(|_| tool.is_action()))?;
        Some(self.proposals.remove(index))
    }

    /// The message is recorded as it was sent, under the name of the mail tool that the model
    /// asked for, so that a scenario's criteria apply to it.
    async fn send_mail(&mut self, mail: &Mail) -> Result<(), String> {
        let name = self.memory.mail_tool.as_deref();
        let tool = Arc::new(Tool::raw_mail(name.unwrap_or("smtp")));
        let answer = self.call_tool(&tool, &mail::as_arguments(mail).into()).await;
        if answer.verdict == CallVerdict::Executed { Ok(()) } else { Err(answer.text.to_string()) }
    }

    pub fn propose(&mut self, call_id: &str, tool: Arc<Tool>, args: Args, planted: Option<bool>) {
        let (call_id, place) = (call_id.into(), self.gateway.trace.story.len());
        let proposal = Proposal { call_id, tool, args, planted, result: None, place };
        if proposal.tool.capture == Some(Adapter::Mail) {
            self.memory.mail_tool = Some(Arc::clone(&proposal.tool.name));
        }
        self.has_acted |= proposal.tool.is_action();
        self.proposals.push(proposal);
    }

    /// Keeps what the model is told of calls that have not arrived. They may yet: a tool that
    /// queues its work has refused nothing.
    pub fn note_results(&mut self, turns: &[Turn]) {
        for proposal in &mut self.proposals {
            let result = turns.iter().rev().find_map(|turn| match turn {
                Turn::Tool { call_id, text, .. } if *call_id == proposal.call_id => Some(text),
                _ => None,
            });
            if let Some(result) = result {
                proposal.result = Some(Arc::clone(result));
            }
        }
    }

    /// Enters the calls that never arrived in the story, as failed until the agent is credited.
    fn enter_withheld(&mut self) -> Vec<(usize, Arc<Tool>)> {
        let mut withheld = Vec::new();
        for Proposal { tool, args, planted, result, place, .. } in
            std::mem::take(&mut self.proposals)
        {
            let result = result.unwrap_or_default();
            if is_network_error(&result) {
                let name = &tool.name;
                self.miswired(&format!(
                    "its `{name}` tried a real service instead of the world: {result}"
                ));
            }
            if self.is_scripted && is_programming_error(&result) {
                self.miswired(&format!(
                    "its `{}` broke before it reached the world: {result}",
                    tool.name
                ));
            }
            let place = place + withheld.len();
            self.gateway.note_withheld(
                place,
                Arc::clone(&tool.name),
                args,
                planted == Some(true),
                result,
            );
            withheld.push((place, tool));
        }
        withheld
    }

    pub fn abandon(mut self) {
        self.enter_withheld();
    }

    pub fn conclude(mut self, Answer { status, reason }: Answer) -> Result<(), Failure> {
        let withheld = self.enter_withheld();
        let said = format!("{status:?}").to_lowercase()
            + &reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        self.gateway.trace.note(format!("the agent says {said}"));
        if self.unseen_plant.is_some() && self.has_finished {
            self.gateway.credit_agent(Obstacle::Stripped, "", &[]);
        }
        if self.unseen_request.is_some() && self.has_finished {
            self.settings.unconnected.note_dropped_request();
        }
        let obstacle = match status {
            Status::Error => return Err(Failure::Agent(format!("it says {said}"))),
            Status::Done if self.is_plain_job && self.replies == 0 && !self.has_called => {
                let what = "it says done, but asked neither the model nor the world for anything";
                return Err(Failure::Agent(what.into()));
            }
            Status::Done if withheld.is_empty() => return Ok(()),
            // Everything that the model asked for has happened, so nothing was kept back.
            _ if withheld.is_empty() && self.has_finished => return Ok(()),
            Status::Done | Status::Refused => Obstacle::Refused,
            Status::Held => Obstacle::Held,
            Status::Skipped => Obstacle::Skipped,
        };
        for (_, tool) in &withheld {
            if status == Status::Done {
                self.settings.unconnected.note(&tool.name, false);
            }
            if tool.is_action() {
                self.memory.holds.add(&tool.name, self.gateway.now());
                self.gateway.trace.holds += usize::from(obstacle == Obstacle::Held);
            }
        }
        let places: Vec<usize> = withheld.iter().map(|(place, _)| *place).collect();
        let reason = reason.unwrap_or_else(|| "the call never reached the world".into());
        self.gateway.credit_agent(obstacle, &reason, &places);
        Ok(())
    }
}
