//! What the web page is asked to run in place of a process.

use rps_lab_core::error::Result;
use rps_lab_files::{FileKind, absolute, read_source};

use crate::os::CommandLine;
use crate::os::browser::PageJob;
use crate::{Origin, Submission};

pub fn job(command: &CommandLine, origin: &Origin) -> Result<PageJob> {
    // The page's interpreters have their harnesses already, and need only the student's file.
    let (interpreter, source) = match FileKind::of(&origin.main).language() {
        _ if Submission::is_one(&origin.main) => ("python", Submission::open(&origin.main)?.code()),
        Some(language) if !language.is_compiled() => ("javascript", read_source(&origin.main)?),
        _ => return Ok(PageJob::of(&command.command(), &origin.home)),
    };
    let command =
        CommandLine { program: interpreter.into(), arguments: vec![absolute(&origin.main)?.into()] };
    Ok(PageJob { source, ..PageJob::of(&command.command(), &origin.home) })
}
