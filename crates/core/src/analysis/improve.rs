//! What would improve a strategy that looks at the last round only.

use std::cmp::Reverse;

use serde::Serialize;

use super::best_response::best_response;
use super::climb::{climb, highest, other_plays};
use super::pair::Openings;
use super::{Named, TOLERANCE, rank_key, tidy};
use crate::error::{Error, Result};
use crate::game::{Move, Outcome, Round};
use crate::machine::{Condition, Machine, Mix, RuleTable, State, Word};
use crate::noise;
use crate::settings::Settings;
use crate::sort::Sort;
use crate::stats::Estimate;

const EDIT_WORDS: [Word; 4] = [Word::Stick, Word::Up, Word::Down, Word::Random];
/// The number of deterministic rule tables: each has one of three moves after each of nine possible rounds.
const TABLES: usize = 3usize.pow(9);
/// How many of the best deterministic tables a climb starts from.
const CLIMBS: usize = 24;

/// A change of one rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// The condition, in a strategy file's words: `win`, `tie`, `loss` or a pair such as `RS`.
    pub after: String,
    /// `stick`, `up`, `down`, `random` or the name of a move.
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
    #[doc(hidden)]
    pub machine: Machine,
}

impl Edit {
    /// The player with this change made.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }
}

/// The best rules on the last round that were found against the opponents.
///
/// If every opponent is finite-state, no rules that never throw at random do better, and neither do the player
/// and its changes. Other rules that throw at random may.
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

impl BestTable {
    #[doc(hidden)]
    pub fn new(machine: Machine, score: Estimate, best_response: f64) -> Self {
        Self { expected: score.mean, ci95: score.ci95, best_response, machine }
    }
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

    /// The changes of one rule to `stick`, `up`, `down` or `random`, best first.
    pub fn common_edits(&self, current: f64) -> Result<Vec<Edit>> {
        let conditions = Condition::all().filter(|&condition| condition != Condition::Else);
        self.edits_of(conditions, &EDIT_WORDS, current).map(best_first)
    }

    /// The changes of one rule, best first.
    ///
    /// The changes to a fixed move after a win, a tie or a loss are seldom useful. They are all tried, but one
    /// is listed only if it beats the player and all the [`common_edits`](Self::common_edits).
    pub fn edits(&self, current: f64) -> Result<Vec<Edit>> {
        let mut edits = self.common_edits(current)?;
        let to_beat = edits.iter().map(|edit| edit.expected).fold(current, f64::max);
        let outcomes = Outcome::ALL.map(Condition::Outcome).into_iter();
        let fixed = self.edits_of(outcomes, &Move::ALL.map(Word::Throw), current)?;
        edits.extend(fixed.into_iter().filter(|edit| edit.expected > to_beat + TOLERANCE));
        Ok(best_first(edits))
    }

    fn edits_of(
        &self,
        conditions: impl Iterator<Item = Condition>,
        words: &[Word],
        current: f64,
    ) -> Result<Vec<Edit>> {
        let rules = self.rules()?;
        let changes: Vec<(Condition, Word)> = conditions
            .flat_map(|condition| words.iter().map(move |&word| (condition, word)))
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
        self.settings.in_parallel(&changes, edit)
    }

    /// Tries every deterministic table. It then climbs to tables that also throw at random, starting from the
    /// best deterministic ones, from the player and from the best of its `edits`.
    pub fn best_table(&self, edits: &[Edit]) -> Result<BestTable> {
        let mut starts = self.best_deterministic_tables()?;
        starts.extend(self.rules);
        starts.extend(edits.first().and_then(|edit| RuleTable::of(&edit.machine)));
        let score = |rules: &RuleTable| self.expected(&rules.machine());
        let peaks = self.settings.in_parallel(&starts, |&start| climb(start, with_one_change, score))?;
        let (best, _) = highest((starts[0], score(&starts[0])?), peaks);
        self.table(best.machine())
    }

