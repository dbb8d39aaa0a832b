//! What the web page is asked to run in place of a process.

use rps_lab_core::error::Result;

use crate::os::CommandLine;
use crate::os::browser::PageJob;
use crate::{Origin, Submission};

pub fn job(command: &CommandLine, origin: &Origin) -> Result<PageJob> {
    if !Submission::is_one(&origin.main) {
        let source = rps_lab_files::read_source(&origin.main)?;
        return Ok(PageJob { source, ..PageJob::of(&command.command(), &origin.home) });
    }
    // The page's Python has the harness already, and needs only the student's file.
    let python = CommandLine {
        program: "python".into(),
        arguments: vec![rps_lab_files::absolute(&origin.main)?.into()],
    };
    Ok(PageJob {
        source: Submission::open(&origin.main)?.code(),
        ..PageJob::of(&python.command(), &origin.home)
    })
}
