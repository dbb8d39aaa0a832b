//! Finds what Python files define, using Python's own parser. None of their code is run.
//!
//! The other side is the package in `outline/`.

use std::path::Path;

use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::text::{listed, printable};
use rps_lab_files::{Scratch, is_executable, no_room};
use serde::Deserialize;

use super::format::{Convention, PythonFormat};
use super::interpreter::Interpreter;
use super::submission::Submission;
use crate::os::{Ending, RunOptions, run_once};

#[derive(Debug, Clone, Deserialize)]
pub struct Outline {
    /// The formats that the file fits.
    pub formats: Vec<PythonFormat>,
    /// Whether it uses a format's own names, rather than just having a function of the right shape.
    pub is_certain: bool,
    /// Whether it is a script that runs or tests bots.
    pub is_runner: bool,
    pub is_openspiel: bool,
    /// The file's first syntax error, if any.
    pub mistake: Option<String>,
    /// Each function, and how it would be called, if it could be a player.
    pub functions: Vec<(String, Option<Convention>)>,
}

impl Outline {
    /// Returns an outline for each file, from a single run of Python.
    pub fn of_each(paths: &[&Path]) -> Vec<Result<Self>> {
        Self::of_members(&Vec::from_iter(paths.iter().map(|&path| (path, None))))
    }

    /// Like `of_each`, but a notebook's path may come with the name of the file in it to outline.
    pub fn of_members(paths: &[(&Path, Option<&Path>)]) -> Vec<Result<Self>> {
        let request = |&(path, member): &(&Path, Option<&Path>)| {
            let code = Submission::open_member(path, member)?.code();
            let is_program = is_executable(path) && code.starts_with("#!");
            Ok(serde_json::json!([code, is_program]).to_string() + "\n")
        };
        let requests: Vec<Result<String>> = paths.iter().map(request).collect();
        let lines: String = requests.iter().flatten().map(String::as_str).collect();
        let answers = if lines.is_empty() { Ok(String::new()) } else { ask_python(&lines) };
        let mut answers = answers.as_deref().map(str::lines);
        let outline = |((path, _), request): (&(&Path, _), Result<String>)| {
            request?;
            let place = format!("cannot tell the format of {}", path.display());
            let placed = |error: &mut &Error| {
                if error.kind() == ErrorKind::Unavailable { error.clone() } else { error.clone().at(&place) }
            };
            let answer = answers.as_mut().map_err(placed)?.next();
            serde_json::from_str(answer.unwrap_or(""))
                .map_err(|cause| Error::system(format!("{place}: {cause}")))
        };
        paths.iter().zip(requests).map(outline).collect()
    }

    /// The one format of the file at `path`, or an error that says how to choose.
    pub fn format(&self, path: &Path) -> Result<PythonFormat> {
        let path = path.display();
        let reason = match (self.formats.as_slice(), &self.mistake) {
            ([only], _) => return Ok(*only),
            ([], _) if self.is_openspiel => {
                return Err(Error::input(format!(
                    "{path} is an OpenSpiel agent, but only the 43 RoShamBo bots (`@rrps`) in OpenSpiel run \
                     unchanged. Add a function `agent(observation, configuration)` at the end of the file \
                     that returns your agent's move, or make the file use the line protocol"
                )));
            }
            ([], Some(mistake)) => format!("it has a syntax error ({})", printable(mistake)),
            ([], None) => "it is in no format, as it has no Kaggle agent, no freeCodeCamp `player` and no \
                           rpscontest `output`"
                .into(),
            (several, _) => {
                format!("it fits both {}", listed(&Vec::from_iter(several.iter().map(|f| f.to_string()))))
            }
        };
        Err(Error::input(format!(
            "cannot tell the format of {path}: {reason}. Write kaggle:{path}, rpscontest:{path} or fcc:{path}; \
             for the line protocol, \"cmd:python3 {path}\""
        )))
    }
}

