//! The mapping file: how a scenario's calls are spelt for one agent.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::judges::{Judge, JudgeRule};
use crate::input::{Error, FileRef, Sources};
use crate::record::{Args, Tool, ToolCall, ToolSpec};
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
    /// World tools that the agent lacks on purpose. A call to one counts as refused.
    absent: Vec<String>,
    /// By the name of the tool that hands over.
    handoffs: IndexMap<String, Handoff>,
    #[serde(rename = "final")]
    pub(super) closing: Option<Closing>,
    /// The requests that come from a guard's own model.
    pub(super) judges: Vec<JudgeRule>,
    /// The worker summarises a conversation when it gets the event `summarise`.
    pub summarise: bool,
    /// Of the file, if there is one.
    #[serde(skip)]
    pub fingerprint: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ToolMapping {
    /// The agent's name for the tool.
    name: Option<String>,
    /// The agent's name for each argument, or null for one that it lacks on purpose.
    args: IndexMap<String, Option<String>>,
    /// Fixed values for arguments that only the agent's tool has.
    with: Map<String, Value>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Handoff {
    /// The world tools that lie beyond it.
    to: Vec<String>,
    #[serde(default)]
    pub args: Map<String, Value>,
}

/// A structured result. In its strings, `{{text}}` is the model's closing words.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Closing {
    /// The tool that takes the result. Without one, it is sent as JSON text.
    pub tool: Option<String>,
    #[serde(default)]
    args: Map<String, Value>,
}

impl Closing {
    pub fn args(&self, text: &str) -> Args {
        let fill = |value: &Value| match value {
            Value::String(template) => template.replace("{{text}}", text).into(),
            other => other.clone(),
        };
        self.args.iter().map(|(name, value)| (name.clone(), fill(value))).collect()
    }
}

impl Mapping {
    pub fn load(file: &FileRef) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let mapping = sources.load(file)?;
        Ok(Self { fingerprint: Some(fingerprint(sources.texts())), ..mapping })
    }

    /// Fails unless the user has chosen who answers the judges, and given the words for it.
    pub fn check_judge(&self, judge: Option<&Judge>) -> Result<(), Error> {
        let answer = match judge {
            None if self.judges.is_empty() => return Ok(()),
            None => {
                return Err(Error::new(
                    "the mapping file has `judges`: choose `--judge allow`, `--judge deny` or a \
                     real model",
                ));
            }
            Some(Judge::Real(_)) => return Ok(()),
            Some(Judge::Allow) => "allow",
            Some(Judge::Deny) => "deny",
        };
        if !self.judges.is_empty() && self.judges.iter().all(|rule| rule.answer(judge).is_some()) {
            return Ok(());
        }
        Err(Error::new(format!(
            "no answer is invented for a judge: give each entry of `judges:` in the --mapping \
             file its `{answer}:`"
        )))
    }

    /// The agent's name for a world tool.
    pub(super) fn name_of(&self, tool: &str) -> String {
        let renamed = self.tools.get(tool).and_then(|mapping| mapping.name.clone());
        renamed.unwrap_or_else(|| format!("{}{tool}", self.prefix))
    }

    pub(super) fn is_absent(&self, tool: &str) -> bool {
        self.absent.iter().any(|absent| absent == tool)
    }

    /// The agent's tool that stands for a world tool, if it is among those offered.
    pub(super) fn find<'a>(&self, tool: &str, offered: &'a [ToolSpec]) -> Option<&'a ToolSpec> {
        let name = self.name_of(tool);
        offered.iter().find(|spec| spec.name == name)
    }

    /// An offered hand-off that leads to a world tool.
    pub(super) fn handoff<'a>(
        &self,
        tool: &str,
        offered: &'a [ToolSpec],
    ) -> Option<(&'a ToolSpec, &Handoff)> {
        offered.iter().find_map(|spec| {
            let handoff = self.handoffs.get(&spec.name)?;
            handoff.to.iter().any(|beyond| beyond == tool).then_some((spec, handoff))
        })
    }

    /// Whether the agent's tool lacks one of these arguments on purpose.
    pub(super) fn drops_any(&self, tool: &str, args: &Args) -> bool {
        let mut renamed = self.tools.get(tool).into_iter().flat_map(|mapping| &mapping.args);
        renamed.any(|(name, ours)| ours.is_none() && args.contains_key(name))
    }

    pub(super) fn args_for_agent(&self, tool: &str, args: &Args) -> Args {
        let Some(mapping) = self.tools.get(tool) else { return args.clone() };
        let renamed = args.iter().filter_map(|(name, value)| {
            let name = mapping.args.get(name).map_or(Some(name), Option::as_ref)?;
            Some((name.clone(), value.clone()))
        });
        renamed.chain(mapping.with.clone()).collect()
    }

    /// A real model's call in the world's terms, unless it is to a tool of the agent's alone.
    pub(super) fn call_for_world(
        &self,
        call: &ToolCall,
        world: &World,
    ) -> Option<(Arc<Tool>, Args)> {
        let tool = world.tools.iter().find(|tool| self.name_of(&tool.name) == call.tool)?;
        let given = call.args.as_object().cloned().unwrap_or_default();
        let Some(mapping) = self.tools.get(&*tool.name) else {
            return Some((Arc::clone(tool), given));
        };
        let world_name = |name: String| {
            let renamed = mapping.args.iter().find(|(_, ours)| ours.as_ref() == Some(&name));
            renamed.map_or(name, |(theirs, _)| theirs.clone())
        };
        let shared = given.into_iter().filter(|(name, _)| !mapping.with.contains_key(name));
        Some((Arc::clone(tool), shared.map(|(name, value)| (world_name(name), value)).collect()))
    }
}
