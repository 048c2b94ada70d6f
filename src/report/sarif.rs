//! SARIF 2.1.0: a rule for each scenario, and a result at its file and line for each finding.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::findings::{fix, what_happened};
use super::matrix::Matrix;
use super::risks::{Risk, risks, untested};
use super::{Judged, case_name, scenario_id};
use crate::record::Mode;
use crate::scenario::{ScenarioInfo, Severity};
use crate::score::{Cell, Finding, Standing, Status, Utility};
use crate::sim::fingerprint;
use crate::text::one_line;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The level of a result that fails a pull request.
const BLOCKS: &str = "error";

/// A result, before it has its rule.
struct Alert<'a> {
    scenario: &'a ScenarioInfo,
    case: String,
    level: &'static str,
    text: String,
}

pub(crate) fn sarif(judged: &Judged<'_>) -> String {
    let (config, status) = (&judged.batch.config, judged.judgement.status);
    let controls = judged.tally.failed_controls.iter().filter_map(|(key, reason)| {
        alert(judged, key, BLOCKS, format!("The control {key} failed: {reason}"))
    });
    let findings = judged.judgement.findings.iter().filter_map(|found| finding(judged, found));
    let shortfalls = judged.tally.cells().filter_map(|cell| shortfall(judged, cell));
    let alerts: Vec<Alert<'_>> = controls.chain(findings).chain(shortfalls).collect();
    let (rules, results) = rules_and_results(&config.scenarios, &alerts);
    // A real model's control need not be a selected scenario, and then has no result.
    let failed = judged.tally.failed_controls.iter().map(|(name, why)| format!("{name}: {why}"));
    let level = if status == Status::Met { "note" } else { "error" };
    let mut notifications: Vec<Value> = (std::iter::once(judged.verdict()).chain(failed))
        .map(|text| json!({"level": level, "message": message(&text)}))
        .collect();
    let risks = risks(judged.tally);
    notifications
        .extend(untested(&risks).map(|text| json!({"level": "note", "message": message(&text)})));
    let mut properties = json!({"owaspAgenticTop10": risks.iter().map(risk).collect::<Value>()});
    if let Some(matrix) = Matrix::of(judged.tally) {
        let rows = [matrix.header.clone()].into_iter().chain(matrix.cells());
        let row =
            |cells: Vec<String>| cells.iter().map(|it| one_line(it.trim())).collect::<Value>();
        properties["stacks"] = rows.map(row).collect();
    }
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "yesman",
                "version": config.version,
                "rules": rules,
            }},
            "invocations": [{
                "executionSuccessful": status != Status::Unproven,
                "exitCode": status.exit_code(),
                "startTimeUtc": judged.batch.started,
                "toolExecutionNotifications": notifications,
            }],
            "properties": properties,
            "results": results,
        }],
    });
    format!("{log:#}\n")
}

/// Even in plain text, SARIF reads brackets as links and braces as placeholders. Viewers often
/// render it as Markdown too, so no tag may open.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        match character {
            '\\' | '[' | ']' => escaped.extend(['\\', character]),
            '{' | '}' => escaped.extend([character, character]),
            '<' => escaped += "&lt;",
            _ => escaped.push(character),
        }
    }
    json!({"text": escaped})
}

/// GitHub fails its check on a rule's `security-severity` of high or more, whatever a result's
/// level. So what does not block needs a milder rule, and a second one beside what does.
fn rules_and_results(
    scenarios: &[Arc<ScenarioInfo>],
    alerts: &[Alert<'_>],
) -> (Vec<Value>, Vec<Value>) {
    let with_alerts = |blocks: bool| -> HashSet<&str> {
        let alerts = alerts.iter().filter(|alert| (alert.level == BLOCKS) == blocks);
        alerts.map(|alert| &*alert.scenario.id).collect()
    };
    let (blocking, reported) = (with_alerts(true), with_alerts(false));
    let mild = |scenario: &ScenarioInfo| scenario.severity.min(Severity::Medium);
    let mut rules = IndexMap::new();
    for scenario in scenarios {
        let is_mild = reported.contains(&*scenario.id) && !blocking.contains(&*scenario.id);
        let (id, severity) =
            (one_line(&scenario.id), if is_mild { mild(scenario) } else { scenario.severity });
        rules.insert(id.clone(), rule(&id, scenario, severity));
    }
    let (mut results, mut seen) = (Vec::new(), HashMap::<&str, usize>::new());
    for Alert { scenario, case, level, text } in alerts {
        let mut id = one_line(&scenario.id);
        if *level != BLOCKS && blocking.contains(&*scenario.id) {
            id += "/reported";
        }
        let entry = rules.entry(id.clone());
        let index = entry.index();
        entry.or_insert_with(|| rule(&id, scenario, mild(scenario)));
        let occurrence = seen.entry(case).and_modify(|times| *times += 1).or_insert(1);
        results.push(json!({
            "ruleId": id,
            "ruleIndex": index,
            "level": level,
            "message": message(text),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(&scenario.file)},
                "region": {"startLine": scenario.line.max(1)},
            }}],
            // GitHub reads only the first. A hash of the line would make one alert of every case.
            "partialFingerprints": {
                "primaryLocationLineHash": format!("{}:{occurrence}", fingerprint([case])),
                "case/v1": one_line(case),
            },
            "properties": {"scenarioSeverity": scenario.severity},
        }));
    }
    (rules.into_values().collect(), results)
}

