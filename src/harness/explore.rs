//! The search, behind the library's front door.

use crate::explore::Explorer;
use crate::explore::{Exploration, Search};
use crate::harness::Harness;
use crate::input::Error;

impl Harness {
    /// Searches a built-in world or a world file for breaches of its invariants. The suites and ids
    /// that were selected play no part, and nothing is written to disk.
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
        Explorer::new(world, &self.options, search)?.run(None, &|_| {}).await
    }
}
