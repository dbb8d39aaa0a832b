//! Finds the players that cannot make even a first move, before play begins.

use std::collections::BTreeSet;

use crate::engine::{RunContext, first_move_fault};
use crate::error::{Error, Result};
use crate::limits;
use crate::players::{LeftOut, Player, name_groups_apart};
use crate::settings::Settings;
use crate::text::{counted, printable};

/// Names everyone and checks the settings. `subjects` are the players under study, if any.
pub fn prepare(subjects: &mut [Player], field: &mut [Player], settings: &Settings) -> Result<RunContext> {
    limits::check("the number of players", field.len() as u64, limits::PLAYERS)?;
    name_groups_apart(&mut [subjects, field])?;
    let backends = || subjects.iter().chain(&*field).filter_map(|player| player.backend().ok());
    let are_machines = backends().all(|backend| backend.machine().is_some());
    settings.validate(if are_machines { limits::MACHINE_ROUNDS } else { limits::ROUNDS })?;
    let mut caveats = BTreeSet::new();
    for backend in backends() {
        caveats.extend(backend.describe()?.caveat);
    }
    caveats.iter().for_each(|caveat| settings.warn(caveat));
    let mut run = RunContext::new(settings);
    run.private_paths = backends().flat_map(|backend| backend.files()).collect();
    Ok(run)
}

/// The part of `field` that can play, and who is left out. Subjects cannot be skipped.
pub fn working(
    subjects: &[Player],
    field: Vec<Player>,
    run: &RunContext,
) -> Result<(Vec<Player>, Vec<LeftOut>)> {
    let settings = &run.settings;
    let everyone: Vec<&Player> = subjects.iter().chain(&field).collect();
    let problems = settings.in_parallel(&everyone, |player| first_move_problem(player, run))?;
    let (mut left_out, mut listing) = (unused_files(everyone.iter().copied()), Vec::new());
    for (player, problem) in everyone.iter().zip(&problems) {
        if let Some(reason) = problem {
            listing.push(format!("  {}: {}", printable(player.name()), reason.replace('\n', "\n      ")));
            left_out.push(LeftOut { name: player.name().into(), reason: reason.clone() });
        }
    }
    left_out.sort_by(|a, b| a.name.cmp(&b.name));
    if listing.is_empty() {
        return Ok((field, left_out));
    }
    let (count, listing) = (counted(listing.len() as u64, "player"), listing.join("\n"));
    let (of_subjects, of_field) = problems.split_at(subjects.len());
    let can_go_on = of_subjects.iter().all(Option::is_none) && of_field.contains(&None);
    if !(can_go_on && settings.skip_broken) {
        let remedy = if can_go_on {
            "Add `skip_broken` to go on without them"
        } else {
            "`rps check PLAYER` tries one out"
        };
        return Err(Error::input(format!("{count} cannot make a first move:\n{listing}\n{remedy}"))
            .about("skip_broken"));
    }
    settings.warn(&format!("leaving out {count} that cannot make a first move:\n{listing}"));
    let working = field.into_iter().zip(of_field).filter(|(_, problem)| problem.is_none());
    Ok((working.map(|(player, _)| player).collect(), left_out))
}

/// The files in these players' folders that are no players, by name.
pub fn unused_files<'a>(players: impl IntoIterator<Item = &'a Player>) -> Vec<LeftOut> {
    let mut files: Vec<LeftOut> =
        players.into_iter().flat_map(|player| player.unused_neighbours.clone()).collect();
    files.sort_by(|a, b| a.name.cmp(&b.name));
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
    let fault = first_move_fault(backend, player.name(), run)?;
    Ok(fault.map(|fault| format!("{}: {}", fault.cause, fault.detail)))
}
