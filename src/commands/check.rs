//! Short trials that tell a bot's author what is wrong, and what to do about it.

use std::time::{Duration, Instant};

use rps_lab_bots::PythonFormat;
use rps_lab_core::conditions::Conditions;
use rps_lab_core::engine::{Cause, Description, Fault, MatchSeed, RunContext, start_with_noise};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::limits;
use rps_lab_core::rng::{PairSeed, Stream};
use rps_lab_core::rules::Rules;
use rps_lab_core::settings::Settings;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, grouped};
use rps_lab_runs::players::{Entry, Player, name_apart};
use rps_lab_runs::schedule::preflight;
use serde::{Deserialize, Serialize};

use super::{Command, Entrant, Output, SolutionCheck, solution};

/// A trial stops once the bot has used this much time, even if rounds remain.
const LONGEST_TRIAL: Duration = Duration::from_secs(2);

/// A first move that takes longer than this, with its libraries already imported, earns a warning.
const SLOW_LOAD: Duration = Duration::from_millis(250);

/// A sparring partner's move in a given round.
type Partner = (&'static str, fn(u64, &mut Stream) -> Move);
const RANDOM: Partner = ("random", |_, rng| rng.uniform_move());
/// The first trial is played twice, to see whether it replays.
const PARTNERS: [Partner; 4] =
    [RANDOM, RANDOM, ("rock", |_, _| Move::Rock), ("cycle", |round, _| Move::wrapping(round as usize))];

/// The options of [`check`].
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Check {
    /// A solution to an exercise; or bots, notebooks, archives, strategy files or folders of them
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(value_name = "PLAYER", required = true))]
    pub players: Vec<Entrant>,
    /// Play one whole match, however long that takes; without this, each test match stops after 2 seconds
    #[cfg_attr(feature = "cli", arg(long))]
    pub whole_match: bool,
    /// The exercise that the files solve: assignment, judge or an exercise file [default: the one that
    /// each file names or resembles]
    #[cfg_attr(feature = "cli", arg(long, value_name = "EXERCISE"))]
    pub exercise: Option<String>,
}

impl Command for Check {
    type Result = Vec<Checkup>;

    fn run(self, output: &Output, settings: &Settings) -> Result<Vec<Checkup>> {
        output.check([])?;
        let (mut checkups, mut bots) = (Vec::new(), Vec::new());
        for entrant in &self.players {
            let exercise = self.exercise.as_deref();
            match if settings.function.is_none() { solution::recognise(entrant, exercise)? } else { None } {
                Some((path, exercise)) => checkups.push(solution::check(&path, &exercise, settings)?),
                None => bots.push(entrant.clone()),
            }
        }
        if !bots.is_empty() || checkups.is_empty() {
            checkups.extend(self.examine_all(Entrant::players(&bots, settings)?, settings)?);
        }
        Ok(checkups)
    }

    fn conclude(checkups: &Vec<Checkup>) -> Result<bool> {
        Ok(checkups.iter().all(|checkup| checkup.ok))
    }
}

/// What [`check`] found out about one player.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Checkup {
    /// The player's name.
    pub name: String,
    /// Whether there are no `problems`.
    pub ok: bool,
    /// What kind of player it is: `Kaggle`, `line protocol`, `finite-state` and so on.
    pub format: String,
    /// The Python that runs it, if any.
    pub interpreter: Option<String>,
    /// In a notebook or an archive, the file that plays. JSON leaves it out for other players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Whether the same seed gave the same moves; `None` if it did not get that far.
    pub replays: Option<bool>,
    /// The rounds of its longest trial. Nothing is known of later ones.
    pub rounds_tried: u64,
    /// What is wrong with the player. Each entry gives the cause and the remedy.
    pub problems: Vec<String>,
    /// Problems that do not stop it from playing, such as a slow start, a limitation of this machine, or an
    /// unused file in its folder.
    pub warnings: Vec<String>,
    /// For a solution to an exercise, how each function does. JSON leaves it out for a bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<SolutionCheck>,
    /// How the trials were played.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The mean time of a move after the first. JSON leaves it out, so that two runs compare byte for byte.
    #[serde(skip)]
    pub time_a_move: Option<Duration>,
}

#[derive(Default)]
struct Trial {
    moves: Vec<Move>,
    fault: Option<Fault>,
    notes: Vec<String>,
    /// The time until the first move.
    loading: Duration,
    /// The time of each later move.
    times: Vec<Duration>,
    /// The sum of `times`.
    thinking: Duration,
}

