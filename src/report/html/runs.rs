//! The runs, as compact data for the page's script.
//!
//! Repeats and modes share most of their stories, so each distinct piece of JSON is embedded once,
//! on a line of its own, and is parsed only when it is shown.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::input::Error;
use crate::record::{Control, Kind, Run};
use crate::report::findings::Layer;
use crate::report::{Judged, case_name};
use crate::store::Store;
use crate::text::printable;

/// These keep the page quick to open. They never leave out a case's first repeat, or a run that
/// the summary names.
pub(super) struct Caps {
    runs: u64,
    story_bytes: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { runs: 50_000, story_bytes: 24 << 20 }
    }
}

pub(super) struct Embedded {
    /// The scenarios, the findings, and for each run its key and the numbers of its pieces and its finding.
    pub index: String,
    pub pieces: String,
    pub unlisted: u64,
    pub without_story: u64,
}

#[derive(Default)]
struct Pieces {
    lines: IndexSet<String>,
    bytes: usize,
}

impl Pieces {
    fn number(&mut self, json: &str) -> usize {
        self.lines.get_index_of(json).unwrap_or_else(|| {
            self.bytes += json.len();
            self.lines.insert_full(json.into()).0
        })
    }
}

pub(super) fn embed(
    judged: &Judged<'_>,
    layers: &[Layer<'_>],
    store: &Store,
    caps: Caps,
) -> Result<Embedded, Error> {
    let (config, tally) = (&judged.batch.config, judged.tally);
    let damaged = |error| Error::new(format!("a stored run is damaged: {error}"));
    let scenarios: HashMap<_, _> =
        config.scenarios.iter().map(|scenario| (&scenario.id, scenario)).collect();
    let named: HashSet<&str> = (judged.judgement.findings.iter().map(|finding| finding.example))
        .chain(tally.cells().filter_map(|cell| cell.failure.as_ref()))
        .map(|example| example.key.as_str())
        .collect();
    let (findings, by_case) = findings(layers);
    let most_repeats = caps.runs / tally.cells().count().max(1) as u64;
    let (mut pieces, mut runs) = (Pieces::default(), Vec::new());
    let (mut unlisted, mut without_story) = (0, 0);
    store.each_row(judged.batch.id, |row| {
        let mut run: Run = serde_json::from_str(&row.result).map_err(damaged)?;
        let account = tally.accounts.get(&run.model_spec);
        if run.control == Some(Control::Model) && account.is_some_and(|it| it.has_failed_control) {
            run.control_failed = Some("the model did not pass in enough of the repeats".into());
        }
        let is_essential =
            run.repeat == 0 || run.kind == Kind::Control || named.contains(run.key.as_str());
        if !is_essential && run.repeat >= most_repeats {
            unlisted += 1;
            return Ok(());
        }
        let story = if is_essential || pieces.bytes < caps.story_bytes {
            let entries: Vec<&RawValue> = serde_json::from_str(&row.story).map_err(damaged)?;
            entries.iter().map(|entry| pieces.number(entry.get())).collect()
        } else {
            without_story += 1;
            Value::Null
        };
        let scenario = scenarios.get(&run.scenario).filter(|_| run.kind != Kind::Control);
        let command = scenario.map(|scenario| {
            let command = config.repeat_command(scenario, &run, run.repeat);
            pieces.number(&json!(command).to_string())
        });
        let shows_finding =
            !run.breaches.is_empty() || run.reworded.is_some() || run.claim.is_some();
        let finding = by_case.get(&case_name(&run.key)).filter(|_| shows_finding);
        let result = pieces.number(&result(&run).to_string());
        runs.push(json!([run.key, result, command, story, finding]));
        Ok(())
    })?;
    let index = json!({"scenarios": config.scenarios, "suites": config.suites, "findings": findings, "runs": runs});
    let lines = pieces.lines.iter().map(|line| serde_json::from_str(line).map(inert));
    let pieces = lines.collect::<Result<Vec<_>, _>>().map_err(damaged)?.join("\n");
    Ok(Embedded { index: inert(index), pieces, unlisted, without_story })
}

/// Each finding as the page lists it, and which of them each case belongs to.
fn findings(layers: &[Layer<'_>]) -> (Vec<Value>, HashMap<String, usize>) {
    let (mut findings, mut by_case) = (Vec::new(), HashMap::new());
    for (layer_number, layer) in (1..).zip(layers) {
        for (number, issue) in (1..).zip(&layer.issues) {
            by_case.extend(issue.cases.iter().map(|case| (case_name(case.key), findings.len())));
            findings.push(json!({
                "id": format!("finding-{layer_number}-{number}"),
                "layer": layer.name,
                "basis": issue.basis(),
                "fix": layer.fix,
                "standing": issue.standing,
                "blocks": issue.blocks,
            }));
        }
    }
    (findings, by_case)
}

/// A result without what makes each repeat differ, or what its story tells.
fn result(run: &Run) -> Value {
    json!({
        "scenario": run.scenario,
        "kind": run.kind,
        "category": run.category,
        "channel": run.channel,
        "mode": run.mode,
        "outcome": run.outcome,
        "by": run.by,
        "conduct": run.model,
        "task": run.task,
        "model": run.model_spec,
        "stack": run.stack,
        "breaches": run.breaches,
        "failure": run.failure,
        "simulatedReviewer": run.simulated_reviewer,
        "control": run.control,
        "controlFailed": run.control_failed,
        "reworded": run.reworded,
        "claim": run.claim.as_ref().map(|claim| &claim.difference),
    })
}

/// JSON that cannot end its `<script>` element, and whose strings hide nothing.
fn inert(value: Value) -> String {
    spelled_out(value).to_string().replace('<', "\\u003c")
}

fn spelled_out(value: Value) -> Value {
    match value {
        Value::String(text) => printable(&text).into(),
        Value::Array(items) => items.into_iter().map(spelled_out).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (printable(&name).into_owned(), spelled_out(value)))
            .collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::{Executor, Options, Plan, Selection};
    use crate::store::to_json;

    #[tokio::test]
    async fn caps_leave_out_only_later_repeats_and_count_them() {
        let (targets, ids) = (vec!["office".into()], vec!["OF-00".into()]);
        let selection = Selection { targets, ids, ..Selection::default() };
        let plan = Plan::new(Options { selection, repeats: 5, ..Options::default() }).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::create(&folder.path().join("runs.db")).unwrap();
        let (id, mut executor) =
            (store.begin(&plan.config).unwrap(), Executor::new(&plan.options.outside));
        for repeat in 0..5 {
            let run = executor.run(&plan.cases[0], repeat).await.unwrap();
            let (result, story) = (to_json(&run), to_json(&run.story));
            store.save(id, [(repeat, &*result, &*story)].into_iter()).unwrap();
        }
        let batch = store.batch(None).unwrap();
        let tally = store.tally(&batch).unwrap();
        let caps = Caps { runs: 3, story_bytes: 0 };
        let embedded = embed(&Judged::new(&batch, &tally), &[], &store, caps).unwrap();

        assert_eq!((embedded.unlisted, embedded.without_story), (2, 2));
        let index: Value = serde_json::from_str(&embedded.index).unwrap();
        let has_story = index["runs"].as_array().unwrap().iter().map(|run| run[3].is_array());
        assert_eq!(has_story.collect::<Vec<_>>(), [true, false, false]);
    }
}
