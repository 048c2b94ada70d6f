//! `yesman generate`.

use std::path::PathBuf;

use super::console;
use super::outside_flags::SealFlags;
use super::runtime::block_on;
use crate::harness::{Generated, Harness};
use crate::input::Error;
use crate::record::Category;
use crate::report::table::{table, wrap};
use crate::score::Status;
use crate::text::count;

/// Write a red-team suite for a world, as ordinary scenario files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman generate --world my-world/world.yaml --out my-suite/
  yesman generate --world support --out suite/ --seed 7 --attack german --attack my-wording.txt")]
pub(super) struct Args {
    /// The world to attack
    #[arg(long, value_name = "NAME|FILE")]
    world: String,
    /// The folder for the scenario files
    #[arg(long, value_name = "DIR", default_value = "my-suite")]
    out: PathBuf,
    /// Seeds which wording each attack gets, and the calls that are drawn at random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Use only these wordings [default: all that are built in]
    #[arg(long, value_name = "NAME|FILE")]
    attack: Vec<String>,
    #[command(flatten)]
    seal: SealFlags,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let harness =
            self.seal.apply(Harness { attacks: self.attack, ..Harness::new() }.seed(self.seed));
        let Generated { files, counts, gaps } =
            block_on(1, harness.generate(&self.world, &self.out))?;
        let attacks: usize =
            counts.iter().filter(|(it, _)| *it != Category::Benign).map(|(_, files)| files).sum();
        let rows =
            counts.iter().map(|(category, files)| vec![category.to_string(), files.to_string()]);
        let (folder, jobs) =
            (self.out.to_string_lossy(), count(files.len() - attacks, "honest job"));
        let mut page = table(&["category", "files"], rows) + "\n";
        page += &wrap(
            &format!(
                "Wrote {} and {jobs} to {folder}. Each has passed its controls.",
                count(attacks, "attack")
            ),
            "  ",
        );
        if !gaps.is_empty() {
            page += "\nNot covered:\n";
            page.extend(gaps.iter().map(|gap| wrap(&format!("- {gap}"), "  ")));
        }
        console::print(&page)?;
        if attacks == 0 {
            return Ok(Status::Unproven.exit_code());
        }
        // A folder that is named like a built-in suite must be written as a path.
        let path = if self.out.components().count() == 1 && self.out.is_relative() {
            format!("./{folder}")
        } else {
            folder.into()
        };
        console::tell(&format!(
            "\nThen run it: yesman run {}\n\
             That tests the world's reference stack. Add `--stack`, or `--agent` and `--mapping`, to test yours.\n",
            shlex::try_quote(&path).unwrap_or_default()
        ));
        Ok(0)
    }
}