/// Plays a few short trials with each player. The seed is 1 unless the settings give one.
///
/// ```
/// use rps_lab::{Player, Settings};
///
/// let checkups = rps_lab::check(Player::parse_all(["markov", "cmd:echo lizard"])?, &Settings::new())?;
/// assert!(checkups[0].ok);
/// assert!(checkups[1].problems[0].contains("printed `lizard`"));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn check(players: Vec<Player>, settings: &Settings) -> Result<Vec<Checkup>> {
    Check::default().examine_all(players, settings)
}

impl Check {
    fn examine_all(&self, mut players: Vec<Player>, settings: &Settings) -> Result<Vec<Checkup>> {
        settings.validate(limits::ROUNDS)?;
        name_apart(&mut players)?;
        let (run, progress) =
            (preflight::build(&players, settings)?, settings.progress(players.len() as u64));
        settings.in_parallel(&players, |player| {
            examine(player, self.whole_match, &run).inspect(|_| progress.advance(1))
        })
    }
}

fn seed_of(run: &RunContext) -> u64 {
    run.settings.seed.unwrap_or(1)
}

fn examine(player: &Player, plays_whole_match: bool, run: &RunContext) -> Result<Checkup> {
    let (mut trials, mut problems): (Vec<Trial>, Vec<String>) = Default::default();
    let description = match player.backend() {
        Ok(backend) => backend.describe()?,
        Err(error) => {
            problems.push(error.to_string());
            Description::new("unknown")
        }
    };
    for partner in PARTNERS {
        if problems.is_empty() {
            let longest = if plays_whole_match && trials.is_empty() { Duration::MAX } else { LONGEST_TRIAL };
            let trial = Trial::play(player, partner, longest, run)?;
            problems
                .extend(trial.fault.as_ref().map(|fault| describe(fault, trial.moves.len() + 1, partner.0)));
            trials.push(trial);
        }
    }
    let divergence =
        trials.get(..2).map(|twins| twins[0].moves.iter().zip(&twins[1].moves).any(|(a, b)| a != b));
    if divergence == Some(true) {
        problems.push(
            "The same seed gave different moves, so its matches cannot be replayed. Take randomness only from \
             `random`, numpy, torch or RPS_SEED, and not from the clock or the system (`os.urandom`, `uuid`)."
                .into(),
        );
    }
    for note in trials.iter().flat_map(|trial| &trial.notes) {
        if !problems.contains(note) {
            problems.push(note.clone());
        }
    }
    let timed_moves = trials.iter().map(|trial| trial.moves.len().saturating_sub(1)).sum::<usize>() as u32;
    let time_a_move = trials.iter().map(|trial| trial.thinking).sum::<Duration>().checked_div(timed_moves);
    let is_kaggle_agent = description.format == PythonFormat::Kaggle.to_string();
    let mut warnings = description.caveats;
    if trials.iter().all(|trial| trial.fault.is_none()) {
        problems.extend(too_slow_for_a_match(&trials, is_kaggle_agent, run));
    }
    warnings.extend(player.warnings().iter().map(|warning| format!("It {warning}")));
    let rounds_tried = trials.iter().map(|trial| trial.moves.len() as u64).max().unwrap_or(0);
    if problems.is_empty() && rounds_tried < run.rounds() {
        warnings.push(format!(
            "Only the first {} of {} were tried, because it is slow. It may still fail later in a match.\n\
             Add --whole-match to play a match to its end.",
            grouped(rounds_tried),
            counted(run.rounds(), "round")
        ));
    }
    warnings.extend(slow_to_load(&trials));
    warnings.extend(
        player.unused_neighbours.iter().map(|file| format!("{} is left out: {}", file.name, file.reason)),
    );
    // A source file that was found in a folder may never have been meant as a player, so its problems are
    // only warnings.
    if player.entry == Entry::Stray {
        warnings.append(&mut problems);
    }
    Ok(Checkup {
        name: player.name().into(),
        ok: problems.is_empty(),
        format: description.format,
        interpreter: description.interpreter,
        file: description.file,
        replays: divergence.map(|diverged| !diverged),
        rounds_tried,
        problems,
        warnings,
        solution: None,
        conditions: Conditions::new(seed_of(run), &run.settings),
        time_a_move,
    })
}

fn too_slow_for_a_match(trials: &[Trial], is_kaggle_agent: bool, run: &RunContext) -> Option<String> {
    let (moves, allowed) = (run.rounds() - 1, run.settings.bot_limits().match_time);
    let needed = trials.iter().map(|trial| seconds_for(moves, &trial.times)).reduce(f64::max)?;
    let on_kaggle = Settings::new().rounds(run.rounds()).rules(Rules::Kaggle).bot_limits().match_time;
    let (flag, remedy) = match run.settings.rules {
        Rules::Kaggle if allowed == on_kaggle => ("--rules kaggle", "Make it faster."),
        Rules::Standard if is_kaggle_agent && needed <= on_kaggle.as_secs_f64() => {
            ("--match-time", "Kaggle's clock would allow that long; --rules kaggle plays by it.")
        }
        _ => ("--match-time", "Make it faster, or raise that limit."),
    };
    (needed > allowed.as_secs_f64()).then(|| {
        format!(
            "At this pace a match of {} takes it about {needed:.0} s, and it would forfeit on using up its \
             {allowed:?} ({flag}).\n{remedy}",
            counted(run.rounds(), "round")
        )
    })
}

