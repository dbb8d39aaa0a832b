//! The way from players to the exact analysis.

use super::preflight::unused_files;
use crate::analysis::{Analysis, Improvement, Named};
use crate::error::Result;
use crate::limits;
use crate::players::{Player, name_groups_apart};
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
    prepare(&mut [], &mut players, settings)?;
    let analysis = Analysis::of(&players.iter().map(named).collect::<Result<Vec<_>>>()?, settings)?;
    Ok(Analysis { left_out: unused_files(&players), ..analysis })
}

/// The exact gain of every change to one of `player`'s rules, and the best deterministic rules of all.
///
/// `player` must look at the last round only, and the opponents must be finite-state.
///
/// ```
/// use rps_lab::{Player, Settings};
///
/// let found = rps_lab::improve(Player::parse("rock")?, Player::parse_all(["paper"])?, &Settings::new())?;
/// assert_eq!((found.current, found.best.expected), (-1000.0, 1000.0));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn improve(player: Player, mut opponents: Vec<Player>, settings: &Settings) -> Result<Improvement> {
    let mut subject = [player];
    prepare(&mut subject, &mut opponents, settings)?;
    let found = Improvement::of(
        named(&subject[0])?,
        &opponents.iter().map(named).collect::<Result<Vec<_>>>()?,
        settings,
    )?;
    Ok(Improvement { left_out: unused_files(subject.iter().chain(&opponents)), ..found })
}

fn prepare(subjects: &mut [Player], field: &mut [Player], settings: &Settings) -> Result<()> {
    limits::check("the number of players", field.len() as u64, limits::PLAYERS)?;
    limits::check("for an exact answer, `rounds`", settings.rounds, limits::ROUNDS)
        .map_err(|error| error.about("rounds"))?;
    settings.validate(limits::ROUNDS)?;
    name_groups_apart(&mut [subjects, field])
}

fn named(player: &Player) -> Result<Named<'_>> {
    Ok((player.name(), player.machine()?))
}
