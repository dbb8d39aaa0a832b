//! The way from players to the exact analysis.

use crate::analysis::{Analysis, Named};
use crate::error::Result;
use crate::limits;
use crate::players::{Player, name_groups_apart};
use crate::schedule::preflight;
use crate::settings::Settings;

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
    let (players, left_out) = preflight::solvable(players);
    let analysis = Analysis::of(&players.iter().map(named).collect::<Result<Vec<_>>>()?, settings)?;
    Ok(Analysis { left_out, ..analysis })
}

pub fn check_rounds(settings: &Settings) -> Result<()> {
    limits::check("for an exact answer, `rounds`", settings.rounds, limits::ROUNDS)
        .map_err(|error| error.about("rounds"))
}

pub fn named(player: &Player) -> Result<Named<'_>> {
    Ok((player.name(), player.machine()?))
}
