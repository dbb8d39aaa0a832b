//! From the names of programs, folders and classes to the solutions that are graded.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rps_lab_bots::calls::has_harness;
use rps_lab_bots::os::CommandLine;
use rps_lab_bots::{CommandProgram, Origin, build, check_sandbox_works, tool_for};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{listed, printable};
use rps_lab_files::class::{Class, ParsedName};
use rps_lab_files::{
    FileKind, HEADERS, Scratch, archive, code_in, folder_entries, hash_files, is_executable, is_python,
    name_of, needs_toolchain, no_room, read_file, real_path, similar_file,
};
use rps_lab_runs::players::input_files;
use walkdir::WalkDir;

use super::adjustment::Adjustment;
use super::fcc::project::{self, BOT_FILE};
use super::main_file::{NameCounts, ProgramKind};
use crate::file::ExerciseFile;

/// Besides a student's likeliest file, at most this many are tried for functions that it lacks.
const MOST_OTHER_SOURCES: usize = 4;
/// A folder with more files than this is not searched for what a solution in it may use.
const MOST_FILES_HASHED: usize = 2_000;

/// What one student handed in, or one program that was named. See [`Grading::grade`](crate::grade::Grading::grade).
#[derive(Debug, Clone)]
pub struct Solution {
    pub(super) program: String,
    pub(super) student: String,
    pub(super) file: Option<String>,
    pub(super) notes: Vec<String>,
    /// What a platform's download says of it.
    #[doc(hidden)]
    pub label: ParsedName,
    /// The group that handed it in.
    pub(crate) group: Option<String>,
    pub(crate) adjustments: Vec<Adjustment>,
    code: Code,
    /// In a class, the student's other files whose functions can be called, by their names, the likeliest first.
    pub(super) other_sources: Vec<(String, Origin)>,
    /// In a class, the path of each of the student's files by its name in the student's folder.
    handed_in: Option<BTreeMap<String, PathBuf>>,
}

/// The files of a [`Solution`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SourceFiles {
    /// The one of `files` that is the program.
    pub main: String,
    /// The contents of each file, by its path in the student's folder.
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Debug, Clone)]
enum Code {
    File(Origin),
    Command(CommandLine, Origin),
    /// There is no code to run, for this reason.
    Missing(String),
}

impl Solution {
    /// Whose it is.
    pub fn student(&self) -> &str {
        &self.student
    }

    /// The files to build. The error says why there are none, as when a student handed in only a report.
    pub fn source(&self) -> Result<SourceFiles> {
        let (Some(paths), Some(main)) = (&self.handed_in, &self.file) else {
            self.origin()?;
            return Err(Error::system(format!(
                "{} is in no class or submission, so it has no folder of its own",
                self.program
            )));
        };
        let mut files = BTreeMap::new();
        for (name, path) in paths {
            files.insert(name.clone(), read_file(path, limits::ARCHIVE_BYTES)?);
        }
        Ok(SourceFiles { main: main.clone(), files })
    }

    /// What is known of whose it is. Outside a platform's download, that is only the name of a file or a folder.
    pub(crate) fn identity(&self) -> ParsedName {
        let is_labelled = self.label.platform.is_some() || self.label.id.is_some();
        let student = if is_labelled { &self.label.student } else { &self.student };
        ParsedName { student: student.clone(), ..self.label.clone() }
    }

    /// The same work, as that of one member of `group`. With no `label`, it is the member who handed it in.
    pub(crate) fn for_member(&self, group: &str, label: Option<ParsedName>) -> Self {
        let student = label.as_ref().map_or(&self.student, |label| &label.student).clone();
        Self {
            student,
            label: label.unwrap_or(self.label.clone()),
            group: Some(group.into()),
            ..self.clone()
        }
    }

    /// The path of each source file that was handed in, with its name in the student's folder.
    pub(crate) fn source_files(&self) -> Vec<(String, PathBuf)> {
        let mut files = match (&self.handed_in, &self.code) {
            (Some(paths), _) => Vec::from_iter(paths.clone()),
            (None, Code::File(origin)) => vec![(name_of(&origin.main), origin.main.clone())],
            (None, _) => Vec::new(),
        };
        files.retain(|(_, path)| FileKind::of(path).is_code());
        files
    }

