//! Compiles a source file into a program.

mod sources;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::limits;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{printable, short_hash};
use rps_lab_files::{
    FileKind, Language, Scratch, Toolchain, absolute, check_room, make_executable, name_of, no_room,
    read_file, read_source,
};
use walkdir::{DirEntry, WalkDir};

use super::executable::{BuildOutput, CommandProgram};
use super::origin::Origin;
use super::shortcuts::Shortcuts;
use super::teachers_files::TeachersFiles;
use super::{diagnostics, toolchain};
use crate::os::{Access, CommandLine, Confinement, Ending, RunOptions, RunOutput, run_once};
use crate::toolchain::tool_for;

const LONGEST_BUILD: Duration = Duration::from_secs(120);
/// How many times a build is attempted if the compiler keeps being killed.
const ATTEMPTS: usize = 3;
/// A compiler that prints more than this is stopped. Warnings count too, so the limit is generous.
const MOST_MESSAGE_BYTES: usize = 16 << 20;
/// Flags that make the JVM start quickly, with few threads and a small initial heap.
const JAVA_FLAGS: [&str; 4] = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"];

/// With these flags, a function that ends without a `return` stops the program instead of returning garbage.
const STOP_AT_MISSING_RETURN: [&str; 2] = ["-fsanitize=return", "-fsanitize-undefined-trap-on-error"];

/// Code that is compiled around an entry's file. In Java, `after` is the class `rpslab.Calls`, which runs first.
#[derive(Debug, Clone, Default)]
pub struct Wrapper {
    pub before: String,
    pub after: String,
    /// Further sources to compile with it.
    pub helpers: Vec<PathBuf>,
    /// The text that represents the wrapper in the program's fingerprint.
    pub identity: String,
    /// Whether to remove the entry's `main`, which is not needed and may call functions not yet written.
    pub leaves_out_main: bool,
}

/// Builds an entry. An `ErrorKind::Input` error holds the compiler's message. Any other kind of error is not
/// the entry's fault.
pub fn build(origin: &Origin, run: &RunContext) -> Result<CommandProgram> {
    Build::new(origin, run)?.finish(None)
}

pub fn build_with(origin: &Origin, wrapper: &Wrapper, run: &RunContext) -> Result<CommandProgram> {
    Build::new(origin, run)?.finish(Some(wrapper))
}

/// Like [`build`], but with the [`Shortcuts`] that make a class's programs quicker to build and to grade.
pub fn build_to_grade(
    origin: &Origin,
    wrapper: Option<&Wrapper>,
    run: &RunContext,
) -> Result<CommandProgram> {
    let mut build = Build::new(origin, run)?;
    if !cfg!(browser) {
        build.shortcuts = Shortcuts::of(build.language, &build.main, &build.gcc_flags(wrapper), run);
    }
    let has_shortcuts = !build.shortcuts.arguments.is_empty();
    match build.finish(wrapper) {
        // Build again without the shortcuts, so that they never cause a student's failure or show up in the
        // compiler's message.
        Err(error) if has_shortcuts && error.kind() == ErrorKind::Input => {
            Build::new(origin, run)?.finish(wrapper)
        }
        built => built,
    }
}

struct Build<'a> {
    origin: &'a Origin,
    run: &'a RunContext,
    language: &'static Language,
    main: PathBuf,
    /// The only folder that the compiler can write in.
    folder: Arc<Scratch>,
    /// Whether this builds a known-good program of ours, to test that the compiler works.
    is_control: bool,
    shortcuts: Shortcuts,
}

impl<'a> Build<'a> {
    fn new(origin: &'a Origin, run: &'a RunContext) -> Result<Self> {
        let main = absolute(&origin.main)?;
        let unknown = || Error::input(format!("{} is not in a language rps builds", origin.main.display()));
        let language = FileKind::of(&main).language().ok_or_else(unknown)?;
        let folder = Arc::new(Scratch::new().map_err(no_room)?);
        Ok(Self { origin, run, language, main, folder, is_control: false, shortcuts: Shortcuts::default() })
    }

