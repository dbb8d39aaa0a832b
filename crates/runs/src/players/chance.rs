//! How much a score can depend on chance, as far as that is known before play. For a learner or a bot, any
//! score is assumed possible.

use rps_lab_core::game::{Move, Round};
use rps_lab_core::machine::{Machine, Orbit};
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::Factory;

use super::player::Player;
use super::spec::{PlayerKind, PlayerSpec};

/// A saved run must read the same in any folder, so any text with a slash is taken for a path.
fn kind_of(form: &str) -> PlayerKind<'_> {
    PlayerSpec::parse_with(form, |path| path.iter().count() > 1).kind
}

pub fn is_builtin(form: &str) -> bool {
    matches!(kind_of(form), PlayerKind::Builtin(..))
}

/// The table of the finite-state built-in that `form` names.
pub fn builtin_machine(form: &str) -> Option<Machine> {
    let PlayerKind::Builtin(builtin, arguments) = kind_of(form) else { return None };
    let Ok(Factory::Machine(machine)) = builtin.factory(arguments) else { return None };
    Some(machine)
}

/// Bounds on the first player's score in a match, lowest first. They are equal if chance has no part.
pub fn score_range(players: [&Player; 2], settings: &Settings) -> [i64; 2] {
    range_between(players.map(Player::proven_machine), settings.match_length(), settings.noise)
}

/// Like [`score_range`], from the tables of the two players. A player that is not finite-state has `None`.
pub fn range_between(machines: [Option<&Machine>; 2], rounds: u64, noise: f64) -> [i64; 2] {
    let most = rounds as i64;
    let ([Some(first), Some(second)], 0.0) = (machines, noise) else { return [-most, most] };
    let mut range = [most, -most];
    for opening in openings(first).flat_map(|own| openings(second).map(move |theirs| Round::new(own, theirs)))
    {
        let orbit = Orbit::new([first, second], opening, rounds);
        if orbit.meets_chance() {
            return [-most, most];
        }
        let score = orbit.tally(rounds).score();
        range = [range[0].min(score), range[1].max(score)];
    }
    range
}

/// Whether the score of a match may depend on random moves.
pub fn score_is_random(players: [&Player; 2], settings: &Settings) -> bool {
    let [low, high] = score_range(players, settings);
    low < high
}

fn openings(machine: &Machine) -> impl Iterator<Item = Move> {
    machine.states()[0].play.support().map(|(opening, _)| opening)
}
