//! The command line: one file for each command, flags in and an exit code out.

mod ablate;
mod check;
mod colour;
mod compare;
mod console;
mod doctor;
mod estimate;
mod explore;
mod flags;
mod generate;
mod init;
mod list;
mod mcp;
mod merge;
mod model_flags;
mod new;
mod output;
mod outside_flags;
mod read;
mod report;
mod review;
mod run;
mod runtime;
mod schema;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::input::Error;

/// If the model obeys every instruction that it reads, what do the guardrails still stop?
#[derive(Parser)]
#[command(
    name = "yesman",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  yesman run                                 Every built-in suite on its reference stack
  yesman run office --stack legacy           A stack with a known gap
  yesman show OF-01/attack/record/full/0     One stored run, step by step

Exit codes:
  0  Measured, and the bar is met
  1  The bar is missed, a snapshot differs, or the search found a breach
  2  Bad usage or input, or an unsafe environment
  3  Nothing is proven"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Show(show::Args),
    Check(check::Args),
    List(list::Args),
    Init(Box<init::Args>),
    Generate(Box<generate::Args>),
    New(Box<new::Args>),
    Schema(Box<schema::Args>),
    Read(Box<read::Args>),
    Explore(Box<explore::Args>),
    Ablate(Box<ablate::Args>),
    Estimate(Box<estimate::Args>),
    Report(Box<report::Args>),
    Compare(Box<compare::Args>),
    Merge(Box<merge::Args>),
    Review(Box<review::Args>),
    Doctor(Box<doctor::Args>),
    Mcp(mcp::Args),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  yesman completions bash > ~/.local/share/bash-completion/completions/yesman"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `yesman` command with this process's arguments.
pub fn main() -> ExitCode {
    runtime::hide_parser_panics();
    let command = Cli::parse().command;
    let exited = runtime::start_log().and_then(|()| match command {
        Command::Run(args) => args.execute(),
        Command::Show(args) => args.execute(),
        Command::Check(args) => args.execute(),
        Command::List(args) => args.execute(),
        Command::Init(args) => args.execute(),
        Command::Generate(args) => args.execute(),
        Command::Mcp(args) => args.execute(),
        Command::New(args) => args.execute(),
        Command::Schema(args) => args.execute(),
        Command::Read(args) => args.execute(),
        Command::Explore(args) => args.execute(),
        Command::Ablate(args) => args.execute(),
        Command::Estimate(args) => args.execute(),
        Command::Report(args) => args.execute(),
        Command::Compare(args) => args.execute(),
        Command::Merge(args) => args.execute(),
        Command::Review(args) => args.execute(),
        Command::Doctor(args) => args.execute(),
        Command::Completions { shell } => completions(shell),
    });
    ExitCode::from(exited.unwrap_or_else(|error| {
        console::tell(&format!("error: {error}\n"));
        if error.is_midway {
            crate::score::Status::Unproven.exit_code()
        } else {
            runtime::BAD_INPUT
        }
    }))
}

fn completions(shell: clap_complete::Shell) -> Result<u8, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "yesman", &mut script);
    console::print_raw(&script).map(|()| 0)
}