    fn finish(self, wrapper: Option<&Wrapper>) -> Result<CommandProgram> {
        let name = printable(&name_of(&self.main));
        let mut tool = tool_for(self.language).map_err(|error| error.at(&name))?;
        if !self.language.is_compiled() {
            tool.arguments.push(self.main.clone().into());
            return Ok(CommandProgram::of_command(tool, self.origin.clone()));
        }
        let code = read_source(&self.main).map_err(|error| Error::input(error.to_string()))?;
        let teachers = match self.is_control {
            true => TeachersFiles::default(),
            false => TeachersFiles::of(self.language, wrapper.is_none(), &self.run.settings)?,
        };
        let mut companions = self.companions(&code);
        companions.retain(|file| !teachers.replaces(file));
        let copied = self.copy_as_utf8(&companions).map_err(no_room)?;
        let staged = |file: &PathBuf| if copied.is_empty() { file.clone() } else { self.copy_of(file) };
        let edited = self.edited_copy(&code, wrapper, &teachers).map_err(no_room)?;
        let entry = edited.unwrap_or_else(|| staged(&self.main));
        let source = self.wrap(entry.clone(), wrapper).map_err(no_room)?;
        for file in &teachers.all {
            std::fs::write(self.copy_of(file), read_source(file)?).map_err(no_room)?;
        }
        let mut others = Vec::from_iter(companions.iter().map(staged));
        others.extend(teachers.sources().map(|file| self.copy_of(file)).filter(|copy| *copy != entry));
        others.extend((self.is_java() && wrapper.is_some()).then(|| entry.clone()));
        tool.arguments.extend(self.arguments(&source, &others, wrapper));
        let (sources, warnings) = match self.compile(&tool, [companions, copied, teachers.all].concat()) {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.check_machine()?;
                return Err(error.at(format_args!("{name} does not build")));
            }
            compiled => compiled?,
        };
        let driver = wrapper.map(|_| source).or(teachers.driver);
        let command = self.command(&entry, driver.as_deref()).map_err(|error| error.at(&name))?;
        // What an uninitialised variable holds may depend on how the program was started.
        let is_erratic = |warning: &String| warning.contains("uninitialized") || warning.contains("garbage");
        let can_batch = (self.shortcuts.can_batch || self.is_java() && wrapper.is_some())
            && (wrapper.is_some() || !warnings.iter().any(is_erratic));
        let identity = wrapper.map_or(String::new(), |wrapper| format!("{} ", wrapper.identity));
        let helpers = wrapper.iter().flat_map(|wrapper| &wrapper.helpers).map(|path| path.to_string_lossy());
        let earlier_fingerprint =
            fingerprint(&sources, &(identity.clone() + &Vec::from_iter(helpers).join(" ")))?;
        let fingerprint = fingerprint(&sources, &identity)?;
        let built = BuildOutput {
            folder: self.folder,
            sources,
            warnings,
            fingerprint,
            earlier_fingerprint,
            can_batch,
        };
        Ok(CommandProgram::of_build(command, self.origin.clone(), built))
    }

    /// Called after a build has failed. Returns an error if the machine may be the cause (a full disk or a
    /// broken compiler), so that no student is blamed for it.
    fn check_machine(&self) -> Result<()> {
        if cfg!(browser) {
            return Ok(());
        }
        check_room()?;
        let code = match self.language.toolchain {
            Toolchain::Gcc { language: "c", .. } => "#include <stdio.h>\nint main(void) { return 0; }\n",
            Toolchain::Gcc { .. } => "#include <iostream>\nint main() {}\n",
            Toolchain::Java => "class Control { public static void main(String[] arguments) {} }\n",
            _ if self.language.name == "Rust" => "fn main() {}\n",
            _ => return Ok(()),
        };
        if self.is_control {
            return Ok(());
        }
        let folder = Scratch::new().map_err(no_room)?;
        let file = folder.path().join("control").with_extension(self.main.extension().unwrap_or_default());
        std::fs::write(&file, code).map_err(no_room)?;
        let origin = Origin { is_in_class: self.origin.is_in_class, ..Origin::of_file(&file) };
        Build { is_control: true, ..Build::new(&origin, self.run)? }.finish(None).map_err(|error| {
            let language = self.language.name;
            Error::system(format!("the {language} compiler fails here even on a correct program: {error}"))
        })?;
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

    /// The flags that a precompiled header has to be built with too.
    fn gcc_flags(&self, wrapper: Option<&Wrapper>) -> Vec<&'static str> {
        let is_cpp = matches!(self.language.toolchain, Toolchain::Gcc { language: "c++", .. });
        STOP_AT_MISSING_RETURN.into_iter().filter(|_| wrapper.is_some() && is_cpp).collect()
    }

    /// The compiler's arguments. C and C++ are built without optimisation, as students build them, because a
    /// missing `return` that goes unnoticed there may break an optimised program.
    fn arguments(&self, source: &Path, companions: &[PathBuf], wrapper: Option<&Wrapper>) -> Vec<OsString> {
        let (beside, program) = (self.beside(), self.program());
        // Some flags, and then a path.
        let with =
            |flags: &[&str], path: &Path| Vec::from_iter(flags.iter().map(Into::into).chain([path.into()]));
        match self.language.toolchain {
            Toolchain::Java => [
                JAVA_FLAGS.map(|flag| format!("-J{flag}").into()).into(),
                with(&["-nowarn", "-proc:none", "-encoding", "UTF-8", "-d"], &program),
                with(&["-sourcepath"], beside),
                with(&[], source),
                companions.iter().map(Into::into).collect(),
            ]
            .concat(),
            Toolchain::Gcc { language, .. } => [
                with(&["-Wall", "-Wno-narrowing", "-fmax-errors=5", "-iquote"], beside),
                with(&["-iquote"], self.folder.path()),
                with(&["-o"], &program),
                self.shortcuts.arguments.clone(),
                with(&["-x", language], source),
                companions.iter().map(Into::into).collect(),
                wrapper.iter().flat_map(|wrapper| &wrapper.helpers).map(Into::into).collect(),
                self.gcc_flags(wrapper).into_iter().map(Into::into).collect(),
                vec!["-lm".into()],
            ]
            .concat(),
            _ => vec!["-o".into(), program.into(), source.into()],
        }
    }

    /// Runs the compiler. Returns the entry's source files (those in `known` and those that the compiler
    /// read) and the compiler's warnings.
    fn compile(&self, tool: &CommandLine, known: Vec<PathBuf>) -> Result<(Vec<PathBuf>, Vec<String>)> {
        let folder = self.folder.path();
        let sandbox = self.origin.sandbox(
            &[&known[..], &self.shortcuts.folders].concat(),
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
        let message =
            self.origin.shorten_paths(&output.stdout.replace(&*folder.join("").to_string_lossy(), ""));
        let how = match output.ending {
            Ending::Success => {
                let sources = sources.lock().iter().cloned().collect();
                return Ok((sources, diagnostics::warnings(&message)));
            }
            Ending::TimedOut => {
                return Err(Error::unavailable(format!("the compiler took over {LONGEST_BUILD:?}")));
            }
            Ending::Failure(how) | Ending::Crash(_, how) => format!("the compiler {how}"),
            Ending::Flood => "the compiler failed".into(),
        };
        Err(Error::input(diagnostics::errors(&message).unwrap_or(how)))
    }

    /// The command that runs the built program. In Java, a `driver` class runs in place of the entry, and
    /// gets the name of the entry's class as its argument.
    fn command(&self, entry: &Path, driver: Option<&Path>) -> Result<CommandLine> {
        let program = self.program();
        if !self.is_java() {
            // In a sandbox, the linker cannot set the executable bit itself.
            make_executable(&program)
                .map_err(|cause| Error::input(format!("the compiler made no program ({cause})")))?;
            return Ok(CommandLine { program, arguments: Vec::new() });
        }
        let class = main_class(&program, driver.unwrap_or(entry))
            .ok_or(Error::input("no class in it has a `main` method"))?;
        let mut java = toolchain::find("java")?;
        java.arguments.extend(JAVA_FLAGS.map(OsString::from));
        java.arguments.extend(["-cp".into(), program.into(), class.into()]);
        java.arguments.extend(driver.and(entry.file_stem()).map(Into::into));
        Ok(java)
    }
}

fn fingerprint(sources: &[PathBuf], wrapping: &str) -> Result<String> {
    let mut hashes = vec![short_hash(wrapping)];
    for source in sources {
        hashes.push(short_hash(read_file(source, limits::SOURCE_BYTES)?));
    }
    // Sorted, so that the files' names and places play no part.
    hashes.order_by(Ord::cmp);
    Ok(short_hash(hashes.concat()))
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
