//! Before play begins: builds the players, and finds those that cannot make even a first move.

use std::collections::BTreeSet;

use rps_lab_bots::TeachersFiles;
use rps_lab_core::engine::{RunContext, first_move_fault};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::settings::Settings;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, printable};
use rps_lab_files::real_path;

use crate::players::{Entry, LeftOut, Player, name_groups_apart};

/// Names and builds everyone, and checks the settings. `subjects` are the players under study, if any.
pub fn prepare(subjects: &mut [Player], field: &mut [Player], settings: &Settings) -> Result<RunContext> {
    limits::check("the number of players", field.len() as u64, limits::PLAYERS)?;
    name_groups_apart(&mut [subjects, field])?;
    settings.validate(limits::MACHINE_ROUNDS)?;
    let run = build(subjects.iter().chain(&*field), settings)?;
    warn_of_findings(subjects.iter().chain(&*field), settings);
    let backends = || subjects.iter().chain(&*field).filter_map(|player| player.backend().ok());
    let are_machines = backends().all(|backend| backend.machine().is_some());
    settings.validate(if are_machines { limits::MACHINE_ROUNDS } else { limits::ROUNDS })?;
    let mut caveats = BTreeSet::new();
    for backend in backends() {
        caveats.extend(backend.describe()?.caveats);
    }
    caveats.iter().for_each(|caveat| settings.warn(caveat));
    Ok(run)
}

/// Builds and probes the players that need it. A player that fails is marked as broken; that is not an error
/// yet.
pub fn build<'a>(players: impl IntoIterator<Item = &'a Player>, settings: &Settings) -> Result<RunContext> {
    TeachersFiles::check(settings)?;
    let players: Vec<&Player> = players.into_iter().collect();
    let private_paths = BTreeSet::from_iter(players.iter().flat_map(|player| player.private_paths()));
    players.iter().flat_map(|player| &player.class_summary).for_each(|summary| settings.note(summary));
    let mut run = RunContext::new(settings);
    run.private_paths = private_paths.iter().map(|path| real_path(path)).collect();
    let unbuilt: Vec<&Player> = players.into_iter().filter(|player| !player.is_built()).collect();
    let progress = settings.progress(unbuilt.len() as u64);
    settings.in_parallel(&unbuilt, |player| player.build(&run).map(|_| progress.advance(1)))?;
    Ok(run)
}

/// Reports the warnings from building the players.
pub fn warn_of_findings<'a>(players: impl IntoIterator<Item = &'a Player>, settings: &Settings) {
    for player in players {
        for warning in player.warnings() {
            settings.warn(&format!("{} {warning}", printable(player.name())));
        }
    }
}

/// Returns the players in `field` that can play, and those that are left out. It is an error if one of
/// `subjects` cannot play.
pub fn working(
    subjects: &[Player],
    field: Vec<Player>,
    run: &RunContext,
) -> Result<(Vec<Player>, Vec<LeftOut>)> {
    let settings = &run.settings;
    let everyone: Vec<&Player> = subjects.iter().chain(&field).collect();
    let problems = settings.in_parallel(&everyone, |player| first_move_problem(player, run))?;
    let (of_subjects, of_field) = problems.split_at(subjects.len());
    let can_go_on = of_subjects.iter().all(Option::is_none) && of_field.contains(&None);
    let (mut left_out, mut listing) = (unused_files(everyone.iter().copied()), Vec::new());
    for (player, problem) in everyone.iter().zip(&problems) {
        let Some(reason) = problem else { continue };
        left_out.push(left_out_for(player, reason.clone()));
        if player.entry == Entry::Asked || !can_go_on {
            listing.push(format!("  {}: {}", printable(player.name()), reason.replace('\n', "\n      ")));
        }
    }
    left_out.order_by(|a, b| a.name.cmp(&b.name));
    if !listing.is_empty() {
        let (count, listing) = (counted(listing.len() as u64, "player"), listing.join("\n"));
        if !(can_go_on && settings.skip_broken) {
            let remedy = if can_go_on {
                "Add `skip_broken` to go on without them"
            } else {
                "`rps check PLAYER` tries one out"
            };
            return Err(Error::input(format!("{count} cannot make a first move:\n{listing}\n{remedy}"))
                .about("skip_broken"));
        }
        // The page shows the report, which lists them, beside its warnings.
        if !cfg!(browser) {
            settings.warn(&format!("leaving out {count} that cannot make a first move:\n{listing}"));
        }
    }
    let working = field.into_iter().zip(of_field).filter(|(_, problem)| problem.is_none());
    Ok((working.map(|(player, _)| player).collect(), left_out))
}

/// Leaves out the players that are not finite-state, except those that the user asked for by name. If nobody
/// would remain, all players are returned.
pub fn solvable(players: Vec<Player>, settings: &Settings) -> (Vec<Player>, Vec<LeftOut>) {
    let (mut kept, mut left_out) = (Vec::new(), unused_files(&players));
    for player in &players {
        player.warn_if_unproven(settings);
        match player.machine() {
            Err(error) if player.entry != Entry::Asked => {
                left_out.push(left_out_for(player, error.to_string()))
            }
            _ => kept.push(player.clone()),
        }
    }
    left_out.order_by(|a, b| a.name.cmp(&b.name));
    (if kept.is_empty() { players } else { kept }, left_out)
}

/// A stray source is named by its path, as a folder's other unused files are.
fn left_out_for(player: &Player, reason: String) -> LeftOut {
    LeftOut::new(if player.entry == Entry::Stray { player.form() } else { player.name() }.into(), reason)
}

/// The files in these players' folders that are not players, sorted by name.
pub fn unused_files<'a>(players: impl IntoIterator<Item = &'a Player>) -> Vec<LeftOut> {
    let mut files: Vec<LeftOut> =
        players.into_iter().flat_map(|player| player.unused_neighbours.clone()).collect();
    files.order_by(|a, b| a.name.cmp(&b.name));
    files.dedup();
    files
}

/// Why `player` cannot make a first move, if it cannot.
fn first_move_problem(player: &Player, run: &RunContext) -> Result<Option<String>> {
    let backend = match player.backend() {
        Ok(backend) if backend.can_forfeit() => backend,
        Ok(_) => return Ok(None),
        Err(error) => return Ok(Some(error.to_string())),
    };
    match first_move_fault(backend, player.name(), run) {
        Err(error) if error.concerns_one_entry() => Ok(Some(error.to_string())),
        fault => Ok(fault?.map(|fault| format!("{}: {}", fault.cause, fault.detail))),
    }
}
