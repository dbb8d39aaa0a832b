//! Searches for the best parameter values for a player. A race between candidates picks a winner, and a
//! comparison with fresh random numbers then checks that winner.

mod export;
mod grid;
mod search;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use rps_lab_core::conditions::{Conditions, VERSION};
use rps_lab_core::engine::ForfeitSummary;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::settings::Settings;
use rps_lab_core::stats::{Estimate, Verdict};
use rps_lab_core::text::{listed, printable};
use rps_lab_files::inputs;
use rps_lab_runs::players::{LeftOut, Player, Values, Variants};
use rps_lab_runs::schedule::saved_scores::Resume;
use rps_lab_runs::schedule::{preflight, reproduce};
use serde::{Deserialize, Serialize};

use super::compare::{Compare, Comparison, Difference};
use super::{Command, Entrant, Output};

const MOST_MATCHES: u64 = 10_000;

/// A search over values for a built-in's parameters, a Python file's constants, default arguments and attributes, or `{NAME}` in a command.
///
/// ```
/// use rps_lab::{Player, Settings, Tune, Verdict};
///
/// let tune = Tune::new(Player::parse("markov")?, Player::parse_all(["sequence:RRRP"])?);
/// let found = tune.set("order", [1, 2, 3]).play(&Settings::new().seed(1))?;
/// assert_eq!(found.confirmed.settings["order"], "3");
/// assert_eq!(found.confirmed.verdict, Verdict::Better);
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[must_use]
#[non_exhaustive]
pub struct Tune {
    /// A built-in with parameters, a Python file, notebook or archive with constants, or a command with {NAME} in it
    #[serde(skip)]
    pub player: Entrant,
    /// The values to try for one name, or a range such as 5..30:5; repeat it to try every combination [default: list the names]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=A,B,...", value_parser = grid::axis))]
    pub set: Vec<grid::Axis>,
    /// The pool of opponents
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@builtin"))]
    pub against: Vec<Entrant>,
    /// Matches against each opponent; a candidate that is clearly behind is dropped sooner
    #[cfg_attr(feature = "cli", arg(long, value_name = "M", default_value_t = Self::default().matches, value_parser = rps_lab_core::values::count))]
    pub matches: u64,
    /// Stop testing the winner against the original player after this many matches against each opponent
    #[cfg_attr(feature = "cli", arg(long, value_name = "M", default_value_t = Self::default().max_matches, value_parser = rps_lab_core::values::count))]
    pub max_matches: u64,
    /// The largest difference in score that counts as equivalent; under Kaggle's rules, in hundredths of a point
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", default_value_t = Self::default().margin, allow_negative_numbers = true))]
    pub margin: f64,
    /// Write the Python bot with the winning values, as a .py, or as a .tar.gz with the other files that it uses
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub export: Option<PathBuf>,
    /// Where the run saves its scores
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub resume: Resume,
}

impl Default for Tune {
    fn default() -> Self {
        let Compare { margin, max_matches, .. } = Compare::default();
        Self {
            player: Entrant::default(),
            set: Vec::new(),
            against: Vec::new(),
            matches: 100,
            max_matches,
            margin,
            export: None,
            resume: Resume::default(),
        }
    }
}

/// What the `tune` command gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Tuned {
    /// The result of a search.
    Search(Box<Tuning>),
    /// No values were given, so nothing was played.
    Names(Settable),
}

/// What can be set in a player.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Settable {
    /// The name of the player.
    pub player: String,
    /// The names that can be set, in the order in which the player defines them.
    pub names: Vec<SettableValue>,
    /// The release of rps-lab that listed them.
    pub version: &'static str,
}

/// One name that can be set.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SettableValue {
    /// The name to use in `NAME=VALUE`.
    pub name: String,
    /// Its current value; `None` for a placeholder in a command.
    pub value: Option<String>,
}

/// The result of a [`Tune`] run.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The name of the player as given.
    pub player: String,
    /// For a command, the values that stand for the original player: the first value of each name. Empty for
    /// other players.
    pub baseline: BTreeMap<String, String>,
    /// The Python file whose constants were set.
    pub file: Option<String>,
    /// The opponents' names.
    pub opponents: Vec<String>,
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// Matches against each opponent for a candidate that was never dropped.
    pub matches: u64,
    /// Best first: those that played every match, then those that were dropped.
    pub candidates: Vec<Candidate>,
    /// The comparison of the best candidate with the original player.
    pub confirmed: Confirmation,
    /// Whether the best candidate is the original player. `confirmed` then has no matches, and a difference
    /// of 0.
    pub already_best: bool,
    /// The file that the winner was written to, if one was asked for.
    pub exported: Option<String>,
    /// Every forfeit on any side in the search, summed by bot, opponent and cause.
    pub forfeits: Vec<ForfeitSummary>,
    /// The candidates and opponents that could not play.
    pub left_out: Vec<LeftOut>,
}

