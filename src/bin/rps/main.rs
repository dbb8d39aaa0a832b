//! The `rps` command: a file for each subcommand, and all input from and output to the terminal.
//!
//! The Python package compiles these files as one of its modules, so they import from `super`, not `crate`.

mod analyze;
mod assignment;
mod check;
mod cli;
mod compare;
mod duel;
mod evaluate;
mod evolve;
mod explain;
mod failure;
mod fit;
mod grade;
mod improve;
mod input;
mod journal;
mod judge;
mod list;
mod manual;
mod options;
mod output;
mod play;
mod records;
mod report;
mod terminal;
mod tournament;
mod tune;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};
use failure::{Finding, Outcome};

fn main() -> ExitCode {
    run_with(std::env::args_os()).into()
}

/// Gives the exit status. The first argument is the command's own name.
pub fn run_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(arguments).command;
    terminal::handle_interrupts();
    let outcome = run(command);
    terminal::clear_progress();
    failure::exit_code(outcome)
}

fn run(command: Option<Command>) -> Outcome {
    match command {
        None => output::print(cli::GUIDE).map(|()| Finding::Fine),
        Some(Command::Play(args)) => args.run(),
        Some(Command::List(args)) => args.run(),
        Some(Command::Match(args)) => args.run(),
        Some(Command::Tournament(args)) => args.run(),
        Some(Command::Report(args)) => args.run(),
        Some(Command::Analyze(args)) => args.run(),
        Some(Command::Improve(args)) => args.run(),
        Some(Command::Explain(args)) => args.run(),
        Some(Command::Evolve(args)) => args.run(),
        Some(Command::Fit(args)) => args.run(),
        Some(Command::Check(args)) => args.run(),
        Some(Command::Evaluate(args)) => args.run(),
        Some(Command::Compare(args)) => args.run(),
        Some(Command::Tune(args)) => args.run(),
        Some(Command::Assignment) => assignment::run(),
        Some(Command::Judge(args)) => args.run(),
        Some(Command::Grade(args)) => args.run(),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    }
}
