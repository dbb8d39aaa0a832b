//! Extracts Python files from a Jupyter notebook.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text;
use rps_lab_files::archive::{Files, inner_path};
use rps_lab_files::decode;
use serde::Deserialize;
use serde_json::Value;

use super::interpreter::Interpreter;
use crate::os::{RunOptions, run_once};

/// The cell magics that run the rest of their cell as ordinary code.
const WRAPPING_MAGICS: [&str; 2] = ["%%time", "%%capture"];
/// Where a notebook on Kaggle writes.
const WORKING_FOLDER: &str = "/kaggle/working";

#[derive(Default)]
pub struct Notebook {
    /// The files that the notebook's `%%writefile` cells write.
    pub files: Files,
    /// The files that a later cell overwrites.
    pub rewritten: BTreeSet<PathBuf>,
    /// Its other code cells.
    pub cells: Vec<String>,
}

/// Code cells as one Python file. The other side is `cells.py`.
#[derive(Clone, Default, Deserialize)]
pub struct Script {
    pub script: String,
    /// The magics and shell commands that were not run, though the code may depend on them.
    pub skipped: Vec<String>,
    /// The function that was chosen to play, if it is not simply the last.
    pub agent: Option<String>,
}

impl Script {
    pub fn of(cells: &[String]) -> Result<Self> {
        // Cached, because a run opens the same notebook several times.
        static KNOWN: Mutex<BTreeMap<String, Script>> = Mutex::new(BTreeMap::new());
        let known = || KNOWN.lock();
        let input = serde_json::json!(cells).to_string();
        let key = text::short_hash(&input);
        if let Some(script) = known().get(&key) {
            return Ok(script.clone());
        }
        let mut command = std::process::Command::new(&Interpreter::python3()?.path);
        command.args(["-I", "-S", "-Wignore", "-c", include_str!("cells.py")]);
        let options = RunOptions {
            input: &input,
            most_output: usize::MAX,
            ..RunOptions::within(Duration::from_secs(600))
        };
        let run = run_once(command, options, &Cancel::new())?;
        let script: Self = serde_json::from_str(&run.stdout).map_err(|_| {
            Error::input(format!(
                "its cells cannot be read ({})",
                run.stderr.lines().last().unwrap_or("Python was stopped")
            ))
        })?;
        known().insert(key, script.clone());
        Ok(script)
    }
}

impl Notebook {
    pub fn parse(json: &str) -> Result<Self> {
        let damaged =
            |cause: String| Error::input(format!("it is no Jupyter notebook ({cause}); save it again"));
        let json: Value = serde_json::from_str(json).map_err(|cause| damaged(cause.to_string()))?;
        let cells = json["cells"].as_array();
        let cells = cells.ok_or_else(|| damaged("it lacks the `cells` list of format 4".into()))?;
        let mut notebook = Self::default();
        for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
            let code: String = match &cell["source"] {
                Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
                whole => whole.as_str().unwrap_or("").into(),
            };
            let code = decode(code.as_bytes());
            match WriteFile::parse(&code) {
                Some(cell) => notebook.write(&cell),
                None => notebook.cells.push(code.into()),
            }
        }
        Ok(notebook)
    }

    fn write(&mut self, cell: &WriteFile) {
        let name = cell.file();
        let contents = self.files.entry(name.clone()).or_default();
        if !cell.arguments.iter().any(|word| word == "-a" || word == "--append") && !contents.is_empty() {
            contents.clear();
            self.rewritten.insert(name);
        }
        contents.extend(cell.body.bytes());
        if !cell.body.ends_with('\n') {
            contents.push(b'\n');
        }
    }
}

/// A cell that starts with `%%writefile`.
pub struct WriteFile<'a> {
    arguments: Vec<String>,
    pub body: &'a str,
}

impl<'a> WriteFile<'a> {
    /// Comments and `%%capture` may come first.
    pub fn parse(mut cell: &'a str) -> Option<Self> {
        loop {
            let (line, body) = cell.split_once('\n').unwrap_or((cell, ""));
            let (magic, arguments) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            if ["%%writefile", "%writefile", "%%file"].contains(&magic) {
                return Some(Self { arguments: shlex::split(arguments).unwrap_or_default(), body });
            }
            let may_precede = magic.is_empty() || magic.starts_with('#') || WRAPPING_MAGICS.contains(&magic);
            if !may_precede || body.is_empty() {
                return None;
            }
            cell = body;
        }
    }

    fn file(&self) -> PathBuf {
        let given = self.arguments.iter().rfind(|word| !word.starts_with('-'));
        let given = Path::new(given.map_or("main.py", String::as_str));
        let mut name = inner_path(given.strip_prefix(WORKING_FOLDER).unwrap_or(given))
            .unwrap_or_else(|| given.file_name().unwrap_or("main.py".as_ref()).into());
        // Python code under a name with no extension gets `.py`. An example is `%%writefile {NAME}`, whose
        // real name only a running notebook knows.
        if name.extension().is_none() && self.body.lines().any(|line| line.starts_with("def ")) {
            name.as_mut_os_string().push(".py");
        }
        name
    }
}
