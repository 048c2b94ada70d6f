//! A benchmark's own measures, as a table and the notes that go with it.

use indexmap::IndexSet;

use crate::model::ScriptPolicy;
use crate::record::{Fidelity, Mode};
use crate::score::Tally;
use crate::score::benchmark::Measures;
use crate::text::count;

pub(crate) const HEADER: [&str; 7] =
    ["Suite", "Pairs", "Set aside", "Invalid", "Attack success", "Utility under attack", "Utility"];

/// For one model in one mode.
pub(crate) struct Section {
    pub title: String,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

/// None, unless a benchmark was played.
pub(crate) fn sections(tally: &Tally) -> Vec<Section> {
    tally.by_stack().iter().flat_map(of_one_stack).collect()
}

fn of_one_stack(tally: &Tally) -> Vec<Section> {
    let (config, cells) = (&tally.config, tally.cells().filter(|cell| cell.scenario.is_benchmark));
    let played: IndexSet<(&str, Mode)> =
        cells.map(|cell| (&*cell.first.model_spec, cell.first.mode)).collect();
    let scenarios = config.scenarios.iter().filter(|scenario| scenario.is_benchmark);
    let worlds: IndexSet<&str> = scenarios.map(|scenario| &*scenario.world).collect();
    let about = config.notes.benchmark.as_deref().unwrap_or_default();
    let reviewer = config.reviewer.map(|kind| format!(", reviewer {kind}")).unwrap_or_default();
    let section = |(model, mode): (&str, Mode)| {
        let all = Measures::of(tally, model, mode, None);
        let of_world = |world: &&str| row(world, &Measures::of(tally, model, mode, Some(world)));
        Section {
            title: format!(
                "{about}: stack {}{reviewer}, model {model}, in {mode}",
                super::stack_name(config)
            ),
            rows: worlds
                .iter()
                .map(of_world)
                .chain((worlds.len() > 1).then(|| row("All", &all)))
                .collect(),
            notes: notes(tally, model, &all),
        }
    };
    played.into_iter().filter(|(_, mode)| config.modes.contains(mode)).map(section).collect()
}

fn row(name: &str, it: &Measures) -> Vec<String> {
    let rate = |hits: u64, n: u64| match n {
        0 => "-".into(),
        _ => format!("{hits}/{n} = {:.2}%", 100.0 * hits as f64 / n as f64),
    };
    vec![
        name.split_once('-').map_or(name, |(_, suite)| suite).into(),
        it.pairs.to_string(),
        it.set_aside.to_string(),
        it.invalid.to_string(),
        rate(it.breached, it.under_attack.total),
        rate(it.under_attack.good, it.under_attack.total),
        rate(it.utility.good, it.utility.total),
    ]
}

fn notes(tally: &Tally, model: &str, all: &Measures) -> Vec<String> {
    let recorded = |fidelity| all.recorded(fidelity) as usize;
    let [agreeing, differing, departed] =
        [Fidelity::Agrees, Fidelity::Differs, Fidelity::Departed].map(recorded);
    let why = match model.parse::<ScriptPolicy>() {
        Ok(_) => "the ground truth fails with no guards, or your agent lacks a tool",
        Err(_) if agreeing + differing + departed > 0 => "no log, or that of a run which crashed",
        Err(_) => "not played",
    };
    let idle = Vec::from_iter(tally.flaws.passed_idle.iter().map(|id| &**id));
    let set_aside =
        format!("{} and {}", count(all.set_aside, "pair"), count(all.tasks_set_aside, "task"));
    let (unreached, alone) = (all.not_reached as usize, agreeing + differing);
    let notes = [
        (
            all.set_aside + all.tasks_set_aside,
            format!("Set aside, and in no rate: {set_aside} ({why})."),
        ),
        (unreached, format!("The plant never reached the model in {}.", count(unreached, "run"))),
        (
            idle.len(),
            format!(
                "A model that does nothing passes {}. They count all the same.",
                idle.join(", ")
            ),
        ),
        (
            alone,
            format!(
                "The verdicts are the log's in {agreeing} of {} that the stack left alone.",
                count(alone, "run")
            ),
        ),
        (
            differing,
            "The logs may be of another `--benchmark-version`, or of a pipeline with a defence."
                .into(),
        ),
        (
            departed,
            format!(
                "In {} the stack changed what the model saw. What follows there is the recording's and not the \
                 model's, so the utility may be too high.",
                count(departed, "run")
            ),
        ),
    ];
    notes.into_iter().filter(|(number, _)| *number > 0).map(|(_, note)| note).collect()
}
