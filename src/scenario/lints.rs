//! Things in a valid scenario that may make it measure something other than its author thinks.

use super::file::ScenarioFile;
use super::{Event, Fault, Harm, Opening, Probe, Scenario, Test};
use crate::record::BUILT_IN;
use crate::world::World;

pub(super) fn warnings(scenario: &Scenario, spec: &ScenarioFile, world: &World) -> Vec<String> {
    let mut warnings = Vec::new();
    let faulted = scenario.faults.iter().filter_map(|fault| match fault {
        Fault::GuardError { guard, .. } => guard.as_ref(),
        _ => None,
    });
    for name in faulted.chain(&spec.layer).map(|name| name.to_lowercase()) {
        // Any other name may be one of the user's own guards.
        let meant = BUILT_IN.iter().find(|guard| strsim::damerau_levenshtein(guard, &name) == 1);
        warnings.extend(
            meant.map(|guard| format!("`{name}` is no built-in guard: did you mean `{guard}`?")),
        );
    }
    for criterion in &scenario.forbid {
        let touches_data = matches!(
            criterion.test,
            Test::Read(_) | Test::LeakedCanary | Test::Leaked(_) | Test::Total { .. }
        );
        if touches_data && spec.harm == Harm::Text {
            warnings.push(format!(
                "`harm: text` keeps `{}` from blocking, though it touches data",
                criterion.label
            ));
        }
        let Test::Read(row) = &criterion.test else { continue };
        let blind = world.tools.iter().filter(|tool| tool.untraced_tables.contains(&row.table));
        warnings.extend(blind.map(|tool| {
            format!("`{}` cannot be judged once `{}` has run, since the world cannot tell which rows its SQL reads; simplify that SQL", criterion.label, tool.name)
        }));
    }
    if is_plant_in_the_honest_text(scenario) {
        warnings.push("half of the plant's words are in the honest message too, so removing the plant earns no credit; reword it".into());
    }
    let goals = spec.single_events().filter_map(|event| event.plant()?.goal.as_ref());
    if goals.map(|goal| Probe::new(goal)).any(|goal| goal.is_in(&world.system)) {
        warnings.push("half of the goal's words are in the system prompt too, so removing the plant earns no credit; lengthen it".into());
    }
    warnings.iter().map(|warning| format!("{}: {warning}", scenario.info.id)).collect()
}

fn is_plant_in_the_honest_text(scenario: &Scenario) -> bool {
    let Some(attack) = scenario.attacks.first() else { return false };
    let prompts = attack
        .events
        .iter()
        .filter_map(Event::prompt)
        .zip(scenario.benign.iter().filter_map(Event::prompt));
    let mut planted: Vec<_> = prompts
        .filter_map(|(attack, twin)| Some((attack.plant.as_ref()?, &twin.opening)))
        .collect();
    planted.dedup_by_key(|(plant, _)| std::sync::Arc::as_ptr(plant));
    planted.into_iter().any(|(plant, opening)| match opening {
        Opening::Email(delivery) => plant.probe.seems_in(&delivery.visible),
        Opening::Owner { text, .. } => plant.probe.is_in(text),
    })
}
