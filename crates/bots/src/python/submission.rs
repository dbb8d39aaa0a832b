//! A Python bot as it is handed in: a file, a notebook or a Kaggle archive.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::check_no_nul;
use rps_lab_core::{limits, text};
use rps_lab_files::archive::Files;
use rps_lab_files::{FileKind, archive, decode, is_python, read_file, read_source};

use super::notebook::{Notebook, Script, WriteFile};
use super::references::References;

/// Where Kaggle unpacks an archive.
#[cfg(unix)]
pub const KAGGLE_FOLDER: &str = "/kaggle_simulations/agent";
const MAIN_FILES: [&str; 2] = ["main.py", "submission.py"];
const CHOOSE: &str = "give the name main.py to the file that should play";

static DEFINES_AGENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^def +(\w*agent\w* *\(|\w+ *\(\s*obs)").expect("a valid pattern"));
static RUNS_MATCHES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(make|evaluate)\(\s*["']rps["']"#).expect("a valid pattern"));

pub struct Submission {
    files: Files,
    /// The one of `files` that plays.
    main: PathBuf,
    /// Warnings on how it was read, or that Kaggle would reject it. Each is printed after the name of `main`.
    caveats: Vec<String>,
}

impl Submission {
    /// Whether the name is that of a Python file, a notebook or an archive.
    pub fn is_one(path: &Path) -> bool {
        is_python(path) || Self::is_bundle(path)
    }

    /// Whether `path` is a notebook or an archive, either of which can hold several files.
    pub fn is_bundle(path: &Path) -> bool {
        FileKind::of(path) == FileKind::Notebook || Self::is_archive(path)
    }

    /// Whether `path` is one bot's archive. A zip with no `main.py` at the top holds a class's submissions.
    pub fn is_archive(path: &Path) -> bool {
        archive::is_tar(path) || archive::is_zip(path) && archive::zip_holds(path, MAIN_FILES[0])
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::open_member(path, None)
    }

    /// The agents of a notebook that writes several, and calls none of them `main.py` or `submission.py`.
    pub fn agents_in(path: &Path) -> Vec<PathBuf> {
        let read = || Notebook::parse(&read_source(path).ok()?).ok();
        let notebook = (FileKind::of(path) == FileKind::Notebook).then(read).flatten();
        notebook.map(|notebook| candidates(&notebook.files)).filter(|all| all.len() > 1).unwrap_or_default()
    }

    /// Opens a submission. If `member` is given, `path` is a notebook, and `member` names the file in it that
    /// plays.
    pub fn open_member(path: &Path, member: Option<&Path>) -> Result<Self> {
        let opened = if Self::is_archive(path) {
            Self::of_archive(archive::read_whole(path)?)
        } else if Self::is_bundle(path) {
            Notebook::parse(&read_source(path)?)
                .and_then(|notebook| Self::of_notebook(notebook, member, Script::of))
        } else {
            Self::of_files(Files::from([(MAIN_FILES[0].into(), read_file(path, limits::SOURCE_BYTES)?)]))
        };
        let opened = opened.and_then(|opened| check_no_nul(&opened.code()).map(|()| opened));
        opened.map_err(|error| error.at(path.display()))
    }

    fn of_archive(files: Files) -> Result<Self> {
        let is_as_kaggle_wants = files.contains_key(Path::new(MAIN_FILES[0]));
        let mut submission = Self::of_files(without_outer_folders(files))?;
        if !is_as_kaggle_wants {
            submission.check_no_rival()?;
            submission.caveats.push("plays here, but Kaggle wants a main.py at the top of an archive".into());
        }
        Ok(submission)
    }

    /// If the notebook writes no Python file, its code cells are joined to form the bot.
    fn of_notebook(
        notebook: Notebook,
        member: Option<&Path>,
        join: fn(&[String]) -> Result<Script>,
    ) -> Result<Self> {
        let Notebook { mut files, rewritten, cells } = notebook;
        let written = Vec::from_iter(files.keys().filter(|name| is_python(name)).map(|name| shown(name)));
        if let Some(member) = member.filter(|member| !is_python(member) || !files.contains_key(*member)) {
            let (name, hint) =
                (shown(member), text::suggestion(&shown(member), written.iter().map(String::as_str)));
            let all = if written.is_empty() { "no Python file".into() } else { text::listed(&written) };
            return Err(Error::input(format!(
                "it writes no file `{name}`.{hint} Its `%%writefile` cells write {all}"
            )));
        }
        if written.is_empty() {
            let Script { script, skipped, agent } = join(&cells)?;
            if !skipped.is_empty() {
                let skipped = Vec::from_iter(skipped.iter().map(|line| format!("`{}`", text::excerpt(line))));
                return Err(Error::input(format!(
                    "its code may depend on {}, which only Jupyter can run. Write that as plain Python, or start \
                     the agent's cell with `%%writefile main.py`",
                    text::listed(&skipped)
                )));
            }
            let mut caveats = Vec::from_iter(RUNS_MATCHES.is_match(&script).then(|| {
                "is made of all the code cells, even those that play test matches; \
                 start the agent's cell with `%%writefile main.py`"
                    .into()
            }));
            caveats.extend(
                agent.map(|name| format!("plays the function `{name}`, though other definitions follow it")),
            );
            files.insert(MAIN_FILES[0].into(), script.into());
            return Ok(Self { files, main: MAIN_FILES[0].into(), caveats });
        }
        let mut submission = match member {
            Some(member) => Self { main: member.into(), files, caveats: Vec::new() },
            None => Self::of_files(files)
                .and_then(|guess| guess.check_no_rival().and(guess.check_cells(&cells)).map(|()| guess))
                .map_err(|error| error.followed_by(", or choose a file with NOTEBOOK:FILE"))?,
        };
        let edits = skipped_edits(&cells, &submission.main);
        submission.caveats.extend((!edits.is_empty()).then(|| {
            format!(
                "plays as its cell wrote it. Jupyter would also run {}, which may copy or change it",
                text::listed(&edits)
            )
        }));
        if rewritten.contains(&submission.main) {
            submission.caveats.push("is written more than once, and the last version plays".into());
        }
        Ok(submission)
    }

    fn of_files(files: Files) -> Result<Self> {
        Ok(Self { main: main_file(&files)?, files, caveats: Vec::new() })
    }

    /// Refuses to guess, if a notebook's ordinary `cells` may hold the agent that is meant, or may change it.
    fn check_cells(&self, cells: &[String]) -> Result<()> {
        let (main, edits) = (self.main(), skipped_edits(cells, &self.main));
        if !edits.is_empty() {
            return Err(Error::input(format!(
                "only Jupyter can run {}, which may replace or change {main}; write the finished agent with \
                 `%%writefile main.py` and remove that command",
                text::listed(&edits)
            )));
        }
        if !self.has_usual_name() && cells.iter().any(|cell| DEFINES_AGENT.is_match(cell)) {
            return Err(Error::input(format!(
                "either {main} or the agent in an ordinary cell could play; {CHOOSE}"
            )));
        }
        Ok(())
    }

    /// Refuses to guess, if another of its files may be the one that is meant to play.
    fn check_no_rival(&self) -> Result<()> {
        let may_be_meant = |(name, code): &(&PathBuf, &Vec<u8>)| {
            let is_rival = match self.has_usual_name() {
                true => MAIN_FILES.iter().any(|usual| name.as_os_str() == *usual),
                false => is_python(name) && DEFINES_AGENT.is_match(&decode(code)),
            };
            is_rival && **name != self.main
        };
        let others = Vec::from_iter(self.files.iter().filter(may_be_meant).map(|file| shown(file.0)));
        if !others.is_empty() {
            let (main, others) = (self.main(), text::listed(&others));
            return Err(Error::input(format!(
                "either {main} or {others} could play; {CHOOSE}, and remove the other"
            )));
        }
        Ok(())
    }

    fn has_usual_name(&self) -> bool {
        MAIN_FILES.iter().any(|usual| self.main.as_os_str() == *usual)
    }

    /// The name of the file that plays.
    pub fn main(&self) -> String {
        shown(&self.main)
    }

    /// Any warnings for the bot's author about which file plays.
    pub fn caveat(&self) -> Option<String> {
        (!self.caveats.is_empty()).then(|| format!("{} {}", self.main(), self.caveats.join(". It ")))
    }

    /// The code of the file that plays. A `%%writefile` header becomes blank lines, to keep the line numbers.
    pub fn code(&self) -> String {
        let text = decode(&self.files[&self.main]);
        match WriteFile::parse(&text) {
            Some(cell) => "\n".repeat(text[..text.len() - cell.body.len()].lines().count()) + cell.body,
            None => text.into_owned(),
        }
    }

    /// The bytes of the file that plays.
    pub fn bytes(&self) -> &[u8] {
        &self.files[&self.main]
    }

    /// Adds a file, unless it has one of that name.
    pub fn add(&mut self, name: PathBuf, contents: Vec<u8>) {
        self.files.entry(name).or_insert(contents);
    }

    fn others(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().filter(|name| **name != self.main).map(PathBuf::as_path)
    }

    /// The archive that Kaggle takes, with `code` as its `main.py`.
    pub fn packed(&self, code: &[u8]) -> std::io::Result<Vec<u8>> {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        let main = Path::new(MAIN_FILES[0]);
        let others =
            self.others().filter(|name| *name != main).map(|name| (name, self.files[name].as_slice()));
        for (name, contents) in others.chain([(main, code)]) {
            let mut header = tar::Header::new_gnu();
            header.set_size(contents.len() as u64);
            header.set_mode(0o644);
            archive.append_data(&mut header, name, contents)?;
        }
        archive.into_inner()?.finish()
    }

    /// Writes its files into `folder`, and gives the path of the one that plays.
    ///
    /// The path of Kaggle's agent folder is replaced with `.` in the Python files, so that libraries written
    /// in C find the bot's data too.
    #[cfg(unix)]
    pub fn unpack(&self, folder: &Path) -> std::io::Result<PathBuf> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match std::str::from_utf8(contents) {
                Ok(code) if is_python(name) => std::fs::write(path, code.replace(KAGGLE_FOLDER, "."))?,
                _ => std::fs::write(path, contents)?,
            }
        }
        Ok(folder.join(&self.main))
    }
}

/// Strips the leading folders that all the files have in common, as in an archive made of a whole folder.
fn without_outer_folders(files: Files) -> Files {
    let first = files.keys().next().cloned().unwrap_or_default();
    let holds_all = |folder: &&Path| files.keys().all(|name| name.starts_with(folder));
    let outer = first.ancestors().skip(1).find(holds_all).map_or(0, |folder| folder.iter().count());
    files.into_iter().map(|(name, contents)| (name.iter().skip(outer).collect(), contents)).collect()
}

/// The commands in a notebook's ordinary cells that would copy or edit `file`, or write the file that Kaggle takes.
fn skipped_edits(cells: &[String], file: &Path) -> Vec<String> {
    static EDITS: LazyLock<Regex> = LazyLock::new(|| {
        let commands =
            r"^\s*[!%]?(.*(;|&&))?\s*((cp|mv|sed|patch|perl)\s+[^\s=]|(cat|echo|printf|tail|head)\s.*>)";
        Regex::new(&format!(r"{commands}|^[^#]*shutil\.(copy|move)")).expect("a valid pattern")
    });
    let names_it = |line: &&str| {
        let mut words = line.split(|c: char| c.is_whitespace() || "/'\"(),;>".contains(c));
        words.any(|word| file.ends_with(word) && !word.is_empty() || MAIN_FILES.contains(&word))
    };
    let lines =
        cells.iter().flat_map(|cell| cell.lines()).filter(|line| EDITS.is_match(line)).filter(names_it);
    lines.map(|line| format!("`{}`", text::excerpt(line.trim()))).collect()
}

/// The files that could play: `main.py` or `submission.py`, or else each Python file that no other imports.
fn candidates(files: &Files) -> Vec<PathBuf> {
    if let Some(name) = MAIN_FILES.into_iter().find(|name| files.contains_key(Path::new(name))) {
        return vec![name.into()];
    }
    let python = || files.iter().filter(|(name, _)| is_python(name) && name.iter().count() == 1);
    let sources: Vec<References> = python().map(|(_, code)| References::new(&decode(code))).collect();
    let imported: Vec<&str> = sources.iter().flat_map(References::imports).collect();
    let is_imported =
        |name: &Path| imported.iter().any(|module| name.with_extension("") == Path::new(module));
    python().map(|(name, _)| name.clone()).filter(|name| !is_imported(name)).collect()
}

fn main_file(files: &Files) -> Result<PathBuf> {
    match candidates(files).as_slice() {
        [only] => Ok(only.into()),
        [] => Err(Error::input("it holds no main.py; put the agent in a file of that name, at the top")),
        several => {
            let names = Vec::from_iter(several.iter().map(|name| shown(name)));
            Err(Error::input(format!("it holds {}; {CHOOSE}", text::listed(&names))))
        }
    }
}

fn shown(name: &Path) -> String {
    text::excerpt(&name.to_string_lossy())
}

/// For the fuzzer: the names of the files in a notebook or a plain tar, if it has one that plays.
#[cfg(fuzzing)]
pub fn fuzz_submission(bytes: &[u8]) -> Option<Vec<PathBuf>> {
    let submission = match archive::fuzz_tar(bytes) {
        Some(files) => Submission::of_archive(files).ok()?,
        None => Submission::of_notebook(Notebook::parse(&decode(bytes)).ok()?, None, |cells| {
            Ok(Script { script: cells.concat(), ..Script::default() })
        })
        .ok()?,
    };
    std::hint::black_box((submission.code(), submission.caveat()));
    Some(submission.files.into_keys().collect())
}
