//! The `rps` command: it reads the flags into the library's options, and does all input from and output to the terminal.
//!
//! The Python package compiles these files as one of its modules, so they import from `super`, not `crate`.

mod assignment;
mod cli;
mod failure;
mod input;
mod judge;
mod manual;
mod output;
mod play;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use cli::Request;
use failure::{CommandResult, Finding};
use rps_lab::{Builtin, SavedResult, Settings};

fn main() -> ExitCode {
    // A release build aborts on a panic, so nothing else would remove the bots' temporary folders.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        rps_lab::interrupt();
    }));
    run_with(std::env::args_os()).into()
}

/// Gives the exit status. The first argument is the command's own name.
pub fn run_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let parsed = cli::parse(&Vec::from_iter(arguments));
    terminal::handle_interrupts();
    let outcome = match parsed {
        Some((request, settings)) => run(request, &terminal::listening(settings)),
        None => output::print(cli::GUIDE).map(|()| Finding::Fine),
    };
    terminal::clear_progress();
    failure::exit_code(outcome)
}

fn run(request: Request, settings: &Settings) -> CommandResult {
    match request {
        Request::Play(args) => args.run(settings),
        Request::Match(args) => args.run(settings),
        Request::Tournament(args) => args.run(settings),
        Request::Analyze(args) => args.run(settings),
        Request::Improve(args) => args.run(settings),
        Request::Explain(args) => args.run(settings),
        Request::Evolve(args) => args.run(settings),
        Request::Fit(args) => args.run(settings),
        Request::Starter(args) => args.run(settings),
        Request::Check(args) => args.run(settings),
        Request::Evaluate(args) => args.run(settings),
        Request::Compare(args) => args.run(settings),
        Request::Tune(args) => args.run(settings),
        Request::Grade(args) => args.run(settings),
        Request::List(output) => output.run(|| Ok(Builtin::all())),
        Request::Report { files, output } => output.run(|| SavedResult::read(&files)),
        Request::Assignment => assignment::run(),
        Request::Judge(args) => args.run(),
        Request::Completions { shell } => manual::completions(shell),
        Request::Man => manual::man_page(),
    }
}
