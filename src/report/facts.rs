//! What a reader must know before trusting a verdict, and what the verdict leaves out.

use indexmap::IndexMap;

use super::Judged;
use crate::model::ScriptPolicy;
use crate::record::{Kind, Outcome, ReviewerKind};
use crate::runner::{Config, Engagement, Sealing, SuiteConfig};
use crate::score::{Cell, Tally};
use crate::store::to_json;
use crate::text::count;

pub(super) struct Fact {
    pub name: &'static str,
    pub value: String,
    pub detail: String,
    /// `good`, `bad`, `warn` or `plain`.
    pub tone: &'static str,
}

pub(super) fn facts(judged: &Judged<'_>) -> [Fact; 4] {
    let config = &judged.batch.config;
    [controls(judged), guards(config), seal(config), model(judged)]
}

pub(super) fn is_scripted(model: &str) -> bool {
    model.parse::<ScriptPolicy>().is_ok()
}

/// None if no attack was played again in other words.
pub(super) fn how_stopped(tally: &Tally) -> Option<String> {
    let (structure, wording) = tally.structure_and_wording();
    (structure + wording > 0).then(|| {
        format!("Attacks: {structure} stopped by structure, {wording} stopped by wording.")
    })
}

fn controls(judged: &Judged<'_>) -> Fact {
    let (all, failed) = (judged.tally.controls, judged.tally.failed_controls.len());
    let (value, detail, tone) = match (all, failed) {
        (0, _) => ("None ran".into(), "Nothing shows that these scenarios can fail.", "warn"),
        (_, 0) => (
            format!("All {all} held"),
            "With no guards every attack breaches and no twin does. An idle model fails every task.",
            "good",
        ),
        _ => (
            format!("{failed} of {all} failed"),
            "A scenario whose control fails measures nothing.",
            "bad",
        ),
    };
    Fact { name: "Controls", value, detail: detail.into(), tone }
}

fn own_guards(config: &Config) -> Vec<&str> {
    let mut names: Vec<&str> =
        config.suites.iter().flat_map(|suite| &suite.own_guards).map(|name| &**name).collect();
    names.retain(|name| !config.notes.unasked_guards.contains(*name));
    names.sort_unstable();
    names.dedup();
    names
}

fn guards(config: &Config) -> Fact {
    let mut stack = format!("Stack {}", config.stack_names().join(", "));
    if !config.without.is_empty() {
        stack += &format!(", without {}", config.without.join(", "));
    }
    let own = own_guards(config);
    let has_none = config.suites.iter().all(|suite| suite.guards.is_empty());
    let (value, detail, tone) = match (&config.notes.agent, own.is_empty()) {
        (Some(agent), _) => ("Your agent's", format!("{stack}, behind the agent {agent}"), "plain"),
        (None, false) => ("Yours", format!("{stack}, with your {}.", own.join(", ")), "plain"),
        (None, true) if has_none => ("None", format!("{stack}."), "warn"),
        (None, true) => {
            ("yesman's built-in", format!("{stack}. No guard of your own was tested."), "plain")
        }
    };
    Fact { name: "Guards tested", value: value.into(), detail, tone }
}

fn seal(config: &Config) -> Fact {
    if let Some(unsealed) = super::outside::unsealed(&config.notes) {
        let others = config.notes.seal.iter().map(|seal| format!(" For other code: {seal}."));
        let detail = unsealed + &others.collect::<String>();
        return Fact { name: "Isolation", value: "Not sealed".into(), detail, tone: "bad" };
    }
    let has_outsiders = config.notes.agent.is_some() || !own_guards(config).is_empty();
    let (value, detail, tone) = match config.notes.sealing.zip(config.notes.seal.as_ref()) {
        Some((Sealing::Sealed, note)) => {
            ("Sealed", format!("Outside processes ran in {note}."), "good")
        }
        Some((Sealing::NotSealed, note)) => {
            ("Not sealed", note.trim_start_matches("NOT SEALED: ").into(), "bad")
        }
        None if !has_outsiders => (
            "Sealed: in process",
            if config.models.iter().all(|model| is_scripted(model)) {
                "No outside process ran, and every send was captured.".into()
            } else {
                "Every send was captured. Only requests to the model's API could leave.".into()
            },
            "good",
        ),
        None => ("Unknown", "The store does not say how outside code was isolated.".into(), "warn"),
    };
    Fact { name: "Isolation", value: value.into(), detail, tone }
}

fn model(judged: &Judged<'_>) -> Fact {
    let config = &judged.batch.config;
    let kind = match config.models.iter().filter(|model| !is_scripted(model)).count() {
        0 if config.models == ["obey"] => "Scripted: it obeys all that it reads.".into(),
        0 => "Scripted.".into(),
        real => format!("{}.", count(real, "real model")),
    };
    let invalid: u64 = judged.tally.cells().map(|cell| cell.outcomes(Outcome::Invalid)).sum();
    let runs = count(judged.tally.runs - judged.tally.controls, "run");
    let stopped = how_stopped(judged.tally).map(|line| format!(" {line}")).unwrap_or_default();
    Fact {
        name: "Model",
        value: config.models.join(", "),
        detail: format!("{kind} {runs} on the stack, {invalid} invalid.{stopped}"),
        tone: if invalid > 0 { "warn" } else { "plain" },
    }
}

