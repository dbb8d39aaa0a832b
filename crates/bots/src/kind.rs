//! The kinds of external bot.

use std::path::{Path, PathBuf};

use rps_lab_core::error::Result;
use rps_lab_core::text::printable;
use rps_lab_files::{absolute, name_of};

use super::{Convention, Interpreter, PythonFormat, Submission};
use crate::os::CommandLine;

/// The bots of the first RoShamBo competition, by the names that OpenSpiel gives them.
#[rustfmt::skip]
pub const RRPS_BOTS: [&str; 43] = [
    "actr_lag2_decay", "adddriftbot2", "addshiftbot3", "antiflatbot", "antirotnbot", "biopic", "boom", "copybot",
    "debruijn81", "driftbot", "flatbot3", "foxtrotbot", "freqbot2", "granite", "greenberg", "halbot", "inocencio",
    "iocainebot", "marble", "markov5", "markovbails", "mixed_strategy", "mod1bot", "multibot", "peterbot",
    "phasenbott", "pibot", "piedra", "predbot", "r226bot", "randbot", "robertot", "rockbot", "rotatebot",
    "russrocker4", "shofar", "sunCrazybot", "sunNervebot", "sweetrock", "switchalot", "switchbot", "textbot",
    "zq_move",
];

/// How many Python host processes are kept running between matches. The least recently used is ended first.
pub const WARM_HOSTS: usize = 32;

#[derive(Debug, Clone)]
pub enum BotKind {
    Command(CommandLine),
    /// The path is absolute.
    Python(PythonFormat, PathBuf),
    /// A Python function, by its name. The path is absolute.
    Function(Convention, String, PathBuf),
    /// The name of an OpenSpiel bot, or a comma-separated list with one name for each match.
    OpenSpiel(String),
}

impl BotKind {
    pub fn python(format: PythonFormat, path: &Path) -> Result<Self> {
        Ok(BotKind::Python(format, absolute(path)?))
    }

    pub fn function(convention: Convention, name: &str, path: &Path) -> Result<Self> {
        Ok(BotKind::Function(convention, name.into(), absolute(path)?))
    }

    pub fn is_kaggle_agent(&self) -> bool {
        matches!(self, BotKind::Python(PythonFormat::Kaggle, _) | BotKind::Function(Convention::Kaggle, ..))
    }

    /// The files that the bot's path or command line names.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            BotKind::Command(command) => {
                let named = command.arguments.iter().map(PathBuf::from).filter(|path| path.is_file());
                named.chain(command.locate()).collect()
            }
            BotKind::Python(_, path) | BotKind::Function(_, _, path) => vec![path.clone()],
            BotKind::OpenSpiel(_) => Vec::new(),
        }
    }

    /// The Python interpreter that runs the bot, or `None` for a command.
    pub fn interpreter(&self) -> Result<Option<&'static Interpreter>> {
        match self {
            BotKind::Command(_) => Ok(None),
            BotKind::Python(PythonFormat::RpsContest, _) => {
                Interpreter::python2()?.map_or_else(Interpreter::python3, Ok).map(Some)
            }
            _ => Interpreter::python3().map(Some),
        }
    }

    /// If the bot is a notebook or an archive, returns its name and its contents.
    pub fn bundle(&self, member: Option<&Path>) -> Result<Option<(String, Submission)>> {
        let BotKind::Python(_, path) = self else { return Ok(None) };
        let name = printable(&name_of(path));
        Submission::is_bundle(path).then(|| Ok((name, Submission::open_member(path, member)?))).transpose()
    }

    /// Without Python 2.7, an rpscontest bot plays on Python 3 only if it would play the same moves there
    /// (`rps_host/portable.py`). Its crash, described by `what`, is then no result, since it may be due to Python 3.
    #[cfg(unix)]
    pub fn check_crash_is_its_own(&self, what: &str) -> Result<()> {
        let BotKind::Python(PythonFormat::RpsContest, path) = self else { return Ok(()) };
        if Interpreter::python2()?.is_some() {
            return Ok(());
        }
        Err(rps_lab_core::error::Error::input(format!(
            "{} is an rpscontest bot, and needs Python 2.7, which was not found. Python 3 cannot stand in for it \
             ({what}). Install Python 2.7, as with `micromamba create -p ./py2 -c conda-forge python=2.7`, and \
             set RPS_PYTHON2=./py2/bin/python",
            printable(&name_of(path))
        )))
    }

    pub fn format(&self) -> String {
        match self {
            BotKind::Command(_) => "line protocol".into(),
            BotKind::Python(format, _) => format.to_string(),
            BotKind::Function(Convention::Exercise, ..) => "function".into(),
            BotKind::Function(Convention::Kaggle, ..) => PythonFormat::Kaggle.to_string(),
            BotKind::Function(Convention::Fcc, ..) => PythonFormat::FreeCodeCamp.to_string(),
            BotKind::Function(Convention::Udacity, ..) => "Udacity".into(),
            BotKind::OpenSpiel(_) => "OpenSpiel".into(),
        }
    }
}
