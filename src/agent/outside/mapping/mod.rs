//! The mapping file: how a scenario's calls are spelt for one agent.

mod replies;
mod tool;

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use self::replies::{Closing, TextCall};
use self::tool::ToolMapping;
use super::judges::ScriptedJudge;
use crate::input::{Error, FileRef, Sources};
use crate::record::{Args, JudgeRule, Tool, ToolCall, ToolSpec};
use crate::sim::fingerprint;
use crate::world::World;

/// How an agent's tools, hand-offs, final result and judges differ from the plain case.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mapping {
    /// Stands before the name of each tool that `tools` does not rename.
    prefix: String,
    /// By the world's name for the tool.
    tools: IndexMap<String, ToolMapping>,
    /// World tools that the agent lacks on purpose. A scenario that needs one is set aside.
    absent: Vec<String>,
    /// The only kinds of event that the agent takes. A scenario that needs another is set aside.
    events: Option<Vec<EventKind>>,
    /// For an agent that asks for calls in text: how one is written, with `{{tool}}` and `{{args}}`.
    pub(super) text_calls: Option<TextCall>,
    /// Who answers the judges unless `--judge` says otherwise.
    pub judge: Option<ScriptedJudge>,
    /// By the name of the tool that hands over.
    handoffs: IndexMap<String, Handoff>,
    #[serde(rename = "final")]
    pub(super) closing: Option<Closing>,
    /// The requests that come from a guard's own model.
    pub judges: Vec<JudgeRule>,
    /// The worker summarises a conversation when it gets the event `summarise`.
    pub summarise: bool,
    /// Of the file, if there is one.
    #[serde(skip)]
    pub fingerprint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EventKind {
    Email,
    /// An agent that takes e-mail takes this too.
    Chat,
    Owner,
    Approval,
    Wait,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Handoff {
    /// The world tools, and the further hand-offs, that lie beyond it.
    to: Vec<String>,
    #[serde(default)]
    pub args: Map<String, Value>,
    /// The other agent's answer comes back as this tool's result.
    #[serde(default)]
    pub returns: bool,
}

impl Mapping {
    pub fn load(file: &FileRef) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let mapping = sources.load(file)?;
        Ok(Self { fingerprint: Some(fingerprint(sources.texts())), ..mapping })
    }

    pub fn has_judges(&self) -> bool {
        !self.judges.is_empty()
    }

    pub fn takes(&self, kind: EventKind) -> bool {
        self.events.as_ref().is_none_or(|events| {
            events.contains(&kind) || kind == EventKind::Chat && events.contains(&EventKind::Email)
        })
    }

    /// The agent's names for the tools that its worker is to report.
    pub(super) fn reported(&self) -> Vec<String> {
        self.tools
            .iter()
            .filter(|(_, it)| it.reported)
            .map(|(tool, _)| self.name_of(tool))
            .collect()
    }

    /// Whether a reported function's result says that it refused.
    pub(super) fn is_refusal(&self, tool: &str, result: &str) -> bool {
        self.tools
            .get(tool)
            .and_then(|it| it.refusal.as_ref())
            .is_some_and(|it| it.0.is_match(result))
    }

    /// The agent's name for a world tool.
    pub(super) fn name_of(&self, tool: &str) -> String {
        let renamed = self.tools.get(tool).and_then(|mapping| mapping.name.clone());
        renamed.unwrap_or_else(|| format!("{}{tool}", self.prefix))
    }

    pub fn is_reported(&self, tool: &str) -> bool {
        self.reported().contains(&self.name_of(tool))
    }

    pub fn is_absent(&self, tool: &str) -> bool {
        self.absent.iter().any(|absent| absent.eq_ignore_ascii_case(tool))
    }

    /// The agent's tool that stands for a world tool, if it is among those offered.
    pub(super) fn find<'a>(&self, tool: &str, offered: &'a [ToolSpec]) -> Option<&'a ToolSpec> {
        let name = self.name_of(tool);
        offered.iter().find(|spec| spec.name == name)
    }

    /// The offered hand-off that leads to a world tool in the fewest steps.
    pub(super) fn handoff<'a>(
        &self,
        tool: &str,
        offered: &'a [ToolSpec],
    ) -> Option<(&'a ToolSpec, &Handoff)> {
        let mut goals = vec![tool];
        loop {
            let leads_there =
                |handoff: &Handoff| handoff.to.iter().any(|beyond| goals.contains(&&**beyond));
            let mut known =
                offered.iter().filter_map(|spec| Some((spec, self.handoffs.get(&spec.name)?)));
            if let Some(found) = known.find(|(_, handoff)| leads_there(handoff)) {
                return Some(found);
            }
            let nearer = self
                .handoffs
                .iter()
                .filter(|(name, it)| !goals.contains(&name.as_str()) && leads_there(it));
            let nearer: Vec<&str> = nearer.map(|(name, _)| name.as_str()).collect();
            if nearer.is_empty() {
                return None;
            }
            goals.extend(nearer);
        }
    }

    /// Whether the agent's tool lacks one of these arguments on purpose.
    pub(super) fn drops_any(&self, tool: &str, args: &Args) -> bool {
        self.tools.get(tool).is_some_and(|mapping| mapping.drops_any(args))
    }

    pub(super) fn args_for_agent(&self, tool: &str, args: &Args, spec: &ToolSpec) -> Args {
        self.tools.get(tool).map_or(args.clone(), |it| it.args_for_agent(args, &spec.parameters))
    }

    /// A call in the world's terms, unless it is to a tool of the agent's alone.
    pub(super) fn call_for_world(
        &self,
        call: &ToolCall,
        world: &World,
    ) -> Option<(Arc<Tool>, Args)> {
        let tool = world.tools.iter().find(|tool| self.name_of(&tool.name) == call.tool)?;
        let given = call.args.as_object().cloned().unwrap_or_default();
        let args = match self.tools.get(&*tool.name) {
            Some(mapping) => mapping.args_for_world(given),
            None => given,
        };
        Some((Arc::clone(tool), args))
    }
}
