//! What is known, before any play, of how much a score can depend on chance. Of a learner or a bot, nothing is.

use super::player::Player;
use super::spec::{PlayerKind, PlayerSpec};
use crate::game::{Move, Round};
use crate::machine::{Machine, Orbit};
use crate::settings::Settings;
use crate::strategies::Factory;

/// Whether `form` names a built-in that never moves at random.
pub fn is_deterministic_builtin(form: &str) -> bool {
    // A saved run must read the same in any folder, so any text with a slash is taken for a path.
    let spec = PlayerSpec::parse_with(form, |path| path.iter().count() > 1);
    let PlayerKind::Builtin(builtin, arguments) = spec.kind else { return false };
    let Ok(Factory::Machine(machine)) = builtin.factory(arguments) else { return false };
    machine.is_deterministic() && openings(&machine).count() == 1
}

/// Bounds on the first player's score in a match, lowest first. They are equal if the score does not depend on chance.
pub fn score_range(players: [&Player; 2], settings: &Settings) -> [i64; 2] {
    let (rounds, most) = (settings.match_length(), settings.match_length() as i64);
    let machines = players.map(|player| random_in_opening_only(player).filter(|_| settings.noise == 0.0));
    let [Some(first), Some(second)] = machines else { return [-most, most] };
    let first_rounds =
        openings(first).flat_map(|own| openings(second).map(move |theirs| Round::new(own, theirs)));
    let scores =
        first_rounds.map(|opening| Orbit::new([first, second], opening, rounds).tally(rounds).score());
    scores.fold([most, -most], |[low, high], score| [low.min(score), high.max(score)])
}

/// Whether the score of a match may depend on random moves.
pub fn score_is_random(players: [&Player; 2], settings: &Settings) -> bool {
    let [low, high] = score_range(players, settings);
    low < high
}

fn random_in_opening_only(player: &Player) -> Option<&Machine> {
    player.backend().ok()?.machine().filter(|machine| machine.is_deterministic())
}

fn openings(machine: &Machine) -> impl Iterator<Item = Move> {
    machine.states()[0].play.support().map(|(opening, _)| opening)
}
