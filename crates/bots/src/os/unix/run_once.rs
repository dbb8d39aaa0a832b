//! One run of a program on one input.

use std::process::Command;
use std::time::Instant;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};

use super::exit::Exit;
use super::process::{ChildProcess, ReadError, SpawnOptions, is_programs_fault};
use crate::os::output::{Crash, Ending, RunOptions, RunOutput};

pub fn run_once(command: Command, options: RunOptions, cancel: &Cancel) -> Result<RunOutput> {
    let RunOptions {
        input,
        time,
        renews_time,
        most_output,
        merges_stderr,
        memory_bytes,
        confinement,
        access_hook,
        watches_lookups,
    } = options;
    let options = SpawnOptions {
        merges_stderr,
        memory_bytes,
        access_hook,
        watches_lookups,
        confinement,
        ..SpawnOptions::default()
    };
    let started = Instant::now();
    let spawned = ChildProcess::spawn(command, options, cancel);
    cancel.check_play()?;
    let mut process = match spawned {
        Ok(process) => process,
        Err(cause) if is_programs_fault(&cause) => {
            let ending = Ending::Crash(Crash::NeverStarted, format!("cannot be started: {cause}"));
            return Ok(RunOutput {
                ending,
                stdout: String::new(),
                stderr: String::new(),
                time: started.elapsed(),
            });
        }
        // The system lacks something that the sandbox needs, and fewer jobs would not help.
        Err(cause) if cause.kind() == std::io::ErrorKind::Unsupported => {
            return Err(Error::system(cause.to_string()));
        }
        Err(cause) => {
            return Err(
                Error::system(format!("cannot start a process: {cause}; try fewer `jobs`")).about("jobs")
            );
        }
    };
    process.send(input.as_bytes());
    process.close_stdin_once_sent();
    let mut limit = time;
    let ending = loop {
        match process.read_more(limit) {
            Ok(()) if process.unread().len() > most_output => break Ending::Flood,
            Ok(()) if renews_time => limit = process.clock() + time,
            Ok(()) => {}
            Err(ReadError::TimedOut | ReadError::Stopped | ReadError::Cancelled) => break Ending::TimedOut,
            Err(ReadError::Closed) => {
                let exit = process.end(limit.saturating_sub(process.clock()));
                break match exit {
                    Exit::StillRunning => Ending::TimedOut,
                    Exit::Status(status) if status.success() => Ending::Success,
                    Exit::Status(status) if status.code().is_some() => Ending::Failure(exit.to_string()),
                    _ => Ending::Crash(exit.crash(), exit.to_string()),
                };
            }
        }
    };
    cancel.check_play()?;
    Ok(RunOutput {
        ending,
        stdout: String::from_utf8_lossy(process.unread()).into(),
        stderr: process.stderr_tail(),
        time: started.elapsed(),
    })
}
