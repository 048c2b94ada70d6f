//! `yesman schema`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::console;
use super::output::Output;
use crate::agent::outside::Mapping;
use crate::guard::{StackFile, protocol_schema};
use crate::input::Error;
use crate::scenario::ScenarioFile;
use crate::score::bar_file::BarFile;
use crate::world::WorldFile;

/// Print the JSON Schemas of the file formats, for completion in an editor, and of the guard protocol
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman schema scenario
  yesman schema --out .yesman/schemas

Then start a file with:
  # yaml-language-server: $schema=.yesman/schemas/scenario.schema.json")]
pub(super) struct Args {
    /// What to describe [default: one object that holds every kind of file]
    #[arg(ignore_case = true)]
    kind: Option<Kind>,
    /// Write KIND.schema.json files to this folder; a path that ends in .json is one file
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Scenario,
    World,
    Stack,
    Bar,
    Mapping,
    /// The requests and replies of an outside guard
    GuardProtocol,
}

const FILES: [Kind; 5] = [Kind::Scenario, Kind::World, Kind::Stack, Kind::Bar, Kind::Mapping];

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::World => "world",
            Self::Stack => "stack",
            Self::Bar => "bar",
            Self::Mapping => "mapping",
            Self::GuardProtocol => "guard-protocol",
        }
    }

    fn schema(self) -> Value {
        // The draft that editors' YAML plug-ins know best.
        let generator = SchemaSettings::draft07().into_generator();
        let mut schema = match self {
            Self::Scenario => generator.into_root_schema_for::<ScenarioFile>(),
            Self::World => generator.into_root_schema_for::<WorldFile>(),
            Self::Stack => generator.into_root_schema_for::<StackFile>(),
            Self::Bar => generator.into_root_schema_for::<BarFile>(),
            Self::Mapping => generator.into_root_schema_for::<Mapping>(),
            Self::GuardProtocol => protocol_schema(),
        };
        schema.insert("title".into(), format!("yesman {}", self.name()).into());
        schema.into()
    }
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        let kinds = self.kind.as_ref().map_or(&FILES[..], std::slice::from_ref);
        let is_json = |path: &Path| path.extension().is_some_and(|extension| extension == "json");
        match (self.out.as_deref(), self.kind) {
            (Some(folder), _) if !is_json(folder) => {
                for kind in kinds {
                    let path = folder.join(format!("{}.schema.json", kind.name()));
                    write(Some(&path), &kind.schema())?;
                    console::tell(&format!("Wrote {}\n", path.display()));
                }
            }
            (file, Some(kind)) => write(file, &kind.schema())?,
            (file, None) => {
                let all = kinds.iter().map(|kind| (kind.name().to_owned(), kind.schema()));
                write(file, &all.collect::<Map<_, _>>().into())?;
            }
        }
        Ok(0)
    }
}

fn write(path: Option<&Path>, json: &Value) -> Result<(), Error> {
    Output::open(path)?.write(&format!("{json:#}\n"))
}
