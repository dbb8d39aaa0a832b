//! Finds out by play whether a function is a fixed table of the last round.
//!
//! It plays nine matches, one from each possible first round, each loaded afresh with a seed of its own.

use std::cell::Cell;
use std::time::Duration;

use super::caller::{Call, Caller};
use crate::engine::{Blame, Fault, MatchSeed, RunContext, Seat};
use crate::error::{Error, Result};
use crate::game::{Move, Round};
use crate::limits;
use crate::machine::{Machine, Mix, RuleTable};
use crate::rng::{PairSeed, Stream};

/// The first match has the run's rounds; the others stop here. None is shorter than the usual match.
const MOST_ROUNDS: u64 = 10_000;
const FEWEST_ROUNDS: u64 = 1_000;
/// A function that is too slow to probe plays for real, which gives the same moves.
const LONGEST_PROBE: Duration = Duration::from_secs(60);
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
    /// Why it is no table, to follow its name.
    Varies(String),
}

pub struct Findings {
    pub behaviour: Behaviour,
    /// How it would play otherwise as player 2, if it would.
    pub warning: Option<String>,
}

/// What a function was asked after one loading, and what it answered.
#[derive(Default)]
struct ProbeTrial {
    answers: Vec<(Round, Move)>,
    fault: Option<Fault>,
}

/// An error if it fails on a first call, as it then would in match after match.
pub fn probe(function: &Caller, run: &RunContext) -> Result<Findings> {
    let prober = Prober { function, run, time_left: Cell::new(LONGEST_PROBE) };
    if run.onlooker.is_some() {
        return Ok(Findings { behaviour: Behaviour::Varies("is being debugged".into()), warning: None });
    }
    let (mut trials, mut table, mut is_table) = (Vec::new(), [None; 9], true);
    for (number, opening) in Round::all().into_iter().enumerate() {
        let rounds =
            run.rounds().clamp(FEWEST_ROUNDS, if number == 0 { limits::ROUNDS } else { MOST_ROUNDS });
        let trial = prober.play(number, opening, if is_table { rounds - 1 } else { 1 })?;
        if let Some(fault) = trial.fault.as_ref().filter(|_| trial.answers.is_empty()) {
            return Err(Error::input(format!("{}: {}", fault.cause, fault.detail)));
        }
        is_table &= trial.fault.is_none()
            && trial
                .answers
                .iter()
                .all(|&(last, answer)| *table[last.index()].get_or_insert(answer) == answer);
        trials.push(trial);
    }
    if is_table && !prober.time_left.get().is_zero() {
        let answers: Vec<(Round, Move)> = trials.iter().map(|trial| trial.answers[0]).collect();
        let after = Round::all().map(|last| Mix::pure(answers[last.index()].1));
        let machine = RuleTable { open: Mix::uniform(), after }.machine();
        return Ok(Findings { behaviour: Behaviour::Table(machine), warning: prober.as_player_2(&answers)? });
    }
    prober.time_left.set(LONGEST_PROBE / 6);
    let reason = if is_table {
        "is too slow to be shown a fixed table".into()
    } else {
        prober.why_it_varies(&trials)?
    };
    Ok(Findings { behaviour: Behaviour::Varies(reason), warning: prober.as_player_2(&trials[0].answers)? })
}

struct Prober<'a> {
    function: &'a Caller,
    run: &'a RunContext,
    /// Once this has run out, a trial ends with its first call.
    time_left: Cell<Duration>,
}

impl Prober<'_> {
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
        let mut trial = ProbeTrial { answers: Vec::new(), fault: calls.choose(&mut answer)? };
        while trial.fault.is_none()
            && (trial.answers.is_empty() || calls.instance.elapsed() < self.time_left.get())
            && let Some(last) = next(&trial.answers)
        {
            calls.next = Some(Call { player, last });
            trial.fault = calls.choose(&mut answer)?;
            trial.answers.extend(trial.fault.is_none().then_some((last, answer[0])));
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
                return Ok("uses chance (with another seed, the same calls get other answers)".into());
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
