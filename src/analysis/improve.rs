//! What would improve a strategy that looks at the last round only.

use std::cmp::Reverse;

use serde::Serialize;

use super::best_response::best_response;
use super::pair::Openings;
use super::{Named, TOLERANCE, rank_key, tidy};
use crate::error::{Error, Result};
use crate::game::{Move, Outcome};
use crate::machine::{Condition, Machine, Mix, RuleTable, Word};
use crate::noise;
use crate::settings::Settings;
use crate::sort::Sort;

const EDIT_WORDS: [Word; 4] = [Word::Stick, Word::Up, Word::Down, Word::Random];
/// The number of deterministic rule tables: each has one of three moves after each of nine possible rounds.
const TABLES: usize = 3usize.pow(9);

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
    /// `expected` minus the current score.
    pub gain: f64,
    /// The 95% interval of `gain`; `None` if nothing was sampled.
    pub gain_ci95: Option<[f64; 2]>,
    /// Whether the change raises the score. If scores were sampled, the gain must be statistically
    /// significant in separate matches, which were not used to select the change.
    pub helps: bool,
    /// The exploitability of the changed player.
    pub best_response: f64,
    /// The change in plain words.
    pub advice: String,
    /// In JSON, the text of the changed player's strategy file.
    #[serde(rename = "strategy", serialize_with = "crate::machine::as_toml")]
    pub(crate) machine: Machine,
}

impl Edit {
    /// The player with this change made.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }
}

/// The deterministic rules on the last round that do best against the opponents.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BestTable {
    /// Their expected score.
    pub expected: f64,
    /// The 95% interval of `expected`; `None` if nothing was sampled.
    pub ci95: Option<[f64; 2]>,
    /// Their exploitability.
    pub best_response: f64,
    /// The rules. In JSON, the text of their strategy file.
    #[serde(rename = "strategy", serialize_with = "crate::machine::as_toml")]
    pub machine: Machine,
}

/// Computes exact scores against finite-state opponents. If there are no opponents, every score is 0.
pub struct Search<'a> {
    name: &'a str,
    /// `None` for a player that remembers more than the last round.
    rules: Option<RuleTable>,
    /// The opponents, with noise already applied.
    opponents: Vec<(&'a str, Machine)>,
    settings: &'a Settings,
}

