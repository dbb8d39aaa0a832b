//! The lines of a saved run, which is UTF-8 text that is only appended to.
//!
//! Line 1 is `rps-lab saved run, version N`. N is 2 if the plan has `rules`, `noise` or `pool`, and otherwise 1. Every
//! other line is JSON, a space, and the CRC-32 of that JSON in eight hex digits.
//!
//! Line 2 is the *plan*: the run's settings and players. Among its keys are these:
//!
//! | Key | Meaning |
//! |---|---|
//! | `limits` | the limits on outside bots, if any play |
//! | `left_out` | the players that do not play |
//! | `flags` | any other flags that shaped the run, such as `--with` |
//! | `release` | the release that wrote the plan |
//! | `table` | the strategy file of a finite-state player that is not built in and has at most 32 states |
//! | `pool` | present in an evaluation, where the first player meets each of the others |
//!
//! Each later line sums up consecutive matches of one pair:
//!
//! | Key | Meaning |
//! |---|---|
//! | `pair` | two indexes into the plan's `players`, from 0; scores are the first player's |
//! | `from`, `count` | the number of the first match, and how many matches the line covers |
//! | `sum`, `squares` | the sum of their scores, and of the squared scores |
//! | `won`, `lost` | how many matches the first player won and lost, by the plan's rules |
//! | `forfeits` | if any, for each `side` and `cause`: how many `matches`, and the first one's `index`, `round` and `detail` |
//! | `each` | in an evaluation, or with `--per-match`: the `scores` in order, and the numbers of the matches that each side `forfeited` |
//! | `uses` | any newly found dependencies of a `player`: a file's `name`, or `(interpreter)`, and its `version` |
//!
//! When the plan changes, the run appends the version line and the new plan. The indexes in `pair` refer to the nearest plan above.

use std::collections::HashSet;
use std::iter::Peekable;

use rps_lab_core::engine::Forfeits;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::stats::Sums;
use rps_lab_files::log::{self, line};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dependencies::{Dependencies, Dependency};
use crate::schedule::plan::Plan;
use crate::schedule::played::Segment;
use crate::schedule::scores::Scores;

const TITLE: &str = "rps-lab saved run, version ";
/// A run is written in the lowest version that can hold it, so that older releases can read as many files as
/// possible.
const VERSIONS: [&str; 2] = ["1", "2"];

#[derive(Serialize, Deserialize)]
struct SavedRecord {
    pair: [usize; 2],
    from: u64,
    count: u64,
    sum: i64,
    squares: u128,
    won: u64,
    lost: u64,
    #[serde(default, skip_serializing_if = "Forfeits::is_empty")]
    forfeits: Forfeits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    each: Option<Box<Scores>>,
    /// Newly found dependencies. Each is saved with the first record that is written after it was found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    uses: Vec<Dependency>,
}

pub fn heading(plan: &Plan) -> String {
    let fits_version_1 = plan.rules.is_standard() && plan.noise == 0.0 && !plan.is_evaluation();
    format!("{TITLE}{}\n{}", VERSIONS[usize::from(!fits_version_1)], line(plan))
}

pub fn record(pair: [usize; 2], segment: Segment, uses: Vec<Dependency>) -> String {
    let Segment { start, sums: Sums { count, sum, squares }, won, lost, forfeits, each } = segment;
    line(&SavedRecord { pair, from: start, count, sum, squares, won, lost, forfeits, each, uses })
}

/// Refuses a file whose first lines are not those of a saved run.
pub fn check_start(start: &str) -> Result<()> {
    SavedLines::new(start).map(drop)
}

/// How a file ends.
pub struct FileEnd {
    /// Whether the last line was cut short, and so ignored.
    pub is_torn: bool,
    /// Whether the last heading is whole, so that records can follow it.
    pub has_plan: bool,
}

/// Gives each plan to `take`, with the lines under it. A heading that was cut short is passed over.
pub fn each_plan(text: &str, mut take: impl FnMut(Plan, &mut SavedLines) -> Result<()>) -> Result<FileEnd> {
    let mut lines = SavedLines::new(text)?;
    loop {
        let plan = lines.plan()?;
        let has_plan = plan.is_some();
        plan.map_or(Ok(()), |plan| take(plan, &mut lines))?;
        if !lines.lines.any(|(_, line)| starts_a_run(line)) {
            return Ok(FileEnd { is_torn: lines.is_torn, has_plan });
        }
        lines.is_torn = false;
    }
}

pub struct SavedLines<'a> {
    /// The lines that are not blank, trimmed, with their numbers from 1.
    lines: Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
    is_torn: bool,
}

