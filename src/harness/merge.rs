//! Joins the stores of shards.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Harness, Results};
use crate::input::Error;
use crate::runner::lock;
use crate::store::{Shards, Store};

impl Harness {
    /// Joins the stores of every [`shard`](Self::shard) into the unsharded results.
    ///
    /// # Errors
    /// If a shard is missing, repeated, unfinished or from another configuration.
    pub fn merge(&self, shards: &[impl AsRef<Path>]) -> Result<Results, Error> {
        let (results, mut runs) = (self.merge_stores(shards)?, Vec::new());
        let store = lock(&results.store);
        store.each_row(results.batch, |row| store.run_of(&row).map(|run| runs.push(run)))?;
        drop(store);
        Ok(Results { runs, ..results })
    }

    /// The same, with the runs left in the store.
    pub(crate) fn merge_stores(&self, shards: &[impl AsRef<Path>]) -> Result<Results, Error> {
        let stores: Vec<Store> =
            shards.iter().map(|path| Store::open(path.as_ref())).collect::<Result<_, _>>()?;
        let (shards, store) = (Shards::gather(&stores)?, self.create_store()?);
        let batch = shards.join_into(&store)?;
        Ok(Results::new(store.tally(&batch)?, Arc::new(Mutex::new(store)), batch.id))
    }
}