/// How one combination of values did in the search.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its values in a line, as in `context=both, order=3`.
    pub name: String,
    /// The text given for each name.
    pub settings: BTreeMap<String, String>,
    /// What to type to get this player. It is `None` for a Python file; use `player` for that.
    pub form: Option<String>,
    /// What to type to get this player, a Python file included; `None` for a script that a command runs.
    pub player: Option<String>,
    /// Its score per match, averaged over the opponents. The winner's score is biased upward, because it was
    /// chosen for being the highest.
    pub mean: f64,
    /// The 95% confidence interval of `mean`, as `[low, high]`. It is not corrected for the search among many
    /// candidates.
    pub ci95: Option<[f64; 2]>,
    /// Under Kaggle's rules: its mean points, with 1 for a win, ½ for a draw and 0 for a loss. The ranking
    /// then uses these points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// Matches against each opponent.
    pub matches: u64,
    /// Whether it was stopped early, for being clearly behind.
    pub dropped: bool,
    /// Matches that it forfeited.
    pub forfeits: u64,
}

/// The comparison of the winner with the original player, with random numbers that the search never used.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Confirmation {
    /// The winner's values.
    pub settings: BTreeMap<String, String>,
    /// The verdict on the winner. Only [`Verdict::Better`] claims a gain.
    pub verdict: Verdict,
    /// The winner's score per match minus the original player's.
    pub difference: Estimate,
    /// Under Kaggle's rules: the difference in points per match. The verdict is then based on this
    /// difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_difference: Option<Estimate>,
    /// The largest difference that counts as equivalent.
    pub margin: f64,
    /// Matches that each of the two played against each opponent.
    pub matches: u64,
    /// The difference against each opponent, largest first.
    pub opponents: Vec<Difference>,
    /// Every forfeit on any side in these matches.
    pub forfeits: Vec<ForfeitSummary>,
}

impl Tune {
    /// Sets up a search with 100 matches against each opponent. The confirmation has the defaults of
    /// [`Compare::new`].
    pub fn new(player: Player, pool: Vec<Player>) -> Self {
        Self { player: Entrant::from(player), against: Entrant::ready(pool), ..Self::default() }
    }

    /// The values to try for `name`. With several names, every combination is tried, up to 1,000.
    ///
    /// A command has no values of its own, so the first value of each name stands for the original player.
    pub fn set(mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.set.push((name.into(), values.into_iter().map(|value| value.to_string()).collect()));
        self
    }

    /// Matches against each opponent for a candidate that is never dropped.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// The largest difference, in points a match, that the confirmation counts as equivalent.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// The most matches that the confirmation plays against each opponent.
    pub fn max_matches(self, max_matches: u64) -> Self {
        Self { max_matches, ..self }
    }

    /// Writes the Python bot to this file, with the winning values and no other change. A `.tar.gz` also gets the
    /// other files that the bot uses. An export that would not play as the winner does is an error.
    pub fn export(self, file: impl Into<PathBuf>) -> Self {
        Self { export: Some(file.into()), ..self }
    }

    /// Records scores in this file as they come, and resumes from it if it exists.
    pub fn save(mut self, file: impl Into<PathBuf>) -> Self {
        self.resume.save = Some(file.into());
        self
    }

    /// What can be set in the player, with the present values.
    pub fn settable(&self) -> Result<Settable> {
        let player = self.player.typed().map_or_else(|| self.player.player(), with_blanks)?;
        let names =
            Variants::of(&player)?.names.into_iter().map(|(name, value)| SettableValue { name, value });
        Ok(Settable { player: player.name().into(), names: names.collect(), version: VERSION })
    }

    /// Searches, then confirms the winner.
    pub fn play(self, settings: &Settings) -> Result<Tuning> {
        self.search(&Output::default(), settings)
    }
}

/// Parses a player that may be a command with `{NAME}` in it. Its program may not exist yet, and only
/// `parse_all` accepts a missing program.
fn with_blanks(typed: &str) -> Result<Player> {
    match <[Player; 1]>::try_from(Player::parse_all([typed])?) {
        Ok([only]) => Ok(only),
        Err(_) => Player::parse(typed),
    }
}

impl Command for Tune {
    type Result = Tuned;

    fn run(self, output: &Output, settings: &Settings) -> Result<Tuned> {
        if !self.set.is_empty() {
            return Ok(Tuned::Search(self.search(output, settings)?.into()));
        } else if self.export.is_some() || self.resume.save.is_some() {
            return Err(
                Error::input("there is nothing to try; give a name and its values with `set`").about("set")
            );
        }
        output.check([])?;
        self.settable().map(Tuned::Names)
    }
}