impl<'a> SavedLines<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let lines: Box<dyn Iterator<Item = _>> = Box::new(log::lines(text));
        let mut lines = lines.peekable();
        let first = lines.next().map_or("", |(_, line)| line);
        match first.strip_prefix(TITLE) {
            Some(version) if VERSIONS.contains(&version) => {}
            _ if TITLE.starts_with(first) && !text.trim_start().contains('\n') => {}
            Some(version) if version.parse::<u32>().is_ok() => {
                return Err(Error::input(format!(
                    "it is in version {version} of the format, which needs a newer rps"
                )));
            }
            _ => {
                return Err(Error::input(
                    "it is not a saved run, which `rps tournament` and `rps evaluate` write with `--save FILE`",
                ));
            }
        }
        Ok(Self { lines, is_torn: false })
    }

    /// Reads the next line, or returns `None` at the end of this plan's lines. Only the last line may be
    /// incomplete; damage elsewhere is an error.
    fn next<T: DeserializeOwned>(&mut self, is_sound: impl Fn(&T) -> bool) -> Result<Option<T>> {
        let Some((number, line)) = self.lines.next_if(|(_, line)| !starts_a_run(line)) else {
            return Ok(None);
        };
        let intact = log::json_in(line);
        if intact.is_none() && self.lines.peek().is_none_or(|(_, line)| starts_a_run(line)) {
            self.is_torn = true;
            return Ok(None);
        }
        let value = intact.and_then(|json| serde_json::from_str(json).ok()).filter(is_sound);
        value.map(Some).ok_or_else(|| {
            // If only a damaged plan were deleted, the records under it would be read as matches of other
            // players.
            let remedy = match number {
                ..=2 => "restore the file from a copy",
                _ if line.starts_with("{\"seed\"") || line.contains("\"fingerprint\"") => {
                    "delete it and all the lines after it, then resume to play their matches again"
                }
                _ => "delete that line, then resume to play its matches again",
            };
            Error::input(format!("line {number} is damaged; {remedy}"))
        })
    }

    /// Reads the plan. Returns `None` if the run was stopped before it had written its plan.
    fn plan(&mut self) -> Result<Option<Plan>> {
        self.next(|plan: &Plan| {
            let names: HashSet<_> = plan.keys().collect();
            let subjects = usize::from(plan.is_evaluation());
            names.len() == plan.players.len()
                && (1..=limits::PLAYERS).contains(&(names.len().saturating_sub(subjects) as u64))
                && plan.pool.as_ref().is_none_or(|pool| pool.has_chance.len() == plan.pair_count())
                && (1..=limits::MACHINE_ROUNDS).contains(&plan.rounds)
                && (0.0..=1.0).contains(&plan.noise)
                && (1..=limits::MATCHES).contains(&plan.matches)
        })
    }

    /// Gives each record under the plan `saved` to `take`, as a pair's number and segment in `plan`.
    pub fn records(
        &mut self,
        saved: &Plan,
        plan: &Plan,
        dependencies: &mut Dependencies,
        mut take: impl FnMut(usize, Segment),
    ) -> Result<()> {
        let places = saved.places_in(plan)?;
        while let Some(record) = self.next(|record: &SavedRecord| record.fits(saved))? {
            let sums = record.sums();
            let SavedRecord { pair, from, won, lost, forfeits, each, uses, .. } = record;
            for dependency in uses {
                dependencies.add(&Dependency { player: places[dependency.player], ..dependency }, plan)?;
            }
            let segment = Segment { start: from, sums, won, lost, forfeits, each };
            match pair.map(|player| places[player]) {
                [i, j] if i < j => take(plan.pair_number([i, j]), segment),
                [i, j] => take(plan.pair_number([j, i]), segment.flipped()),
            }
        }
        Ok(())
    }
}

/// Whether the line ends with a title. After an incomplete line, the next run's title is appended to that
/// same line.
fn starts_a_run(line: &str) -> bool {
    VERSIONS.iter().any(|version| line.strip_suffix(version).is_some_and(|rest| rest.ends_with(TITLE)))
}

impl SavedRecord {
    fn sums(&self) -> Sums {
        Sums { count: self.count, sum: self.sum, squares: self.squares }
    }

    fn fits(&self, plan: &Plan) -> bool {
        let matches = self.from..self.from.saturating_add(self.count);
        let agrees = |each: &Scores| {
            each.scores.iter().all(|score| score.unsigned_abs() <= plan.rounds)
                && Sums::from_iter(each.scores.iter().copied()) == self.sums()
        };
        self.pair[0] < self.pair[1]
            && (!plan.is_evaluation() || self.pair[0] == 0 && self.each.is_some())
            && self.each.as_deref().is_none_or(agrees)
            && self.pair[1] < plan.players.len()
            && self.uses.iter().all(|dependency| dependency.player < plan.players.len())
            && !matches.is_empty()
            && matches.end <= plan.matches
            && self.won.saturating_add(self.lost) <= self.count
            && self.squares <= u128::from(plan.rounds).pow(2) * u128::from(self.count)
            && self.sums().spread().is_some()
            && self
                .forfeits
                .0
                .iter()
                .all(|log| log.side < 2 && log.matches <= self.count && matches.contains(&log.index))
    }
}
