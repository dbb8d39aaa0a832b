//! Finds the players in a folder, and says why the other files there are not players.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rps_lab_bots::{Origin, References, Submission};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::sort::Sort;
use rps_lab_core::text;
use rps_lab_core::text::printable;
use rps_lab_files::class::ParsedName;
use rps_lab_files::{
    FileKind, decode, folder_entries, is_executable, is_java, is_python, name_of, needs_toolchain, read_file,
    stem_of,
};

use super::file;
use super::function::{Functions, may_have_functions};
use super::outlines::Outlines;
use super::player::{Entry, Player};

const PROJECT_FILES: [&str; 7] =
    ["Cargo.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "__init__.py", "setup.py", "conftest.py"];
/// Stems of files that nobody means as an entry.
const PAPERWORK: [&str; 6] = ["readme", "license", "makefile", "requirements", "cargo", "__pycache__"];

enum Role {
    Player,
    /// The function that was asked for, or a broken player if the file lacks it.
    Function(Box<Player>),
    /// Source code that looks like a bot.
    Source,
    /// A helper, a bot's data, a program's source, or paperwork.
    Support,
    /// A file that is not used. The reason is a phrase that follows the file's name.
    Unused(String),
}

/// The players in the folder at `path`. One of them carries the list of unused files. `form` is the folder as
/// it was typed.
pub fn players(form: &str, path: &Path, function: Option<&str>) -> Result<Vec<Player>> {
    let files = folder_entries(path)?;
    let outlines = Outlines::of(files.iter().filter(|path| is_python(path)));
    let folder = Folder::new(&files, &outlines);
    let is_from_students =
        function.is_some() || files.iter().any(|file| ParsedName::of_platform(file).is_some());
    let (mut players, mut unused) = (Vec::new(), Vec::new());
    for entry in files.iter().chain(&other_entries(path)) {
        let name = entry.to_string_lossy();
        let origin = || Origin { needs_sandbox: is_from_students, ..file::origin(entry) };
        let whole_file = || file::player(&name, origin(), &outlines);
        let role = function.and_then(|function| folder.role_with_function(origin(), function));
        match role.unwrap_or_else(|| folder.role(entry)) {
            Role::Function(player) => players.push(*player),
            Role::Player => players.push(whole_file()),
            Role::Source => players.push(Player { entry: Entry::Stray, ..whole_file() }),
            Role::Support => {}
            Role::Unused(why) => unused.push(LeftOut::new(name.into(), format!("it {why}"))),
        }
    }
    if function.is_some() {
        let stems = Vec::from_iter(players.iter().map(|player| player.short_name.clone()));
        let member = |player: Player| {
            let shares_stem = stems.iter().filter(|stem| **stem == player.short_name).count() > 1;
            let name = if shares_stem { name_of(player.form.as_ref()) } else { player.short_name.clone() };
            player.called(&name).one_of(form)
        };
        players = players.into_iter().map(member).collect();
    }
    // A stray source file may be dropped later, so another player carries the list if possible.
    let carrier = players.iter().position(|player| player.entry != Entry::Stray).unwrap_or(0);
    let Some(first) = players.get_mut(carrier) else {
        let line = |file: &LeftOut| format!("\n  {}: {}", printable(&file.name), printable(&file.reason));
        let wanted = function.map(|name| format!("file with a function `{name}`"));
        let wanted = wanted.as_deref().unwrap_or("strategy file (.toml), bot or executable");
        let reasons = String::from_iter(unused.iter().map(line));
        return Err(Error::input(format!("{} holds no {wanted}{reasons}", path.display())));
    };
    first.unused_neighbours = unused;
    Ok(players)
}

/// The paths among `files` that would be entered as players if they were in a folder, except source code that
/// needs a toolchain.
pub fn entries_among<'a>(files: &'a [PathBuf], outlines: &Outlines) -> Vec<&'a Path> {
    let folder = Folder::new(files, outlines);
    files.iter().map(PathBuf::as_path).filter(|path| matches!(folder.role(path), Role::Player)).collect()
}

/// The subfolders and broken symbolic links in `folder`, sorted, without hidden ones.
fn other_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut others: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| !path.is_file()).collect();
    others.order_by(Ord::cmp);
    others
}

struct Folder<'a> {
    files: &'a [PathBuf],
    outlines: &'a Outlines,
    /// The modules that its Python files import.
    imported: HashSet<String>,
    /// Each component of each string in those Python files, since any string may be a path.
    named: HashSet<String>,
    /// The stems of the files that may play without being named one by one.
    entered: HashSet<String>,
}

impl<'a> Folder<'a> {
    fn new(files: &'a [PathBuf], outlines: &'a Outlines) -> Self {
        let sources = Vec::from_iter(
            files.iter().filter(|path| is_python(path)).flat_map(|path| References::read(path)),
        );
        let strings = sources.iter().flat_map(|source| &source.strings);
        Self {
            files,
            outlines,
            imported: sources.iter().flat_map(References::imports).map(String::from).collect(),
            named: strings.flat_map(|string| string.split('/')).map(String::from).collect(),
            entered: files.iter().filter(|path| is_entry(path)).map(|path| stem_of(path)).collect(),
        }
    }

