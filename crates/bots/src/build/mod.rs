//! Compiles a source file into a program.

mod blame;
mod precompiled;
mod recipe;
mod sources;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use blame::blame_for;
use parking_lot::Mutex;
use precompiled::Precompiled;
pub use recipe::{Purpose, Recipe};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::text::printable;
use rps_lab_files::{
    FileKind, Language, Scratch, Toolchain, absolute, make_executable, name_of, no_room, read_source,
};
use walkdir::{DirEntry, WalkDir};

use super::definitions::Definitions;
use super::diagnostics;
use super::executable::{BuildOutput, CommandProgram};
use super::origin::Origin;
use super::teachers_files::TeachersFiles;
use crate::calls::{JavaTools, java_command};
use crate::os::{Access, CommandLine, Confinement, Ending, RunOptions, RunOutput, run_once};
use crate::toolchain::tool_for;

const LONGEST_BUILD: Duration = Duration::from_secs(120);
/// How many times a build is attempted if the compiler keeps being killed.
const ATTEMPTS: usize = 3;
/// A compiler that prints more than this is stopped. Warnings count too, so the limit is generous.
const MOST_MESSAGE_BYTES: usize = 16 << 20;

/// With these flags, a C++ function that ends without a `return` stops the program instead of returning garbage.
const STOP_AT_MISSING_RETURN: [&str; 2] = ["-fsanitize=return", "-fsanitize-undefined-trap-on-error"];
/// With these flags, code that nothing calls may use functions that do not exist.
const DROP_UNUSED_CODE: [&str; 2] =
    ["-ffunction-sections", if cfg!(target_os = "macos") { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" }];
/// What the file's `main` is called where it plays no part.
pub const RENAMED_MAIN: &str = "rps_unused_main";

/// Builds an entry. An `ErrorKind::Input` error holds the compiler's message. Any other kind of error is not
/// the entry's fault.
pub fn build(origin: &Origin, run: &RunContext) -> Result<CommandProgram> {
    build_with(origin, &Recipe::default(), run)
}

pub fn build_with(origin: &Origin, recipe: &Recipe, run: &RunContext) -> Result<CommandProgram> {
    match Build::new(origin, recipe, run)?.finish() {
        Err(error) if error.kind() != ErrorKind::Input || recipe.is_trial => Err(error),
        // Build again the plain way, so that a shortcut never causes a student's failure or words its message.
        Err(_) if recipe.may_take_shortcuts && !rps_lab_files::is_java(&origin.main) => {
            build_with(origin, &Recipe { may_take_shortcuts: false, ..recipe.clone() }, run)
        }
        built => built.map_err(|refusal| blame_for(refusal, origin, run)),
    }
}

struct Build<'a> {
    origin: &'a Origin,
    recipe: &'a Recipe,
    run: &'a RunContext,
    language: &'static Language,
    main: PathBuf,
    /// The only folder that the compiler can write in.
    folder: Arc<Scratch>,
    precompiled: Precompiled,
}

impl<'a> Build<'a> {
    fn new(origin: &'a Origin, recipe: &'a Recipe, run: &'a RunContext) -> Result<Self> {
        let main = absolute(&origin.main)?;
        let unknown = || Error::input(format!("{} is not in a language rps builds", origin.main.display()));
        let language = FileKind::of(&main).language().ok_or_else(unknown)?;
        let folder = Arc::new(Scratch::new().map_err(no_room)?);
        Ok(Self { origin, recipe, run, language, main, folder, precompiled: Precompiled::default() })
    }

    fn finish(mut self) -> Result<CommandProgram> {
        let name = printable(&name_of(&self.main));
        let mut tool = tool_for(self.language).map_err(|error| error.at(&name))?;
        if !self.language.is_compiled() {
            tool.arguments.push(self.main.clone().into());
            return Ok(CommandProgram::of_command(tool, self.origin.clone()));
        }
        let java = self.is_java().then(|| JavaTools::of(self.run)).transpose()?;
        if let Some(java) = &java {
            tool = java.compiler()?;
            self.precompiled.folders.push(java.0.path().into());
        }
        self.precompile()?;
        let code = read_source(&self.main).map_err(|error| Error::input(error.to_string()))?;
        let teachers = TeachersFiles::of(self.language, !self.recipe.leaves_out_main, &self.run.settings)?;
        let leaves_out_main = self.recipe.leaves_out_main || teachers.driver.is_some();
        let mut companions = self.companions(&code);
        companions.retain(|file| !teachers.replaces(file));
        let copied = self.copy_as_utf8(&companions).map_err(no_room)?;
        let staged = |file: &PathBuf| if copied.is_empty() { file.clone() } else { self.copy_of(file) };
        let source = self.wrap(staged(&self.main), leaves_out_main).map_err(no_room)?;
        for file in &teachers.all {
            std::fs::write(self.copy_of(file), read_source(file)?).map_err(no_room)?;
        }
        let mut others = Vec::from_iter(companions.iter().map(staged));
        others.extend(teachers.sources().map(|file| self.copy_of(file)).filter(|copy| *copy != source));
        tool.arguments.extend(self.arguments(&source, &others, leaves_out_main));
        let (sources, message) = self.compile(&tool, [companions, copied, teachers.all].concat())?;
        let command =
            self.command(java.as_ref(), teachers.driver.as_deref()).map_err(|error| error.at(&name))?;
        let mut built =
            BuildOutput::new(self.folder.clone(), sources, &self.recipe.identity, &self.recipe.helpers)?;
        let line_of = |byte: usize| code[..byte].matches('\n').count() + 1;
        let main =
            (!message.is_empty()).then(|| Definitions::of_source(&code, self.is_java()).main).flatten();
        built.warnings =
            diagnostics::warnings(&message, main.map(|main| line_of(main.start)..=line_of(main.end)));
        built.may_lack_return = self.is_instrumented() && diagnostics::warns_of_missing_return(&message);
        built.shared_folder = java.map(|java| java.0);
        Ok(CommandProgram::of_build(command, self.origin.clone(), built))
    }

    fn precompile(&mut self) -> Result<()> {
        let Toolchain::Gcc { language: dialect, .. } = self.language.toolchain else { return Ok(()) };
        if cfg!(browser) {
            // The page shows its compiler only this folder and the build's own.
            self.precompiled.arguments.extend(["--home".into(), self.origin.home.clone().into()]);
            if dialect == "c++" {
                self.precompiled.name_headers(&self.main);
            }
        } else if self.recipe.has_harness() {
            let plays = self.recipe.purpose == Purpose::Play;
            self.precompiled.add_harness(self.language, dialect, plays, self.run)?;
            if self.recipe.may_take_shortcuts && dialect == "c++" && !plays {
                self.precompiled.add_header(self.language, &self.main, &self.checks(), self.run);
                self.precompiled.add_quick_linker(self.language, self.run);
            }
        }
        Ok(())
    }

    fn beside(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    fn is_java(&self) -> bool {
        self.language.toolchain == Toolchain::Java
    }

    fn program(&self) -> PathBuf {
        self.folder.path().join("program")
    }

    /// Whether the harness decides what a C function returns if it ends without a `return`: see `seeding.c`.
    fn is_instrumented(&self) -> bool {
        self.language.name == "C" && self.recipe.around.is_some() && !cfg!(browser)
    }

    /// The flags that catch a missing `return`. A precompiled header has to be built with them too.
    fn checks(&self) -> Vec<&'static str> {
        match self.language.name {
            "C++" if self.recipe.around.is_some() => STOP_AT_MISSING_RETURN.into(),
            _ if self.is_instrumented() => vec!["-finstrument-functions"],
            _ => Vec::new(),
        }
    }

    /// The compiler's arguments. C and C++ are built without optimisation, as students build them, because a
    /// missing `return` that goes unnoticed there may break an optimised program.
    fn arguments(&self, source: &Path, companions: &[PathBuf], leaves_out_main: bool) -> Vec<OsString> {
        let (beside, program) = (self.beside(), self.program());
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(OsString::from));
        // Some flags, and then a path.
        let with = |flags: &[&str], path: &Path| [words(flags), vec![path.into()]].concat();
        let companions = Vec::from_iter(companions.iter().chain(&self.recipe.helpers).map(OsString::from));
        match self.language.toolchain {
            Toolchain::Java => [
                vec![program.into(), beside.into()],
                with(&[if leaves_out_main { "drop-main" } else { "keep-main" }], source),
                companions,
            ]
            .concat(),
            Toolchain::Gcc { language, .. } => {
                let common = [
                    // Warnings cost no marks, even if the teacher's own flags would make errors of them.
                    with(&["-Wall", "-Wno-error", "-Wno-narrowing", "-fmax-errors=5", "-iquote"], beside),
                    with(&["-iquote"], self.folder.path()),
                    with(&["-o"], &program),
                ];
                if self.recipe.purpose == Purpose::Warnings {
                    return [common.concat(), with(&["-O1", "-S", "-x", language], source)].concat();
                }
                [
                    common.concat(),
                    self.precompiled.arguments.clone(),
                    with(&["-x", language], source),
                    companions,
                    words(&self.checks()),
                    words(if leaves_out_main { &DROP_UNUSED_CODE } else { &[] }),
                    words(&["-lm"]),
                ]
                .concat()
            }
            _ => vec!["-o".into(), program.into(), source.into()],
        }
    }

    /// Compiles. Returns the entry's source files (those in `known` and those that the compiler read) and the
    /// compiler's message.
    fn compile(&self, tool: &CommandLine, known: Vec<PathBuf>) -> Result<(Vec<PathBuf>, String)> {
        let (output, sources) = self.run_compiler(tool, known)?;
        let message = output.stdout.replace(&*self.folder.path().join("").to_string_lossy(), "");
        let message = self.origin.shorten_paths(&message).replace(RENAMED_MAIN, "main");
        let how = match output.ending {
            Ending::Success => return Ok((sources, message)),
            Ending::TimedOut => {
                return Err(Error::unavailable(format!("the compiler took over {LONGEST_BUILD:?}")));
            }
            Ending::Failure(how) | Ending::Crash(_, how) => format!("the compiler {how}"),
            Ending::Flood => "the compiler failed".into(),
        };
        let (name, cause) = (printable(&name_of(&self.main)), diagnostics::errors(&message).unwrap_or(how));
        if self.program().join(JavaTools::MISSING_PACKAGE).exists() {
            return Err(Error::unavailable(format!(
                "{name} imports a package that is not installed here: {cause}"
            )));
        }
        Err(Error::input(format!("{name} does not build: {cause}")))
    }

    fn run_compiler(&self, tool: &CommandLine, known: Vec<PathBuf>) -> Result<(RunOutput, Vec<PathBuf>)> {
        let folder = self.folder.path();
        let sandbox = self.origin.sandbox(
            &[&known[..], &self.precompiled.folders].concat(),
            std::slice::from_ref(&tool.program),
            self.run,
        )?;
        let home =
            self.origin.home.canonicalize().map_err(|cause| Error::file("find", &self.origin.home, cause))?;
        let sources = Arc::new(Mutex::new(BTreeSet::from_iter(
            known.iter().chain([&self.main]).flat_map(|path| path.canonicalize()),
        )));
        let (read, scratch) = (sources.clone(), folder.to_owned());
        let access_hook = move |access| {
            let (Access::Read(path) | Access::Execute(path)) = access else { return None };
            let is_source = |real: &PathBuf| {
                real.starts_with(&home) && !real.starts_with(&scratch) && is_source_or_header(real)
            };
            read.lock().extend(path.canonicalize().ok().filter(is_source));
            None
        };
        let attempt = || {
            let mut command = tool.command();
            command.current_dir(folder).env("TMPDIR", folder).env("LC_ALL", "C.UTF-8");
            let options = RunOptions {
                merges_stderr: true,
                most_output: MOST_MESSAGE_BYTES,
                confinement: sandbox.as_ref().map(|sandbox| Confinement { sandbox, folder, is_host: false }),
                access_hook: Some(Arc::new(access_hook.clone())),
                ..RunOptions::within(LONGEST_BUILD)
            };
            run_once(command, options, &self.run.settings.cancel)
        };
        let was_killed = |output: &RunOutput| {
            output.ending.was_killed()
                || output.ending != Ending::Success && diagnostics::was_killed(&output.stdout)
        };
        let mut output = attempt()?;
        for _ in 1..ATTEMPTS {
            if was_killed(&output) {
                output = attempt()?;
            }
        }
        if was_killed(&output) {
            return Err(Error::system(format!(
                "the compiler was killed {ATTEMPTS} times while it built {}. The machine may be short of memory; \
                 close other programs, or use fewer `jobs`",
                printable(&name_of(&self.main))
            ))
            .about("jobs"));
        }
        let sources = sources.lock().iter().cloned().collect();
        Ok((output, sources))
    }

    /// The command that runs the built program. In Java, a `driver` class runs in place of the entry, and
    /// gets the name of the entry's class as its argument.
    fn command(&self, java: Option<&JavaTools>, driver: Option<&Path>) -> Result<CommandLine> {
        let program = self.program();
        let Some(java) = java else {
            // In a sandbox, the linker cannot set the executable bit itself.
            make_executable(&program)
                .map_err(|cause| Error::input(format!("the compiler made no program ({cause})")))?;
            return Ok(CommandLine { program, arguments: Vec::new() });
        };
        if self.recipe.has_harness() {
            return java.harness(&program);
        }
        let classes = read_source(&program.join(JavaTools::CLASS_LIST))?;
        let own = classes.lines().next().and_then(|class| class.rsplit('.').next()).unwrap_or_default();
        let class = main_class(&program, driver.unwrap_or(own.as_ref()))
            .ok_or(Error::input("no class in it has a `main` method"))?;
        let mut command = java_command(&program, &class)?;
        command.arguments.extend(driver.map(|_| own.into()));
        Ok(command)
    }
}

fn is_source_or_header(path: &Path) -> bool {
    let is_installed = path.starts_with("/usr/include") || path.starts_with("/usr/lib");
    !is_installed
        && matches!(
            FileKind::of(path),
            FileKind::Source(_) | FileKind::Header | FileKind::Include | FileKind::Text
        )
}

/// Finds the class that has a `main` method. If several do, the class named after `source` is preferred.
fn main_class(classes: &Path, source: &Path) -> Option<String> {
    const MAIN_SIGNATURE: &[u8] = b"([Ljava/lang/String;)V";
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten().map(DirEntry::into_path);
    let has_main = |file: &PathBuf| {
        std::fs::read(file).is_ok_and(|bytes| memchr::memmem::find(&bytes, MAIN_SIGNATURE).is_some())
    };
    let class = files.filter(has_main).min_by_key(|file| file.file_stem() != source.file_stem())?;
    Some(class.strip_prefix(classes).ok()?.with_extension("").to_str()?.replace('/', "."))
}
