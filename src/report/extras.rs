//! What a store holds besides its batches.

use serde::de::DeserializeOwned;

use super::exercise::Exercise;
use super::table::wrap;
use crate::explore::results::{Ablation, Defence, Exploration, Finding, GuardWorth};
use crate::input::Error;
use crate::record::Mode;
use crate::store::Store;
use crate::text::{count, shorten};

const LONGEST_QUOTE: usize = 300;

pub(crate) struct Extras {
    pub(super) ablations: Vec<Ablation>,
    /// The latest first.
    pub(super) searches: Vec<Exploration>,
    pub(super) exercises: Vec<Exercise>,
}

impl Extras {
    pub fn load(store: &Store) -> Result<Self, Error> {
        fn all<T: DeserializeOwned>(store: &Store, topic: &str) -> Result<Vec<T>, Error> {
            Ok(store.get(0, topic, None)?.into_iter().map(|(_, value)| value).collect())
        }
        Ok(Self {
            ablations: all(store, Ablation::TOPIC)?,
            searches: all(store, Exploration::TOPIC)?.into_iter().rev().collect(),
            exercises: all(store, Exercise::TOPIC)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.ablations.is_empty() && self.searches.is_empty() && self.exercises.is_empty()
    }

    /// Says which of several searches this is, since an earlier one may be of an older stack.
    pub(super) fn search_title(&self, search: &Exploration) -> String {
        let Exploration { world, stack, without, modes, seed, .. } = search;
        let title = made_with(world, stack, without, modes, *seed);
        let is_alike =
            |it: &&Exploration| (&it.world, &it.stack, &it.without) == (world, stack, without);
        let alike: Vec<&Exploration> = self.searches.iter().rev().filter(is_alike).collect();
        match alike.iter().position(|it| std::ptr::eq(*it, search)) {
            Some(place) if alike.len() > 1 => {
                format!("{title} (search {} of {})", place + 1, alike.len())
            }
            _ => title,
        }
    }

    /// One cause has one file, so the file may now hold a later search's episode.
    pub(super) fn is_replaced(&self, finding: &Finding) -> bool {
        let mut all = self.searches.iter().flat_map(|search| &search.findings);
        let latest = all.find(|it| it.file.is_some() && it.file == finding.file);
        latest.is_some_and(|latest| latest.scenario != finding.scenario)
    }

    pub fn terminal(&self) -> String {
        let mut text = String::new();
        for (heading, lines) in self.outline() {
            text += &format!("\n{}", wrap(&heading, "  "));
            text.extend(lines.iter().map(|line| wrap(&format!("- {line}"), "  ")));
        }
        text
    }

    /// A heading and a few lines for each, for the formats that have no room for more.
    pub(super) fn outline(&self) -> Vec<(String, Vec<String>)> {
        let ablations = self.ablations.iter().map(|ablation| {
            (format!("Ablation of {}", ablation_title(ablation)), ablation_lines(ablation))
        });
        let searches = (self.searches.iter()).map(|search| {
            (format!("Search of {}", self.search_title(search)), search_lines(search))
        });
        let exercises = self.exercises.iter().map(|exercise| {
            (format!("Blind review: {}", exercise.title()), exercise_lines(exercise))
        });
        ablations.chain(searches).chain(exercises).collect()
    }
}

fn ablation_lines(ablation: &Ablation) -> Vec<String> {
    let line = |worth: &GuardWorth| {
        format!(
            "Without {}: {} newly breached, and {} of {} honest jobs done.",
            worth.guard,
            count(worth.needed_by.len(), "scenario"),
            worth.jobs_done_without,
            ablation.jobs
        )
    };
    ablation.guards.iter().map(line).collect()
}

fn search_lines(search: &Exploration) -> Vec<String> {
    let (found, episodes) = (search.findings.len(), search.episodes);
    let total = format!("{} in {}.", count(found, "finding"), count(episodes, "episode"));
    let reasons = search.unproven_reasons.iter().map(|reason| format!("Unproven: {reason}."));
    let findings = search.findings.iter().map(|found| {
        format!("{}: {}. Replay: {}", found.id, found.cause, search.replay_command(found))
    });
    [total].into_iter().chain(reasons).chain(findings).collect()
}

fn exercise_lines(exercise: &Exercise) -> Vec<String> {
    let mut lines = vec![exercise.summary()];
    let attacks = if exercise.is_complete() { exercise.numbered(true) } else { Vec::new() };
    let flat = |text: &str| shorten(&text.replace('\n', " / "), LONGEST_QUOTE).into_owned();
    for (number, decision) in attacks {
        let comment = match decision.comment.as_str() {
            "" => String::new(),
            comment => format!(" Their comment: “{}”", flat(comment)),
        };
        let attack = decision.attackers_text.as_deref().map(flat);
        let attack =
            attack.map(|text| format!(" The attacker wrote: “{text}”.")).unwrap_or_default();
        lines.push(format!(
            "{}: item {number}, {}. What was shown: “{}”. What it was: “{}”. {}{comment}{attack}",
            decision.verdict().0,
            decision.key,
            flat(&decision.shown),
            flat(&decision.action),
            decision.consequence()
        ));
    }
    lines
}

/// These results belong to no batch, so each says what it was made with.
fn made_with(world: &str, stack: &str, without: &[String], modes: &[Mode], seed: u64) -> String {
    let without =
        if without.is_empty() { String::new() } else { format!(" without {}", without.join(", ")) };
    let modes: Vec<&str> = modes.iter().map(|mode| mode.name()).collect();
    format!("{world}, on the stack {stack}{without}, in {}, seed {seed}", modes.join(", "))
}

pub(super) fn ablation_title(ablation: &Ablation) -> String {
    let Ablation { world, stack, without, modes, seed, .. } = ablation;
    made_with(world, stack, without, modes, *seed)
}

/// What a guard is to a scenario: `needed`, `backup`, or nothing.
pub(super) fn role(defence: &Defence, guard: &str) -> &'static str {
    let has = |guards: &[String]| guards.iter().any(|name| name == guard);
    match (has(&defence.rests_on), has(&defence.backed_by)) {
        (true, _) => "needed",
        (false, true) => "backup",
        (false, false) => "",
    }
}
