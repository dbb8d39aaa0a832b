//! Finds out whether a function's move depends only on the last round, so that a lookup table can replace it.
//!
//! A sample of its moves cannot prove that, so the function is audited for side effects. It is loaded nine
//! times, once for each possible first call. The first call may set up constants. If none of the nine
//! possible calls then changes any state or uses anything outside the program, every later call starts from
//! the same state, and so the function is equivalent to a table.
//!
//! A function that fails the audit is called in every round. Nine trial matches then show how its answers
//! vary, or that they seem not to.

use std::cell::Cell;
use std::time::Duration;

use rps_lab_core::engine::{Blame, Fault, MatchSeed, RunContext, Seat};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Round};
use rps_lab_core::limits;
use rps_lab_core::machine::{Machine, Mix, RuleTable};
use rps_lab_core::rng::{PairSeed, Stream};

use super::backend::{Call, FunctionBackend};
use crate::program::SideEffects;

/// The first trial match is as long as the run's matches, and the others have at most `MOST_ROUNDS` rounds.
/// Every trial match has at least `FEWEST_ROUNDS`, the default length of a match.
const MOST_ROUNDS: u64 = 10_000;
const FEWEST_ROUNDS: u64 = 1_000;
/// The time limit for probing. A slower function is called in every round instead, which gives the same
/// moves.
const LONGEST_PROBE: Duration = Duration::from_secs(60);
/// How many more seeds are tried, in case the function makes one random choice that decides its whole match.
const EXTRA_SEEDS: usize = 100;
/// How many times a trial match is attempted if its fault may not have been caused by the function.
const ATTEMPTS: usize = 3;

/// Picks an opponent's move, given the function's move in the same round, and the previous round.
type OpponentRule = fn(Move, Round, &mut Stream) -> Move;
/// The opponents in the trial matches. Some look at the function's move to force long streaks of wins, losses
/// or ties, since a function with state may change its play only after such a streak.
const OPPONENTS: [OpponentRule; 9] = [
    |_, _, rng| rng.uniform_move(),
    |own, _, _| own.up(),
    |own, _, _| own.down(),
    |own, _, _| own,
    |_, _, _| Move::Rock,
    |_, _, _| Move::Paper,
    |_, _, _| Move::Scissors,
    |_, last, _| last.theirs.up(),
    |_, last, rng| if rng.unit() < 0.1 { rng.uniform_move() } else { last.theirs },
];

pub enum Behaviour {
    Table(Machine),
    /// The function matched this table in every trial, but the audit found a reason why it might differ. The
    /// text gives that reason, and is printed after the function's name.
    LikeTable(Machine, &'static str),
    /// The function is not a table. The text says why, and is printed after the function's name.
    Varies(String),
}

pub struct Findings {
    pub behaviour: Behaviour,
    /// Each warning is printed after the function's name.
    pub warnings: Vec<String>,
}

/// The calls made to a function after it was loaded once, and its answers.
#[derive(Default)]
struct ProbeTrial {
    answers: Vec<(Round, Move)>,
    fault: Option<Fault>,
    /// The side effects of every call except the first. Only an audit sets this.
    side_effects: Option<SideEffects>,
}

const WRITES_STATE: &str = "changes a variable that outlives the call";
const USES_OUTSIDE: &str = "uses random numbers, the clock or something else outside the program";
const USES_CHANCE: &str = "uses chance (with another seed, the same calls get other answers)";
const CANNOT_TELL: &str = "could not be shown to be free of side effects";
const RESEEDS: &str = "reads the time in every call, as `srand(time(0))` does.\n\
    The time changes only once a second. So in your own program, the random number generator \
    starts again from the same seed in every call, and the function plays the same move for a whole second. \
    Call `srand` once, in `main`.";

/// Works out how `function` behaves. Returns an error if it fails on a first call, since it would then fail
/// in match after match.
pub fn probe(function: &FunctionBackend, run: &RunContext) -> Result<Findings> {
    if run.debugger.is_some() {
        return Ok(Findings {
            behaviour: Behaviour::Varies("is being debugged".into()),
            warnings: Vec::new(),
        });
    }
    let prober = |run| Prober { function, run, time_left: Cell::new(LONGEST_PROBE) };
    let auditing = run.auditing();
    let audits = prober(&auditing).audit()?;
    let (behaviour, known) = match (reason_to_doubt(&audits), table_of(&audits)) {
        (None, Some(table)) if audits.len() == 9 => (Behaviour::Table(table), audits[0].answers.clone()),
        (reason, _) => prober(run).sample(reason.unwrap_or(CANNOT_TELL))?,
    };
    let mut warnings = Vec::from_iter(prober(run).as_player_2(&known)?);
    let reseeds = audits.iter().flat_map(|trial| trial.side_effects).any(|found| found.keeps_reading_time);
    warnings.extend(reseeds.then(|| RESEEDS.into()));
    Ok(Findings { behaviour, warnings })
}

/// What the audit found that may keep the function from being a table.
fn reason_to_doubt(audits: &[ProbeTrial]) -> Option<&'static str> {
    audits.iter().find_map(|trial| match trial.side_effects {
        None => Some(CANNOT_TELL),
        Some(found) if found.used_outside => Some(USES_OUTSIDE),
        Some(found) => found.wrote_state.then_some(WRITES_STATE),
    })
}

