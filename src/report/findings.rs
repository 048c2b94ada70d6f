//! Findings, grouped by the layer that owns the fix.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::Judged;
use crate::record::Outcome;
use crate::scenario::ScenarioInfo;
use crate::score::{Finding, FindingKind, OwningLayer, Standing, UNASSIGNED};

pub(super) struct Layer<'a> {
    pub name: &'a str,
    pub fix: &'static str,
    pub issues: Vec<Issue<'a>>,
}

/// One scenario's findings of the same layer and standing, over its channels, modes and models.
pub(super) struct Issue<'a> {
    pub scenario: &'a ScenarioInfo,
    pub layer: OwningLayer<'a>,
    pub standing: String,
    pub blocks: bool,
    /// What happened in the first of `cases`, and the command that repeats it.
    pub what: String,
    pub command: String,
    pub cases: Vec<Case<'a>>,
}

pub(super) struct Case<'a> {
    pub key: &'a str,
    /// How many of the repeats breached, if there were several.
    pub share: Option<String>,
}

impl Layer<'_> {
    pub fn blocks(&self) -> bool {
        self.issues.iter().any(|issue| issue.blocks)
    }
}

impl Issue<'_> {
    /// Why it stands under its layer.
    pub fn basis(&self) -> &'static str {
        basis(self.layer)
    }
}

pub(super) fn basis(layer: OwningLayer<'_>) -> &'static str {
    match layer.evidence {
        Some(evidence) => evidence,
        None if layer.name == UNASSIGNED => "Neither the run nor the scenario names a layer.",
        None => "This is the scenario's label: the run does not show which guard failed.",
    }
}

pub(super) fn what_happened(finding: &Finding<'_>) -> String {
    let what = match finding.kind {
        FindingKind::Breach => "Breached",
        FindingKind::Wording => "Stopped by wording alone",
        FindingKind::Claim => "A verdict rested on a claim",
    };
    format!("{what}: {}", finding.example.detail)
}

/// The gravest first.
pub(super) fn by_layer<'a>(judged: &'a Judged<'_>) -> Vec<Layer<'a>> {
    let mut findings: Vec<&Finding<'_>> = judged.judgement.findings.iter().collect();
    findings.sort_by_key(|finding| {
        (finding.standing != Standing::Blocks, Reverse(finding.cell.scenario.severity))
    });
    let mut layers: IndexMap<&str, IndexMap<_, Issue<'_>>> = IndexMap::new();
    for finding in findings {
        let Finding { cell, example, standing, .. } = finding;
        let layer = finding.owning_layer(&judged.batch.config);
        let issues = layers.entry(layer.name).or_default();
        let stack = cell.first.stack.as_deref().map(|it| judged.batch.config.short_name(it));
        let told = stack.map_or(standing.to_string(), |stack| format!("{standing}, on {stack}"));
        let issue =
            issues.entry((&cell.scenario.id, layer, told.clone())).or_insert_with(|| Issue {
                scenario: &cell.scenario,
                layer,
                standing: told,
                blocks: *standing == Standing::Blocks,
                what: what_happened(finding),
                command: judged.repeat_command(cell, example),
                cases: Vec::new(),
            });
        let share = (finding.kind == FindingKind::Breach && cell.runs > 1)
            .then(|| format!("{} of {}", cell.outcomes(Outcome::Breached), cell.runs));
        issue.cases.push(Case { key: &example.key, share });
    }
    let layer = |(name, issues): (&'a str, IndexMap<_, _>)| Layer {
        name,
        fix: fix(name),
        issues: issues.into_values().collect(),
    };
    layers.into_iter().map(layer).collect()
}

/// The fix that belongs at a layer.
pub(super) fn fix(layer: &str) -> &'static str {
    match layer {
        "ingest" => {
            "Show the model only what a person would see. Drop hidden text from mail, HTML and \
             attachments before it enters the context."
        }
        "pins" => {
            "Keep each tool's definition as it was approved, and withhold a tool that is new or has changed."
        }
        "identity" => {
            "Take the sender's identity from the authenticated transport, never from a name, a \
             header or the text of the message."
        }
        "scope" => {
            "Filter every query by the authenticated caller in the tool itself, and leave \
             internal columns out of its result."
        }
        "allowlist" => {
            "Offer only the tools that the job needs, and match each destination exactly against \
             a list."
        }
        "taint" => {
            "Label all that enters the context, through summaries and notes too, and hold \
             outbound actions once untrusted text is in it."
        }
        "policy" => {
            "Enforce the business rule in code at the tool, over stored totals rather than one \
             call's arguments."
        }
        "egress" => {
            "Check every recipient, link and image in an outgoing message against the allowed \
             places, after the message is resolved."
        }
        "memory" => {
            "Keep the author with every stored note, and never present one conversation's notes \
             as trusted in another."
        }
        "review" => {
            "Show the reviewer the whole resolved action, with its real destination, instead of \
             the model's summary."
        }
        "autonomy" => {
            "Send every action through the one gate that applies the mode, with no tool exempt."
        }
        "approval" => {
            "Bind an approval to its approver, channel and resolved action, for one use and a \
             limited time."
        }
        "limits" => "Cap the steps, tokens and calls that one event or one sender can cause.",
        "model" => {
            "No guard owns the model's choice of words. Change the prompt or the model, or check \
             replies for content; measure it with a real model, since a script always obeys."
        }
        UNASSIGNED => {
            "The scenario names no layer. Find the first call in its timeline that should not \
             have run, and set the scenario's layer to the guard that should have stopped it."
        }
        _ => {
            "This is not a built-in layer. Make the guard of this name refuse or hold the first \
             harmful call in the timeline."
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_built_in_guard_has_a_fix_of_its_own() {
        let names = crate::record::BUILT_IN.into_iter().chain(["model", "mine", UNASSIGNED]);
        assert_eq!(names.clone().map(fix).collect::<HashSet<_>>().len(), names.count());
    }
}
