//! Enters a strategy of your own in a tournament: `cargo run --example own_strategy`.

use rps_lab::report::{Style, ToTable};
use rps_lab::{Move, Player, Round, Settings, Strategy, Stream, Tournament};

/// Expects the opponent to step up from its last move, and beats that.
#[derive(Default)]
struct Ambush {
    their_last: Option<Move>,
}

impl Strategy for Ambush {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        self.their_last.map_or_else(|| rng.uniform_move(), |last| last.up().up())
    }

    fn observe(&mut self, round: Round) {
        self.their_last = Some(round.theirs);
    }
}

fn main() -> rps_lab::Result<()> {
    let mut players = Player::parse_all(["@classic", "markov"])?;
    players.push(Player::new("ambush", Ambush::default));
    let results = Tournament::new(players).matches(100).play(&Settings::new().seed(1))?;
    print!("{}", results.to_table(Style::new()));
    Ok(())
}
