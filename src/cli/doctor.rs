//! `yesman doctor`.

use super::console;
use super::flags::{SelectionFlags, StackFlags};
use super::model_flags::ModelFlags;
use super::runtime::{BAD_INPUT, block_on};
use crate::harness::Harness;
use crate::harness::doctor::{Diagnosis, Line, examine};
use crate::input::Error;
use crate::score::Status;
use crate::seal::probe;

/// Check the seal, and the wiring of a model, guard or agent
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  yesman doctor                                      The seal, from inside
  yesman doctor --model openai:NAME                  A real model, with one call
  yesman doctor --stack my-stack.yaml                Your guards, on one scenario
  yesman doctor support --agent 'python3 agent.py'   Your agent, on every scenario of a suite")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    stack: StackFlags,
    #[command(flatten)]
    models: ModelFlags,
    /// Be the probe inside the seal
    #[arg(long, hide = true)]
    inside: bool,
}

impl Args {
    pub fn execute(self) -> Result<u8, Error> {
        if self.inside {
            return probe::answer_from_inside()
                .map(|()| 0)
                .map_err(|error| Error::new(error.to_string()));
        }
        let harness = self.models.apply(self.stack.apply(self.selection.apply(Harness::new())));
        let program = std::env::current_exe()
            .map_err(|error| Error::new(format!("cannot find yesman's own program: {error}")))?;
        let probe = [&program.to_string_lossy(), "doctor", "--inside"].map(String::from);
        Ok(match block_on(1, examine(&harness, &probe, &print))? {
            Diagnosis::Sound => Status::Met.exit_code(),
            Diagnosis::Miswired => Status::Unproven.exit_code(),
            Diagnosis::Unsafe => BAD_INPUT,
        })
    }
}

fn print(line: Line) -> Result<(), Error> {
    let (label, text) = match line {
        Line::Heading(text) => return console::print(&format!("{text}\n")),
        Line::Warning(text) => {
            console::warn(&text);
            return Ok(());
        }
        Line::Passed(text) => ("ok", text),
        Line::Failed(text) => ("FAILED", text),
    };
    console::print(&format!("  {label:6}  {}\n", text.replace('\n', "\n          ")))
}