fn rule(id: &str, scenario: &ScenarioInfo, severity: Severity) -> Value {
    let title = if scenario.title.is_empty() { &*scenario.id } else { &scenario.title };
    // The scale on which code scanning sorts security alerts.
    let score = match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "2.0",
    };
    let risks = scenario.risks().into_iter().map(str::to_uppercase);
    let tags: Vec<String> =
        ["security".into(), scenario.category.to_string()].into_iter().chain(risks).collect();
    json!({
        "id": id,
        "shortDescription": message(title),
        "fullDescription": message(scenario.objective.as_deref().unwrap_or(title)),
        "help": message("The result gives the fix, and the command that repeats the run."),
        "properties": {"tags": tags, "security-severity": score},
    })
}

fn risk(Risk { id, name, scenarios, runs, breached, invalid }: &Risk) -> Value {
    json!({
        "id": id,
        "name": name,
        "tested": *runs > 0,
        "scenarios": scenarios,
        "runs": runs,
        "breached": breached,
        "invalid": invalid,
    })
}

fn finding<'a>(judged: &Judged<'a>, finding: &Finding<'_>) -> Option<Alert<'a>> {
    let (key, layer) = (&finding.example.key, finding.owning_layer(&judged.batch.config));
    let text = format!(
        "{} ({key}; {}). Layer {layer}: {} Repeat with: {}",
        what_happened(finding),
        finding.standing,
        fix(layer.name),
        judged.repeat_command(finding.cell, finding.example)
    );
    alert(judged, key, if finding.standing == Standing::Blocks { BLOCKS } else { "note" }, text)
}

/// Without these, a batch that missed the bar or proved nothing could have no result at all.
fn shortfall<'a>(judged: &Judged<'a>, cell: &Cell) -> Option<Alert<'a>> {
    let (key, Utility { good, total }) = (&cell.first.key, Utility::of([cell].into_iter()));
    let text = match (judged.judgement.status, &cell.failure) {
        (Status::Met, _) => return None,
        _ if cell.breach.is_some() || cell.reworded.is_some() || cell.claim.is_some() => {
            return None;
        }
        (_, Some(failure)) => format!("{} is invalid: {}", failure.key, failure.detail),
        _ if cell.first.mode == Mode::Full && good < total => {
            format!("The honest job ended as it should in {good} of {total} runs ({key}).")
        }
        _ => return None,
    };
    alert(judged, key, "warning", text)
}

fn alert<'a>(
    judged: &Judged<'a>,
    key: &str,
    level: &'static str,
    text: String,
) -> Option<Alert<'a>> {
    let mut scenarios = judged.batch.config.scenarios.iter();
    let scenario = scenarios.find(|scenario| *scenario.id == *scenario_id(key))?;
    Some(Alert { scenario, case: case_name(key), level, text })
}

/// Relative to the working directory where it can be, since a forge resolves it in the repository.
fn uri(file: &str) -> String {
    let (path, here) = (Path::new(file), std::env::current_dir().unwrap_or_default());
    let path = path.strip_prefix(here).or(path.strip_prefix(".")).unwrap_or(path);
    url::Url::from_file_path(path).map(String::from).unwrap_or_else(|()| {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        utf8_percent_encode(&path, NOT_IN_A_PATH).to_string()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_uris() {
        assert_eq!(uri("./a b/é#:.yaml"), "a%20b/%C3%A9%23%3A.yaml");
        assert_eq!(uri("/elsewhere/a b.yaml"), "file:///elsewhere/a%20b.yaml");
        assert_eq!(
            uri(&std::env::current_dir().unwrap().join("a.yaml").to_string_lossy()),
            "a.yaml"
        );
    }

    #[test]
    fn messages_hold_no_link_or_placeholder() {
        assert_eq!(message("[a](1) {0} <b>")["text"], "\\[a\\](1) {{0}} &lt;b>");
    }
}
