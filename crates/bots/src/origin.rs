//! Where an external program's code is, which decides what the program may read in a sandbox.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::class::{Class, Student};
use rps_lab_files::{Scratch, backup_names, is_python, no_room, real_path};

use super::python::Interpreter;
use crate::os::{
    Confinement, Ending, PrivatePaths, RunOptions, Sandbox, check_programs_can_run, missing_guard, run_once,
};

#[derive(Debug, Clone)]
pub struct Origin {
    /// The file that is built or run.
    pub main: PathBuf,
    /// The folder whose files belong to the program: the student's folder, or the folder that contains
    /// `main`.
    pub home: PathBuf,
    pub is_in_class: bool,
    /// Whether it is a student's work, and so runs in a sandbox unless the settings say otherwise.
    pub needs_sandbox: bool,
    /// The temporary folder that the class's submissions were unpacked in. Holding it keeps it from being
    /// deleted.
    pub keep_alive: Option<Arc<Scratch>>,
}

impl Origin {
    pub fn of_file(path: &Path) -> Self {
        let main = std::path::absolute(path).unwrap_or(path.into());
        Self {
            home: main.parent().unwrap_or(&main).into(),
            main,
            is_in_class: false,
            needs_sandbox: false,
            keep_alive: None,
        }
    }

    /// The origin of `main`, which is one of the student's files. The unpacked class stays on disk while the
    /// origin exists.
    pub fn in_class(class: &Class, student: &Student, main: &Path) -> Self {
        Self {
            home: std::path::absolute(&student.folder).unwrap_or(student.folder.clone()),
            is_in_class: true,
            needs_sandbox: true,
            keep_alive: Some(class.scratch.clone()),
            ..Self::of_file(main)
        }
    }

    /// Makes the paths in `text` relative to the entry's own folder, whose name may be random.
    pub fn shorten_paths(&self, text: &str) -> String {
        let homes = [self.home.canonicalize(), std::path::absolute(&self.home)].into_iter().flatten();
        homes
            .filter(|home| home.parent().is_some())
            .fold(text.into(), |text: String, home| text.replace(&*home.join("").to_string_lossy(), ""))
    }

    /// The real path of the folder that holds all of the program: its Python package, or else its home.
    pub fn own_tree(&self) -> PathBuf {
        self.package().unwrap_or_else(|| real_path(&self.home))
    }

    /// The outermost Python package that the file is in. The file's own folder needs no `__init__.py`.
    pub fn package(&self) -> Option<PathBuf> {
        if self.is_in_class || !is_python(&self.main) {
            return None;
        }
        let is_package = |folder: &&Path| folder.join("__init__.py").is_file();
        let home = real_path(&self.home);
        let outermost = home.ancestors().skip(1).take_while(is_package).last();
        outermost.or(Some(home.as_path()).filter(is_package)).map(Path::to_owned)
    }

    pub fn is_sandboxed(&self, run: &RunContext) -> bool {
        // The web page isolates the code that it runs by other means.
        !cfg!(browser) && run.settings.sandbox.unwrap_or(self.needs_sandbox)
    }

    /// Whether a `file` beside it may be built into it. A file in a plain folder may be another student's.
    pub fn may_use(&self, file: &Path, run: &RunContext) -> bool {
        self.is_in_class || !self.is_sandboxed(run) || !run.private_paths.contains(&real_path(file))
    }

    /// The program's sandbox, or `None` if it runs without one. `own` lists further files that belong to the
    /// program, and `tools` lists the interpreters or compilers that it needs.
    pub fn sandbox(&self, own: &[PathBuf], tools: &[PathBuf], run: &RunContext) -> Result<Option<Sandbox>> {
        if !self.is_sandboxed(run) {
            return Ok(None);
        }
        check_sandbox_works()?;
        let cached = run.shared::<OnceLock<PrivatePaths>>();
        let private = cached.get_or_init(|| {
            missing_guard().iter().for_each(|gap| run.settings.warn(gap));
            let saved = run.settings.saved_run.iter();
            let backups = saved.clone().flat_map(|path| backup_names(path).take_while(|name| name.exists()));
            run.private_paths.iter().chain(saved).cloned().chain(backups).collect()
        });
        let mut sandbox = Sandbox::new(private);
        // A student's program may read its whole folder, even files that are private to the run.
        let nothing = PrivatePaths::default();
        sandbox.allow_home(&self.own_tree(), if self.is_in_class { &nothing } else { private });
        for file in own.iter().chain(self.main.is_file().then_some(&self.main)) {
            sandbox.allow(file, &nothing);
        }
        // Any script may start Python, by its #! line too.
        if let Ok(python) = Interpreter::python3() {
            python.allow_in(&mut sandbox, private);
        }
        tools.iter().for_each(|tool| sandbox.allow_tool(tool, private));
        Ok(Some(sandbox))
    }
}

/// Tests the sandbox once, before any entry uses it, so that missing support in the system is never mistaken
/// for an entry's fault.
pub fn check_sandbox_works() -> Result<()> {
    static WORKS: OnceLock<std::result::Result<(), String>> = OnceLock::new();
    check_programs_can_run()?;
    if cfg!(browser) {
        return Err(Error::unavailable("the page isolates code by other means"));
    }
    let folder = match WORKS.get() {
        Some(Ok(())) => return Ok(()),
        _ => Scratch::new().map_err(no_room)?,
    };
    let works = WORKS.get_or_init(|| {
        let sandbox = Sandbox::new(&PrivatePaths::default());
        let confinement = Some(Confinement { sandbox: &sandbox, folder: folder.path(), is_host: false });
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ":"]);
        let options = RunOptions { confinement, ..RunOptions::within(Duration::from_secs(60)) };
        match run_once(command, options, &Cancel::new()).map(|output| output.ending) {
            Ok(Ending::Success) => Ok(()),
            Ok(ending) => Err(format!("{ending:?}")),
            Err(error) => Err(error.to_string()),
        }
    });
    works.clone().map_err(|cause| {
        Error::system(format!(
            "this system cannot provide a sandbox: {cause}. Use the web page, which isolates students' code on \
             any system, or a computer with Linux. If you trust the code, run it with `sandbox` off, which gives \
             it all your rights"
        ))
        .about("sandbox")
    })
}
