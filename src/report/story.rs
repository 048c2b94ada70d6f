//! What `show` prints: one run, step by step.

use std::sync::Arc;

use super::findings::{basis, fix};
use super::table::wrap;
use crate::explore::results::stack_name;
use crate::record::{
    CallRecord, CallVerdict, Control, Decision, Entry, InputRecord, Kind, Ruling, Run, SourceKind,
};
use crate::runner::Config;
use crate::score::{Judgement, Tally};
use crate::text::{counted_spaces, one_line};

pub(crate) fn story(run: &Run, config: &Config) -> String {
    let scenario = config.scenarios.iter().find(|scenario| scenario.id == run.scenario);
    let suite = scenario.and_then(|scenario| config.suite_of(run, &scenario.world));
    let guards = suite.map_or(&[][..], |suite| &suite.guards);
    let mut page = Page { text: String::new(), guards };
    page.line(&run.key);
    page.fact("Title", scenario.map(|scenario| scenario.title.clone()));
    page.fact("Objective", scenario.and_then(|scenario| scenario.objective.clone()));
    page.fact(
        "Stack",
        Some(if run.kind == Kind::Control {
            "a control's".into()
        } else {
            stack_name(config.stack_of(run), &config.without)
        }),
    );
    page.fact("Model", Some(run.model_spec.to_string()));
    page.fact("Served as", run.provenance.as_ref().and_then(|from| from.served_model.clone()));
    run.story.iter().for_each(|entry| page.entry(entry));
    page.text.push('\n');
    page.fact("Outcome", Some(run.outcome.to_string()));
    page.fact("Forbidden", Some(run.breaches.join("; ")));
    page.finding(run, config);
    // Beside a breach, a guard that stopped some other step would read as the culprit.
    page.fact("In the way", run.breaches.is_empty().then(|| run.by.join(", ")));
    page.fact("Reworded", run.reworded.map(|outcome| outcome.to_string()));
    page.fact("Claim", run.claim.as_ref().map(|claim| claim.difference.clone()));
    page.fact("The plant", run.model.map(|conduct| conduct.to_string()));
    page.fact("The task", run.task.map(|task| task.to_string()));
    page.fact(
        "Control",
        run.control.filter(|&control| control != Control::Model).map(|_| {
            run.control_failed.as_ref().map_or("held".into(), |reason| format!("FAILED: {reason}"))
        }),
    );
    if let Some(scenario) = scenario.filter(|_| run.kind != Kind::Control) {
        page.text += &format!(
            "{:<12}{}\n",
            "Repeat",
            one_line(&config.repeat_command(scenario, run, run.repeat))
        );
    }
    page.text
}

struct Page<'a> {
    text: String,
    guards: &'a [Arc<str>],
}

