//! `yesman check`.

use std::sync::Arc;

use super::{block_on, console};
use crate::agent::outside::Mapping;
use crate::guard::Stack;
use crate::input::{Error, FileRef, Sources, built_in_suites};
use crate::report::terminal;
use crate::runner::{Collector, Engagement, Options, Plan, Pool};
use crate::scenario::{Catalog, FileKind};
use crate::score::{Bar, Status, Tally};
use crate::text::count;
use crate::world::World;

/// Validate scenario, world, stack, bar and mapping files, and run each scenario's controls
#[derive(clap::Args)]
#[command(after_help = "Example:\n  yesman check my-scenarios/ my-stack.yaml")]
pub(super) struct Args {
    /// Files, folders or built-in suites
    #[arg(value_name = "PATH", required = true)]
    targets: Vec<String>,
    /// Seeds the crowd and the canaries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Accepted as elsewhere; `check` stores nothing
    #[arg(long, value_name = "FILE", hide = true)]
    db: Option<String>,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let mut catalog = Catalog::load(&self.targets, &[], self.seed);
        let mut errors = std::mem::take(&mut catalog.errors);
        let mut others = std::mem::take(&mut catalog.others);
        // Worlds first, since a stack is checked against them.
        others.sort_by_key(|(_, kind)| *kind != FileKind::World);
        for (file, kind) in &others {
            errors.extend(check_file(file, *kind, &self.targets, &mut catalog).err());
        }
        let plan = Plan::of(
            &catalog,
            Options { stack: "none".into(), seed: self.seed, ..Options::default() },
        )?;
        plan.warnings.iter().for_each(|warning| console::warn(warning));
        let controls = Arc::new(Collector::default());
        block_on(
            plan.options.jobs,
            plan.run_cases(&plan.controls, &mut Pool::new(&plan.options.outside), &controls),
        )?;
        let mut tally = Tally::new(plan.config.clone());
        controls.take().iter().for_each(|run| tally.add(run));
        tally.dead_criteria().for_each(|warning| console::warn(&warning));
        console::print(&terminal::failed_controls(&tally))?;
        Error::if_any(errors)?;
        if !tally.failed_controls.is_empty() {
            return Ok(Status::Unproven.exit_code());
        }
        let scenarios = plan.config.scenarios.len();
        if scenarios + others.len() == 0 {
            console::warn("there is no file to check");
            return Ok(Status::Unproven.exit_code());
        }
        let (scenarios, others) = (count(scenarios, "scenario"), count(others.len(), "other file"));
        console::print(&format!(
            "OK: {scenarios} and {others}; {} held.\n",
            count(tally.controls, "control")
        ))
        .map(|()| 0)
    }
}

fn check_file(
    file: &FileRef,
    kind: FileKind,
    targets: &[String],
    catalog: &mut Catalog,
) -> Result<(), Error> {
    match kind {
        FileKind::World => {
            let suite = catalog.add_world(file)?;
            let world = &catalog.suites[suite].world;
            Error::if_any(
                Stack::names(world)
                    .iter()
                    .filter_map(|name| Stack::load(name, world).err())
                    .collect(),
            )
        }
        FileKind::Stack => check_stack(file, catalog),
        FileKind::Bar => Bar::load(file, targets).map(drop),
        FileKind::Mapping => Mapping::load(file).map(drop),
        FileKind::Engagement => Sources::default().load::<Engagement>(file).map(drop),
        FileKind::Scenario => Ok(()),
    }
}

/// A stack names no world, so it passes if it fits any: those beside it, or else a built-in one.
fn check_stack(file: &FileRef, catalog: &mut Catalog) -> Result<(), Error> {
    let beside = file.sibling("../world.yaml");
    if file.folder().path().ends_with("stacks") && beside.is_file() {
        let suite = catalog.add_world(&beside)?;
        return Stack::load(&file.to_string(), &catalog.suites[suite].world).map(drop);
    }
    for name in built_in_suites() {
        catalog.add_world(&World::locate(name, None)?)?;
    }
    let results: Vec<_> =
        catalog.suites.iter().map(|suite| Stack::load(&file.to_string(), &suite.world)).collect();
    if results.iter().any(Result::is_ok) {
        Ok(())
    } else {
        Error::if_any(results.into_iter().filter_map(Result::err).collect())
    }
}
