//! Replays a match whose fault may have had an outside cause, so that a player forfeits only for its own
//! faults.
//!
//! Only a fault with a sign of an outside cause is replayed. Any other counts at once, since a bot that reads the
//! clock or has a race may not fail a second time.

use std::time::Duration;

use super::backend::{Backend, MatchSeed};
use super::context::RunContext;
use super::fault::{Blame, Fault};
use super::played::Played;
use crate::error::{Error, Result};
use crate::game::{Move, Tally};
use crate::rng::PairSeed;
use crate::text::printable;

const MOST_ATTEMPTS: u32 = 8;
/// The pause before a replay. It doubles with each attempt, to wait out the outside cause.
const FIRST_PAUSE: Duration = Duration::from_millis(25);

/// Calls `attempt` until the match has no fault, or only faults that the players themselves caused.
pub fn confirmed(
    names: [&str; 2],
    run: &RunContext,
    mut attempt: impl FnMut() -> Result<Played>,
) -> Result<Played> {
    let mut played = attempt()?;
    for number in 1..=MOST_ATTEMPTS {
        let Some((side, fault)) = least_certain_fault(&played) else { break };
        let (name, what) = (printable(names[side]), fault.detail.lines().next().unwrap_or(""));
        match (fault.blame, number) {
            // The player has failed every time, though in different ways, so the fault counts as its own.
            (Blame::Unsure, MOST_ATTEMPTS) => break,
            (_, MOST_ATTEMPTS) => {
                return Err(Error::system(format!(
                    "{name} {what}, {MOST_ATTEMPTS} times in a row, and not by its own doing. No result was \
                     saved for that match. If the machine ran out of memory, set `memory`, so that the bot \
                     forfeits instead"
                ))
                .about("memory"));
            }
            (Blame::Outside, _) => std::thread::sleep(FIRST_PAUSE * (1 << number)),
            _ => {}
        }
        run.check_cancelled()?;
        let again = attempt()?;
        let is_repeated = again.tally == played.tally
            && again.faults[side].as_ref().is_some_and(|new| is_alike(new, fault));
        if is_repeated && least_certain_fault(&again).is_some_and(|(_, new)| new.blame == Blame::Unsure) {
            return Ok(again);
        }
        if again.faults[side].is_none() {
            run.settings.warn(&format!(
                "{name} {what}. The cause seems to lie outside the bot, so the match was played again"
            ));
        }
        played = again;
    }
    Ok(played)
}

fn least_certain_fault(played: &Played) -> Option<(usize, &Fault)> {
    let faults = played.faults.iter().enumerate().filter_map(|(side, fault)| Some((side, fault.as_ref()?)));
    faults.filter(|(_, fault)| fault.blame != Blame::Player).max_by_key(|(_, fault)| fault.blame)
}

/// Compares only the first lines. The rest is the bot's stderr, which may hold times and memory addresses.
fn is_alike(a: &Fault, b: &Fault) -> bool {
    a.blame == b.blame && a.detail.lines().next() == b.detail.lines().next()
}

/// Why `player` cannot make even a first move, if it cannot.
pub fn first_move_fault(player: &dyn Backend, name: &str, run: &RunContext) -> Result<Option<Fault>> {
    // The seed is fixed, so that every shard and every resumed run leaves out the same players.
    let seed = MatchSeed::new(PairSeed::new(0, "", ""), 0);
    let played = confirmed([name, ""], run, || {
        let fault = player.start(&[seed], run)?.choose(&mut [Move::Rock])?;
        run.check_cancelled()?;
        Ok(Played { tally: Tally::default(), faults: [fault, None] })
    })?;
    let [fault, _] = played.faults;
    Ok(fault)
}
