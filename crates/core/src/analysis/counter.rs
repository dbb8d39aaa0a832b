//! What beats a machine, in words.

use serde::Serialize;

use super::pair::Openings;
use super::tidy;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Move, Outcome, Round};
use crate::machine::{Condition, Machine, Mix, RuleTable, State, Word};

/// Nobody could follow a longer sequence of moves, so none is given as advice.
const LONGEST_SEQUENCE: usize = 40;

/// A way to beat a strategy that is short enough to put in words.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Counter {
    /// What to throw. "You" are the opponent, and "it" is the strategy.
    pub advice: String,
    /// The expected score of a match for an opponent that follows the advice.
    pub expected: f64,
    /// The same advice as sentences for the strategy's author, in which "you" are the strategy.
    #[serde(skip)]
    #[doc(hidden)]
    pub warning: String,
}

/// [`Counter::advice`] and [`Counter::warning`].
type Wordings = [String; 2];

impl Counter {
    /// Returns `None` unless `machine` looks at the last round only, or a short sequence of moves beats it.
    pub(super) fn of(machine: &Machine, rounds: u64, noise: f64, cancel: &Cancel) -> Result<Option<Self>> {
        let found = match RuleTable::under_noise(machine, noise) {
            Some(rules) => Some(against_rules(&rules, noise)),
            None => as_sequence(machine),
        };
        let Some(([advice, warning], counter)) = found else { return Ok(None) };
        let [counter, machine] = [&counter, machine].map(|machine| machine.with_noise(noise));
        let expected =
            Openings::of([("its counter", &counter), ("a player", &machine)])?.expected(rounds, cancel)?;
        Ok(Some(Self { advice, warning, expected: tidy(expected) }))
    }
}

/// The advice, and a machine that does just what it says.
fn against_rules(rules: &RuleTable, noise: f64) -> (Wordings, Machine) {
    let machine = rules.machine();
    let counter = machine.counter_under(noise);
    let opening = &counter.states()[0];
    let reply = |round: Round| counter.states()[opening.after(round)].play;
    let possible =
        if noise > 0.0 { Round::all().into() } else { possible_rounds(&machine, opening.play, reply) };
    let word_for = |condition: Condition| {
        let rounds = || possible.iter().filter(|&&round| condition.covers(round));
        rounds().next()?;
        REPLIES.into_iter().find(|word| rounds().all(|&round| word.after(round) == reply(round)))
    };
    let mut steps: Vec<(Condition, Word)> = Vec::new();
    let by_outcome = Outcome::ALL.map(Condition::Outcome);
    for condition in [Condition::Else].into_iter().chain(by_outcome).chain(Round::all().map(Condition::Pair))
    {
        let is_said = |round: &Round| steps.iter().any(|(said, _)| said.covers(*round));
        if possible.iter().any(|round| condition.covers(*round) && !is_said(round)) {
            steps.extend(word_for(condition).map(|word| (condition, word)));
        }
    }
    // If the strategy opens at random, the first move does not matter, so the advice leaves it out.
    let first = opening.play.as_pure().filter(|_| rules.open != Mix::uniform());
    let open = first.map_or(Mix::uniform(), Mix::pure);
    let follower = RuleTable { open, after: Round::all().map(reply) }.machine();
    ([in_words(first, &steps), as_warning(first, &steps)], follower)
}

/// The words that advice can use, simplest first.
const REPLIES: [Word; 9] = [
    Word::Throw(Move::Rock),
    Word::Throw(Move::Paper),
    Word::Throw(Move::Scissors),
    Word::Beat,
    Word::Copy,
    Word::Yield,
    Word::Stick,
    Word::Up,
    Word::Down,
];

/// The rounds that can occur, from the counter's side.
fn possible_rounds(machine: &Machine, opening: Mix, reply: impl Fn(Round) -> Mix) -> Vec<Round> {
    let between = |own: Mix, theirs: Mix| {
        own.support()
            .flat_map(move |(own, _)| theirs.support().map(move |(theirs, _)| Round::new(own, theirs)))
    };
    let (states, first) = (machine.states(), machine.states()[0].play);
    let mut rounds: Vec<Round> =
        between(if first == Mix::uniform() { first } else { opening }, first).collect();
    let mut visited = 0;
    while let Some(&last) = rounds.get(visited) {
        for round in between(reply(last), states[states[0].after(last.flipped())].play) {
            if !rounds.contains(&round) {
                rounds.push(round);
            }
        }
        visited += 1;
    }
    rounds
}

