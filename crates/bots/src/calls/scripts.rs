//! Starts the harnesses of Python and JavaScript, which need no build.

use std::path::PathBuf;
use std::sync::Arc;

use rps_lab_core::error::{Error, Result};
use rps_lab_files::{FileKind, Scratch, absolute, no_room, read_source};

use crate::executable::BuildOutput;
use crate::os::CommandLine;
use crate::python::{Interpreter, Submission, host_files};
use crate::{CommandProgram, Origin, tool_for};

const JAVASCRIPT_HARNESS: [(&str, &str); 5] = [
    ("calls.js", include_str!("javascript/calls.js")),
    ("harness.js", include_str!("javascript/harness.js")),
    ("preload.js", include_str!("javascript/preload.js")),
    ("script.js", include_str!("javascript/script.js")),
    ("surroundings.js", include_str!("javascript/surroundings.js")),
];

pub fn python(origin: &Origin) -> Result<CommandProgram> {
    const MAIN: &str = "import sys; sys.path[0] = sys.argv[1]; from rps_host import case_server; case_server.main(*sys.argv[2:])";
    let program = Interpreter::python3()?.path.clone();
    let code = Submission::open(&origin.main).map_err(|error| unreadable(origin, &error))?.code();
    let folder = host_files::unpack().map_err(no_room)?;
    let arguments = vec!["-B".into(), "-Xutf8".into(), "-c".into(), MAIN.into(), folder.path().into()];
    with_file(CommandLine { program, arguments }, origin, &code, folder)
}

pub fn javascript(origin: &Origin) -> Result<CommandProgram> {
    let language = FileKind::of(&origin.main).language().expect("it has a harness, so it has a language");
    let mut node = tool_for(language)?;
    let code = read_source(&origin.main).map_err(|error| unreadable(origin, &error))?;
    let folder = Scratch::new().map_err(no_room)?;
    // The web page has its own.
    for (name, source) in JAVASCRIPT_HARNESS.iter().filter(|_| !cfg!(browser)) {
        std::fs::write(folder.path().join(name), source).map_err(no_room)?;
    }
    node.arguments.extend(["--expose-internals".into(), folder.path().join("harness.js").into()]);
    with_file(node, origin, &code, folder)
}

/// Adds a harness's two arguments: the student's file, and a copy of its `code` in UTF-8.
fn with_file(
    mut command: CommandLine,
    origin: &Origin,
    code: &str,
    folder: Scratch,
) -> Result<CommandProgram> {
    let (file, decoded): (PathBuf, _) = (absolute(&origin.main)?, folder.path().join("decoded"));
    std::fs::write(&decoded, code).map_err(no_room)?;
    command.arguments.extend([file.clone().into(), decoded.into()]);
    let built = BuildOutput::new(Arc::new(folder), vec![file], "", &[])?;
    Ok(CommandProgram::of_build(command, origin.clone(), built))
}

fn unreadable(origin: &Origin, error: &Error) -> Error {
    Error::input(origin.shorten_paths(&error.to_string()))
}
