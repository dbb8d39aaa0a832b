//! Finding a Python that really runs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::os::check_programs_can_run;
use crate::os::on_path;
use crate::os::{Ending, run_once};

#[derive(Debug, Clone)]
pub struct Interpreter {
    /// The interpreter itself, behind any shim that chose it.
    pub path: PathBuf,
    pub version: String,
}

impl Interpreter {
    pub fn python3() -> Result<&'static Self> {
        static FOUND: OnceLock<Result<Option<Interpreter>>> = OnceLock::new();
        let found = FOUND.get_or_init(|| find("RPS_PYTHON", ["python3", "python"], "3")).as_ref();
        let missing =
            || Error::system("no working Python 3 is on PATH; install one, or name it in RPS_PYTHON");
        found.map_err(Error::clone)?.as_ref().ok_or_else(missing)
    }

    pub fn python2() -> Result<Option<&'static Self>> {
        static FOUND: OnceLock<Result<Option<Interpreter>>> = OnceLock::new();
        let found = FOUND.get_or_init(|| find("RPS_PYTHON2", ["python2.7", "python2"], "2.7")).as_ref();
        found.map(Option::as_ref).map_err(Error::clone)
    }
}

fn find(variable: &str, names: [&str; 2], version: &str) -> Result<Option<Interpreter>> {
    check_programs_can_run()?;
    if let Some(chosen) = std::env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
        let wrong = || {
            Error::system(format!(
                "{variable} names {}, which is not a working Python {version}; correct or unset it",
                chosen.display()
            ))
        };
        return probe(Path::new(&chosen), version)?.map(Some).ok_or_else(wrong);
    }
    let candidates = names.into_iter().flat_map(|name| on_path(Path::new(name)));
    candidates.map(|candidate| probe(&candidate, version)).find_map(Result::transpose).transpose()
}

/// A name on `PATH` may be a version manager's shim with nothing behind it.
fn probe(candidate: &Path, wanted: &str) -> Result<Option<Interpreter>> {
    let mut command = Command::new(candidate);
    command.args(["-c", "import sys; print('%d.%d.%d %s' % (sys.version_info[:3] + (sys.executable,)))"]);
    let run = run_once(command, "", Duration::from_secs(30), None, &Cancel::new())?;
    let answer = run.stdout.lines().last().and_then(|line| line.split_once(' '));
    let suitable = answer
        .filter(|(version, _)| run.ending == Ending::Success && version.starts_with(&format!("{wanted}.")));
    Ok(suitable.map(|(version, path)| Interpreter { path: path.into(), version: version.into() }))
}