fn in_words(first: Option<Move>, steps: &[(Condition, Word)]) -> String {
    let step = |&(condition, word): &(Condition, Word)| {
        let what = match word {
            Word::Beat => "the move that beats its last move",
            Word::Copy => "its last move",
            Word::Yield => "the move that loses to its last move",
            Word::Stick => "your last move again",
            Word::Up => "the move that beats your last move",
            Word::Down => "the move that loses to your last move",
            _ => word.name(),
        };
        match condition {
            Condition::Else if matches!(word, Word::Beat | Word::Yield) => {
                let [rock, paper, scissors] =
                    Move::ALL.map(|last| if word == Word::Beat { last.up() } else { last.down() });
                format!("if it threw rock, throw {rock}; if paper, {paper}; if scissors, {scissors}")
            }
            Condition::Else => format!("always throw {what}"),
            Condition::Outcome(outcome) => format!("after your {outcome}, throw {what}"),
            Condition::Pair(round) => {
                format!("after your {} meets its {}, throw {what}", round.own, round.theirs)
            }
        }
    };
    let is_implied = |first: &Move| steps == [(Condition::Else, Word::Throw(*first))];
    let opening = first.filter(|first| !is_implied(first)).map(|first| format!("open with {first}"));
    opening.into_iter().chain(steps.iter().map(step)).collect::<Vec<_>>().join("; ")
}

fn as_warning(first: Option<Move>, steps: &[(Condition, Word)]) -> String {
    let step = |&(condition, word): &(Condition, Word)| {
        let what = match word {
            Word::Beat => "the move that beats your last move",
            Word::Copy => "your last move",
            Word::Yield => "the move that loses to your last move",
            Word::Stick => "its own last move again",
            Word::Up => "the move that beats its own last move",
            Word::Down => "the move that loses to its own last move",
            _ => word.name(),
        };
        let when = match condition {
            Condition::Else => "In every round".into(),
            Condition::Outcome(Outcome::Win) => "After you lose".into(),
            Condition::Outcome(Outcome::Tie) => "After a tie".into(),
            Condition::Outcome(Outcome::Loss) => "After you win".into(),
            Condition::Pair(round) => format!("After your {} meets its {}", round.theirs, round.own),
        };
        format!("{when}, that opponent throws {what}.")
    };
    let opening = first.map(|first| format!("That opponent opens with {first}."));
    Vec::from_iter(opening.into_iter().chain(steps.iter().map(step))).join(" ")
}

/// For a machine that never plays at random: the moves that win every round, if they soon repeat.
fn as_sequence(machine: &Machine) -> Option<(Wordings, Machine)> {
    let (mut visited, mut letters, mut state) = (Vec::new(), String::new(), 0);
    while !visited.contains(&state) {
        let theirs = machine.states()[state].play.as_pure().filter(|_| visited.len() < LONGEST_SEQUENCE)?;
        visited.push(state);
        letters.push(theirs.up().letter());
        state = machine.states()[state].after(Round::new(theirs, theirs.up()));
    }
    let (start, cycle) = letters.split_at(visited.iter().position(|&known| known == state)?);
    let start = if start.is_empty() { String::new() } else { format!("{start}, and then ") };
    let winner = |(place, &state): (usize, &usize)| {
        let play = Mix::pure(machine.states()[state].play.as_pure()?.up());
        let next = if place + 1 < visited.len() { place + 1 } else { visited.len() - cycle.len() };
        Some(State { play, next: [next as u16; 9] })
    };
    let states = visited.iter().enumerate().map(winner).collect::<Option<_>>()?;
    let warning = format!(
        "That opponent throws {start}{cycle} over and over. R is rock, P is paper and S is scissors."
    );
    Some(([format!("throw {start}{cycle} over and over"), warning], Machine::new(states)))
}