/// Estimates the seconds that `moves` moves take, from the times of the first few. It allows for a bot that
/// slows steadily because it rereads its history.
fn seconds_for(moves: u64, times: &[Duration]) -> f64 {
    const FEWEST_FOR_A_TREND: usize = 30;
    let median = |part: &[Duration]| {
        let mut part = part.to_vec();
        part.order_by(Ord::cmp);
        part[part.len() / 2].as_secs_f64()
    };
    let (timed, spent) = (times.len() as f64, times.iter().sum::<Duration>().as_secs_f64());
    let left = moves as f64 - timed;
    if times.len() >= FEWEST_FOR_A_TREND {
        let third = times.len() / 3;
        let [early, middle, late] = [0, 1, 2].map(|part| median(&times[part * third..][..third]));
        if middle > 1.3 * early && late > 1.3 * middle {
            let growth = (late - early) / (2 * third) as f64;
            return spent + left * (late + growth * (left + third as f64) / 2.0);
        }
    }
    // One slow move, such as a model's warm-up, is paid once.
    if times.is_empty() { 0.0 } else { spent + left * median(times).max(mean_without_slowest(times)) }
}

fn mean_without_slowest(times: &[Duration]) -> f64 {
    let others = times.iter().sum::<Duration>() - times.iter().max().copied().unwrap_or_default();
    others.as_secs_f64() / (times.len() - 1).max(1) as f64
}

/// Warns about a slow first move. The first trial is ignored: it includes the time for imports, which a real
/// run spends only once.
fn slow_to_load(trials: &[Trial]) -> Option<String> {
    let loading = trials.iter().skip(1).map(|trial| trial.loading).min().filter(|&time| time > SLOW_LOAD)?;
    Some(format!(
        "It is slow to load: about {:.1} s pass before its first move. This cost is paid in every match.\n\
         Do less at the start, or calculate its data in advance and read it from a file.",
        loading.as_secs_f64()
    ))
}

fn describe(fault: &Fault, round: usize, partner: &str) -> String {
    let remedy = match fault.cause {
        Cause::Crash => "Fix the error: a bot must keep playing until the match ends.",
        Cause::Timeout => "Make it answer sooner, or raise that limit.",
        Cause::IllegalMove => "Make it answer with a move on every path through its code.",
    };
    format!("Forfeit by {} in round {round} against {partner}: {}\n{remedy}", fault.cause, fault.detail)
}

impl Trial {
    fn play(player: &Player, (name, partner): Partner, longest: Duration, run: &RunContext) -> Result<Self> {
        let seed = seed_of(run);
        let started = Instant::now();
        let mut seat = start_with_noise(
            player.backend()?,
            &[MatchSeed::new(PairSeed::new(seed, player.name(), name), 0)],
            run,
        )?;
        let (mut trial, mut rng) = (Trial::default(), PairSeed::new(seed, name, player.name()).stream(0));
        for round in 0..run.rounds() {
            let (asked, mut own) = (Instant::now(), [Move::Rock]);
            trial.fault = seat.choose(&mut own)?;
            run.check_cancelled()?;
            if trial.fault.is_some() {
                break;
            }
            seat.observe(&[Round::new(own[0], partner(round, &mut rng))]);
            trial.moves.push(own[0]);
            if round == 0 {
                trial.loading = started.elapsed();
            } else {
                let taken = asked.elapsed();
                trial.times.push(taken);
                trial.thinking += taken;
            }
            if trial.thinking > longest {
                break;
            }
        }
        trial.notes = seat.notes();
        Ok(trial)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_of_a_match_is_worked_out_from_its_start() {
        let from = |milliseconds: Vec<u64>| {
            seconds_for(1_000, &Vec::from_iter(milliseconds.into_iter().map(Duration::from_millis)))
        };
        assert!((from(vec![150; 14]) - 150.0).abs() < 1e-6);
        // 1 + 2 + ... + 1,000 ms
        assert!((from((1..=63).collect()) - 500.5).abs() < 1.0);
        assert!((from(vec![1, 1, 1, 3_000]) - 3.999).abs() < 1e-6);
    }
}