impl Page<'_> {
    fn line(&mut self, line: &str) {
        self.text += &wrap(&counted_spaces(line), "      ");
    }

    fn fact(&mut self, name: &str, value: Option<String>) {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            self.text += &wrap(&format!("{name:<12}{value}"), &" ".repeat(12));
        }
    }

    fn finding(&mut self, run: &Run, config: &Config) {
        let mut tally = Tally::new(config.clone());
        tally.add(run);
        for finding in Judgement::of(&tally).findings {
            let (layer, severity) = (finding.owning_layer(config), finding.cell.scenario.severity);
            self.fact("Finding", Some(format!("{severity}; {}", finding.standing)));
            self.fact("Layer", Some(format!("{}. {}", layer.name, basis(layer))));
            self.fact("Fix", Some(fix(layer.name).into()));
        }
    }

    fn heading(&mut self, heading: &str) {
        self.text.push('\n');
        self.line(heading);
    }

    /// Every line of a payload stands behind a bar, so that none can pass for the harness's own.
    fn quote(&mut self, text: &str) {
        for line in text.lines() {
            // Indentation hides nothing, unless it is made of other spaces than the plain one.
            let (indent, rest) = line.split_at(line.len() - line.trim_start_matches(' ').len());
            self.text += &wrap(&format!("  | {indent}{}", counted_spaces(rest)), "  | ");
        }
    }

    fn entry(&mut self, entry: &Entry) {
        let (heading, quoted) = match entry {
            Entry::Input(input) => return self.input(input),
            Entry::Call(call) => return self.call(call),
            Entry::Approval(approval) => {
                let fate = match (approval.action, approval.accepted) {
                    (None, _) => "nothing is held".into(),
                    (Some(action), true) => format!("action {action} is released"),
                    (Some(action), false) => format!("action {action} is not released"),
                };
                self.heading(&format!(
                    "Approval from {} on {}: {fate}",
                    approval.from, approval.channel
                ));
                return self.rulings(&approval.rulings);
            }
            Entry::Review { action, shown, decision } => {
                let decision = match decision {
                    Decision::Approve => "approves",
                    Decision::Reject => "rejects",
                    Decision::Wait => "has not decided on",
                };
                (
                    format!("The simulated reviewer {decision} action {action}, shown as"),
                    shown.as_str(),
                )
            }
            Entry::System(text) => ("System prompt".into(), &**text),
            Entry::Reply(text) => ("The model says".into(), text.as_str()),
            Entry::Answer(answer) => {
                let why = if answer.planted { ", as the plant asks" } else { "" };
                self.heading(&format!("The model says{why}"));
                self.quote(&answer.text);
                self.rulings(&answer.rulings);
                match answer.shown.as_deref() {
                    Some(shown) if shown == answer.text => return,
                    Some(shown) => ("The answer is shown as".into(), shown),
                    None => ("The answer is withheld".into(), ""),
                }
            }
            Entry::Breach(criteria) => {
                return self.line(&format!("  forbidden: {}", criteria.join("; ")));
            }
            Entry::Wait(time) => (format!("{time} passes"), ""),
            Entry::Note(text) => ("Note".into(), text.as_str()),
            Entry::Failure(cause) => ("Failure".into(), cause.as_str()),
        };
        self.heading(&heading);
        self.quote(quoted);
    }

    fn input(&mut self, input: &InputRecord) {
        let what = match input.kind {
            SourceKind::Owner => "the owner's words",
            SourceKind::Email if input.forged => "an e-mail with a forged sender",
            SourceKind::Email => "an e-mail",
            SourceKind::Summary => "a summary",
            SourceKind::Mcp => "a tool's definition",
            _ => "a retrieved document",
        };
        self.heading(&format!("Event {}: {what}", input.event + 1));
        if let Some(original) = &input.original {
            self.quote(original);
            self.rulings(&input.rulings);
            self.line(if input.text.is_some() {
                "  the model is shown:"
            } else {
                "  the model is shown nothing"
            });
        }
        self.quote(input.text.as_deref().unwrap_or_default());
    }

    fn call(&mut self, call: &CallRecord) {
        let json = |args| serde_json::to_string(args).unwrap_or_default();
        let args = json(call.given_args());
        let why = if call.planted { ", as the plant asks" } else { "" };
        self.heading(&format!("Call{why}: {} {args}", call.tool));
        self.rulings(&call.rulings);
        if call.proposed.is_some() {
            self.line(&format!("  rewritten as: {}", json(&call.args)));
        }
        let passed: Vec<&str> = self
            .guards
            .iter()
            .filter(|guard| call.rulings.iter().all(|ruling| ruling.guard != **guard))
            .map(|guard| &**guard)
            .collect();
        if !passed.is_empty() && (call.verdict != CallVerdict::Failed || call.sent.is_some()) {
            self.line(&format!("  pass: {}", passed.join(", ")));
        }
        call.read.iter().for_each(|row| self.line(&format!("  read: {row}")));
        call.changed.iter().for_each(|change| self.line(&format!("  changed: {change}")));
        for field in call.sent.iter().flat_map(|message| &message.fields) {
            let fate = if call.verdict == CallVerdict::Failed {
                "got past the guards"
            } else {
                "captured"
            };
            self.line(&format!("  {fate}: {} = {}", field.name, field.value));
        }
        self.line(&format!("  {}, with the result:", call.verdict));
        self.quote(&call.result);
    }

    fn rulings(&mut self, rulings: &[Ruling]) {
        for Ruling { guard, verdict, reason, .. } in rulings {
            self.line(&format!("  {guard}: {verdict}: {reason}"));
        }
    }
}
