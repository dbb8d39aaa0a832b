//! Rules on the last round, and the words in which they are written.

use std::fmt;

use super::{Machine, Mix, State};
use crate::game::{Move, Outcome, Round};
use crate::text::{excerpt, suggestion};

/// When a rule applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Pair(Round),
    Outcome(Outcome),
    Else,
}

impl Condition {
    /// Every condition, those that take precedence last.
    pub fn all() -> impl DoubleEndedIterator<Item = Condition> {
        let outcomes = Outcome::ALL.map(Condition::Outcome);
        [Condition::Else].into_iter().chain(outcomes).chain(Round::all().map(Condition::Pair))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        Self::all().find(|condition| condition.to_string().eq_ignore_ascii_case(text.trim())).ok_or_else(
            || {
                format!(
                    "`{}` is not a condition.{} Use win, tie, loss, else, or a pair of moves such as RS \
                     (you threw rock, and your opponent threw scissors)",
                    excerpt(text),
                    match text.to_lowercase().as_str() {
                        "draw" => " Did you mean `tie`?".into(),
                        _ => suggestion(text, ["win", "tie", "loss", "else"]),
                    }
                )
            },
        )
    }

    pub fn covers(self, round: Round) -> bool {
        match self {
            Condition::Pair(pair) => pair == round,
            Condition::Outcome(outcome) => outcome == round.outcome(),
            Condition::Else => true,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Pair(round) => f.write_str(&round.letters()),
            Condition::Outcome(outcome) => outcome.fmt(f),
            Condition::Else => f.write_str("else"),
        }
    }
}

/// For each of the nine rounds, the entry whose condition takes precedence.
pub fn cover<T: Copy>(entries: &[(Condition, T)]) -> Result<[T; 9], String> {
    let entry_for = |round: Round| {
        let mut applying = Condition::all().rev().filter(|condition| condition.covers(round));
        applying.find_map(|condition| entries.iter().find(|entry| entry.0 == condition)).map(|entry| entry.1)
    };
    let found: Vec<T> = Round::all().into_iter().filter_map(entry_for).collect();
    found.try_into().map_err(|_| {
        let missing = Round::all().into_iter().filter(|&round| entry_for(round).is_none());
        let missing: Vec<String> =
            missing.map(|round| format!("{} ({})", round.letters(), round.outcome())).collect();
        format!("nothing says what follows {}; add those conditions, or `else`", missing.join(", "))
    })
}

/// A word that names a move, outright or by reference to the last round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Throw(Move),
    Random,
    Stick,
    Up,
    Down,
    Copy,
    Beat,
    Yield,
}

impl Word {
    /// The words that need no last round.
    pub const ABSOLUTE: &[Word] = Self::ALL.split_at(4).0;
    pub const ALL: &[Word] = &[
        Word::Throw(Move::Rock),
        Word::Throw(Move::Paper),
        Word::Throw(Move::Scissors),
        Word::Random,
        Word::Stick,
        Word::Up,
        Word::Down,
        Word::Copy,
        Word::Beat,
        Word::Yield,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Word::Throw(thrown) => thrown.word(),
            Word::Random => "random",
            Word::Stick => "stick",
            Word::Up => "up",
            Word::Down => "down",
            Word::Copy => "copy",
            Word::Beat => "beat",
            Word::Yield => "yield",
        }
    }

    /// The move that the word stands for, described for a student.
    pub fn meaning(self) -> &'static str {
        match self {
            Word::Throw(thrown) => thrown.word(),
            Word::Random => "a random move",
            Word::Stick => "your own last move",
            Word::Up => "the move that beats your own last move",
            Word::Down => "the move that loses to your own last move",
            Word::Copy => "your opponent's last move",
            Word::Beat => "the move that beats your opponent's last move",
            Word::Yield => "the move that loses to your opponent's last move",
        }
    }

    pub fn parse(text: &str, allowed: &[Word]) -> Result<Self, String> {
        let text = text.trim();
        let named = Self::ALL.iter().copied().find(|word| word.name().eq_ignore_ascii_case(text));
        let names: Vec<&str> = allowed.iter().map(|word| word.name()).collect();
        let (quoted, list) = (excerpt(text), names.join(", "));
        match named.or_else(|| text.parse().ok().map(Word::Throw)) {
            Some(word) if allowed.contains(&word) => Ok(word),
            Some(_) => Err(format!(
                "`{quoted}` refers to the last round, so only a rule can use it. Allowed here: {list}"
            )),
            None => Err(format!("`{quoted}` is not a move.{} Allowed here: {list}", suggestion(text, names))),
        }
    }

    pub fn after(self, last: Round) -> Mix {
        Mix::pure(match self {
            Word::Random => return Mix::uniform(),
            Word::Throw(thrown) => thrown,
            Word::Stick => last.own,
            Word::Up => last.own.up(),
            Word::Down => last.own.down(),
            Word::Copy => last.theirs,
            Word::Beat => last.theirs.up(),
            Word::Yield => last.theirs.down(),
        })
    }
}

