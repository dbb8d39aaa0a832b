//! The `analyze` command: it prepares the players and runs the exact analysis.

use std::path::PathBuf;

use rps_lab_core::analysis::{Analysis, Named};
use rps_lab_core::error::Result;
use rps_lab_core::limits;
use rps_lab_core::settings::Settings;
use rps_lab_runs::players::{Player, name_groups_apart};
use rps_lab_runs::schedule::preflight;
use serde::Deserialize;

use super::{Command, Entrant, Output, strategy_file};

/// The options of [`analyze`].
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Analyze {
    /// The strategies to analyze: built-ins, strategy files, functions, folders, classes or groups. Each must
    /// follow a fixed table of rules (be finite-state)
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(value_name = "PLAYER", default_value = "@classic"))]
    pub players: Vec<Entrant>,
    /// With one player: write the opponent that beats it by the most in the long run to this strategy file; a
    /// .py file gets a Kaggle agent
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub counter: Option<PathBuf>,
}

impl Command for Analyze {
    type Result = Analysis;

    fn run(self, output: &Output, settings: &Settings) -> Result<Analysis> {
        strategy_file::check_name(&self.counter, "counter")?;
        let players = Entrant::players(&self.players, settings)?;
        output.check(&self.counter)?;
        if self.counter.is_some() {
            strategy_file::only_player(&players)?;
        }
        let found = analyze(players.clone(), settings)?;
        strategy_file::write(output, &self.counter, "the counter", settings, || {
            strategy_file::counter(&players[0], &found)
        })?;
        Ok(found)
    }
}

/// Every pair's expected score, a ranking, an equilibrium and each player's exploitability, with no sampling.
///
/// All players must be finite-state.
///
/// ```
/// use rps_lab::{Player, Settings};
///
/// let analysis = rps_lab::analyze(Player::parse_all(["cycle", "stick-or-win"])?, &Settings::new())?;
/// assert!((analysis.pairs[0].expected - 1498.0 / 3.0).abs() < 1e-9);
/// assert_eq!(analysis.standings[0].best_response, 999.0);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn analyze(mut players: Vec<Player>, settings: &Settings) -> Result<Analysis> {
    check_rounds(settings)?;
    limits::check("the number of players", players.len() as u64, limits::PLAYERS)?;
    settings.validate(limits::ROUNDS)?;
    name_groups_apart(&mut [&mut players])?;
    preflight::build(&players, settings)?;
    preflight::warn_of_findings(&players, settings);
    let (players, left_out) = preflight::solvable(players, settings);
    let mut analysis = Analysis::of(&players.iter().map(named).collect::<Result<Vec<_>>>()?, settings)?;
    analysis.left_out = left_out;
    Ok(analysis)
}

pub fn check_rounds(settings: &Settings) -> Result<()> {
    limits::check("for an exact answer, `rounds`", settings.match_length(), limits::ROUNDS)
        .map_err(|error| error.about("rounds"))
}

pub fn named(player: &Player) -> Result<Named<'_>> {
    Ok((player.name(), player.machine()?))
}