    #[cfg(browser)]
    pub(super) fn files_handed_in(&self) -> impl Iterator<Item = &Path> {
        self.handed_in.iter().flat_map(BTreeMap::values).map(PathBuf::as_path)
    }

    fn new(program: String, student: String, code: Code) -> Self {
        Self {
            program,
            student,
            file: None,
            notes: Vec::new(),
            label: ParsedName::default(),
            group: None,
            adjustments: Vec::new(),
            code,
            other_sources: Vec::new(),
            handed_in: None,
        }
    }

    pub(super) fn of_file(path: &Path) -> Self {
        let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into();
        let label = ParsedName::of_platform(path);
        let student = label.as_ref().map_or_else(stem, |label| label.student.clone());
        let code = Code::File(Origin::of_file(path));
        Self { label: label.unwrap_or_default(), ..Self::new(path.display().to_string(), student, code) }
    }

    fn of_command(given: &str) -> Result<Self> {
        let command = CommandLine::parse(given.strip_prefix("cmd:").unwrap_or(given))?;
        let program = command.locate()?;
        let script = command.arguments.iter().map(PathBuf::from).find(|argument| argument.is_file());
        let origin = match script {
            Some(script) => Origin::of_file(&script),
            None if command.program.components().count() > 1 => Origin::of_file(&program),
            // The program was found on PATH. The other files in its folder are unrelated, and must not be
            // symbolically linked into every case's folder, so it gets an empty one.
            None => {
                let empty = Arc::new(Scratch::new().map_err(no_room)?);
                Origin { home: empty.path().into(), keep_alive: Some(empty), ..Origin::of_file(&program) }
            }
        };
        Ok(Self::new(given.into(), given.into(), Code::Command(command, origin)))
    }

    /// Where it is on disk.
    pub(super) fn origin(&self) -> Result<&Origin> {
        match &self.code {
            Code::File(origin) | Code::Command(_, origin) => Ok(origin),
            Code::Missing(reason) => Err(Error::input(reason)),
        }
    }

    /// Where it is, if it is a source file whose functions can be called.
    pub(super) fn callable(&self) -> Option<&Origin> {
        if let Code::File(origin) = &self.code {
            Some(origin).filter(|_| has_harness(&origin.main))
        } else {
            None
        }
    }

    pub(super) fn is_command(&self) -> bool {
        matches!(self.code, Code::Command(..))
    }

    /// A hash of all the files that its mark may depend on. `None` for a command, which may depend on
    /// anything. `private_paths` are the real paths of other students' files, and of the teacher's.
    pub(super) fn fingerprint(&self, private_paths: &BTreeSet<PathBuf>) -> Option<String> {
        let Code::File(origin) = &self.code else { return None };
        if let Some(paths) = &self.handed_in {
            let files = paths.iter().map(|(name, path)| (name.clone(), path.as_path()));
            return Some(format!("{} {}", self.file.as_ref()?, hash_files(files)));
        }
        // A file outside a class may use any code in or below its folder that is not another student's, and any file
        // that it names.
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !name_of(entry.path()).starts_with('.');
        let entries =
            WalkDir::new(real_path(&origin.home)).sort_by_file_name().into_iter().filter_entry(is_visible);
        let mut files =
            Vec::from_iter(entries.flatten().take(MOST_FILES_HASHED).map(|entry| entry.into_path()));
        if files.len() == MOST_FILES_HASHED {
            return None;
        }
        files.retain(|file| FileKind::of(file).is_code() && !private_paths.contains(file));
        files.extend(input_files([origin.main.to_string_lossy()]));
        let hash = hash_files(files.iter().map(|file| (name_of(file), file.as_path())));
        Some(format!("{} {hash}", name_of(&origin.main)))
    }

    pub(super) fn needs_building(&self) -> bool {
        matches!(&self.code, Code::File(origin) if needs_toolchain(&origin.main))
    }