impl<'a> Search<'a> {
    pub fn new((name, machine): Named<'a>, opponents: &'a [Named<'a>], settings: &'a Settings) -> Self {
        let opponents =
            opponents.iter().map(|&(name, machine)| (name, machine.with_noise(settings.noise))).collect();
        Self { name, rules: RuleTable::under_noise(machine, settings.noise), opponents, settings }
    }

    /// The player's rules on the last round.
    pub fn rules(&self) -> Result<&RuleTable> {
        self.rules.as_ref().ok_or_else(|| {
            Error::input(format!(
                "{} remembers more than the last round, so it has no table of rules to edit; \
                 `rps improve --states K` searches for a better machine. `rps analyze` scores it exactly, and \
                 `rps tournament` and `rps evaluate` score it by play",
                self.name
            ))
        })
    }

    fn against_each(&self, machine: &Machine) -> impl Iterator<Item = Result<Openings>> {
        let machine = machine.with_noise(self.settings.noise);
        self.opponents
            .iter()
            .map(move |(name, opponent)| Openings::of([(self.name, &machine), (name, opponent)]))
    }

    pub fn expected(&self, machine: &Machine) -> Result<f64> {
        let scores = self
            .against_each(machine)
            .map(|openings| openings?.expected(self.settings.match_length(), &self.settings.cancel));
        Ok(tidy(scores.sum::<Result<f64>>()? / self.opponents.len().max(1) as f64))
    }

    pub fn best_response(&self, machine: &Machine) -> Result<f64> {
        best_response(machine, self.settings.match_length(), self.settings.noise, &self.settings.cancel)
    }

    pub fn edits(&self, current: f64) -> Result<Vec<Edit>> {
        let rules = self.rules()?;
        let conditions = Condition::all().filter(|&condition| condition != Condition::Else);
        let changes: Vec<(Condition, Word)> = conditions
            .flat_map(|condition| EDIT_WORDS.map(|word| (condition, word)))
            .filter(|&(condition, word)| rules.with(condition, word) != *rules)
            .collect();
        let edit = |&(condition, word): &(Condition, Word)| {
            let machine = rules.with(condition, word).machine();
            let expected = self.expected(&machine)?;
            let gain = tidy(expected - current);
            Ok(Edit {
                after: condition.to_string(),
                play: word.name().into(),
                expected,
                gain,
                gain_ci95: None,
                helps: gain > TOLERANCE,
                best_response: self.best_response(&machine)?,
                advice: advice(condition, word),
                machine,
            })
        };
        let mut edits = self.settings.in_parallel(&changes, edit)?;
        edits.order_by_key(|edit| (Reverse(rank_key(edit.expected)), rank_key(edit.best_response)));
        Ok(edits)
    }

    /// Tries every deterministic table. Of equally good tables, it returns the one that changes the fewest
    /// rules.
    pub fn best_table(&self) -> Result<BestTable> {
        let rules = |table: usize, open: Mix| RuleTable {
            open,
            after: std::array::from_fn(|round| Mix::pure(Move::wrapping(table / 3usize.pow(round as u32)))),
        };
        let progress = self.settings.progress(TABLES as u64);
        let rank = |&table: &usize| {
            progress.advance(1);
            // A random opening gives the scores of all three first moves from one Markov chain.
            let candidate = rules(table, Mix::uniform());
            let mut totals = [0.0; 3];
            for openings in self.against_each(&candidate.machine()) {
                for (opening, p, score) in
                    openings?.scores(self.settings.match_length(), &self.settings.cancel)?
                {
                    totals[opening.own.index()] += 3.0 * p * score;
                }
            }
            let present = self.rules.iter().flat_map(|rules| &rules.after);
            let changes = candidate.after.iter().zip(present).filter(|(new, old)| new != old).count();
            let total = |open| {
                noise::throws(open, self.settings.noise).map(|(thrown, p)| p * totals[thrown.index()]).sum()
            };
            let ranks = Move::ALL.map(|open| (Reverse(rank_key(total(open))), changes, table, open));
            Ok(ranks[0].min(ranks[1]).min(ranks[2]))
        };
        let ranks = self.settings.in_parallel(&Vec::from_iter(0..TABLES), rank)?;
        let (_, _, table, open) = ranks.iter().fold(ranks[0], |best, &rank| best.min(rank));
        self.table(rules(table, Mix::pure(open)).machine())
    }

    /// A list of tables that is short enough to test by playing matches. It has the exact best table, and the
    /// 27 tables that choose `stick`, `up` or `down` for each of win, tie and loss.
    pub fn shortlist(&self) -> Result<Vec<BestTable>> {
        const STEPS: [Word; 3] = [Word::Stick, Word::Up, Word::Down];
        let open =
            Mix::pure(self.rules.as_ref().and_then(|rules| rules.open.as_pure()).unwrap_or(Move::Rock));
        let by_outcome = |number: usize| {
            let step = |outcome: Outcome| STEPS[number / 3usize.pow((outcome.score() + 1) as u32) % 3].into();
            self.table(RuleTable::by_outcome(open, step).machine())
        };
        let best = (!self.opponents.is_empty()).then(|| self.best_table());
        best.into_iter().chain((0..STEPS.len().pow(3)).map(by_outcome)).collect()
    }

    fn table(&self, machine: Machine) -> Result<BestTable> {
        let (expected, best_response) = (self.expected(&machine)?, self.best_response(&machine)?);
        Ok(BestTable { expected, ci95: None, best_response, machine })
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
