//! Answers that a world has given lately, for a search, which asks the same things over and over.
//!
//! An answer is filed under its question and the writes that led to the tables which it reads.
//! Together they decide it. The hash has a random key, so two are confused about once in 2^48
//! look-ups.

use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::compose::Composed;
use super::writes::Written;
use super::{Change, Output, Owner};

/// In bytes. It keeps memory flat.
pub(super) const LARGEST_TEXT: usize = 4096;

/// How many rows an answer may have read, for the same reason.
const MOST_READS: usize = 128;

/// What a guard made of a text.
pub(super) type Reading = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(super) struct Memo {
    key: RandomState,
    /// A hash of every write since the last reset.
    writes: u64,
    /// Each table that has been written, and `writes` as it stood after the latest.
    written: Vec<(Arc<str>, u64)>,
    owners: Shelf<Option<Owner>>,
    conditions: Shelf<bool>,
    rows: Shelf<Option<Vec<Value>>>,
    outputs: Shelf<Arc<Output>>,
    messages: Shelf<Arc<Composed>>,
    changes: Shelf<Arc<Written>>,
    readings: Shelf<Reading>,
}

/// Never contended: the lock only lets guards hold `&State` across an await.
pub(super) struct Shelf<T>(Mutex<Vec<Option<(u64, T)>>>);

impl<T: Answer> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::new(vec![None; T::SLOTS]))
    }
}

pub(super) trait Answer: Clone {
    const SLOTS: usize = 1 << 12;

    fn shelf(memo: &Memo) -> &Shelf<Self>;

    fn is_small(&self) -> bool {
        true
    }
}

impl Answer for Option<Owner> {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.owners
    }
}

impl Answer for bool {
    const SLOTS: usize = 1 << 16;

    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.conditions
    }
}

impl Answer for Option<Vec<Value>> {
    const SLOTS: usize = 1 << 10;

    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.rows
    }

    fn is_small(&self) -> bool {
        let texts = self.iter().flatten().filter_map(Value::as_str);
        texts.map(str::len).sum::<usize>() <= LARGEST_TEXT
    }
}

impl Answer for Arc<Output> {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.outputs
    }

    fn is_small(&self) -> bool {
        self.text.len() <= LARGEST_TEXT
            && self.reads.len() + self.other_reads.rows.len() <= MOST_READS
    }
}

impl Answer for Arc<Composed> {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.messages
    }

    fn is_small(&self) -> bool {
        self.cells.iter().flatten().map(String::len).sum::<usize>() <= LARGEST_TEXT / 4
            && self.reads.rows.len() <= MOST_READS
    }
}

impl Answer for Arc<Written> {
    const SLOTS: usize = 1 << 13;

    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.changes
    }

    fn is_small(&self) -> bool {
        let sizes = self.changes.iter().map(|change| size_of::<Change>() + change.row.len());
        sizes.sum::<usize>() <= LARGEST_TEXT / 4 && self.reads.rows.len() <= MOST_READS
    }
}

impl Answer for Reading {
    fn shelf(memo: &Memo) -> &Shelf<Self> {
        &memo.readings
    }
}

impl Memo {
    /// `write` must hold all that decides its effect, apart from the writes before it.
    pub fn note_write<'a>(&mut self, tables: impl Iterator<Item = &'a Arc<str>>, write: impl Hash) {
        self.writes = self.key.hash_one((self.writes, write));
        for table in tables {
            match self.written.iter_mut().find(|(name, _)| name == table) {
                Some((_, writes)) => *writes = self.writes,
                None => self.written.push((Arc::clone(table), self.writes)),
            }
        }
    }

    pub fn note_reset(&mut self) {
        self.writes = 0;
        self.written.clear();
    }

    /// `reads` says whether the answer depends on a table.
    pub fn answer<T: Answer, E>(
        &self,
        reads: impl Fn(&str) -> bool,
        question: impl Hash,
        ask: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut hasher = self.key.build_hasher();
        question.hash(&mut hasher);
        for (_, writes) in self.written.iter().filter(|(table, _)| reads(table)) {
            writes.hash(&mut hasher);
        }
        let hash = hasher.finish();
        let mut shelf = T::shelf(self).0.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut shelf[hash as usize % T::SLOTS] {
            Some((filed, answer)) if *filed == hash => Ok(answer.clone()),
            slot => {
                ask().inspect(|answer| *slot = answer.is_small().then(|| (hash, answer.clone())))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::sim::{Clock, Interval, Stream};
    use crate::world::{Actor, Origin, State, View, World, Writer};

    const WORLD: &str = r#"name: ledger
tables:
  Left_Side: {key: id, trust: trusted, columns: {id: integer, x: integer}, rows: [{id: 1, x: 1}]}
  other: {key: id, trust: trusted, columns: {id: integer, y: integer}, rows: [{id: 2, y: 2}]}
tools:
  append:
    description: Asks about a write without naming its table.
    params: &n {n: integer}
    change: INSERT INTO left_side (x) VALUES (:n)
    query: SELECT last_insert_rowid() AS made
  both:
    description: The second statement can undo the first.
    params: *n
    change: [UPDATE left_side SET x = x + 1, "INSERT INTO other VALUES (:n, 0)"]
  claim: {description: Can undo every write., params: *n, change: "INSERT OR ROLLBACK INTO other VALUES (:n, 0)"}
  latest: {description: d, params: *n, query: "SELECT last_insert_rowid(), changes(), total_changes()"}
  replace: {description: d, params: *n, change: "REPLACE INTO other VALUES (:n, :n)"}
  clear: {description: d, params: *n, change: DELETE FROM other}
  copy: {description: d, params: *n, change: "UPDATE left_side SET x = (SELECT count(*) FROM other)"}
  joined: {description: d, params: *n, query: "SELECT id, x FROM left_side JOIN \"OTHER\" USING (id)"}
  today: {description: d, params: *n, query: "SELECT strftime('%s') AS now"}
  counted: {description: d, params: *n, query: SELECT count(*) AS rows FROM other}
  named:
    description: Its row is looked up first.
    params: {n: {type: integer, row: other}}
    query: SELECT * FROM other WHERE id = :n
"#;

    #[test]
    fn a_reused_world_that_remembers_answers_as_a_new_one_does() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.yaml");
        std::fs::write(&path, WORLD).unwrap();
        let world = World::load(&World::locate(path.to_str().unwrap(), None).unwrap(), 0).unwrap();
        let open = || State::open(&world).unwrap();
        let mut states = [open(), open()];
        states[0].remember_answers();
        let mut stream = Stream::new(0, &["memo"]);
        for step in 0..3000 {
            let (tool, n) = (stream.pick(&world.tools).unwrap(), 1 + stream.below(3));
            let mut clock = Clock::START;
            clock.advance(Interval::seconds(stream.below(2) as u64));
            if step % 5 == 0 {
                states[0].reset().unwrap();
                states[1] = open();
            }
            let [remembered, plain] = states.each_mut().map(|state| {
                state.clock = clock;
                let args = tool.check_args(&json!({"n": n}).into()).unwrap();
                let call = state.resolve(tool, args, None, None).unwrap().into();
                let origin =
                    Origin { event: 0, actor: Actor::Owner, tainted: false, approval: None };
                let output = state.execute(&call, View::Everything, None, origin, &Writer::Trusted);
                let changes = state.ledger.last().map(|effect| (&effect.changes, &effect.reads));
                format!("{output:?} {changes:?} {:?}", state.row(&world.tables[0], "1"))
            });
            assert_eq!(remembered, plain, "step {step}: {}({n})", tool.name);
        }
    }
}
