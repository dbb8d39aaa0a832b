//! Whose fault it is that a file does not build.

use std::collections::HashMap;
use std::path::Path;

use parking_lot::Mutex;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::printable;
use rps_lab_files::{Scratch, Toolchain, check_room, name_of, no_room};

use super::{Build, Recipe};
use crate::Origin;
use crate::toolchain::{failing_compiler, tool_for};

/// For each language, whether its compiler builds a correct program.
#[derive(Default)]
struct Controls(Mutex<HashMap<&'static str, Result<()>>>);

/// Gives back `refusal`, the compiler's message about `origin`, unless the machine may be the cause: a full disk, a
/// broken compiler, or a library that is not installed. No student is blamed for those.
pub fn blame_for(refusal: Error, origin: &Origin, run: &RunContext) -> Error {
    let look_into = || {
        let recipe = Recipe::default();
        let build = Build::new(origin, &recipe, run)?;
        check_room()?;
        let controls = run.shared::<Controls>();
        controls.0.lock().entry(build.language.name).or_insert_with(|| build.control()).clone()?;
        build.check_headers()
    };
    if cfg!(browser) { refusal } else { look_into().err().unwrap_or(refusal) }
}

impl Build<'_> {
    fn control(&self) -> Result<()> {
        let code = match self.language.toolchain {
            Toolchain::Gcc { language: "c", .. } => "#include <stdio.h>\nint main(void) { return 0; }\n",
            Toolchain::Gcc { .. } => "#include <iostream>\nint main() {}\n",
            _ if self.language.name == "Rust" => "fn main() {}\n",
            // Our own Java classes have been compiled already.
            _ => return Ok(()),
        };
        let folder = Scratch::new().map_err(no_room)?;
        let file = folder.path().join("control").with_extension(self.main.extension().unwrap_or_default());
        std::fs::write(&file, code).map_err(no_room)?;
        let origin = Origin { needs_sandbox: self.origin.needs_sandbox, ..Origin::of_file(&file) };
        let mut run = self.run.clone();
        run.settings.with_files.clear();
        let built = Build::new(&origin, &Recipe::default(), &run)?.finish();
        built.map(drop).map_err(|error| failing_compiler(self.language, &error.to_string()))
    }

    /// Asks the compiler for the headers that the file includes, and refuses if one is nowhere on this machine.
    fn check_headers(&self) -> Result<()> {
        let Toolchain::Gcc { language, .. } = self.language.toolchain else { return Ok(()) };
        let mut tool = tool_for(self.language)?;
        tool.arguments.extend(["-M", "-MG", "-MT", "program", "-x", language].map(Into::into));
        tool.arguments.push(self.main.clone().into());
        let (output, _) = self.run_compiler(&tool, Vec::new())?;
        let Some(rule) = output.stdout.strip_prefix("program:") else { return Ok(()) };
        // The compiler lists a header that it has found by its full path.
        let headers = shlex::split(rule).unwrap_or_default();
        let is_teachers = |name: &str| self.run.settings.with_files.iter().any(|file| name_of(file) == name);
        let is_missing =
            |name: &&String| !name.trim().is_empty() && Path::new(name).is_relative() && !is_teachers(name);
        headers.iter().find(is_missing).map_or(Ok(()), |header| {
            Err(Error::unavailable(format!(
                "{} includes {}, which was not handed in and is not installed here",
                printable(&name_of(&self.main)),
                printable(header)
            )))
        })
    }
}