    /// The best of `found` and of those `rivals` that fit in `most_states` states, after a climb that lets its
    /// states throw at random.
    pub fn best_machine(&self, found: Machine, rivals: &[&Machine], most_states: usize) -> Result<Machine> {
        let noise = self.settings.noise;
        // A random first move may take a state of its own, and never does better than the best fixed one.
        let versions = rivals.iter().flat_map(|&rival| {
            Move::ALL.map(|first| rival.opening_with(first)).into_iter().chain([rival.clone()])
        });
        let fitting = versions.map(|one| one.smallest(noise)).filter(|one| one.states().len() <= most_states);
        let scored = |machine: Machine| self.expected(&machine).map(|score| (machine, score));
        let (start, _) = highest(scored(found)?, fitting.map(scored).collect::<Result<Vec<_>>>()?);
        let neighbours = |machine: &Machine| with_one_other_play(machine, noise);
        Ok(climb(start, neighbours, |machine| self.expected(machine))?.0)
    }

    /// A table for each of the highest scores, best first. Of equally good tables, it takes the one that
    /// changes the fewest rules.
    fn best_deterministic_tables(&self) -> Result<Vec<RuleTable>> {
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
        let mut ranks = self.settings.in_parallel(&Vec::from_iter(0..TABLES), rank)?;
        ranks.order_by_key(|&rank| rank);
        ranks.dedup_by_key(|rank| rank.0);
        Ok(ranks.into_iter().take(CLIMBS).map(|(_, _, table, open)| rules(table, Mix::pure(open))).collect())
    }

    /// A list of tables that is short enough to test by playing matches. It has the best table against the
    /// finite-state opponents, and the 27 tables that choose `stick`, `up` or `down` for each of win, tie and loss.
    pub fn shortlist(&self, edits: &[Edit]) -> Result<Vec<BestTable>> {
        const STEPS: [Word; 3] = [Word::Stick, Word::Up, Word::Down];
        let open =
            Mix::pure(self.rules.as_ref().and_then(|rules| rules.open.as_pure()).unwrap_or(Move::Rock));
        let by_outcome = |number: usize| {
            let step = |outcome: Outcome| STEPS[number / 3usize.pow((outcome.score() + 1) as u32) % 3].into();
            self.table(RuleTable::by_outcome(open, step).machine())
        };
        let best = (!self.opponents.is_empty()).then(|| self.best_table(edits));
        best.into_iter().chain((0..STEPS.len().pow(3)).map(by_outcome)).collect()
    }

    fn table(&self, machine: Machine) -> Result<BestTable> {
        let (expected, best_response) = (self.expected(&machine)?, self.best_response(&machine)?);
        Ok(BestTable { expected, ci95: None, best_response, machine })
    }
}

/// Of changes that score the same, the least exploitable comes first.
fn best_first(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.order_by_key(|edit| (Reverse(rank_key(edit.expected)), rank_key(edit.best_response)));
    edits
}

/// The tables that differ from `rules` in the first move, or after one of the nine rounds.
fn with_one_change(rules: &RuleTable) -> Vec<RuleTable> {
    let mut tables = Vec::from_iter(other_plays(rules.open).map(|open| RuleTable { open, ..*rules }));
    for round in 0..rules.after.len() {
        for play in other_plays(rules.after[round]) {
            let mut changed = *rules;
            changed.after[round] = play;
            tables.push(changed);
        }
    }
    tables
}

/// The machines that differ from `machine` in what one state throws.
fn with_one_other_play(machine: &Machine, noise: f64) -> Vec<Machine> {
    let mut machines = Vec::new();
    for (place, state) in machine.states().iter().enumerate() {
        // Without noise, a state with one move says what follows only for the rounds that have that move.
        let next = match state.play.as_pure().filter(|_| noise == 0.0) {
            Some(own) => Round::all().map(|round| state.next[Round::new(own, round.theirs).index()]),
            None => state.next,
        };
        for play in other_plays(state.play) {
            let mut states = machine.states().to_vec();
            states[place] = State { play, next };
            machines.push(Machine::new(states));
        }
    }
    machines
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
        (_, Word::Up) => "the move that beats your last move",
        (_, Word::Down) => "the move that loses to your last move",
        (_, Word::Throw(thrown)) => thrown.word(),
        _ => "at random",
    };
    format!("{when}, throw {what}")
}
