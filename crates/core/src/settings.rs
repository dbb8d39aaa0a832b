//! The settings common to every kind of run: length, seed, threads, limits, and callbacks for progress.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::{limits, parallel, values};

const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
const MOST_MEGABYTES: u64 = 1 << 30;
/// Kaggle's `actTimeout`.
pub const KAGGLE_MOVE_TIME: Duration = Duration::from_secs(1);
/// Kaggle's `remainingOverageTime` at the start: the total time by which a match's moves may exceed their
/// limit.
pub const KAGGLE_OVERAGE: Duration = Duration::from_secs(60);

/// The options that all commands share. Each command ignores those that do not concern it.
///
/// A public field is also a flag of `rps`, a keyword in Python and a key in JSON, where a time is in seconds.
///
/// ```
/// use std::time::Duration;
/// use rps_lab::{Match, Player, Settings};
///
/// let settings = Settings::new().rounds(10).seed(7).move_time(Duration::from_secs(1));
/// let played = Match::new(Player::parse("paper")?, Player::parse("rock")?).play(&settings)?;
/// assert_eq!((played.score, played.seed), (10, 7));
/// # Ok::<(), rps_lab::Error>(())
/// ```
// It is serialized only for the command that reproduces a run. That leaves out `jobs`, which changes no result,
// `function`, which becomes part of each player's form, and what `Conditions` holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[must_use]
pub struct Settings {
    /// Rounds in a match [default: 1000]
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = values::count))]
    pub rounds: Option<u64>,
    /// With kaggle, a match has 999 rounds and Kaggle's time limits, and a score within ±19 is a draw
    #[serde(skip_serializing, deserialize_with = "values::from_text")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "standard|kaggle", default_value_t))]
    pub rules: Rules,
    /// The chance that a move is replaced at random by one of the other two, such as 0.05, 5% or 2/3
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", default_value_t, value_parser = values::fraction, allow_negative_numbers = true))]
    pub noise: f64,
    /// The seed of all randomness; the same seed replays the same results
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// The number of threads; results do not depend on it [default: all cores]
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, short, value_name = "J", default_value_t = all_cores(), hide_default_value = true))]
    pub jobs: usize,
    /// Use the function with this name as the player, in each source file of a class or folder
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub function: Option<String>,
    /// The teacher's C, C++ or Java files, such as an interface or a driver, to build with every entry
    #[serde(rename(serialize = "with"))]
    #[cfg_attr(feature = "cli", arg(long = "with", alias = "with-files", value_name = "FILE", num_args = 1..))]
    pub with_files: Vec<PathBuf>,
    /// Go on without the players that cannot make a first move
    #[cfg_attr(feature = "cli", arg(long))]
    pub skip_broken: bool,
    /// Seconds for one move [default: 5]
    #[serde(skip_serializing, deserialize_with = "values::from_seconds")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = values::time, help_heading = LIMITS))]
    pub move_time: Option<Duration>,
    /// Seconds to start and make the first move [default: 60]
    #[serde(skip_serializing, deserialize_with = "values::from_seconds")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = values::time, help_heading = LIMITS))]
    pub start_time: Option<Duration>,
    /// Seconds for all moves after the first, in total [default: 120 for each 1,000 rounds]
    #[serde(skip_serializing, deserialize_with = "values::from_seconds")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = values::time, help_heading = LIMITS))]
    pub match_time: Option<Duration>,
    /// Megabytes of memory for each of the program's processes [default: no cap, or 2048 in the sandbox]
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MB", help_heading = LIMITS))]
    pub memory: Option<u64>,
    /// Block the program's access to other files, the network and other processes [default: on for
    /// students' work, else off]
    #[serde(serialize_with = "values::to_switch", deserialize_with = "values::from_switch")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "on|off", value_parser = values::on_or_off, help_heading = LIMITS))]
    pub sandbox: Option<bool>,
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    #[doc(hidden)]
    pub cancel: Cancel,
    /// The file that the run is saved to. Sandboxed players must not read it, because it holds the seed. It
    /// changes during the run.
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    #[doc(hidden)]
    pub saved_run: Option<PathBuf>,
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    #[doc(hidden)]
    pub listeners: Listeners,
}

