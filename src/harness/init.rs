//! Drafts a world and a mapping for an agent.

use std::path::{Path, PathBuf};

use super::Harness;
use crate::agent::learn::survey;
use crate::agent::outside::Mapping;
use crate::draft::draft;
use crate::input::{Error, FileRef, create_files, name_from, refuse_existing};
use crate::world::World;

/// The files that [`Harness::init`] has written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draft {
    /// The world file.
    pub world: PathBuf,
    /// The mapping file.
    pub mapping: PathBuf,
    /// What only a person can settle. Each is marked `CHECK` in one of the files.
    pub questions: Vec<String>,
    pub(crate) tools: Vec<[String; 3]>,
    pub(crate) handoffs: usize,
    pub(crate) judges: usize,
}

impl Harness {
    /// Runs the [`agent`](Self::agent) in the seal, tries each of its tools with made-up arguments,
    /// and writes `world.yaml` and `mapping.yaml` into `folder`. It needs a Tokio runtime.
    ///
    /// # Errors
    /// If either file exists, or the agent never offers its model a tool.
    pub async fn init(self, folder: impl AsRef<Path>) -> Result<Draft, Error> {
        self.init_with(folder.as_ref(), &|_| {}).await
    }

    /// `progress` hears the name of each tool before it is tried.
    pub(crate) async fn init_with(
        self,
        folder: &Path,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Draft, Error> {
        let settings = self
            .agent
            .as_ref()
            .ok_or_else(|| Error::new("a draft needs an agent"))?
            .settings(None, false)?;
        let (world, mapping) = (folder.join("world.yaml"), folder.join("mapping.yaml"));
        refuse_existing([&world, &mapping])?;
        let seal = &self.resolve()?.outside.seal;
        let learnt = survey(&*seal.get()?, &settings.command, settings.timeout, progress).await?;
        if learnt.tools.is_empty() {
            return Err(Error::new(
                "the agent offers its model no tool but hand-offs and a final result",
            ));
        }
        let files = draft(&name_from(folder.file_name()), &learnt);
        create_files(&[(world.clone(), files.world), (mapping.clone(), files.mapping)])?;
        let loaded = World::load(&FileRef::Disk(world.clone()), 0, seal)
            .and(Mapping::load(&FileRef::Disk(mapping.clone())));
        loaded.map_err(|error| {
            Error::new(format!("the draft is written, but needs mending: {error}"))
        })?;
        let (handoffs, judges) = (learnt.handoffs.len(), learnt.judges.len());
        Ok(Draft {
            world,
            mapping,
            questions: files.questions,
            tools: files.summary,
            handoffs,
            judges,
        })
    }
}