fn ask_python(requests: &str) -> Result<String> {
    const SOURCES: [(&str, &str); 4] = [
        ("__init__.py", include_str!("outline/__init__.py")),
        ("definitions.py", include_str!("outline/definitions.py")),
        ("formats.py", include_str!("outline/formats.py")),
        ("parsing.py", include_str!("outline/parsing.py")),
    ];
    // An orderly exit would spend a sixth of the run on freeing objects.
    const MAIN: &str = "import os, sys; sys.path[0] = sys.argv[1]; sys.setrecursionlimit(3000); \
                        from outline import formats; formats.main(*sys.argv[2:]); os._exit(0)";
    const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(600);

    let python =
        Interpreter::python3().or_else(|missing| Interpreter::python2().ok().flatten().ok_or(missing))?;
    if cfg!(browser) {
        let mut command = std::process::Command::new(&python.path);
        command.arg("--outline");
        let options =
            RunOptions { input: requests, most_output: usize::MAX, ..RunOptions::within(LONGEST_WAIT) };
        return Ok(run_once(command, options, &rps_lab_core::cancel::Cancel::new())?.stdout);
    }
    let scratch = Scratch::new().map_err(no_room)?;
    let [package, sources, outlines] =
        ["outline", "sources", "outlines"].map(|name| scratch.path().join(name));
    std::fs::create_dir(&package).map_err(no_room)?;
    for (name, source) in SOURCES {
        std::fs::write(package.join(name), source).map_err(no_room)?;
    }
    std::fs::write(&sources, requests).map_err(no_room)?;
    let mut command = std::process::Command::new(&python.path);
    command.args(["-B", "-S", "-Wignore", "-c", MAIN]).arg(scratch.path()).arg(sources).arg(&outlines);
    command.env_remove("PYTHONPATH").env_remove("PYTHONSAFEPATH");
    let run = run_once(command, RunOptions::within(LONGEST_WAIT), &rps_lab_core::cancel::Cancel::new())?;
    if run.ending != Ending::Success {
        return Err(Error::system(format!(
            "{} failed to parse it ({}); state the format, as in kaggle:FILE",
            python.path.display(),
            run.stderr.lines().last().unwrap_or("it was stopped")
        )));
    }
    std::fs::read_to_string(outlines).map_err(no_room)
}

#[cfg(all(test, unix))]
mod tests {
    use super::PythonFormat::*;
    use super::*;

    #[test]
    fn a_format_is_told_from_what_the_file_defines() {
        let kaggle = [
            "def go(o, c):\n  return o['lastOpponentAction']",
            "def my_agent(a):\n  output = 1\n  return output",
            "def f(a, b):\n  return 0",
            "def f(a, b): pass",
            "def f(a, b): return a\ndef go(o): return f(1, 2)",
            "def f(o: dict,\n  c: dict) -> int: return 1",
            "def f(o, c, warm=3): return 1",
            "def f(o): return o.step % 3",
            "go = lambda o, c: 1",
            "try:\n  def f(o, c): return 1\nfinally: pass",
            "def make(n):\n  def f(o, c): return n\n  return f\ngo = make(1)",
            "class A:\n  def act(s, o, c): return 1\ngo = A().act",
            "class A:\n  def __call__(s, o, c): return 1\nclass B(A): pass\ngo = B()",
            "def player(observation, configuration):\n  return 0",
            "class A:\n  def __call__(s, o, c): return o.lastOpponentAction\nplayer = A()",
            "output = 0\ndef agent(obs, conf):\n  return output",
            "input = output = ''\ndef go(o, c):\n  global input\n  input = o.lastOpponentAction\n  return input",
            "def agent(obs, conf):\n  return (1 +",
        ];
        let contest = [
            "output = 'R'",
            "if not input: output = 'R'\nelse:\n\tprint 'x'\n        output = input",
            "try: n = 010 <> `1L`\nexcept E, e: raise E, ur'#('\nf = lambda (a, b): a\nif input: print >>f, 1; output = 'R'",
            "def agent(a, b):\n  return a\nlast, output = input, agent('R', 1)",
            "def go():\n  global output\n  output = input or 'R'\ngo()",
        ];
        let fcc = [
            "def player(prev_play, history=[]):\n  output = 'R'\n  return output",
            "\"\"\"def agent(obs):\noutput = input\"\"\"\n# lastOpponentAction\ndef player(prev: str) -> str: pass",
            "output = 'R'\ndef player(input): return input or output",
            "from mine import player",
        ];
        let doubtful = [
            "",
            "x = 1",
            "\0(",
            "def agent(o, c): pass\ndef player(p): pass",
            "while 1:\n  output = 'R'\n  input()",
            "def pair(a, b): return a, b\ndef main(argv): print(argv)",
            "import pyspiel\nclass B(pyspiel.Bot): pass\ndef make_agent(seat): return B()",
        ];
        let groups: [(&[&str], _); 4] = [
            (&kaggle, Some(Kaggle)),
            (&contest, Some(RpsContest)),
            (&fcc, Some(FreeCodeCamp)),
            (&doubtful, None),
        ];
        for (texts, expected) in groups {
            let requests =
                String::from_iter(texts.iter().map(|text| format!("{}\n", serde_json::json!([text, false]))));
            let answers = ask_python(&requests).unwrap();
            assert_eq!(answers.lines().count(), texts.len());
            for (text, answer) in texts.iter().zip(answers.lines()) {
                let outline: Outline = serde_json::from_str(answer).unwrap();
                assert_eq!(outline.format(Path::new("bot.py")).ok(), expected, "{text}");
            }
        }
    }
}
