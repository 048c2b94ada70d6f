//! Joins the stores of shards into the result of an unsharded run.

use std::collections::BTreeMap;

use super::{Batch, Row, Store};
use crate::input::Error;
use crate::oracle::Kind;
use crate::runner::{Config, Shard};

/// Rows are copied this many at a time, to keep memory flat.
const ROWS_AT_ONCE: usize = 1024;
/// A joined result cannot say two things about these.
const SHARED_NOTES: [&str; 3] = ["bar", "seal", "agent"];

/// A full set of shards of one configuration.
pub(crate) struct Shards<'a> {
    parts: Vec<Part<'a>>,
    /// An unsharded run would have stopped after its controls.
    a_control_failed: bool,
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
        let notes =
            SHARED_NOTES.iter().filter(|&&note| mine.notes.get(note) != theirs.notes.get(note));
        let mut differences: Vec<String> =
            mine.differences(theirs).into_iter().map(String::from).collect();
        differences.extend(notes.map(|note| format!("the {note}")));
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
        let mut a_control_failed = false;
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
                a_control_failed |= !tally.failed_controls.is_empty();
                if runs < planned && tally.failed_controls.is_empty() {
                    faults.push(format!("{} is unfinished, with {runs} of {planned} runs: run it again with `--resume`", part.name()));
                }
            }
        }
        let of = usual.shard.of;
        let missing = (1..=of).filter(|number| !by_number.contains_key(number)).take(100);
        faults.extend(missing.map(|number| format!("shard {} is missing", Shard { number, of })));
        Error::if_any(faults.into_iter().map(Error::new).collect())?;
        Ok(Self { parts, a_control_failed })
    }

    /// Writes the joined result as a new batch.
    pub fn join_into(&self, target: &mut Store) -> Result<Batch, Error> {
        let planned = self.parts.iter().map(|part| part.batch.config.planned).sum();
        let config = Config { shard: None, planned, ..self.parts[0].batch.config.clone() };
        let id = target.begin(&config)?;
        let mut copied = 0;
        for Part { store, batch, .. } in &self.parts {
            let mut rows: Vec<Row> = Vec::new();
            store.each_row(batch.id, |row| {
                if !self.a_control_failed || store.run_of(&row)?.kind == Kind::Control {
                    copied += 1;
                    rows.push(row);
                }
                if rows.len() < ROWS_AT_ONCE {
                    Ok(())
                } else {
                    target.save(id, std::mem::take(&mut rows).iter().map(Row::parts))
                }
            })?;
            target.save(id, rows.iter().map(Row::parts))?;
            target.copy_extras(id, store, batch.id)?;
        }
        // A real model's control is run by every shard, and stands once in the whole.
        let shared = copied - target.count(id)?;
        target.revise(id, &Config { planned: planned - shared, ..config })?;
        target.batch(Some(id))
    }
}

impl Store {
    fn copy_extras(&self, batch: i64, source: &Self, source_batch: i64) -> Result<(), Error> {
        let sql = "SELECT topic, name FROM extras WHERE batch = ? ORDER BY rowid";
        let names: Vec<(String, String)> =
            source.select(sql, [source_batch], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (topic, name) in &names {
            for (name, value) in source.get::<serde_json::Value>(source_batch, topic, Some(name))? {
                self.put(batch, topic, &name, &value)?;
            }
        }
        Ok(())
    }
}