    /// The file's role when `function` was asked for, or `None` if the file keeps its usual role.
    fn role_with_function(&self, origin: Origin, function: &str) -> Option<Role> {
        let path = &origin.main.clone();
        let stem = stem_of(path);
        if !(path.is_file() && may_have_functions(path)) {
            let is_strategy = FileKind::of(path) == FileKind::Strategy;
            let is_its_source = |file: &PathBuf| may_have_functions(file) && stem_of(file) == stem;
            let was_built = is_executable(path) && !is_strategy && self.files.iter().any(is_its_source);
            return was_built.then_some(Role::Support);
        }
        let form = path.to_string_lossy();
        let player =
            Functions::of(path, self.outlines).and_then(|found| found.player(&form, origin, function));
        match player {
            Ok(player) => Some(Role::Function(Box::new(player.called(&stem)))),
            Err(_)
                if is_python(path) && (self.outlines.is_certain(path) || self.imported.contains(&stem)) =>
            {
                None
            }
            Err(_) if is_java(path) || PROJECT_FILES.contains(&name_of(path).as_str()) => None,
            Err(_) if !is_python(path) && file::is_bot_source(path, self.outlines) => Some(Role::Source),
            Err(error) => Some(Role::Function(Box::new(Player::of_form(&form, Err(error)).called(&stem)))),
        }
    }

    /// Whether one of the folder's programs was built from `source`, or is a script that runs it.
    fn has_program_for(&self, source: &Path) -> bool {
        const LONGEST_SCRIPT: u64 = 1 << 16;
        let stem = stem_of(source);
        let mentions_it = |script: &Path| {
            let bytes = read_file(script, LONGEST_SCRIPT).unwrap_or_default();
            let text = decode(&bytes);
            let runs_class = is_java(source) && text.split_whitespace().any(|word| word == stem);
            bytes.starts_with(b"#!") && (runs_class || text.contains(&name_of(source)))
        };
        let mut programs = self.files.iter().filter(|file| is_program(file) && !is_python(file));
        programs.any(|program| stem_of(program) == stem || mentions_it(program))
    }

    fn role_of_source(&self, path: &Path) -> Role {
        if self.has_program_for(path) {
            Role::Support
        } else if file::is_bot_source(path, self.outlines) {
            Role::Source
        } else if let Some(functions) = file::solution(path, self.outlines) {
            let strategies = text::listed(&functions.strategies());
            Role::Unused(format!(
                "is a solution to the exercise, with {strategies}; --function NAME enters one of them"
            ))
        } else {
            Role::Unused(
                "does not look like a line-protocol program; if it is one, name it too, to enter it".into(),
            )
        }
    }

    fn role(&self, path: &Path) -> Role {
        let (name, stem) = (name_of(path), stem_of(path));
        let kind = FileKind::of(path);
        let is_compiled = matches!(kind, FileKind::Source(language) | FileKind::Uncompiled(language) if language.is_compiled());
        let is_source_of_entry = is_compiled && is_executable(&path.with_extension(""));
        let is_used = self.named.contains(&name) || path.is_dir() && self.imported.contains(&name);
        let is_paperwork = PAPERWORK.contains(&stem.to_lowercase().as_str()) || kind == FileKind::SavedRun;
        if PROJECT_FILES.contains(&name.as_str()) {
            Role::Support
        } else if path.is_file() && is_python(path) {
            self.role_of_python(path, &stem)
        } else if is_entry(path) {
            Role::Player
        } else if is_used || is_source_of_entry || is_paperwork {
            Role::Support
        } else if path.is_file() && needs_toolchain(path) {
            self.role_of_source(path)
        } else if path.is_dir() {
            Role::Unused("is a subfolder; add its path to the command to enter its players".into())
        } else if !path.is_file() {
            Role::Unused("is a broken symbolic link, or not a regular file; put the file itself there".into())
        } else if !Submission::is_bundle(path) {
            Role::Unused(file::why_no_player(path))
        } else if self.entered.is_empty() {
            Role::Player
        } else {
            Role::Unused("is a notebook or an archive among other players; name it too, to enter it".into())
        }
    }

    /// The role of a Python file. A file in no known format that is neither imported nor a runner script
    /// counts as a broken player, since it was probably meant as a player.
    fn role_of_python(&self, path: &Path, stem: &str) -> Role {
        match self.outlines.get(path) {
            Ok(outline) if !outline.is_certain && self.imported.contains(stem) => Role::Support,
            Ok(outline) if outline.is_runner && outline.formats.is_empty() => Role::Unused(
                "is in no format, and looks like a script that runs bots; \
                 if it is a bot, `rps check` on it says what it lacks"
                    .into(),
            ),
            Ok(outline) if outline.is_runner && self.imports_neighbour(path) => Role::Unused(
                "only runs a bot that it imports from another file; to enter it, add its path to the command"
                    .into(),
            ),
            _ => Role::Player,
        }
    }

    fn imports_neighbour(&self, path: &Path) -> bool {
        References::read(path)
            .is_ok_and(|source| source.imports().iter().any(|module| self.entered.contains(*module)))
    }
}

fn is_entry(path: &Path) -> bool {
    path.is_file() && matches!(FileKind::of(path), FileKind::Strategy | FileKind::Python) || is_program(path)
}

fn is_program(path: &Path) -> bool {
    is_executable(path) && FileKind::of(path).may_be_executable()
}