impl Tune {
    fn search(self, output: &Output, settings: &Settings) -> Result<Tuning> {
        let Self { player, against, set: axes, matches, margin, max_matches, export, resume } = self;
        let settings = &settings.saving_to(resume.save.clone());
        // A value may name a file that the bot reads.
        axes.iter().flat_map(|(_, values)| values).for_each(|value| inputs::note(value.as_ref()));
        let mut pool = Entrant::players(&against, settings)?;
        let player = player.typed().map_or_else(|| player.player(), with_blanks)?;
        output.check_saving([], resume.save.as_deref())?;
        let confirmation = Compare { margin, max_matches, ..Compare::default() };
        limits::check_setting("matches", matches, MOST_MATCHES)?;
        confirmation.check()?;
        settings.validate(limits::MACHINE_ROUNDS)?;
        grid::check(&axes, pool.len())?;
        let mut variants = Variants::of(&player)?;
        let grid = grid::combinations(&axes, &variants)?;
        variants.check(
            axes.iter().flat_map(|(name, values)| values.iter().map(|value| (name.clone(), value.clone()))),
        )?;
        export.iter().try_for_each(|file| export::check(file, &variants, &grid[0], output))?;
        let unfilled = variants.unfilled(&grid[0]);
        if !unfilled.is_empty() {
            let names = printable(&listed(&unfilled));
            settings.warn(&format!("no values are set for {names}, so the command gets that text unchanged"));
        }

        let mut subjects = vec![variants.baseline(&grid[0])?];
        subjects.extend(settings.in_parallel(&grid, |values| variants.with(values))?);
        let run = preflight::prepare(&mut subjects, &mut pool, settings)?;
        let candidates = subjects.split_off(1);
        let values: HashMap<String, _> = candidates.iter().map(|one| one.name().into()).zip(&grid).collect();
        let (pool, mut left_out) = preflight::working(&subjects, pool, &run)?;
        let (candidates, broken) = preflight::working(&[], candidates, &run)?;
        left_out.extend(broken);
        export
            .iter()
            .try_for_each(|file| export::check_files(file, &variants, values[candidates[0].name()], &run))?;

        let known = resume.open(settings)?;
        let seed = known.as_ref().map_or_else(|| settings.seed_or_fresh(), |known| known.seed);
        let mut finishers = search::race(&candidates, &pool, matches, seed, known.as_ref(), &run)?;
        if finishers.len() > 1
            && finishers
                .iter()
                .all(|one| one.totals == finishers[0].totals && one.score.mean == finishers[0].score.mean)
        {
            settings.warn("every candidate had the same score in every match; are these values ever used?");
        }
        // If the current values tie for first place, they win: a tie is no reason to change anything.
        let is_present_and_best = |one: &search::Finisher| {
            (one.score, one.points) == (finishers[0].score, finishers[0].points)
                && variants.are_present(values[one.player.name()], &grid[0])
        };
        let present = finishers.iter().position(is_present_and_best).unwrap_or(0);
        finishers[..=present].rotate_right(1);
        let (given, winner) = (subjects.remove(0), finishers[0].player);
        let (best, name) = (values[winner.name()], given.name().to_owned());
        let conditions =
            reproduce::conditions_of(&[&[given.clone(), winner.clone()], &pool[..]].concat(), seed, settings);
        let already_best = variants.are_present(best, &grid[0]);
        let confirmed = match already_best {
            true => Confirmation::of_itself(best, margin, settings),
            false => Confirmation::of(
                best,
                confirmation.play_prepared([given, winner.clone()], &pool, seed, known.as_ref(), &run)?,
            ),
        };
        if let Some(file) = &export {
            let outcome =
                format!(". {} was not written. The best values were {}", file.display(), winner.name());
            export::write(file, &variants, best, &pool, output, &run)
                .map_err(|error| error.followed_by(&outcome))?;
        }

        let candidate = |finisher: &search::Finisher| {
            let (player, Estimate { mean, ci95 }) = (finisher.player, finisher.score);
            let form = Some(player.form().to_owned()).filter(|form| !form.is_empty());
            Candidate {
                name: player.name().into(),
                settings: values[player.name()].clone(),
                player: form.clone().or_else(|| variants.form_with(values[player.name()])),
                form,
                mean,
                ci95,
                points: finisher.points,
                matches: finisher.totals.len() as u64,
                dropped: finisher.is_dropped,
                forfeits: finisher.own_forfeits,
            }
        };
        Ok(Tuning {
            player: name,
            baseline: if variants.is_command() { grid[0].clone() } else { BTreeMap::new() },
            file: variants.file().map(|path| path.display().to_string()),
            opponents: pool.iter().map(|opponent| opponent.name().into()).collect(),
            conditions,
            matches,
            candidates: finishers.iter().map(candidate).collect(),
            confirmed,
            already_best,
            exported: export.map(|file| file.display().to_string()),
            forfeits: finishers.iter().flat_map(|finisher| finisher.forfeits.clone()).collect(),
            left_out,
        })
    }
}

impl Confirmation {
    fn of(values: &Values, compared: Comparison) -> Self {
        let Comparison {
            verdict, difference, points_difference, margin, matches, opponents, forfeits, ..
        } = compared;
        Self {
            settings: values.clone(),
            verdict,
            difference,
            points_difference,
            margin,
            matches,
            opponents,
            forfeits,
        }
    }

    /// The confirmation when the winner is the original player. No matches are needed.
    fn of_itself(values: &Values, margin: f64, settings: &Settings) -> Self {
        let difference = Estimate { mean: 0.0, ci95: Some([0.0; 2]) };
        Self {
            settings: values.clone(),
            verdict: Verdict::Equivalent,
            difference,
            points_difference: (!settings.rules.is_standard()).then_some(difference),
            margin,
            matches: 0,
            opponents: Vec::new(),
            forfeits: Vec::new(),
        }
    }
}
