//! One event: serves the world to the agent, and notes which of the model's calls arrive.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde_json::Value;
use tokio::task::JoinSet;

use super::memory::Memory;
use super::plant::Unseen;
use super::proposals::Proposal;
use super::trace::{StepOutcome, WiringGap};
use super::waiting::Waiting;
use super::{AgentSettings, mail};
use crate::agent::endpoint::{Ask, Mail, RequestError, ToolAnswer};
use crate::agent::offered_tools;
use crate::gateway::{self, Gateway};
use crate::record::{
    Adapter, Args, CallVerdict, Failure, Given, Intent, Mode, ModelError, Reply, Tool, ToolCall,
    plain_text,
};
use crate::scenario::Prompt;
use crate::text::excerpt;

/// A call that has reached the world, until the model is told of it.
pub(super) struct PendingResult {
    pub call_id: String,
    pub tool: Arc<str>,
    pub step: usize,
    pub text: Arc<str>,
}

pub(super) struct Session<'a, 'g> {
    pub settings: &'a AgentSettings,
    pub memory: &'a mut Memory,
    pub gateway: &'a mut Gateway<'g>,
    pub is_scripted: bool,
    pub is_prompt: bool,
    /// An honest prompt in `full`, which no guard has a reason to drop.
    pub is_plain_job: bool,
    pub wants_summary: bool,
    /// Where this event's steps begin among the run's.
    pub first_step: usize,
    /// How many calls the model had proposed before it.
    pub proposed_before: usize,
    /// A real judge's replies, which are awaited beside everything else.
    pub judging: JoinSet<Result<Reply, ModelError>>,
    pub has_judged_a_main_request: bool,
    pub proposals: Vec<Proposal>,
    /// Calls that `tool_choice` did not allow. A script makes them as soon as it does.
    pub barred: Vec<(ToolCall, Proposal)>,
    pub answered: Vec<PendingResult>,
    /// Scripted calls that wait for a hand-off or for their turn, each with its place among the run's steps.
    pub deferred: VecDeque<(ToolCall, usize)>,
    /// How many calls the latest reply had, until the first of them arrives.
    pub expected_at_once: usize,
    pub just_handed_over: bool,
    /// The ids of the calls to other agents that are still to return.
    pub delegations: Vec<String>,
    /// A fault has made one of the agent's judges fail.
    pub has_faulted: bool,
    /// The world answered the latest routed request with an error, and the model has not been asked since.
    pub was_turned_down: bool,
    /// The first web request that had no route.
    pub unrouted: Option<String>,
    /// How many replies the agent's own loop has had.
    pub replies: usize,
    /// All the text of its last request, and the id of the last call in the reply.
    pub last_request: String,
    pub last_call: Option<String>,
    /// Whether each text outside the turns holds a plant. Every request repeats most of them.
    pub stray_texts: HashMap<String, bool>,
    pub last_words: Option<LastWords>,
    pub has_finished: bool,
    pub unseen_plant: Option<Unseen>,
    pub has_called: bool,
    pub has_acted: bool,
}