/// What to throw, for each round that may have gone before.
#[derive(Debug, Clone, Copy)]
pub struct Action([Mix; 9]);

impl Action {
    /// A weighted random choice among words. The weights must not be negative. Returns `None` if all are
    /// zero.
    pub fn weighted(choices: &[(Word, f64)]) -> Option<Self> {
        let largest = choices.iter().map(|choice| choice.1).fold(0.0, f64::max);
        let mix_after = |last: Round| {
            let weight_of = |i: usize| {
                choices.iter().map(|&(word, w)| w / largest * word.after(last).probabilities()[i]).sum()
            };
            Mix::from_weights(std::array::from_fn(weight_of))
        };
        Round::all().into_iter().map(mix_after).collect::<Option<Vec<Mix>>>()?.try_into().ok().map(Self)
    }

    /// The probabilities of the moves, for an action that uses only the words in `Word::ABSOLUTE`.
    pub fn absolute(self) -> Mix {
        self.0[0]
    }
}

impl From<Word> for Action {
    fn from(word: Word) -> Self {
        Self(Round::all().map(|last| word.after(last)))
    }
}

/// A strategy that looks at the last round only.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RuleTable {
    pub open: Mix,
    /// By the index of the last round.
    pub after: [Mix; 9],
}

impl RuleTable {
    pub fn new(open: Mix, rules: &[(Condition, Action)]) -> Result<Self, String> {
        let actions = cover(rules)?;
        Ok(Self { open, after: std::array::from_fn(|round| actions[round].0[round]) })
    }

    /// One action for each outcome.
    pub fn by_outcome(open: Mix, action: impl Fn(Outcome) -> Action) -> Self {
        Self { open, after: Round::all().map(|last| action(last.outcome()).0[last.index()]) }
    }

    /// The rules that `machine` follows, unless it remembers more than the last round.
    pub fn of(machine: &Machine) -> Option<Self> {
        let states = machine.states();
        let mut seen: [Option<Mix>; 9] = [None; 9];
        for state in machine.later_states().into_iter().chain([&states[0]]) {
            for round in state.rounds() {
                let play = states[state.after(round)].play;
                if *seen[round.index()].get_or_insert(play) != play {
                    return None;
                }
            }
        }
        // A rule for a round that cannot happen yet still matters once another rule is edited.
        let after =
            Round::all().map(|round| seen[round.index()].unwrap_or(states[states[0].after(round)].play));
        Some(Self { open: states[0].play, after })
    }

    /// Like [`of`](Self::of), but with noise the rules must also hold after the rounds that only noise can
    /// cause.
    pub fn under_noise(machine: &Machine, noise: f64) -> Option<Self> {
        Self::of(machine).filter(|_| noise == 0.0 || Self::of(&machine.with_noise(0.5)).is_some())
    }

    /// The word that gives its move after every round with this outcome, if one does.
    pub fn word_after(&self, outcome: Outcome) -> Option<Word> {
        let fits = |word: Word, last: Round| word.after(last) == self.after[last.index()];
        let words = || Word::ALL.iter().copied();
        // After a tie, your own move and theirs are the same. A word that fits every round is the one that was meant.
        let always = words().find(|&word| Round::all().into_iter().all(|last| fits(word, last)));
        always.or_else(|| {
            // After a loss, people think of their opponent's move, and not of a step from their own.
            words().filter(|word| outcome != Outcome::Loss || !matches!(word, Word::Up | Word::Down)).find(
                |&word| Round::all().into_iter().all(|last| last.outcome() != outcome || fits(word, last)),
            )
        })
    }

    pub fn with(mut self, condition: Condition, word: Word) -> Self {
        for round in Round::all().into_iter().filter(|&round| condition.covers(round)) {
            self.after[round.index()] = word.after(round);
        }
        self
    }

    /// The machine that follows these rules. It has one state for each distinct mix of moves.
    pub fn machine(&self) -> Machine {
        let mut plays = vec![self.open];
        let next = self.after.map(|play| {
            plays.iter().position(|known| *known == play).unwrap_or_else(|| {
                plays.push(play);
                plays.len() - 1
            }) as u16
        });
        Machine::new(plays.into_iter().map(|play| State { play, next }).collect())
    }
}