    /// Prepares a solution that has no harness to run as a process. An input error is this solution's fault, and does not stop
    /// the run.
    pub(super) fn prepare(&self, run: &RunContext) -> Result<CommandProgram> {
        let origin = self.origin()?;
        if let Code::Command(command, _) = &self.code {
            return Ok(CommandProgram::of_command(command.clone(), origin.clone()));
        } else if self.needs_building() {
            return build(origin, run);
        }
        // Use the path as it was given, since the program may print it.
        let given = Path::new(&self.program);
        let is_usable = !origin.is_in_class && given.is_file();
        let command = CommandLine::of_file(if is_usable { given } else { &origin.main });
        Ok(CommandProgram::of_command(command, origin.clone()))
    }
}

#[derive(Debug, Default)]
pub struct Solutions {
    is_fcc: bool,
    /// The functions that are called directly, if any are.
    called: Vec<String>,
    pub all: Vec<Solution>,
    /// Each class, as it was given.
    pub classes: Vec<PathBuf>,
    /// What one solution must not read of another.
    pub private_paths: Vec<PathBuf>,
}

impl Solutions {
    /// With no `exercise`, they are for freeCodeCamp's project.
    pub fn new(exercise: Option<&ExerciseFile>) -> Self {
        let Some(exercise) = exercise else { return Self { is_fcc: true, ..Self::default() } };
        let functions = exercise.parts.iter().filter(|part| part.is_function);
        Self {
            called: functions.map(|part| part.name.clone()).collect(),
            private_paths: exercise.files.clone(),
            ..Self::default()
        }
    }

    /// Has each student's file run in a sandbox by default. Where the system has none, one file that was named is
    /// still graded, since it has nobody to be kept apart from.
    pub fn keep_apart(&mut self, is_one_named_file: bool) {
        let needs_sandbox = !is_one_named_file || self.all.len() > 1 || check_sandbox_works().is_ok();
        for solution in &mut self.all {
            if let Code::File(origin) = &mut solution.code {
                origin.needs_sandbox |= needs_sandbox;
            }
        }
    }

    pub fn add(&mut self, given: &str, settings: &Settings) -> Result<()> {
        let path = Path::new(given);
        if self.is_fcc {
            self.add_fcc(path, settings)?;
        } else if let Some(class) = Class::open(path)? {
            self.add_class(path, &class, settings);
        } else if path.is_dir() {
            self.add_folder(path, settings)?;
        } else if path.is_file() {
            let inner = path.with_extension("");
            if let FileKind::Uncompiled(language) = FileKind::of(path) {
                return Err(Error::input(format!(
                    "{given} is {}; compile it, and grade the executable",
                    language.name
                )));
            } else if archive::is_tar(path) || archive::is_unsupported(path) {
                return Err(Error::input(format!("{given} is not a zip; unpack it, and name the folder")));
            } else if FileKind::of(path) == FileKind::Text && (needs_toolchain(&inner) || is_python(&inner)) {
                return Err(Error::input(format!(
                    "{given} was saved as text; rename it to {}",
                    inner.display()
                )));
            } else if !needs_toolchain(path) && !has_harness(path) {
                CommandLine::of_file(path).locate().map_err(|error| error.at(given))?;
            }
            self.all.push(Solution::of_file(path));
        } else if !given.contains([' ', ':'])
            && matches!(FileKind::of(path), FileKind::Source(_) | FileKind::Python | FileKind::Zip)
        {
            return Err(Error::input(format!(
                "there is no file `{}`.{}",
                printable(given),
                similar_file(path)
            )));
        } else {
            self.all.push(Solution::of_command(given).map_err(|error| error.at(given))?);
        }
        Ok(())
    }

