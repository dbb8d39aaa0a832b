//! A function that the web page has loaded, as a WebAssembly module or in Python.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rps_lab_core::engine::{Cause, Debugger, Fault, MatchSeed, OrFault, RunContext};
use rps_lab_core::error::Result;
use rps_lab_files::read_source;

use super::backend::not_a_move;
use super::process::{MISSING_RETURN, ask_about_side_effects, without_protocol};
use crate::os::browser::{PageEnding, PageJob, PageReply, PageRequest};
use crate::os::{CommandLine, browser};
use crate::program::{Function, Instance, SideEffects};
use crate::{BotKind, ExternalBot, Origin};

const MOST_PRINTS: usize = 200;

/// Each input on which a program printed something besides its answer, with what it printed.
static PRINTS: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

pub fn keep_prints(input: &str, printed: &str) {
    let mut prints = PRINTS.lock();
    if !printed.is_empty() && prints.len() < MOST_PRINTS && prints.iter().all(|known| known.0 != input) {
        prints.push((input.into(), printed.into()));
    }
}

/// Each input on which a program has printed, with what it printed.
pub fn take_prints() -> Vec<(String, String)> {
    std::mem::take(&mut PRINTS.lock())
}

pub fn job(command: &CommandLine, origin: &Origin) -> Result<PageJob> {
    Ok(PageJob { source: read_source(&origin.main)?, ..PageJob::of(&command.command(), &origin.home) })
}

impl Function for ExternalBot {
    fn load(&self, seed: MatchSeed, run: &RunContext) -> Result<Box<dyn Instance>> {
        let command = match &self.kind {
            BotKind::Command(command) => command.clone(),
            BotKind::Function(_, name, path) => {
                CommandLine { program: "python".into(), arguments: vec![path.into(), name.into()] }
            }
            _ => return Err(browser::no_programs()),
        };
        let (limits, started) = (run.settings.bot_limits(), Instant::now());
        let job = PageJob { seconds: limits.move_time.as_secs_f64(), ..job(&command, &self.origin)? };
        let match_seconds = limits.match_time.as_secs_f64();
        let loaded =
            PageRequest::Load { job, seed: seed.number(), is_audit: run.is_audit(), match_seconds }.send()?;
        Ok(Box::new(PageFunction { instance: loaded.instance, started, debugger: run.debugger.clone() }))
    }
}

struct PageFunction {
    instance: u32,
    started: Instant,
    debugger: Option<Arc<dyn Debugger>>,
}

impl PageFunction {
    /// Why the loading or the last call failed, if it did. Also passes what was printed to the debugger, if
    /// any.
    fn fault(&self) -> Result<Option<Fault>> {
        let PageReply { ending, how, stderr, .. } = PageRequest::Report { instance: self.instance }.send()?;
        self.debugger.iter().for_each(|debugger| debugger.hear(0, stderr.as_bytes()));
        let (cause, what) = match ending {
            PageEnding::Success => return Ok(None),
            PageEnding::Illegal => (Cause::IllegalMove, not_a_move(how)),
            PageEnding::Timeout => {
                (Cause::Timeout, "took too long, perhaps in a loop that never ends".into())
            }
            PageEnding::MissingReturn => {
                (Cause::Crash, format!("{MISSING_RETURN}; make every path return a value"))
            }
            _ => (Cause::Crash, how),
        };
        Ok(Some(without_protocol(Fault::new(cause, what))))
    }
}

impl Instance for PageFunction {
    fn wait_until_loaded(&mut self) -> Result<Option<Fault>> {
        self.fault()
    }

    fn call(&mut self, arguments: &[i32]) -> Result<OrFault<i32>> {
        let answer = browser::call(self.instance, arguments[0], arguments[1], arguments[2], arguments[3]);
        let fault = if answer == 0 || self.debugger.is_some() { self.fault()? } else { None };
        Ok(fault.map_or(Ok(answer), Err))
    }

    fn side_effects(&mut self) -> Result<Option<SideEffects>> {
        ask_about_side_effects(self)
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Drop for PageFunction {
    fn drop(&mut self) {
        drop(PageRequest::Unload { instance: self.instance }.send());
    }
}
