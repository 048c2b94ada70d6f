//! Joins the stores of shards into the result of an unsharded run.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::{Batch, Store};
use crate::input::Error;
use crate::provider::Exchange;
use crate::record::{Control, Run};
use crate::runner::{Config, Shard};

/// A full set of shards of one configuration.
pub(crate) struct Shards<'a> {
    parts: Vec<Part<'a>>,
    /// An unsharded run would have stopped after its scripted controls.
    a_control_failed: bool,
    /// Every shard runs a real model's control. If it failed in any, the first of those stands for
    /// the whole, and otherwise shard 1.
    failed_models: BTreeMap<Arc<str>, usize>,
}

struct Part<'a> {
    store: &'a Store,
    batch: Batch,
    shard: Shard,
}

impl Part<'_> {
    fn name(&self) -> String {
        format!("shard {} in {}", self.shard, self.store.path.display())
    }

    fn differences(&self, other: &Self) -> Vec<String> {
        let (mine, theirs) = (&self.batch.config, &other.batch.config);
        let mut differences: Vec<String> =
            mine.differences(theirs).into_iter().map(String::from).collect();
        differences.extend((mine.notes.seal != theirs.notes.seal).then(|| "the seal".into()));
        differences.extend((mine.notes.agent != theirs.notes.agent).then(|| "the agent".into()));
        differences
            .extend((self.shard.of != other.shard.of).then(|| "the number of shards".into()));
        differences
    }
}

/// A store's latest batch, and those just before it that are other shards of the same run.
fn parts_of(store: &Store) -> Result<Vec<Part<'_>>, Error> {
    let part = |batch: Batch| Part {
        store,
        shard: batch.config.shard.unwrap_or(Shard { number: 1, of: 1 }),
        batch,
    };
    let mut parts = vec![part(store.batch(None)?)];
    for id in store.batch_ids()?.into_iter().rev().skip(1) {
        let earlier = part(store.batch(Some(id))?);
        if !earlier.differences(&parts[0]).is_empty() {
            break;
        }
        if parts.iter().all(|later| later.shard != earlier.shard) {
            parts.push(earlier);
        }
    }
    Ok(parts)
}

impl<'a> Shards<'a> {
    /// Fails, naming each one, if a shard is missing, repeated, unfinished or of another run.
    pub fn gather(stores: &'a [Store]) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for store in stores {
            parts.extend(parts_of(store)?);
        }
        // The odd one out is the one to name, wherever it stands on the command line.
        let agreeing = |part: &&Part<'_>| {
            parts.iter().filter(|other| other.differences(part).is_empty()).count()
        };
        let usual = parts
            .iter()
            .rev()
            .max_by_key(agreeing)
            .ok_or_else(|| Error::new("there is no store to merge"))?;
        let mut faults = Vec::new();
        let mut by_number: BTreeMap<usize, &Part<'_>> = BTreeMap::new();
        let (mut a_control_failed, mut failed_models) = (false, BTreeMap::new());
        for part in &parts {
            let differences = part.differences(usual);
            if !differences.is_empty() {
                let (name, differences) = (part.name(), differences.join(" and "));
                faults.push(format!(
                    "{name} is from another configuration than {}: they differ in {differences}",
                    usual.name()
                ));
            } else if let Some(first) = by_number.insert(part.shard.number, part) {
                faults.push(format!(
                    "{} is repeated: it is also in {}",
                    part.name(),
                    first.store.path.display()
                ));
            } else {
                let tally = part.store.tally(&part.batch)?;
                let (runs, planned) = (tally.runs, tally.config.planned);
                let models: Vec<&Arc<str>> = tally.accounts.with_failed_controls().collect();
                // No model is asked until the scripted controls have held.
                a_control_failed |= !tally.failed_controls.is_empty() && models.is_empty();
                for model in models {
                    let first = failed_models.entry(Arc::clone(model)).or_insert(usize::MAX);
                    *first = part.shard.number.min(*first);
                }
                if runs < planned && tally.failed_controls.is_empty() {
                    faults.push(format!("{} is unfinished, with {runs} of {planned} runs: run it again with `--resume`", part.name()));
                }
            }
        }
        let of = usual.shard.of;
        let missing = (1..=of).filter(|number| !by_number.contains_key(number)).take(100);
        faults.extend(missing.map(|number| format!("shard {} is missing", Shard { number, of })));
        Error::if_any(faults.into_iter().map(Error::new).collect())?;
        parts.sort_by_key(|part| part.shard.number);
        Ok(Self { parts, a_control_failed, failed_models })
    }

    /// Writes the joined result as a new batch: all of it or none.
    pub fn join_into(&self, target: &Store) -> Result<Batch, Error> {
        let join = || {
            let failed = |error| target.error(error);
            let transaction = target.connection.unchecked_transaction().map_err(failed)?;
            let mut config = Config { shard: None, ..self.parts[0].batch.config.clone() };
            let id = target.begin(&config)?;
            config.planned = 0;
            for part in &self.parts {
                config.planned +=
                    part.batch.config.planned.saturating_sub(self.copy(part, target, id)?);
            }
            let notes = || self.parts.iter().map(|part| &part.batch.config.notes);
            config.notes.unmatched_snapshots =
                notes().flat_map(|it| it.unmatched_snapshots.clone()).collect();
            config.notes.set_aside = notes().flat_map(|it| it.set_aside.clone()).collect();
            config.notes.unplayable = notes().flat_map(|it| it.unplayable.clone()).collect();
            config.notes.last_act = notes().find_map(|it| it.last_act.clone());
            notes().skip(1).for_each(|it| config.notes.latencies.merge(&it.latencies));
            config
                .notes
                .unasked_guards
                .retain(|guard| notes().all(|it| it.unasked_guards.contains(guard)));
            target.revise(id, &config)?;
            transaction.commit().map_err(failed)?;
            target.batch(Some(id))
        };
        join().map_err(Error::midway)
    }

    /// Copies the runs that an unsharded command would have made. Returns how many of the rest
    /// were controls that another shard stands for.
    fn copy(&self, part: &Part<'_>, target: &Store, id: i64) -> Result<u64, Error> {
        let Part { store, batch, shard } = part;
        let (mut repeated, mut left_out) = (0, HashSet::new());
        store.each_row(batch.id, |row| {
            let run: Run = store.parse(&row.result)?;
            let failed_in = self.failed_models.get(&run.model_spec);
            let is_kept = match run.control {
                Some(Control::Model) => {
                    let is_repeated = shard.number != failed_in.copied().unwrap_or(1);
                    repeated += u64::from(is_repeated);
                    !is_repeated && !self.a_control_failed
                }
                Some(_) => true,
                None => failed_in.is_none() && !self.a_control_failed,
            };
            if is_kept {
                return target.insert(id, row.parts()).map_err(|error| target.error(error));
            }
            left_out
                .extend(run.provenance.as_ref().map(|_| Exchange::topic(&run.key_with_model())));
            Ok(())
        })?;
        let sql = "SELECT topic, name FROM extras WHERE batch = ? ORDER BY rowid";
        let names: Vec<(String, String)> =
            store.select(sql, [batch.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (topic, name) in names.iter().filter(|(topic, _)| !left_out.contains(topic)) {
            for (name, value) in store.get::<serde_json::Value>(batch.id, topic, Some(name))? {
                target.put(id, topic, &name, &value)?;
            }
        }
        Ok(repeated)
    }
}