    fn add_fcc(&mut self, path: &Path, settings: &Settings) -> Result<()> {
        let files = if path.is_dir() { folder_entries(path)? } else { Vec::new() };
        let mut bots = project::bots_among(&files);
        if bots.first().is_some_and(|first| project::is_called(first, BOT_FILE)) {
            for other in bots.drain(1..) {
                warn_of(
                    other,
                    &format!(
                        "is not graded, because {BOT_FILE} is in the same folder; to grade it, name it too"
                    ),
                    settings,
                );
            }
        } else if let Some(class) = Class::open(path)? {
            let class = if project::is_one_project(&class) { Class::of_one(path)? } else { class };
            self.add_class(path, &class, settings);
            return Ok(());
        } else if path.is_dir() {
            warn_of_folders(path, settings);
            let is_passed_over = |file: &&PathBuf| {
                is_python(file) && !bots.contains(&file.as_path()) && !project::is_given(file)
            };
            for file in files.iter().filter(is_passed_over) {
                warn_of(file, "is not graded, as it defines no `player`", settings);
            }
        } else if path.is_file() && is_python(path) {
            bots.push(path);
        }
        if bots.is_empty() {
            let fault = match (path.is_dir(), path.exists()) {
                (true, _) => "holds no Python file that defines `player`",
                (false, true) => "is not a Python file",
                (false, false) => "does not exist",
            };
            let path = printable(&path.to_string_lossy());
            return Err(Error::input(format!(
                "{path} {fault}; name the project's {BOT_FILE}, or its folder"
            )));
        }
        for bot in bots {
            let mut solution = Solution::of_file(bot);
            // Every project's file has the same name, so its folder says whose it is.
            let folder = bot.parent().and_then(Path::file_name).filter(|_| project::is_called(bot, BOT_FILE));
            solution.student = folder.map_or(solution.student, |name| name.to_string_lossy().into());
            self.all.push(solution);
        }
        Ok(())
    }

    pub fn add_class(&mut self, path: &Path, class: &Class, settings: &Settings) {
        class.summary.iter().for_each(|summary| settings.note(summary));
        for file in &class.left_out {
            settings.warn(&printable(&format!("{} is left out: {}", file.name, file.reason)));
        }
        let name_counts = NameCounts::in_class(class);
        for student in &class.students {
            let inner =
                |file: &Path| file.strip_prefix(&student.folder).unwrap_or(file).display().to_string();
            let programs = if student.problem.is_some() {
                Vec::new()
            } else if self.is_fcc {
                project::bots_among(&student.files)
            } else {
                name_counts.programs_of(student, &self.called)
            };
            let names: Vec<String> = programs.iter().copied().map(inner).collect();
            let mut notes = student.notes.clone();
            if let [chosen, others @ ..] = names.as_slice()
                && !others.is_empty()
            {
                notes.push(format!("there are several programs; {chosen} is graded, not {}", listed(others)));
            }
            notes.iter().for_each(|note| settings.warn(&printable(&format!("{}: {note}", student.name))));
            let code = match (programs.first(), &student.problem) {
                (Some(main), _) => Code::File(Origin::in_class(class, student, main)),
                (None, Some(problem)) => Code::Missing(problem.clone()),
                (None, None) if self.is_fcc => Code::Missing(format!("no {BOT_FILE} was handed in")),
                (None, None) => Code::Missing("no source file or executable was handed in".into()),
            };
            let is_other_source =
                |file: &&Path| has_harness(file) && programs.first() != Some(file) && !self.called.is_empty();
            let others = programs.iter().copied().chain(student.files.iter().map(PathBuf::as_path));
            let mut other_sources = Vec::<(String, Origin)>::new();
            for file in others.filter(is_other_source) {
                if other_sources.len() < MOST_OTHER_SOURCES
                    && other_sources.iter().all(|known| known.0 != inner(file))
                {
                    other_sources.push((inner(file), Origin::in_class(class, student, file)));
                }
            }
            let paths = student.files.iter().map(|file| (inner(file), file.clone())).collect();
            self.all.push(Solution {
                file: names.first().cloned(),
                notes,
                label: student.label.clone(),
                other_sources,
                handed_in: Some(paths),
                ..Solution::new(student.place.clone(), student.name.clone(), code)
            });
        }
        self.classes.push(path.into());
        self.private_paths.extend(class.private_paths());
    }

