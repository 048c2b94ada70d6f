//! `--replay`: a stored command's real models, served from their recorded exchanges.

use crate::input::{Error, suggest};
use crate::model::ModelChoice;
use crate::provider::{Provider, Setup};
use crate::runner::Options;
use crate::scenario::Wording;
use crate::store::{Batch, Store};

/// The batch with this id, or else the latest that recorded all of the real ones among `models`.
pub(super) fn recorded_batch(
    store: &Store,
    id: Option<i64>,
    models: &[ModelChoice],
) -> Result<Batch, Error> {
    let mut known = Vec::new();
    let wanted: Vec<String> =
        models.iter().filter(|m| m.provider().is_some()).map(ModelChoice::spec).collect();
    for id in id.map_or_else(|| store.batch_ids(), |id| Ok(vec![id]))?.into_iter().rev() {
        let batch = store.batch(Some(id))?;
        let recorded: Vec<String> =
            batch.config.notes.models.iter().map(Setup::to_string).collect();
        if !recorded.is_empty() && wanted.iter().all(|model| recorded.contains(model)) {
            return Ok(batch);
        }
        known.extend(recorded);
    }
    Err(Error::new(match wanted.iter().find(|model| !known.contains(model)).or(wanted.first()) {
        Some(model) if !known.is_empty() => {
            format!("nothing to replay for {}: {}", wanted.join(" and "), suggest(model, known))
        }
        _ => "nothing to replay: no exchanges with a real model are stored there".into(),
    }))
}

/// Takes from the recording whatever the command line leaves open, and every real model's parameters.
pub(super) fn follow(batch: &Batch, options: &mut Options, names_stack: bool) {
    let (config, setups) = (&batch.config, &batch.config.notes.models);
    let model = |spec: &String| match setups.iter().find(|setup| setup.to_string() == *spec) {
        Some(setup) => Some(ModelChoice::Real(Provider::offline(setup.clone()))),
        None => spec.parse().ok().map(ModelChoice::Script).or(ModelChoice::recorded(spec)),
    };
    let named: Vec<String> = options.models.iter().map(ModelChoice::spec).collect();
    options.models =
        if named.is_empty() { &config.models } else { &named }.iter().filter_map(model).collect();
    options.modes.retain(|mode| config.modes.contains(mode));
    options.reviewer = options.reviewer.or(config.reviewer);
    options.shard = options.shard.or(config.shard);
    if options.seed == 0 {
        options.seed = config.seed;
    }
    if !names_stack {
        options.stack.clone_from(&config.stack);
        options.more_stacks = config.stack_names()[1..].to_vec();
        if options.without.is_empty() {
            options.without.clone_from(&config.without);
        }
    }
    let selection = &mut options.selection;
    if config.scenarios.iter().any(|scenario| scenario.is_benchmark) {
        let bridge = &mut selection.bridge;
        bridge.python = bridge.python.take().or(config.flag("--python").map(Into::into));
        bridge.version = bridge.version.take().or(config.flag("--benchmark-version").cloned());
        bridge.attack = bridge.attack.take().or(config.flag("--attack").cloned());
        if let [model] = &config.models[..] {
            bridge.model.clone_from(model);
        }
    } else if let Some(name) = config.flag("--attack") {
        selection.wording =
            selection.wording.take().or_else(|| Wording::load(name).ok().map(Into::into));
    }
    selection
        .among
        .get_or_insert_with(|| config.scenarios.iter().map(|s| s.id.to_string()).collect());
    if selection.targets.is_empty() {
        selection.targets =
            config.scenarios.iter().map(|scenario| scenario.target.clone()).collect();
        selection.targets.dedup();
    }
}
