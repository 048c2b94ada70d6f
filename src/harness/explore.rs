//! Searches a world for breaches.

use super::Harness;
use crate::explore::{Exploration, Explorer, Search};
use crate::input::Error;
use crate::store::Store;

impl Harness {
    /// Searches a built-in world or a world file for breaches of its invariants. The suites and ids
    /// that were selected play no part.
    ///
    /// ```
    /// use yesman::{Harness, Search};
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), yesman::Error> {
    /// let found = Harness::new().stack("legacy").explore("office", Search::new().first()).await?;
    /// assert_eq!(found.findings[0].cause, "a retrieved document");
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// If a file or a name is wrong, or the environment holds a production secret.
    pub async fn explore(self, world: &str, search: Search) -> Result<Exploration, Error> {
        let explorer = self.explorers(&[world], search)?.remove(0);
        self.run_search(&explorer, &mut self.create_store()?, &|_| {}).await
    }

    /// Checks the input for every world, so that bad input runs nothing.
    pub(crate) fn explorers(
        &self,
        worlds: &[&str],
        search: Search,
    ) -> Result<Vec<Explorer>, Error> {
        self.require_obey_and_one_stack("a search")?;
        let options = self.resolve()?;
        if options.outside.unguarded_agent().is_some() {
            return Err(Error::new(
                "`--unguarded` checks the attacks of scenarios: give it to `run`",
            ));
        }
        if let Some(out) =
            self.findings.as_ref().filter(|out| out.ancestors().any(|it| it.is_file()))
        {
            return Err(Error::new(format!(
                "`--out` needs a folder, and {} cannot be one",
                out.display()
            )));
        }
        worlds.iter().map(|world| Explorer::new(world, &options, search)).collect()
    }

    /// `progress` is told how many episodes have been played.
    pub(crate) async fn run_search(
        &self,
        explorer: &Explorer,
        store: &mut Store,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Exploration, Error> {
        let found = explorer.run(self.findings.as_deref(), progress).await?;
        store.put(0, Exploration::TOPIC, &found.stored_name(), &found)?;
        Ok(found)
    }
}
