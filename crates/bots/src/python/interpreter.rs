//! Finds a working Python interpreter.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};

use crate::os::{Ending, PrivatePaths, RunOptions, Sandbox, check_programs_can_run, on_path, run_once};

/// It skips Python's clean-up, which would take a tenth of its time.
const DESCRIBE_ITSELF: &str = "import os, sys; \
    print(chr(0).join(['%d.%d.%d' % sys.version_info[:3], sys.executable] + sys.path)); \
    sys.stdout.flush(); os._exit(0)";

static PREFERRED: OnceLock<PathBuf> = OnceLock::new();

/// Runs Python 3 bots with this interpreter, in place of the one on `PATH`. `RPS_PYTHON` still comes first.
///
/// Only the first call counts, and only if no bot has been read yet.
pub fn prefer_python(interpreter: impl Into<PathBuf>) {
    PREFERRED.get_or_init(|| interpreter.into());
}

#[derive(Debug, Clone)]
pub struct Interpreter {
    /// The real interpreter, and not a version manager's shim that starts it.
    pub path: PathBuf,
    pub version: String,
    /// Where it looks for modules.
    pub library: Vec<PathBuf>,
}

impl Interpreter {
    pub fn python3() -> Result<&'static Self> {
        static FOUND: OnceLock<Result<Option<Interpreter>>> = OnceLock::new();
        let found =
            FOUND.get_or_init(|| find("RPS_PYTHON", PREFERRED.get(), ["python3", "python"], "3")).as_ref();
        let missing =
            || Error::system("no working Python 3 is on PATH; install one, or name it in RPS_PYTHON");
        found.map_err(Error::clone)?.as_ref().ok_or_else(missing)
    }

    /// Lets a sandboxed program start this interpreter, and import the packages that are installed for it.
    pub fn allow_in(&self, sandbox: &mut Sandbox, private: &PrivatePaths) {
        sandbox.allow_tool(&self.path, private);
        self.library.iter().for_each(|folder| sandbox.allow(folder, private));
    }

    pub fn python2() -> Result<Option<&'static Self>> {
        static FOUND: OnceLock<Result<Option<Interpreter>>> = OnceLock::new();
        let found = FOUND.get_or_init(|| find("RPS_PYTHON2", None, ["python2.7", "python2"], "2.7")).as_ref();
        found.map(Option::as_ref).map_err(Error::clone)
    }
}

fn find(
    variable: &str,
    preferred: Option<&PathBuf>,
    names: [&str; 2],
    version: &str,
) -> Result<Option<Interpreter>> {
    check_programs_can_run()?;
    if cfg!(browser) {
        let pages_own = Interpreter { path: "python".into(), version: version.into(), library: Vec::new() };
        return Ok((version == "3").then_some(pages_own));
    }
    if let Some(chosen) = std::env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
        let wrong = || {
            Error::system(format!(
                "{variable} names {}, which is not a working Python {version}; correct or unset it",
                chosen.display()
            ))
        };
        return probe(Path::new(&chosen), version)?.map(Some).ok_or_else(wrong);
    }
    let installed = names.into_iter().flat_map(|name| on_path(Path::new(name)));
    let candidates = preferred.cloned().into_iter().chain(installed);
    candidates.map(|candidate| probe(&candidate, version)).find_map(Result::transpose).transpose()
}

/// Runs `candidate` to check that it works and has the `wanted` version. A name on `PATH` may be a version
/// manager's shim with no interpreter behind it.
fn probe(candidate: &Path, wanted: &str) -> Result<Option<Interpreter>> {
    let mut command = Command::new(candidate);
    command.args(["-c", DESCRIBE_ITSELF]);
    let run = run_once(command, RunOptions::within(Duration::from_secs(30)), &Cancel::new())?;
    let mut answer = run.stdout.lines().last().unwrap_or("").split('\0');
    let (Some(version), Some(path)) = (answer.next(), answer.next()) else { return Ok(None) };
    let is_suitable = run.ending == Ending::Success && version.starts_with(&format!("{wanted}."));
    let library = answer.filter(|folder| !folder.is_empty()).map(PathBuf::from).collect();
    Ok(is_suitable.then(|| Interpreter { path: path.into(), version: version.into(), library }))
}
