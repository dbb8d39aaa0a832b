//! Finds the players that cannot make even a first move, before play begins.

use std::collections::BTreeSet;

use crate::bots::Launcher;
use crate::engine::contestant::Contestant;
use crate::error::{Error, Result};
use crate::limits;
use crate::players::{Kind, Player, most_rounds, name_groups_apart};
use crate::rng::Dice;
use crate::settings::Settings;
use crate::text::{counted, printable};

/// Names everyone and checks the settings. `subjects` are the players under study, if any.
pub fn prepare(subjects: &mut [Player], field: &mut [Player], settings: &Settings) -> Result<Launcher> {
    limits::check("the number of players", field.len() as u64, limits::PLAYERS)?;
    name_groups_apart(&mut [subjects, field])?;
    settings.validate(most_rounds(subjects.iter().chain(&*field)))?;
    warn_of_caveats(subjects.iter().chain(&*field), settings)?;
    Ok(Launcher::new(settings))
}

pub fn warn_of_caveats<'a>(players: impl IntoIterator<Item = &'a Player>, settings: &Settings) -> Result<()> {
    let caveats =
        players.into_iter().filter_map(Player::program).filter_map(|program| program.caveat().transpose());
    caveats.collect::<Result<BTreeSet<_>>>()?.into_iter().for_each(|caveat| settings.warn(caveat));
    Ok(())
}

/// The part of `field` that can play. Subjects cannot be skipped.
pub fn working(
    subjects: &[Player],
    field: Vec<Player>,
    launcher: &Launcher,
    settings: &Settings,
) -> Result<Vec<Player>> {
    let everyone: Vec<&Player> = subjects.iter().chain(&field).collect();
    let troubles = settings.in_parallel(&everyone, |player| trouble(player, launcher))?;
    let listing: Vec<String> = everyone
        .iter()
        .zip(&troubles)
        .filter_map(|(player, trouble)| {
            Some(format!("  {}: {}", printable(player.name()), trouble.as_ref()?.replace('\n', "\n      ")))
        })
        .collect();
    if listing.is_empty() {
        return Ok(field);
    }
    let (count, listing) = (counted(listing.len() as u64, "player"), listing.join("\n"));
    let (of_subjects, of_field) = troubles.split_at(subjects.len());
    let can_go_on = of_subjects.iter().all(Option::is_none) && of_field.contains(&None);
    if !(can_go_on && settings.skip_broken) {
        let remedy = if can_go_on {
            "Add --skip-broken to go on without them"
        } else {
            "`rps check PLAYER` tries one out"
        };
        return Err(Error::input(format!("{count} cannot make a first move:\n{listing}\n{remedy}")));
    }
    settings.warn(&format!("leaving out {count} that cannot make a first move:\n{listing}"));
    Ok(field
        .into_iter()
        .zip(of_field)
        .filter(|(_, trouble)| trouble.is_none())
        .map(|(player, _)| player)
        .collect())
}

fn trouble(player: &Player, launcher: &Launcher) -> Result<Option<String>> {
    let found = match &player.kind {
        Kind::Inside(..) => None,
        Kind::Broken(error) => Some(error.to_string()),
        Kind::Outside(_) => {
            // Fixed dice, so that every shard and every resumption leaves out the same players.
            let mut bot = Contestant::start(player, &Dice::new(0, "", ""), 0, launcher)?;
            bot.choose().err().map(|fault| format!("{}: {}", fault.cause, fault.detail))
        }
    };
    launcher.check_cancelled().map(|()| found)
}
