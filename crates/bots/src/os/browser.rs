//! The interface to the web page, which runs compilers and students' programs for the library.
//! `web/page/engine/host.ts` is the other side.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::output::{Crash, Ending, RunOptions, RunOutput};
use crate::calls::{Answer, Reply};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Hands over a request in JSON, and gives the length of the reply.
    fn ask(request: *const u8, length: usize) -> usize;
    fn copy_reply(into: *mut u8);
}

static DOUBTS: Mutex<Vec<PageReply>> = Mutex::new(Vec::new());

/// A compiler, an interpreter, or a program that has been built.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageJob {
    pub command: Vec<String>,
    /// A compiler's working folder, or the folder of the student's file.
    pub folder: PathBuf,
    /// For an interpreter, the text of the student's file.
    pub source: String,
    pub input: String,
    pub seconds: f64,
    pub most_output: usize,
    /// Without one, random numbers and the clocks start from the real time.
    pub seed: Option<u32>,
    /// Whether `input` is a request for the harness, and not the whole program's input.
    pub is_call: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageRequest {
    Run(PageJob),
    /// Starts a program that plays one function, and leaves it waiting for calls. `job.seconds` is for each call.
    Load {
        job: PageJob,
        is_audit: bool,
        match_seconds: f64,
    },
    /// Passes a request to a loaded harness. An empty one asks how the loading went.
    Call {
        instance: u32,
        request: String,
    },
    Unload {
        instance: u32,
    },
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct PageReply {
    pub ending: PageEnding,
    /// Completes the sentence "Your program ...". For `PageEnding::Limit`, it is a whole sentence.
    pub how: String,
    /// The harness's reply, if it gave one.
    pub line: String,
    pub stdout: String,
    pub stderr: String,
    pub seconds: f64,
    pub instance: u32,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PageEnding {
    #[default]
    Success,
    Failure,
    Crash,
    /// It reached the end of a function without a `return`.
    #[serde(rename = "missing-return")]
    MissingReturn,
    Timeout,
    Flood,
    /// It crashed in a way that the page's own limits may have caused, such as by running out of stack.
    Strained,
    /// The compiler refused the code.
    Refused,
    /// The code was compiled, and the linker refused it.
    Unlinked,
    /// The page cannot do what the code needs.
    Limit,
}

impl PageJob {
    pub fn of(command: &Command, folder: &Path) -> Self {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        Self {
            command: words.map(|word| word.to_string_lossy().into()).collect(),
            folder: folder.into(),
            ..Self::default()
        }
    }

    pub fn run(self, options: &RunOptions) -> Result<RunOutput> {
        let (output, reply) = self.answer(options)?;
        let ending = match reply.map(|reply| reply.answer) {
            Some(Answer::Ended(ending)) => ending,
            Some(Answer::Raised(error) | Answer::Lacks(error)) => {
                Ending::Crash(Crash::Other, format!("stopped with {error}"))
            }
            Some(Answer::Broken(how)) => Ending::Crash(Crash::Other, how),
            _ => output.ending,
        };
        Ok(RunOutput { ending, ..output })
    }

    /// How the run went, and the harness's reply if it gave one.
    pub fn answer(self, options: &RunOptions) -> Result<(RunOutput, Option<Reply>)> {
        let (input, seconds, most_output) =
            (options.input.into(), options.time.as_secs_f64(), options.most_output);
        let PageReply { ending, how, line, stdout, stderr, seconds, .. } =
            PageRequest::Run(Self { input, seconds, most_output, ..self }).send()?;
        let ending = match ending {
            PageEnding::Success => Ending::Success,
            PageEnding::Failure | PageEnding::Refused | PageEnding::Unlinked => Ending::Failure(how),
            PageEnding::Timeout => Ending::TimedOut,
            PageEnding::Flood => Ending::Flood,
            PageEnding::MissingReturn => Ending::Crash(Crash::Trapped, how),
            _ => Ending::Crash(Crash::Other, how),
        };
        Ok((
            RunOutput { ending, stdout, stderr, time: Duration::from_secs_f64(seconds) },
            Reply::parse(&line),
        ))
    }
}

impl PageRequest {
    pub fn send(&self) -> Result<PageReply> {
        let failed = |cause: serde_json::Error| Error::system(cause.to_string());
        let request = serde_json::to_vec(self).map_err(failed)?;
        // SAFETY: the page only reads these bytes.
        let mut reply = vec![0; unsafe { ask(request.as_ptr(), request.len()) }];
        // SAFETY: the page writes as many bytes as it has just announced.
        unsafe { copy_reply(reply.as_mut_ptr()) };
        let reply: PageReply = serde_json::from_slice(&reply).map_err(failed)?;
        match reply.ending {
            PageEnding::Limit => return Err(page_limit(&reply.how)),
            PageEnding::Timeout | PageEnding::Strained | PageEnding::Refused | PageEnding::Unlinked => {
                let mut doubts = DOUBTS.lock();
                if doubts.iter().all(|known| known.ending != reply.ending) {
                    doubts.push(reply.clone());
                }
            }
            _ => {}
        }
        Ok(reply)
    }
}

/// The failures since the last call that the command might not have had: the first of each kind.
pub fn take_doubts() -> Vec<PageReply> {
    std::mem::take(&mut DOUBTS.lock())
}

/// The error for something that the web page cannot do. `why` is a whole sentence.
pub fn page_limit(why: &str) -> Error {
    Error::unavailable(format!("{why} The page cannot run this code, but the rps command can."))
}

pub fn no_programs() -> Error {
    page_limit("It is a bot, not a function in the exercise's form.")
}

pub fn check_programs_can_run() -> Result<()> {
    Ok(())
}

pub fn run_once(command: Command, options: RunOptions, _: &Cancel) -> Result<RunOutput> {
    PageJob::of(&command, command.get_current_dir().unwrap_or("/".as_ref())).run(&options)
}