    fn add_folder(&mut self, folder: &Path, settings: &Settings) -> Result<()> {
        let before = self.all.len();
        let files = folder_entries(folder)?;
        for file in &files {
            let remedy = if FileKind::of(file) == FileKind::Header {
                continue;
            } else if is_part_of_another(file, &files) {
                "it has no `main`, so it is built with the file that includes its header"
            } else if let FileKind::Uncompiled(_) = FileKind::of(file) {
                if is_executable(&file.with_extension("")) {
                    continue;
                }
                "compile it into an executable in the same folder"
            } else if needs_toolchain(file) || is_executable(file) || has_harness(file) {
                self.all.push(Solution::of_file(file));
                continue;
            } else {
                "if it is a solution, give it its language's extension or make it executable with chmod +x"
            };
            warn_of(file, &format!("is not graded; {remedy}"), settings);
        }
        warn_of_folders(folder, settings);
        if self.all.len() == before {
            return Err(Error::input(format!(
                "{} holds no executable, no source file and no student's folder",
                folder.display()
            )));
        }
        Ok(())
    }

    /// If both a source file and its executable were found, keeps only the executable. When functions are
    /// called directly, it keeps only the source file.
    pub fn drop_sources_of_executables(&mut self, settings: &Settings) {
        let loose_file = |solution: &Solution| match &solution.code {
            Code::File(origin) if !origin.is_in_class => Some(origin.main.clone()),
            _ => None,
        };
        let is_compiled = |file: &PathBuf| FileKind::of(file) == FileKind::Binary;
        if !self.called.is_empty() {
            let sources =
                Vec::from_iter(self.all.iter().filter(|one| one.needs_building()).filter_map(loose_file));
            let has_source = |file: &PathBuf| {
                sources.iter().any(|source| source.with_extension("") == file.with_extension(""))
            };
            return self
                .all
                .retain(|one| !loose_file(one).is_some_and(|file| is_compiled(&file) && has_source(&file)));
        }
        let executables = self.all.iter().filter_map(loose_file).filter(is_compiled);
        let by_stem = HashMap::<_, _>::from_iter(executables.map(|file| (file.with_extension(""), file)));
        let saved = |file: &Path| file.metadata().and_then(|about| about.modified()).ok();
        self.all.retain(|solution| {
            let Some(source) = loose_file(solution).filter(|_| solution.needs_building()) else {
                return true;
            };
            let Some(executable) = by_stem.get(&source.with_extension("")) else { return true };
            if saved(&source) > saved(executable) {
                let what = "is newer than its executable, which is graded in its place";
                warn_of(solution.program.as_ref(), what, settings);
            }
            false
        });
    }

    /// Fails if most solutions need a compiler or other tool that is missing. The teacher has to install it,
    /// and students must not lose marks for that.
    pub fn check_tools(&self) -> Result<()> {
        let sources = self.all.iter().filter(|solution| solution.needs_building()).flat_map(Solution::origin);
        let missing = Vec::from_iter(
            sources.filter_map(|origin| tool_for(FileKind::of(&origin.main).language()?).err()),
        );
        match missing.first() {
            Some(error) if 2 * missing.len() > self.all.len() && !cfg!(browser) => {
                Err(error.clone().at("cannot grade"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `file` is like a `rules.cpp`, whose `rules.h` another of the `files` includes.
fn is_part_of_another(file: &Path, files: &[PathBuf]) -> bool {
    let mut headers =
        HEADERS.iter().map(|extension| file.with_extension(extension)).filter(|header| header.is_file());
    let is_included = |header: PathBuf| {
        let mut others =
            files.iter().filter(|other| *other != file && FileKind::of(other) == FileKind::of(file));
        others.any(|other| code_in(other).contains(&format!("\"{}\"", name_of(&header))))
    };
    ProgramKind::of(file) == Some(ProgramKind::PartSource) && headers.any(is_included)
}

fn warn_of(path: &Path, what: &str, settings: &Settings) {
    settings.warn(&format!("{} {what}", printable(&path.to_string_lossy())));
}

fn warn_of_folders(folder: &Path, settings: &Settings) {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
    let entries = entries.into_iter().flatten().map(|entry| entry.into_path());
    for inner in entries.filter(|path| path.is_dir() && !name_of(path).starts_with(['.', '_'])) {
        warn_of(&inner, "is not graded, because it is a subfolder; to grade it, name it too", settings);
    }
}