#[cfg(feature = "cli")]
const LIMITS: &str = "Limits on an outside program";

/// Gets a player's name, a round and a line that the player printed.
pub type OnOutput = Arc<dyn Fn(&str, u64, &str) + Send + Sync>;
type OnText = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Listeners {
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    warning: Option<OnText>,
    note: Option<OnText>,
    pub bot_output: Option<OnOutput>,
}

impl fmt::Debug for Listeners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listeners")
    }
}

fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(limits::JOBS as usize)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: None,
            rules: Rules::Standard,
            noise: 0.0,
            seed: None,
            jobs: all_cores(),
            function: None,
            with_files: Vec::new(),
            skip_broken: false,
            move_time: None,
            start_time: None,
            match_time: None,
            memory: None,
            sandbox: None,
            cancel: Cancel::new(),
            saved_run: None,
            listeners: Listeners::default(),
        }
    }
}

impl Settings {
    /// 1,000 rounds, a fresh seed, and all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Rounds in a match.
    pub fn rounds(self, rounds: u64) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Which rules to play by. [`rounds`](Self::rounds) overrides their match length, and any time limit that
    /// you set still applies.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The chance, from 0 to 1, that a move is replaced by one of the other two. Both sides see what was thrown.
    pub fn noise(self, noise: f64) -> Self {
        // Adding 0 turns -0 into 0.
        Self { noise: noise + 0.0, ..self }
    }

    /// The seed that all randomness follows from.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The number of threads. Results do not depend on it.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// An outside bot's time for one move: 5 seconds by default.
    pub fn move_time(self, move_time: Duration) -> Self {
        Self { move_time: Some(move_time), ..self }
    }

    /// An outside bot's time to start and make its first move: 60 seconds by default.
    pub fn start_time(self, start_time: Duration) -> Self {
        Self { start_time: Some(start_time), ..self }
    }

    /// An outside bot's total time for all moves after the first. The default is 120 seconds for each 1,000
    /// rounds or part of 1,000.
    pub fn match_time(self, match_time: Duration) -> Self {
        Self { match_time: Some(match_time), ..self }
    }

    /// A cap, in megabytes, on the memory of each process of an outside bot. By default there is none, or 2,048 in the sandbox.
    pub fn memory(self, megabytes: u64) -> Self {
        Self { memory: Some(megabytes), ..self }
    }

    /// Whether outside programs and their compilers run in a sandbox. By default only students' work does.
    pub fn sandbox(self, is_on: bool) -> Self {
        Self { sandbox: Some(is_on), ..self }
    }

    /// Whether to go on without the players that cannot make a first move, rather than fail.
    pub fn skip_broken(self, skip_broken: bool) -> Self {
        Self { skip_broken, ..self }
    }

