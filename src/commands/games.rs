//! What recorded games show: each player's pattern, and which strategies they follow.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::analyze;
use super::phase::Phase;
use super::{Command, Entrant, Output};
use crate::conditions::VERSION;
use crate::error::Result;
use crate::limits;
use crate::players::{Player, name_apart};
use crate::records::{Account, Examiner, Fit, Forecasts, Record, RecordLayout, read_records};
use crate::schedule::preflight;
use crate::settings::Settings;

/// The options that say how to read tables of recorded games.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct GameTables {
    /// Other headers for game, round, player, move and their, as in move=choice,game=game_id
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=HEADER", value_delimiter = ',', value_parser = column, help_heading = TABLES))]
    pub columns: Vec<(String, String)>,
    /// How rock, paper and scissors are written, if not by their names or first letters
    #[cfg_attr(feature = "cli", arg(long, value_name = "R,P,S", value_parser = codes, allow_hyphen_values = true, help_heading = TABLES))]
    pub codes: Option<[String; 3]>,
}

#[cfg(feature = "cli")]
const TABLES: &str = "Tables of games";

#[cfg(feature = "cli")]
fn column(text: &str) -> std::result::Result<(String, String), String> {
    let (name, header) = text.split_once('=').ok_or("expected NAME=HEADER, such as move=choice")?;
    Ok((name.into(), header.into()))
}

#[cfg(feature = "cli")]
fn codes(text: &str) -> std::result::Result<[String; 3], String> {
    Vec::from_iter(text.split(',').map(String::from))
        .try_into()
        .map_err(|_| "expected three codes, such as 1,2,3".into())
}

impl GameTables {
    pub(super) fn is_given(&self) -> bool {
        !self.columns.is_empty() || self.codes.is_some()
    }

    pub(super) fn read(&self, files: &[PathBuf], settings: &Settings) -> Result<Vec<Record>> {
        let mut layout = RecordLayout::new();
        for (name, header) in &self.columns {
            layout = layout.column(name, header)?;
        }
        if let Some(codes) = &self.codes {
            layout = layout.codes(codes.each_ref().map(String::as_str))?;
        }
        read_records(files, &layout, settings)
    }
}

/// The options of [`fit`].
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct FitStrategies {
    /// Recorded games: tables, two lines of moves, or Kaggle replays
    #[cfg_attr(feature = "cli", arg(value_name = "FILE", required = true))]
    pub files: Vec<PathBuf>,
    /// The finite-state strategies that the players may follow
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PLAYER", num_args = 1.., default_values = ["@classic", "random"]))]
    pub candidates: Vec<Entrant>,
    /// How to read the games
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub tables: GameTables,
}

impl Command for FitStrategies {
    type Result = Fit;

    fn run(self, output: &Output, settings: &Settings) -> Result<Fit> {
        output.check(&[Entrant::paths(&self.candidates), self.files.clone()].concat(), None)?;
        let candidates = Entrant::players(&self.candidates, settings)?;
        fit(&self.tables.read(&self.files, settings)?, candidates, settings)
    }
}

/// What [`explain_games`] finds for one player in one game.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GameExplanation {
    /// The game's name.
    pub game: String,
    /// The player's name.
    pub player: String,
    /// The rounds in which the player made a move.
    pub rounds: u64,
    /// The rounds that are recorded with no move by the player.
    pub missed: u64,
    /// The rounds that are not recorded at all.
    pub absent: u64,
    /// The score in each tenth of the game, in the rounds where both moves are known.
    pub phases: Vec<Phase>,
    /// What the moves show. Its figures come from a replay, to which the player cannot react.
    #[serde(flatten)]
    pub account: Account,
    /// The release of rps-lab that made the result.
    pub version: &'static str,
}

/// The pattern in each record's moves, and what it is worth.
///
/// ```
/// use rps_lab::{Move, Record, Round, Settings};
///
/// let rounds: Vec<Round> = (0..40).map(|i| Round::new(Move::ALL[i % 3], Move::ALL[i / 2 % 3])).collect();
/// let found = rps_lab::explain_games(&[Record::new("final", "Ana", &rounds)], &Settings::new())?;
/// assert_eq!((found[0].account.pattern.name(), found[0].account.worth), ("step", 95.0));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn explain_games(records: &[Record], settings: &Settings) -> Result<Vec<GameExplanation>> {
    settings.validate(u64::MAX)?;
    let progress = settings.progress(records.len() as u64);
    settings.in_parallel(records, |record| {
        let mut examiner = Examiner::default();
        examiner.add_game(&record.throws, &Forecasts::of(&record.throws, &settings.cancel)?);
        progress.advance(1);
        Ok(GameExplanation {
            game: record.game.clone(),
            player: record.player.clone(),
            rounds: record.rounds(),
            missed: record.missed(),
            absent: record.absent(),
            phases: phases_of(record),
            account: examiner.account(),
            version: VERSION,
        })
    })
}

fn phases_of(record: &Record) -> Vec<Phase> {
    let phase = |part: std::ops::Range<u64>| {
        let throws = &record.throws[part.start as usize..part.end as usize];
        let score: i64 =
            throws.iter().filter_map(|throw| throw.both()).map(|round| round.outcome().score()).sum();
        Phase {
            from: throws[0].round.into(),
            to: throws[throws.len() - 1].round.into(),
            mean: score as f64,
            ci95: None,
        }
    };
    let is_scored = record.throws.iter().any(|throw| throw.both().is_some());
    Phase::bounds(record.throws.len() as u64).filter(|_| is_scored).map(phase).collect()
}

/// The maximum-likelihood shares of finite-state `candidates` among the players of `records`.
///
/// ```
/// use rps_lab::{Move, Player, Record, Round, Settings};
///
/// let always = |own: Move| Record::new("final", own.to_string().as_str(), &[Round::new(own, Move::Rock); 30]);
/// let records = [Move::Rock, Move::Rock, Move::Rock, Move::Paper].map(always);
/// let found = rps_lab::fit(&records, Player::parse_all(["rock", "paper"])?, &Settings::new())?;
/// assert!((found.shares["rock"].share - 0.75).abs() < 1e-9 && found.tremble == 0.0);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn fit(records: &[Record], mut candidates: Vec<Player>, settings: &Settings) -> Result<Fit> {
    settings.validate(u64::MAX)?;
    limits::check("the number of candidates", candidates.len() as u64, limits::CANDIDATES)?;
    name_apart(&mut candidates)?;
    preflight::build(&candidates, settings)?;
    let (candidates, left_out) = preflight::solvable(candidates, settings);
    let named = candidates.iter().map(analyze::named).collect::<Result<Vec<_>>>()?;
    Ok(Fit { left_out, ..Fit::of(records, &named, settings)? })
}
