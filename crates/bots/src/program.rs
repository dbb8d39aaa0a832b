//! How a student's code is run. The library decides what to ask and what the answers are worth, and these
//! traits only run the code.
//!
//! The library's own implementations start a process. Yours can run a WebAssembly module or an interpreter.
//! Nothing that calls these traits needs a file, a thread or a clock, so all of it works in a browser.
//!
//! | To | Implement | And call |
//! |---|---|---|
//! | grade a whole program | [`Program`] | `Grading::grade` |
//! | make a player of one function | [`Function`] | `Player::from_function` |

use std::time::Duration;

use rps_lab_core::engine::{Fault, MatchSeed, OrFault, RunContext};
use rps_lab_core::error::Result;

pub use crate::os::{Crash, Ending, RunLimits, RunOutput};

/// A program that has been built, and that reads its standard input.
pub trait Program: Send + Sync {
    /// Runs it from the start, with nothing left over from an earlier run.
    ///
    /// Whatever the program does wrong is an [`Ending`]. An error is no fault of the program, and ends the grading.
    fn run(&self, input: &str, limits: RunLimits, run: &RunContext) -> Result<RunOutput>;

    /// What its compiler warned of, each as `FILE:LINE: TEXT`.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A function in a student's file, which takes integers and returns an integer.
pub trait Function: Send + Sync {
    /// Loads the file afresh, with its random number generators seeded from `seed`.
    fn load(&self, seed: MatchSeed, run: &RunContext) -> Result<Box<dyn Instance>>;
}

/// A [`Function`] that has been loaded. Its global variables last from one call to the next.
pub trait Instance {
    /// Is called once, before the first call. The fault says why the file could not be loaded.
    fn wait_until_loaded(&mut self) -> Result<Option<Fault>> {
        Ok(None)
    }

    /// What the function returns, or a fault if it crashes or takes too long. An error ends the whole run.
    fn call(&mut self, arguments: &[i32]) -> Result<OrFault<i32>>;

    /// What it has done besides returning values. This is asked only in [an audit](RunContext::is_audit).
    ///
    /// `None` means that you cannot tell. The function is then always called, and never replaced with a table.
    fn side_effects(&mut self) -> Result<Option<SideEffects>> {
        Ok(None)
    }

    /// The time since loading began.
    fn elapsed(&self) -> Duration;

    /// Whether it runs elsewhere and answers quickly, so that [`begin_call`](Self::begin_call) saves time.
    fn can_overlap(&self) -> bool {
        false
    }

    /// Starts the next [`call`](Self::call), which will have the same arguments, without waiting for its answer.
    fn begin_call(&mut self, _arguments: &[i32]) {}

    /// Is called when a match is over.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// What a function has done besides returning values. Printing does not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[non_exhaustive]
pub struct SideEffects {
    /// A call has changed something that outlives the call, since this was last asked.
    pub wrote_state: bool,
    /// It has used random numbers, a clock or anything else outside the program, in a call or while loading.
    pub used_outside: bool,
    /// Several calls have read the time in whole seconds, as `srand(time(0))` does.
    pub keeps_reading_time: bool,
}
