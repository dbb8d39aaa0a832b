//! Finds out whether a function is a fixed table of the last round.
//!
//! A sample of its moves cannot show that, so the function is audited. It is loaded nine times, once for each possible
//! first call. That call may set up constants. If each of the nine possible calls then changes nothing and uses nothing
//! outside the program, every later call starts from the same state, and so the function is a table.
//!
//! Any other function is called in every round. Nine trial matches then show how it varies, or that it seems not to.

use std::cell::Cell;
use std::time::Duration;

use super::caller::{Call, Caller};
use crate::engine::{Blame, Fault, MatchSeed, RunContext, Seat};
use crate::error::{Error, Result};
use crate::game::{Move, Round};
use crate::limits;
use crate::machine::{Machine, Mix, RuleTable};
use crate::program::SideEffects;
use crate::rng::{PairSeed, Stream};

/// The first match has the run's rounds; the others stop here. None is shorter than the usual match.
const MOST_ROUNDS: u64 = 10_000;
const FEWEST_ROUNDS: u64 = 1_000;
/// A function that is too slow to probe plays for real, which gives the same moves.
const LONGEST_PROBE: Duration = Duration::from_secs(60);
/// Fresh seeds for a function that uses chance, in case it chooses once how to play a whole match.
const EXTRA_SEEDS: usize = 100;
/// Tries at a match whose fault may not be the function's own.
const ATTEMPTS: usize = 3;

/// An opponent's move, from the function's move in that same round and the round before.
type OpponentRule = fn(Move, Round, &mut Stream) -> Move;
/// Some see the function's move, to bring about the streaks that state may wait for.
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
    /// It played as this table in every trial, but the audit found what may make it differ. That follows its name.
    LikeTable(Machine, &'static str),
    /// Why it is no table, to follow its name.
    Varies(String),
}

pub struct Findings {
    pub behaviour: Behaviour,
    /// Each is to follow its name.
    pub warnings: Vec<String>,
}

/// What a function was asked after one loading, and what it answered.
#[derive(Default)]
struct ProbeTrial {
    answers: Vec<(Round, Move)>,
    fault: Option<Fault>,
    /// In an audit, of all but the first call.
    side_effects: Option<SideEffects>,
}

const WRITES_STATE: &str = "changes a variable that outlives the call";
const USES_OUTSIDE: &str = "uses random numbers, the clock or something else outside the program";
const USES_CHANCE: &str = "uses chance (with another seed, the same calls get other answers)";
const CANNOT_TELL: &str = "could not be shown to be free of side effects";
const RESEEDS: &str = "reads the time in every call, as `srand(time(0))` does.\n\
    The time changes only once a second. So in your own program, the generator starts again from the same seed in \
    every call, and the function throws one move for a whole second. Call `srand` once, in `main`.";

/// An error if it fails on a first call, as it then would in match after match.
pub fn probe(function: &Caller, run: &RunContext) -> Result<Findings> {
    if run.onlooker.is_some() {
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
    function: &'a Caller,
    run: &'a RunContext,
    /// Once this has run out, a trial ends with its first call.
    time_left: Cell<Duration>,
}

impl Prober<'_> {
    /// A trial for each first call, until one gives a reason to doubt.
    fn audit(&self) -> Result<Vec<ProbeTrial>> {
        let mut trials = Vec::new();
        for (number, first) in Round::all().into_iter().enumerate() {
            // Every call comes after every other, since an uninitialised variable holds what the last call left there.
            let calls = Vec::from_iter(Round::all().into_iter().flat_map(|other| [first, other]));
            let mut trial = self.trial(number, 1, |answers| calls.get(answers.len()).copied())?;
            trial.side_effects.take_if(|_| trial.answers.len() < calls.len());
            trials.push(trial);
            if reason_to_doubt(&trials).is_some() {
                break;
            }
        }
        Ok(trials)
    }

    /// How it behaves in trial matches, and its answers in the first of them.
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
            Some(_) if is_too_slow => Behaviour::Varies("is too slow to be shown a fixed table".into()),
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
            if self.replay(seed, 1, &known)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn play(&self, number: usize, opening: Round, calls: u64) -> Result<ProbeTrial> {
        let attempt = || {
            let mut rng = Stream::new(number as u64);
            self.trial(number, 1, |answers| match answers.last() {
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

    /// Loads it afresh, and calls it for as long as `next` makes a round of the answers so far.
    fn trial(
        &self,
        seed: usize,
        player: i32,
        mut next: impl FnMut(&[(Round, Move)]) -> Option<Round>,
    ) -> Result<ProbeTrial> {
        // A fixed seed, so that every shard and every resumption finds the same.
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
                // What the first call has written is the state that the others must leave alone.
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

    /// Makes the same calls again. If an answer differs or fails, the replay ends with that one.
    fn replay(&self, seed: usize, player: i32, known: &[(Round, Move)]) -> Result<Option<ProbeTrial>> {
        let differs = |answers: &[(Round, Move)]| answers.last() != known[..answers.len()].last();
        let next = |answers: &[(Round, Move)]| {
            known.get(answers.len()).filter(|_| !differs(answers)).map(|&(last, _)| last)
        };
        let trial = self.trial(seed, player, next)?;
        Ok((trial.fault.is_some() || differs(&trial.answers)).then_some(trial))
    }

    fn why_it_varies(&self, trials: &[ProbeTrial]) -> Result<String> {
        for (number, trial) in trials.iter().enumerate() {
            if self.replay(trials.len() + number, 1, &trial.answers)?.is_some() {
                return Ok(USES_CHANCE.into());
            }
        }
        let first_answer = |last: Round| trials[last.index()].answers[0].1;
        let change = trials.iter().find_map(|trial| {
            let at = trial.answers.iter().position(|&(last, answer)| answer != first_answer(last))?;
            let (last, answer) = trial.answers[at];
            Some(format!(
                "{}{} returns {} in round 2, but {} in round {}",
                self.function.name,
                Call { player: 1, last },
                first_answer(last).index() + 1,
                answer.index() + 1,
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

    /// `known` are its answers as player 1, with the first seed.
    fn as_player_2(&self, known: &[(Round, Move)]) -> Result<Option<String>> {
        let Some(trial) = self.replay(0, 2, known)? else { return Ok(None) };
        // A function that does not replay at all shows nothing.
        if self.replay(0, 1, known)?.is_some() {
            return Ok(None);
        }
        let name = &self.function.name;
        let (at, second) = match (&trial.fault, trial.answers.last()) {
            (None, Some(&(last, answer))) => {
                let call = Call { player: 2, last };
                (trial.answers.len() - 1, format!("{name}{call} returns {}", answer.index() + 1))
            }
            (fault, _) => {
                let what = fault.as_ref().and_then(|fault| fault.detail.lines().next());
                (trial.answers.len(), format!("there is a fault at {}", what.unwrap_or_default()))
            }
        };
        let (last, answer) = known[at.min(known.len() - 1)];
        Ok(Some(format!(
            "would play otherwise as player 2: {name}{} returns {}, but after the same round {second}.\n\
             It plays as player 1 here. A win is a result equal to its own player number, not always 1. \
             A path with no `return` can do this too.",
            Call { player: 1, last },
            answer.index() + 1
        )))
    }
}
