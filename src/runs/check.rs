//! Short trials that tell a bot's author what is wrong, and what to do about it.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::{Cause, Description, Fault, MatchSeed, RunContext};
use crate::error::Result;
use crate::game::{Move, Round};
use crate::limits;
use crate::players::{Player, name_apart};
use crate::rng::{Dice, Stream};
use crate::settings::Settings;

/// A trial ends here even if rounds remain.
const LONGEST_TRIAL: Duration = Duration::from_secs(2);

/// A sparring partner's move in a given round.
type Partner = (&'static str, fn(u64, &mut Stream) -> Move);
const RANDOM: Partner = ("random", |_, dice| dice.uniform_move());
/// The first trial is played twice, to see whether it replays.
const PARTNERS: [Partner; 4] =
    [RANDOM, RANDOM, ("rock", |_, _| Move::Rock), ("cycle", |round, _| Move::wrapping(round as usize))];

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
    /// Whether the same seed gave the same moves; `None` if it did not get that far.
    pub replays: Option<bool>,
    /// Each says what is wrong, and the remedy.
    pub problems: Vec<String>,
    /// What is wrong with this machine rather than with the player.
    pub warnings: Vec<String>,
    /// The mean time of a move after the first. JSON leaves it out, so that two runs compare byte for byte.
    #[serde(skip)]
    pub time_a_move: Option<Duration>,
}

#[derive(Default)]
struct Trial {
    moves: Vec<Move>,
    fault: Option<Fault>,
    notes: Vec<String>,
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
pub fn check(mut players: Vec<Player>, settings: &Settings) -> Result<Vec<Checkup>> {
    settings.validate(limits::ROUNDS)?;
    name_apart(&mut players)?;
    let (run, progress) = (RunContext::new(settings), settings.progress(players.len() as u64));
    settings.in_parallel(&players, |player| examine(player, &run).inspect(|_| progress.advance(1)))
}

fn examine(player: &Player, run: &RunContext) -> Result<Checkup> {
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
            let trial = Trial::play(player, partner, run)?;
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
             `random`, `numpy.random` or RPS_SEED, and not from the clock, the system, or a generator made without a seed."
                .into(),
        );
    }
    for note in trials.iter().flat_map(|trial| &trial.notes) {
        if !problems.contains(note) {
            problems.push(note.clone());
        }
    }
    let timed_moves = trials.iter().map(|trial| trial.moves.len().saturating_sub(1)).sum::<usize>() as u32;
    Ok(Checkup {
        name: player.name().into(),
        ok: problems.is_empty(),
        format: description.format,
        interpreter: description.interpreter,
        replays: divergence.map(|diverged| !diverged),
        problems,
        warnings: description.caveat.into_iter().collect(),
        time_a_move: trials.iter().map(|trial| trial.thinking).sum::<Duration>().checked_div(timed_moves),
    })
}

fn describe(fault: &Fault, round: usize, partner: &str) -> String {
    let remedy = match fault.cause {
        Cause::Crash => "Mend the error: a bot must keep playing until the match ends.",
        Cause::Timeout => "Make it answer sooner, or raise that limit.",
        Cause::IllegalMove => "Make it answer with a move on every path through its code.",
    };
    format!("Forfeit by {} in round {round} against {partner}: {}\n{remedy}", fault.cause, fault.detail)
}

impl Trial {
    fn play(player: &Player, (name, partner): Partner, run: &RunContext) -> Result<Self> {
        let seed = run.settings.seed.unwrap_or(1);
        let mut seat =
            player.backend()?.start(&[MatchSeed::new(Dice::new(seed, player.name(), name), 0)], run)?;
        let (mut trial, mut dice) = (Trial::default(), Dice::new(seed, name, player.name()).stream(0));
        for round in 0..run.rounds() {
            let (asked, mut own) = (Instant::now(), [Move::Rock]);
            trial.fault = seat.choose(&mut own)?;
            run.check_cancelled()?;
            if trial.fault.is_some() {
                break;
            }
            seat.observe(&[Round::new(own[0], partner(round, &mut dice))]);
            trial.moves.push(own[0]);
            if round > 0 {
                trial.thinking += asked.elapsed();
            }
            if trial.thinking > LONGEST_TRIAL {
                break;
            }
        }
        trial.notes = seat.notes();
        Ok(trial)
    }
}
