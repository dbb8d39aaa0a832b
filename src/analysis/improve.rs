//! What would improve a strategy that looks at the last round only.

use std::cmp::Reverse;

use serde::Serialize;

use super::best_response::best_response;
use super::pair::Openings;
use super::{Named, rank_key, tidy};
use crate::error::{Error, Result};
use crate::game::Move;
use crate::left_out::LeftOut;
use crate::machine::{Condition, Machine, Mix, Rules, Word};
use crate::settings::Settings;

const EDIT_WORDS: [Word; 4] = [Word::Stick, Word::Up, Word::Down, Word::Random];
/// One of three moves after each of nine rounds.
const TABLES: usize = 3usize.pow(9);

/// What [`improve`](crate::improve) finds. Scores are for a match, averaged over the opponents.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Improvement {
    /// The player's name.
    pub player: String,
    /// The opponents' names.
    pub opponents: Vec<String>,
    /// Rounds in a match.
    pub rounds: u64,
    /// The player's expected score as it is.
    pub current: f64,
    /// The most that any opponent can expect to score against the player as it is.
    pub best_response: f64,
    /// Every change of one rule, best first.
    pub edits: Vec<Edit>,
    /// The best of all deterministic tables and openings.
    pub best: BestTable,
    /// The files in a folder that are no players.
    pub left_out: Vec<LeftOut>,
}

/// A change of one rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// The condition, in a strategy file's words: `win`, `tie`, `loss` or a pair such as `RS`.
    pub after: String,
    /// `stick`, `up`, `down` or `random`.
    pub play: String,
    /// The expected score with this change.
    pub expected: f64,
    /// `expected` less the current score.
    pub gain: f64,
    /// The most that any opponent can expect to score against the changed player.
    pub best_response: f64,
    /// The change in plain words.
    pub advice: String,
}

/// The deterministic rules on the last round that do best against the opponents.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BestTable {
    /// Their expected score.
    pub expected: f64,
    /// The most that any opponent can expect to score against them.
    pub best_response: f64,
    /// The rules. In JSON, the text of their strategy file.
    #[serde(rename = "strategy", serialize_with = "as_toml")]
    pub machine: Machine,
}

fn as_toml<S: serde::Serializer>(machine: &Machine, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&machine.to_toml())
}

struct Search<'a> {
    name: &'a str,
    rules: Rules,
    opponents: &'a [Named<'a>],
    settings: &'a Settings,
}

impl Improvement {
    pub(crate) fn of((name, machine): Named, opponents: &[Named], settings: &Settings) -> Result<Self> {
        let rules = Rules::of(machine).ok_or_else(|| {
            Error::input(format!(
                "{name} remembers more than the last round, so it has no table of rules to edit; \
                 `rps analyze` scores it exactly, and `rps tournament` and `rps evaluate` by play"
            ))
        })?;
        let (search, rounds) = (Search { name, rules, opponents, settings }, settings.rounds);
        let current = search.expected(machine)?;
        let (edits, best) = (search.edits(current)?, search.best_table()?);
        Ok(Self {
            player: name.into(),
            opponents: opponents.iter().map(|opponent| opponent.0.into()).collect(),
            rounds,
            current,
            best_response: search.best_response(machine)?,
            edits,
            best,
            left_out: Vec::new(),
        })
    }
}

impl Search<'_> {
    fn against_each(&self, machine: &Machine) -> impl Iterator<Item = Result<Openings>> {
        self.opponents.iter().map(move |&opponent| Openings::of([(self.name, machine), opponent]))
    }

    fn expected(&self, machine: &Machine) -> Result<f64> {
        let scores = self
            .against_each(machine)
            .map(|openings| openings?.expected(self.settings.rounds, &self.settings.cancel));
        Ok(tidy(scores.sum::<Result<f64>>()? / self.opponents.len() as f64))
    }

    fn best_response(&self, machine: &Machine) -> Result<f64> {
        best_response(machine, self.settings.rounds, &self.settings.cancel)
    }

    fn edits(&self, current: f64) -> Result<Vec<Edit>> {
        let conditions = Condition::all().filter(|&condition| condition != Condition::Else);
        let changes: Vec<(Condition, Word)> = conditions
            .flat_map(|condition| EDIT_WORDS.map(|word| (condition, word)))
            .filter(|&(condition, word)| self.rules.with(condition, word) != self.rules)
            .collect();
        let edit = |&(condition, word): &(Condition, Word)| {
            let machine = self.rules.with(condition, word).machine();
            let expected = self.expected(&machine)?;
            Ok(Edit {
                after: condition.to_string(),
                play: word.name().into(),
                expected,
                gain: tidy(expected - current),
                best_response: self.best_response(&machine)?,
                advice: advice(condition, word),
            })
        };
        let mut edits = self.settings.in_parallel(&changes, edit)?;
        edits.sort_by_key(|edit| (Reverse(rank_key(edit.expected)), rank_key(edit.best_response)));
        Ok(edits)
    }

    /// Of equally good tables, the one that changes the fewest rules.
    fn best_table(&self) -> Result<BestTable> {
        let rules = |table: usize, open: Mix| Rules {
            open,
            after: std::array::from_fn(|round| Mix::pure(Move::wrapping(table / 3usize.pow(round as u32)))),
        };
        let progress = self.settings.progress(TABLES as u64);
        let rank = |&table: &usize| {
            progress.advance(1);
            // A random opening prices all three at once.
            let candidate = rules(table, Mix::uniform());
            let mut totals = [0.0; 3];
            for openings in self.against_each(&candidate.machine()) {
                for (opening, p, score) in openings?.scores(self.settings.rounds, &self.settings.cancel)? {
                    totals[opening.own.index()] += 3.0 * p * score;
                }
            }
            let changes =
                candidate.after.iter().zip(&self.rules.after).filter(|(new, old)| new != old).count();
            let ranks = Move::ALL.map(|open| (Reverse(rank_key(totals[open.index()])), changes, table, open));
            Ok(ranks[0].min(ranks[1]).min(ranks[2]))
        };
        let ranks = self.settings.in_parallel(&Vec::from_iter(0..TABLES), rank)?;
        let (_, _, table, open) = ranks.iter().fold(ranks[0], |best, &rank| best.min(rank));
        let machine = rules(table, Mix::pure(open)).machine();
        Ok(BestTable {
            expected: self.expected(&machine)?,
            best_response: self.best_response(&machine)?,
            machine,
        })
    }
}

fn advice(condition: Condition, word: Word) -> String {
    let (when, certain) = match condition {
        Condition::Pair(round) => {
            (format!("after your {} meets their {}", round.own, round.theirs), word.after(round).as_pure())
        }
        _ => (format!("after a {condition}"), None),
    };
    let what = match (certain, word) {
        (Some(thrown), _) => thrown.word(),
        (_, Word::Stick) => "the same move again",
        (_, Word::Up) => "what beats your last move",
        (_, Word::Down) => "what your last move beats",
        _ => "at random",
    };
    format!("{when}, throw {what}")
}
