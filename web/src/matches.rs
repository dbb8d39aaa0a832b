//! A tournament, and one match to watch.

use std::collections::BTreeMap;
use std::sync::mpsc;

use rps_lab::commands::{Entrant, Output};
use rps_lab::report::{Format, Report};
use rps_lab::{Match, Settings, Tournament, page};
use serde::Deserialize;

use crate::Result;
use crate::protocol::{Entry, EntryMember, Options, TournamentFiles};

pub fn tournament(entries: &[Entry], options: &Options, settings: &Settings) -> Result<TournamentFiles> {
    let (mut players, mut origins) = (Vec::new(), Vec::new());
    for (place, entry) in entries.iter().enumerate() {
        for player in entry.players()? {
            origins.push(EntryMember { entry: place, member: player.name().into() });
            players.push(player);
        }
    }
    // A student who has a built-in's name is renamed, and the page must still find them to show their matches.
    page::name_apart(&mut players)?;
    let origins = BTreeMap::from_iter(players.iter().map(|player| player.name().into()).zip(origins));
    let mut tournament = Tournament::deserialize(options)?;
    tournament.players = players.into_iter().map(Entrant::from).collect();
    let (sender, warnings) = mpsc::channel();
    let settings =
        settings.clone().skip_broken(true).on_warning(move |warning| drop(sender.send(warning.to_owned())));
    let results = tournament.play(&settings)?;
    Ok(TournamentFiles {
        html: results.text(Format::Html).unwrap_or_default(),
        csv: results.text(Format::Csv).unwrap_or_default(),
        json: results.text(Format::Json).unwrap_or_default(),
        seed: results.conditions.seed.to_string(),
        standings: results.standings,
        origins,
        warnings: Vec::from_iter(warnings.try_iter()),
    })
}

pub fn watch(
    [first, second]: &[Entry; 2],
    names: [Option<String>; 2],
    options: &Options,
    settings: &Settings,
) -> Result<String> {
    let index = Match::deserialize(options)?.index;
    // Asking for the HTML format makes the match keep what the players print. That works only for players
    // that can be named on their own, which a member of a class cannot.
    let has_member = names.iter().any(Option::is_some);
    let output = Output::new(if has_member { Format::Table } else { Format::Html }, None);
    let mut played = page::watch([first.player()?, second.player()?], index, &output, settings)?;
    // The names decide the match's random numbers, so they are changed only now.
    for (player, name) in played.players.iter_mut().zip(names) {
        let Some(name) = name else { continue };
        for forfeit in played.forfeits.iter_mut().filter(|forfeit| forfeit.player == *player) {
            forfeit.player.clone_from(&name);
        }
        *player = name;
    }
    Ok(played.text(Format::Html).unwrap_or_default())
}