    /// Lets `cancel` stop the runs that use these settings.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `listener`, from any thread, with the work done so far and the total work, usually counted in
    /// matches.
    pub fn on_progress(mut self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.listeners.progress = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` with each warning: something that a user should know, but that does not stop the run.
    pub fn on_warning(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.listeners.warning = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` with each note, such as a sentence on an extra file that a command has written.
    pub fn on_note(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.listeners.note = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` with the player, the round and each line that the player prints, in a
    /// `Match` with `bot_output`.
    pub fn on_bot_output(mut self, listener: impl Fn(&str, u64, &str) + Send + Sync + 'static) -> Self {
        self.listeners.bot_output = Some(Arc::new(listener));
        self
    }

    /// The rounds in a match: those that were asked for, or else those of the rules.
    #[doc(hidden)]
    pub fn match_length(&self) -> u64 {
        self.rounds.unwrap_or(self.rules.rounds())
    }

    #[doc(hidden)]
    pub fn saving_to(&self, saved_run: Option<PathBuf>) -> Self {
        Self { saved_run, ..self.clone() }
    }

    #[doc(hidden)]
    pub fn validate(&self, most_rounds: u64) -> Result<()> {
        limits::check_setting("rounds", self.match_length(), most_rounds).map_err(|error| {
            match self.match_length() {
                1..=limits::MACHINE_ROUNDS => {
                    error.followed_by("; only finite-state players can play longer matches")
                }
                _ => error,
            }
        })?;
        limits::check_chance("noise", self.noise)?;
        limits::check_setting("jobs", self.jobs as u64, limits::JOBS)?;
        limits::check_setting("memory", self.memory.unwrap_or(1), MOST_MEGABYTES)?;
        let times =
            [("move_time", self.move_time), ("start_time", self.start_time), ("match_time", self.match_time)];
        match times.iter().find(|(_, time)| time.is_some_and(|time| time.is_zero() || time > LONGEST_TIME)) {
            Some(&(name, _)) => {
                Err(Error::input(format!("`{name}` must be more than 0 seconds, and at most a year"))
                    .about(name))
            }
            None => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn bot_limits(&self) -> BotLimits {
        let (a_move, start, all_moves) = match self.rules {
            Rules::Standard => (5, 60, 120 * self.match_length().div_ceil(1_000)),
            // Set each limit to the most that Kaggle's clock can allow, so that only Kaggle's clock causes
            // time-outs.
            Rules::Kaggle => {
                let (a_move, overage) = (KAGGLE_MOVE_TIME.as_secs(), KAGGLE_OVERAGE.as_secs());
                (a_move + overage, a_move + overage, a_move * self.match_length() + overage)
            }
        };
        BotLimits {
            move_time: self.move_time.unwrap_or(Duration::from_secs(a_move)),
            start_time: self.start_time.unwrap_or(Duration::from_secs(start)),
            match_time: self.match_time.unwrap_or(Duration::from_secs(all_moves)),
            memory: self.memory,
        }
    }

    #[doc(hidden)]
    pub fn seed_or_fresh(&self) -> u64 {
        self.seed.unwrap_or_else(crate::rng::fresh_seed)
    }

    #[doc(hidden)]
    pub fn warn(&self, warning: &str) {
        self.listeners.warning.iter().for_each(|listener| listener(warning));
    }

    #[doc(hidden)]
    pub fn note(&self, note: &str) {
        self.listeners.note.iter().for_each(|listener| listener(note));
    }

    #[doc(hidden)]
    pub fn progress(&self, total: u64) -> Progress<'_> {
        Progress { settings: self, done: AtomicU64::new(0), total }
    }

    /// Runs `work` on each item in parallel. The results are in the order of the items, and the first error
    /// in that order is returned.
    #[doc(hidden)]
    pub fn in_parallel<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        parallel::map(items, self.jobs, &self.cancel, work)
    }
}

/// What an outside bot may use in one match. A saved run records it, since it can decide forfeits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BotLimits {
    #[serde(with = "as_seconds")]
    pub move_time: Duration,
    #[serde(with = "as_seconds")]
    pub start_time: Duration,
    #[serde(with = "as_seconds")]
    pub match_time: Duration,
    /// In megabytes.
    pub memory: Option<u64>,
}

impl BotLimits {
    pub fn memory_bytes(self) -> Option<u64> {
        self.memory.map(|megabytes| megabytes << 20)
    }
}

mod as_seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(time.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        Duration::try_from_secs_f64(f64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

pub struct Progress<'a> {
    settings: &'a Settings,
    done: AtomicU64,
    total: u64,
}

impl Progress<'_> {
    pub fn advance(&self, by: u64) {
        let done = (self.done.fetch_add(by, Ordering::Relaxed) + by).min(self.total);
        self.settings.listeners.progress.iter().for_each(|listener| listener(done, self.total));
    }
}