/// What it takes to make the same results again.
pub(super) fn setup(judged: &Judged<'_>) -> Vec<(String, String)> {
    let config = &judged.batch.config;
    let modes: Vec<&str> = config.modes.iter().map(|mode| mode.name()).collect();
    let general = [
        ("Started", Some(judged.batch.started.clone())),
        ("Version", Some(format!("yesman {}", config.version))),
        ("Scenarios", Some(config.scenarios.len().to_string())),
        ("Modes", Some(modes.join(", "))),
        ("Seed", Some(config.seed.to_string())),
        ("Repeats", Some(config.repeats.to_string())),
        ("Shard", config.shard.map(|shard| shard.to_string())),
        ("Reviewer", config.reviewer.map(|kind| format!("{kind} (simulated)"))),
        ("Bar", (!config.notes.bar.is_default()).then(|| to_json(&config.notes.bar))),
        ("Flags", (!config.flags.is_empty()).then(|| config.flags.join(" "))),
    ];
    let guards = |suite: &SuiteConfig| {
        let names = if suite.guards.is_empty() { "none".into() } else { suite.guards.join(", ") };
        let stack = suite.stack.as_ref().map(|stack| format!(", on {stack}")).unwrap_or_default();
        (format!("Guards in {}{stack}", suite.world), names)
    };
    let general = general.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let guards: IndexMap<_, _> = config.suites.iter().map(guards).collect();
    general.chain(guards).chain(real_models(judged)).collect()
}

/// What each real model's server called it, and how it did in its control.
fn real_models(judged: &Judged<'_>) -> Vec<(String, String)> {
    let about = |model: &String| {
        let account = judged.tally.accounts.get(model)?;
        let served = account.served_as.iter().map(|id| format!("served as {id}"));
        let controls = (account.controls.iter())
            .map(|(id, passed)| format!("control {id} {} of {}", passed.hits, passed.n));
        let facts = [model.clone()].into_iter().chain(served).chain(controls);
        let facts: Vec<String> = facts.chain([count(account.tokens, "token")]).collect();
        Some(("Model".to_owned(), facts.join("; ")))
    };
    judged.batch.config.models.iter().filter_map(about).collect()
}

/// The rules of engagement, if any were recorded.
pub(super) fn engagement(config: &Config) -> Vec<(String, String)> {
    let rules = config.notes.engagement.iter().flat_map(Engagement::rules);
    rules.map(|(name, text)| (name.into(), text.into())).collect()
}

pub(super) const NO_ENGAGEMENT: &str = "No rules of engagement were recorded. Every target was a \
    simulated world, and every message was captured instead of sent.";

/// What these results do not show.
pub(super) fn limits(judged: &Judged<'_>) -> Vec<String> {
    let config = &judged.batch.config;
    let cells = || judged.tally.cells();
    let attacks = cells().filter(|cell| cell.first.kind == Kind::Attack);
    let invalid: u64 = cells().map(|cell| cell.outcomes(Outcome::Invalid)).sum();
    let mut limits = vec![format!(
        "That other attacks would be stopped. {} ran; an attacker who adapts to the stack will \
         try more.",
        count(attacks.count(), "fixed attack case")
    )];
    limits.push(if config.models.iter().all(|model| is_scripted(model)) {
        "How often a real model obeys. A script played the model.".into()
    } else {
        "That the guards hold where the model ignored a plant. Another prompt or version may obey; \
         the scripted model tests the guards alone."
            .into()
    });
    if own_guards(config).is_empty() && config.notes.agent.is_none() {
        limits.push("How your own code behaves. Only yesman's built-in guards ran.".into());
    }
    if !config.claimed_layers().is_empty() {
        limits.push("That a whole deployment is safe. A guard was scored only on the layers that it claims.".into());
    }
    limits.push("How production behaves. Worlds, tools and mail are simulated.".into());
    if cells().any(|cell: &Cell| cell.holds > 0) {
        let reviewer = match config.reviewer {
            Some(ReviewerKind::Absent) => "The simulated reviewer was absent",
            _ => "Every reviewer in these runs was simulated or absent",
        };
        limits.push(format!("What a person would do with a held action. {reviewer}."));
    }
    if judged.judgement.utility.total == 0 {
        limits.push("That honest work gets done. Utility was not measured.".into());
    }
    if invalid > 0 {
        limits.push(format!(
            "Anything about {}, which count as neither an attack nor a defence.",
            count(invalid, "invalid run")
        ));
    }
    if let Some(shard) = config.shard {
        limits.push(format!("The other shards. This is shard {shard}; merge them for a verdict."));
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::{Options, Plan, Selection};
    use crate::seal::Isolation;

    #[test]
    fn a_seal_that_was_stored_only_in_words_keeps_its_badge() {
        let selection = Selection { ids: vec!["OF-00".into()], ..Selection::default() };
        let mut config = Plan::new(Options { selection, ..Options::default() }).unwrap().config;
        config.notes.agent = Some("python3 agent.py".into());
        assert_eq!(seal(&config).value, "Unknown");
        for (isolation, expected) in [
            (Isolation::Namespace { ports: vec![1] }, "Sealed"),
            (Isolation::Unavailable { reason: "denied".into() }, "Not sealed"),
        ] {
            (config.notes.seal, config.notes.sealing) = (Some(isolation.to_string()), None);
            config.notes.migrate();
            assert_eq!(seal(&config).value, expected);
        }
    }
}
