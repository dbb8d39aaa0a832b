//! One run of the test, in its own Python process. That process runs `referee.py`.

use std::path::Path;
use std::time::Duration;

use rps_lab_bots::os::CommandLine;
use rps_lab_bots::program::{Ending, Program, RunLimits, RunOutput};
use rps_lab_bots::{CommandProgram, Interpreter, Origin, SEEDING_MODULE};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text;
use rps_lab_files::read_source;
use serde::Deserialize;
use serde_json::{Value, json};

/// In the order of the real test, which is that of the alphabet, as `unittest` sorts its tests by name.
pub const OPPONENTS: [&str; 4] = ["abbey", "kris", "mrugesh", "quincy"];
pub const ROUNDS: u32 = 1_000;
/// The percentage that a bot must win of the rounds that were won or lost.
pub const PERCENT_NEEDED: u32 = 60;

/// Python fixes the order of its sets as it starts, and one opponent's moves depend on that order.
const WITH_HASH_SEED: &str = "import os, sys; os.environ['PYTHONHASHSEED'] = sys.argv[1]; \
                              os.execv(sys.executable, [sys.executable, '-B', '-c'] + sys.argv[2:])";
/// The user's folder must not hide the modules that the referee needs.
const WITHOUT_FOLDER: &str = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.argv.pop(1))";
/// The referee enforces the time limits itself. If it runs this much longer than they allow, it is assumed to
/// be stuck.
const GRACE: Duration = Duration::from_secs(5);
const MOST_OUTPUT: usize = 64 << 10;

/// The rounds against one opponent.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct FccGame {
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
    pub invalid: u32,
    /// When the first invalid move came, and what it was.
    pub first_invalid: Option<String>,
    /// Why it was not finished.
    pub problem: Option<String>,
    pub timed_out: bool,
}

impl FccGame {
    /// The win rate in percent, or `None` if the game was not finished. If no round was won or lost it is 0,
    /// as in the real test.
    pub fn win_rate(&self) -> Option<f64> {
        let decided = (self.wins + self.losses).max(1);
        self.problem.is_none().then(|| f64::from(100 * self.wins) / f64::from(decided))
    }

    pub fn passes(&self) -> bool {
        self.win_rate().is_some_and(|rate| rate >= f64::from(PERCENT_NEEDED))
    }
}

/// Rounded down, so that a near miss never reads as enough.
pub fn shown_win_rate(rate: f64) -> String {
    format!("{:.1}%", (rate * 10.0).floor() / 10.0)
}

#[derive(Debug, Clone, Default)]
pub struct FccRun {
    /// One for each of `OPPONENTS`.
    pub games: Vec<FccGame>,
    /// Why no game began.
    pub problem: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum RefereeMessage {
    Game(FccGame),
    Problem(String),
    Note(String),
}

impl FccRun {
    /// Runs the test for the bot at `origin`, against the opponents in the file `game`.
    pub fn play(origin: &Origin, game: &Path, seed: u32, run: &RunContext) -> Result<Self> {
        let mut output = referee(origin, game, seed, run)?;
        if output.ending.was_killed() {
            output = referee(origin, game, seed, run)?;
        }
        Ok(Self::read(&output))
    }

    pub fn not_begun(problem: String) -> Self {
        let game = FccGame { problem: Some(problem.clone()), ..FccGame::default() };
        Self { games: vec![game; OPPONENTS.len()], problem: Some(problem), notes: Vec::new() }
    }

    pub fn passes(&self) -> bool {
        self.games.iter().all(FccGame::passes)
    }

    fn read(output: &RunOutput) -> Self {
        let mut run = Self::default();
        for message in output.stdout.lines().flat_map(serde_json::from_str) {
            match message {
                RefereeMessage::Game(game) => run.games.push(game),
                RefereeMessage::Note(note) => run.notes.push(note),
                RefereeMessage::Problem(problem) => return Self::not_begun(problem),
            }
        }
        let has_timed_out = run.games.iter().any(|game| game.timed_out);
        if !has_timed_out {
            let timed_out = output.ending == Ending::TimedOut;
            run.games.push(FccGame { problem: Some(sudden_end(output)), timed_out, ..FccGame::default() });
        }
        let problem = Some("it was not played, since an earlier game never ended".into());
        // If Python ended after the last game, this also drops the extra game that was pushed above.
        run.games.resize(OPPONENTS.len(), FccGame { problem, ..FccGame::default() });
        run
    }
}

fn sudden_end(output: &RunOutput) -> String {
    let how = match &output.ending {
        Ending::Success => "exited",
        Ending::Failure(how) | Ending::Crash(_, how) => how,
        Ending::TimedOut => "timed out",
        Ending::Flood => "flooded its output",
    };
    let last_error_line = output.stderr.lines().last().map(|line| format!(": {}", text::excerpt(line)));
    format!("Python {how} before the game was over{}", last_error_line.unwrap_or_default())
}

fn referee(origin: &Origin, game: &Path, seed: u32, run: &RunContext) -> Result<RunOutput> {
    let limits = run.settings.bot_limits();
    let request = json!({
        "bot": source(&origin.main)?,
        "game": source(game)?,
        "opponents": OPPONENTS,
        "rounds": ROUNDS,
        "seed": seed,
        "start_time": limits.start_time.as_secs_f64(),
        "move_time": limits.move_time.as_secs_f64(),
        "match_time": limits.match_time.as_secs_f64(),
        "seeding": SEEDING_MODULE,
    });
    let words = ["-S", "-c", WITH_HASH_SEED, &seed.to_string(), WITHOUT_FOLDER, include_str!("referee.py")];
    let mut arguments = Vec::from_iter(words.map(Into::into));
    // A sandbox lets a program read the files among its arguments.
    arguments.push(game.into());
    let command = CommandLine { program: Interpreter::python3()?.path.clone(), arguments };
    let time = limits.start_time + limits.match_time * OPPONENTS.len() as u32 + GRACE;
    let limits = RunLimits { time, most_output: MOST_OUTPUT };
    CommandProgram::of_command(command, origin.clone()).among_copies().run(&request.to_string(), limits, run)
}

/// A file's absolute path and its text, for the referee.
fn source(path: &Path) -> Result<Value> {
    let decoded = read_source(path)?;
    let absolute = std::path::absolute(path).map_err(|cause| Error::file("find", path, cause))?;
    let folder = absolute.parent().unwrap_or(&absolute);
    let folder = folder.canonicalize().map_err(|cause| Error::file("find", path, cause))?;
    Ok(
        json!({ "path": folder.join(path.file_name().unwrap_or_default()).to_string_lossy(), "decoded": decoded }),
    )
}