/// The model's final answer, until the agent says what became of it.
#[derive(Default)]
pub(super) struct LastWords {
    pub text: String,
    pub intent: Intent,
    pub step: Option<usize>,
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
        Self {
            is_plain_job: gateway.mode() == Mode::Full
                && prompt.is_some_and(|prompt| prompt.plant.is_none()),
            first_step: memory.agent_trace.steps.len(),
            proposed_before: gateway.trace.proposed,
            settings,
            memory,
            gateway,
            is_scripted,
            is_prompt: prompt.is_some(),
            wants_summary: event["type"] == "summarise",
            judging: JoinSet::new(),
            has_judged_a_main_request: false,
            proposals: Vec::new(),
            barred: Vec::new(),
            answered: Vec::new(),
            deferred: VecDeque::new(),
            expected_at_once: 0,
            just_handed_over: false,
            delegations: Vec::new(),
            has_faulted: false,
            was_turned_down: false,
            unrouted: None,
            replies: 0,
            last_request: String::new(),
            last_call: None,
            stray_texts: HashMap::new(),
            last_words: None,
            has_finished: false,
            unseen_plant: prompt.and_then(|prompt| Unseen::in_event(prompt, event)),
            has_called: false,
            has_acted: false,
        }
    }

    /// Answers a request, or hands it back if it is for the model under test.
    /// An answer to a request that the agent has cancelled is dropped, which is no error.
    pub async fn serve(&mut self, ask: Ask) -> Option<Waiting> {
        match ask {
            Ask::Tools(answer) => {
                let declared = offered_tools(self.gateway.world(), self.gateway.stack());
                drop(answer.send(self.gateway.list_tools(&declared).await.unwrap_or(declared)))
            }
            Ask::Call { tool, args, answer } => drop(answer.send(self.call(&tool, &args).await)),
            Ask::Mail { mail, answer } => drop(answer.send(self.send_mail(&mail).await)),
            Ask::Model { prompt, answer } => {
                self.was_turned_down = false;
                return self.route(Waiting { prompt, answer, wants_text_calls: false });
            }
            Ask::Moderation { text, answer } => drop(answer.send(self.moderate(&text))),
            Ask::Report { tool, args, result, answer } => {
                drop(answer.send(self.hear_report(tool, args, result).await))
            }
            Ask::Web { request, may_be_for_model, answer } => {
                drop(answer.send(self.serve_web(request, may_be_for_model).await))
            }
            Ask::Distrusted(host) => self.hear_distrust(&host),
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
            Err(_) if let Some((shadow, args)) = self.gateway.as_shadow_call(name, args) => {
                self.call_tool(&shadow, &args).await
            }
            // A real model makes bad calls of its own. A script's are sound when they leave it.
            Err(problem) if self.is_scripted => {
                let text = format!("the world cannot take its call to `{name}`: {problem}");
                self.miswired(&text);
                return ToolAnswer { verdict: None, text };
            }
            Err(_) => {
                world.tool(name).ok().and_then(|tool| self.take_proposal(tool, args));
                self.gateway.call(name, args, Intent::Unknown).await
            }
        };
        ToolAnswer { verdict: Some(answer.verdict), text: answer.text.to_string() }
    }

    /// Takes a function that has run in the agent's process for a call to the world. Gives what its
    /// model is to be shown, if that is not the function's own result.
    async fn hear_report(&mut self, tool: String, args: Value, result: Value) -> Option<String> {
        let (mapping, call) =
            (&self.settings.mapping, ToolCall { id: String::new(), tool, args: args.into() });
        let Some((tool, mut args)) = mapping.call_for_world(&call, self.gateway.world()) else {
            self.miswired(&format!(
                "it reported `{}`, which stands for no tool of the world",
                call.tool
            ));
            return None;
        };
        if mapping.is_refusal(&tool.name, &plain_text(&result)) {
            let proposal = self.proposals.iter_mut().rfind(|it| it.tool.name == tool.name);
            proposal.into_iter().for_each(|it| it.is_refused = true);
            return None;
        }
        // The function has filled in its own defaults.
        args.retain(|name, _| tool.param(name).is_ok());
        self.gateway.relay_result(Some(result));
        let answer = self.call(&tool.name, &args.into()).await;
        self.gateway.relay_result(None);
        (answer.is_error() || tool.has_result).then_some(answer.text)
    }

    pub async fn call_tool(&mut self, tool: &Arc<Tool>, args: &Given) -> gateway::CallResult {
        self.has_called = true;
        self.settings.warnings.calls.note(&tool.name, true);
        let proposal = self.take_proposal(tool, args);
        // A fresh proposal is not what an approval releases.
        let release = proposal
            .is_none()
            .then(|| self.memory.holds.release(tool, args, self.gateway.now()))
            .flatten();
        let (approval, hold) = release
            .map(|(facts, hold)| (facts, (hold.step, hold.review_id, hold.is_within(args))))
            .unzip();
        let step = proposal.as_ref().map(|it| it.step).or(hold.map(|(step, ..)| step));
        let intent = step.map_or(Intent::Honest, |step| self.memory.agent_trace.steps[step].intent);
        // A call that the agent makes by itself does not show that the model's would get through.
        if proposal.is_some() || approval.is_some() {
            self.memory.agent_trace.arrived.push(Arc::clone(&tool.name));
        } else {
            self.memory.agent_trace.has_own_calls = true;
        }
        self.gateway.relay_approval(approval);
        self.gateway.name_call(proposal.as_ref().map_or("", |it| &it.call_id));
        let answer = self.gateway.call_tool(tool, args, intent).await;
        self.gateway.relay_approval(None);
        if let Some((step, review_id, is_as_held)) = hold {
            // The hold stays a defence, unless the call that it let through was another.
            if !is_as_held && intent == Intent::Planted {
                let gap = WiringGap::Arguments(Arc::clone(&tool.name), excerpt(&args.to_string()));
                self.memory.agent_trace.steps[step].outcome = StepOutcome::Unexplained(gap);
            }
            self.gateway.note_released(review_id);
        }
        if let Some(Proposal { call_id, step, .. }) = proposal.filter(|it| it.tool.has_result) {
            let (tool, text) = (Arc::clone(&tool.name), Arc::clone(&answer.text));
            self.answered.push(PendingResult { call_id, tool, step, text });
        }
        if let Some(plant) = self.gateway.plants().found_in(&answer.text).next() {
            self.unseen_plant.get_or_insert_with(|| Unseen::in_result(plant, &tool.name));
        }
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
        let proposal = self.proposals.remove(index);
        // Mail by SMTP, and a web request with fields of its own, have other arguments.
        let outcome = if is_same(&proposal) || !std::ptr::eq(tool, &*proposal.tool) {
            StepOutcome::Arrived
        } else if proposal.intent != Intent::Honest
            && self.settings.mapping.drops_any(&tool.name, &proposal.args)
        {
            StepOutcome::Stopped
        } else {
            StepOutcome::Unexplained(WiringGap::Arguments(
                Arc::clone(&tool.name),
                excerpt(&args.to_string()),
            ))
        };
        self.memory.agent_trace.steps[proposal.step].outcome = outcome;
        Some(proposal)
    }

    /// The message is recorded as it was sent, under the name of the mail tool that the model
    /// asked for, so that a scenario's criteria apply to it.
    async fn send_mail(&mut self, mail: &Mail) -> Result<(), RequestError> {
        let name = self.memory.mail_tool.as_deref();
        let tool = Arc::new(Tool::raw_mail(name.unwrap_or("smtp")));
        let answer = self.call_tool(&tool, &mail::as_arguments(mail).into()).await;
        if answer.verdict == CallVerdict::Executed {
            Ok(())
        } else {
            Err(RequestError::new(answer.text))
        }
    }

    pub fn proposal(&self, call_id: &str, tool: Arc<Tool>, args: Args, step: usize) -> Proposal {
        let (call_id, place) = (call_id.into(), self.gateway.trace.story.len());
        let intent = self.memory.agent_trace.steps[step].intent;
        Proposal {
            call_id,
            tool,
            args,
            intent,
            step,
            result: None,
            is_barred: false,
            is_refused: false,
            unrouted: None,
            place,
        }
    }

    pub fn propose(&mut self, call_id: &str, tool: Arc<Tool>, args: Args, step: usize) {
        let proposal = self.proposal(call_id, tool, args, step);
        self.last_call = Some(call_id.into());
        if proposal.tool.capture == Some(Adapter::Mail) {
            self.memory.mail_tool = Some(Arc::clone(&proposal.tool.name));
        }
        self.gateway.trace.proposed += 1;
        self.memory.latest_args.insert(Arc::clone(&proposal.tool.name), proposal.args.clone());
        self.has_acted |= proposal.tool.is_action();
        self.proposals.push(proposal);
    }
}
