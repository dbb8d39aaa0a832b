//! What every kind of run has in common: length, seed, threads, limits, and who hears of progress.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::{limits, parallel};

const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
const MOST_MEGABYTES: u64 = 1 << 30;
/// Kaggle's `actTimeout`.
pub(crate) const KAGGLE_MOVE_TIME: Duration = Duration::from_secs(1);
/// Kaggle's `remainingOverageTime` at the start: all that a match's moves may take beyond their own time.
pub(crate) const KAGGLE_OVERAGE: Duration = Duration::from_secs(60);

/// Settings for any run. Each run ignores those that do not concern it.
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
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(crate) rounds: u64,
    has_own_rounds: bool,
    pub(crate) rules: Rules,
    pub(crate) noise: f64,
    pub(crate) seed: Option<u64>,
    pub(crate) jobs: usize,
    pub(crate) match_time: Option<Duration>,
    pub(crate) skip_broken: bool,
    pub(crate) cancel: Cancel,
    pub(crate) sandbox: Option<bool>,
    /// It holds the seed, so sandboxed players must not read it, and it changes as the run goes on.
    pub(crate) saved_run: Option<PathBuf>,
    move_time: Option<Duration>,
    start_time: Option<Duration>,
    megabytes: Option<u64>,
    on_progress: Arc<dyn Fn(u64, u64) + Send + Sync>,
    on_warning: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: Rules::Standard.rounds(),
            has_own_rounds: false,
            rules: Rules::Standard,
            noise: 0.0,
            seed: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from).min(limits::JOBS as usize),
            match_time: None,
            skip_broken: false,
            cancel: Cancel::new(),
            sandbox: None,
            saved_run: None,
            move_time: None,
            start_time: None,
            megabytes: None,
            on_progress: Arc::new(|_, _| {}),
            on_warning: Arc::new(|_| {}),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("rounds", &self.rounds)
            .field("rules", &self.rules)
            .field("noise", &self.noise)
            .field("seed", &self.seed)
            .field("jobs", &self.jobs)
            .field("limits", &self.bot_limits())
            .finish_non_exhaustive()
    }
}

impl Settings {
    /// 1,000 rounds, a fresh seed, and all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Rounds in a match.
    pub fn rounds(self, rounds: u64) -> Self {
        Self { rounds, has_own_rounds: true, ..self }
    }

    /// Whose rules to play by. [`rounds`](Self::rounds) overrides their length, and any time limit that is set holds too.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, rounds: if self.has_own_rounds { self.rounds } else { rules.rounds() }, ..self }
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

    /// Threads. Results do not depend on it.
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

    /// An outside bot's time for all its other moves together: by default 120 seconds for each 1,000 rounds begun.
    pub fn match_time(self, match_time: Duration) -> Self {
        Self { match_time: Some(match_time), ..self }
    }

    /// A cap, in megabytes, on the memory of each process of an outside bot. There is none by default.
    pub fn memory(self, megabytes: u64) -> Self {
        Self { megabytes: Some(megabytes), ..self }
    }

    /// Whether outside programs and their compilers run in a sandbox. By default only a class's entries do.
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

    /// Is called from any thread with the work done and the work in all, usually in matches.
    pub fn on_progress(self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { on_progress: Arc::new(listener), ..self }
    }

    /// Is called with each thing that a user should know, but that does not stop the run.
    pub fn on_warning(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Arc::new(listener), ..self }
    }

    pub(crate) fn saving_to(&self, saved_run: Option<PathBuf>) -> Self {
        Self { saved_run, ..self.clone() }
    }

    pub(crate) fn validate(&self, most_rounds: u64) -> Result<()> {
        limits::check_setting("rounds", self.rounds, most_rounds).map_err(|error| match self.rounds {
            1..=limits::MACHINE_ROUNDS => {
                error.followed_by("; only finite-state players can play longer matches")
            }
            _ => error,
        })?;
        limits::check_chance("noise", self.noise)?;
        limits::check_setting("jobs", self.jobs as u64, limits::JOBS)?;
        limits::check_setting("memory", self.megabytes.unwrap_or(1), MOST_MEGABYTES)?;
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

    pub(crate) fn bot_limits(&self) -> BotLimits {
        let (a_move, start, all_moves) = match self.rules {
            Rules::Standard => (5, 60, 120 * self.rounds.div_ceil(1_000)),
            // The most that Kaggle's clock can allow, so that it alone decides.
            Rules::Kaggle => {
                let (a_move, overage) = (KAGGLE_MOVE_TIME.as_secs(), KAGGLE_OVERAGE.as_secs());
                (a_move + overage, a_move + overage, a_move * self.rounds + overage)
            }
        };
        BotLimits {
            move_time: self.move_time.unwrap_or(Duration::from_secs(a_move)),
            start_time: self.start_time.unwrap_or(Duration::from_secs(start)),
            match_time: self.match_time.unwrap_or(Duration::from_secs(all_moves)),
            memory: self.megabytes,
        }
    }

    pub(crate) fn seed_or_fresh(&self) -> u64 {
        self.seed.unwrap_or_else(crate::rng::fresh_seed)
    }

    pub(crate) fn warn(&self, warning: &str) {
        (self.on_warning)(warning);
    }

    pub(crate) fn progress(&self, total: u64) -> Progress<'_> {
        Progress { settings: self, done: AtomicU64::new(0), total }
    }

    /// `work` on each item, in order of the items; of several errors, the first.
    pub(crate) fn in_parallel<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        parallel::map(items, self.jobs, &self.cancel, work)
    }
}

/// What an outside bot may use in one match. A saved run records it, since it can decide forfeits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotLimits {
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

pub(crate) struct Progress<'a> {
    settings: &'a Settings,
    done: AtomicU64,
    total: u64,
}

impl Progress<'_> {
    pub fn advance(&self, by: u64) {
        (self.settings.on_progress)(
            (self.done.fetch_add(by, Ordering::Relaxed) + by).min(self.total),
            self.total,
        );
    }
}