/// The table that all these answers agree with, if there is one. An input that never came up gets any move.
fn table_of(trials: &[ProbeTrial]) -> Option<Machine> {
    let mut table = [None; 9];
    let mut answers = trials.iter().flat_map(|trial| &trial.answers);
    let agree = answers.all(|&(last, answer)| *table[last.index()].get_or_insert(answer) == answer);
    let after = table.map(|answer| Mix::pure(answer.unwrap_or(Move::Rock)));
    (agree && trials.iter().all(|trial| trial.fault.is_none()))
        .then(|| RuleTable { open: Mix::uniform(), after }.machine())
}

struct Prober<'a> {
    function: &'a FunctionBackend,
    run: &'a RunContext,
    /// The probing time that remains. When it reaches zero, each trial ends after its first call.
    time_left: Cell<Duration>,
}

impl Prober<'_> {
    /// Runs a trial for each possible first call, and stops as soon as the function may not be a table.
    fn audit(&self) -> Result<Vec<ProbeTrial>> {
        let mut trials = Vec::new();
        for (number, first) in Round::all().into_iter().enumerate() {
            // Over the nine trials, each call directly follows each other call, since an uninitialised
            // variable holds whatever the previous call left there.
            let calls = Vec::from_iter(Round::all().into_iter().flat_map(|other| [first, other]));
            let mut trial =
                self.trial(number, self.function.player, |answers| calls.get(answers.len()).copied())?;
            trial.side_effects.take_if(|_| trial.answers.len() < calls.len());
            trials.push(trial);
            if reason_to_doubt(&trials).is_some() {
                break;
            }
        }
        Ok(trials)
    }

    /// Plays the trial matches. Returns the function's behaviour, and its answers in the first match.
    fn sample(&self, reason: &'static str) -> Result<(Behaviour, Vec<(Round, Move)>)> {
        let mut trials = Vec::new();
        for (number, opening) in Round::all().into_iter().enumerate() {
            let rounds = self
                .run
                .rounds()
                .clamp(FEWEST_ROUNDS, if number == 0 { limits::ROUNDS } else { MOST_ROUNDS });
            let trial =
                self.play(number, opening, if table_of(&trials).is_some() { rounds - 1 } else { 1 })?;
            if let Some(fault) = trial.fault.as_ref().filter(|_| trial.answers.is_empty()) {
                return Err(Error::input(format!("{}: {}", fault.cause, fault.detail)));
            }
            trials.push(trial);
        }
        let (table, is_too_slow) = (table_of(&trials), self.time_left.get().is_zero());
        self.time_left.set(LONGEST_PROBE / 6);
        let behaviour = match table {
            Some(_) if is_too_slow => Behaviour::Varies("is too slow to test as a fixed table".into()),
            Some(_) if reason != WRITES_STATE && self.depends_on_seed(&trials)? => {
                Behaviour::Varies(USES_CHANCE.into())
            }
            Some(table) => Behaviour::LikeTable(table, reason),
            None => Behaviour::Varies(self.why_it_varies(&trials)?),
        };
        Ok((behaviour, trials.swap_remove(0).answers))
    }

    fn depends_on_seed(&self, trials: &[ProbeTrial]) -> Result<bool> {
        let known = Vec::from_iter(trials.iter().map(|trial| trial.answers[0]));
        for seed in (trials.len()..).take(EXTRA_SEEDS).take_while(|_| !self.time_left.get().is_zero()) {
            if self.replay(seed, self.function.player, &known)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn play(&self, number: usize, opening: Round, calls: u64) -> Result<ProbeTrial> {
        let attempt = || {
            let mut rng = Stream::new(number as u64);
            self.trial(number, self.function.player, |answers| match answers.last() {
                None => Some(opening),
                Some(_) if answers.len() as u64 == calls => None,
                Some(&(last, own)) => Some(Round::new(own, OPPONENTS[number](own, last, &mut rng))),
            })
        };
        let mut trial = attempt()?;
        for _ in 1..ATTEMPTS {
            if trial.fault.as_ref().is_some_and(|fault| fault.blame != Blame::Player) {
                trial = attempt()?;
            }
        }
        match &trial.fault {
            Some(fault) if fault.blame == Blame::Outside => {
                Err(Error::system(format!("{}, and not by its own doing; try again", fault.detail)))
            }
            _ => Ok(trial),
        }
    }

    /// Loads the function afresh and calls it until `next` returns `None`. `next` gets the answers so far,
    /// and returns the round to pass to the next call.
    fn trial(
        &self,
        seed: usize,
        player: u8,
        mut next: impl FnMut(&[(Round, Move)]) -> Option<Round>,
    ) -> Result<ProbeTrial> {
        // The seed is fixed, so that every shard and every resumed run reaches the same conclusion.
        let seed = MatchSeed::new(PairSeed::new(0, "", ""), seed as u64);
        let (mut calls, mut answer) = (self.function.start_match(seed, self.run)?, [Move::Rock]);
        let mut trial = ProbeTrial { fault: calls.choose(&mut answer)?, ..ProbeTrial::default() };
        while trial.fault.is_none()
            && (trial.answers.is_empty() || calls.instance.elapsed() < self.time_left.get())
            && let Some(last) = next(&trial.answers)
        {
            calls.next = Some(Call { player, last });
            trial.fault = calls.choose(&mut answer)?;
            trial.answers.extend(trial.fault.is_none().then_some((last, answer[0])));
            if self.run.is_audit() && trial.answers.len() == 1 && trial.fault.is_none() {
                // Discard the first call's writes, which may set up constants. Later calls must change
                // nothing.
                calls.instance.side_effects()?;
            }
        }
        if self.run.is_audit() && trial.fault.is_none() {
            trial.side_effects = calls.instance.side_effects()?;
        }
        self.time_left.update(|left| left.saturating_sub(calls.instance.elapsed()));
        self.run.check_cancelled()?;
        Ok(trial)
    }

    /// Repeats the calls in `known`. Returns `None` if every answer is the same. Otherwise returns the trial,
    /// which ends at the first call that differs or fails.
    fn replay(&self, seed: usize, player: u8, known: &[(Round, Move)]) -> Result<Option<ProbeTrial>> {
        let differs = |answers: &[(Round, Move)]| answers.last() != known[..answers.len()].last();
        let next = |answers: &[(Round, Move)]| {
            known.get(answers.len()).filter(|_| !differs(answers)).map(|&(last, _)| last)
        };
        let trial = self.trial(seed, player, next)?;
        Ok((trial.fault.is_some() || differs(&trial.answers)).then_some(trial))
    }

    fn why_it_varies(&self, trials: &[ProbeTrial]) -> Result<String> {
        for (number, trial) in trials.iter().enumerate() {
            if self.replay(trials.len() + number, self.function.player, &trial.answers)?.is_some() {
                return Ok(USES_CHANCE.into());
            }
        }
        let first_answer = |last: Round| trials[last.index()].answers[0].1;
        let change = trials.iter().find_map(|trial| {
            let at = trial.answers.iter().position(|&(last, answer)| answer != first_answer(last))?;
            let (last, answer) = trial.answers[at];
            Some(format!(
                "{} returns {} in round 2, but {} in round {}",
                self.shown(self.function.player, last),
                self.function.coding.of_move(first_answer(last)),
                self.function.coding.of_move(answer),
                at + 2
            ))
        });
        let failure = || {
            let trial = trials.iter().find(|trial| trial.fault.is_some())?;
            let what = trial.fault.as_ref()?.detail.lines().next()?;
            Some(format!("it fails only in round {}, at {what}", trial.answers.len() + 2))
        };
        Ok(format!("keeps state between calls ({})", change.or_else(failure).unwrap_or_default()))
    }

    /// Returns a warning if the function plays differently as player 2. `known` holds its answers as player
    /// 1, with the first seed.
    fn as_player_2(&self, known: &[(Round, Move)]) -> Result<Option<String>> {
        if self.function.player == 2 {
            return Ok(None);
        }
        let Some(trial) = self.replay(0, 2, known)? else { return Ok(None) };
        // If the answers cannot be reproduced even as player 1, the difference proves nothing.
        if self.replay(0, 1, known)?.is_some() {
            return Ok(None);
        }
        let coding = &self.function.coding;
        let (at, second) = match (&trial.fault, trial.answers.last()) {
            (None, Some(&(last, answer))) => (
                trial.answers.len() - 1,
                format!("{} returns {}", self.shown(2, last), coding.of_move(answer)),
            ),
            (fault, _) => {
                let what = fault.as_ref().and_then(|fault| fault.detail.lines().next());
                (trial.answers.len(), format!("there is a fault at {}", what.unwrap_or_default()))
            }
        };
        let (last, answer) = known[at.min(known.len() - 1)];
        Ok(Some(format!(
            "would play otherwise as player 2: {} returns {}, but after the same round {second}.\n\
             It plays as player 1 here. Check how it tests for a win: it has won when the result equals its \
             own player number, which is not always 1. A path with no `return` can also cause this.",
            self.shown(1, last),
            coding.of_move(answer)
        )))
    }

    fn shown(&self, player: u8, last: Round) -> String {
        Call { player, last }.shown(&self.function.name, &self.function.coding)
    }
}
