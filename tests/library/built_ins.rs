//! What every built-in must do in a real match.

use rps_lab::{Builtin, Match, Move, Player, Round, Settings, Strategy, Stream};

/// A real match, through the engine.
fn moves_of(players: [Player; 2], rounds: u64) -> [String; 2] {
    let [first, second] = players;
    Match::new(first, second)
        .keep_moves(true)
        .play(&Settings::new().seed(9).rounds(rounds))
        .unwrap()
        .moves
        .unwrap()
}

/// The engine picks its path, and what it keeps, by the length of the match.
#[test]
fn the_same_seed_gives_the_same_moves_at_any_match_length() {
    for (Builtin { name, .. }, opponent) in Builtin::all().iter().flat_map(|b| [(b, "biased"), (b, "cycle")])
    {
        let players = || [*name, opponent].map(|form| Player::parse(form).unwrap());
        let long = moves_of(players(), 5_000);
        for length in [1, 2, 1_501] {
            assert_eq!(
                moves_of(players(), length as u64),
                long.each_ref().map(|moves| &moves[..length]),
                "{name}"
            );
        }
    }
}

/// Throws rock, but for one round of scissors.
struct Deviant {
    rounds_to_go: i32,
}

impl Strategy for Deviant {
    fn choose(&mut self, _: &mut Stream) -> Move {
        if self.rounds_to_go == 0 { Move::Scissors } else { Move::Rock }
    }

    fn observe(&mut self, _: Round) {
        self.rounds_to_go -= 1;
    }
}

/// In either seat, a change to the opponent's move in one round can show only in the rounds after it.
#[test]
fn nobody_sees_the_move_to_come() {
    for (Builtin { name, .. }, seat) in Builtin::all().iter().flat_map(|builtin| [(builtin, 0), (builtin, 1)])
    {
        let moves = |rounds_to_go| {
            let mut players =
                [Player::parse(name).unwrap(), Player::new("deviant", move || Deviant { rounds_to_go })];
            players.rotate_left(seat);
            moves_of(players, 60)[seat].clone()
        };
        let undisturbed = moves(-1);
        for round in [0, 1, 7, 50] {
            assert_eq!(moves(round as i32)[..=round], undisturbed[..=round], "{name}");
        }
        assert!(*name != "copy" || moves(7)[8..9] == *"S", "the change does show a round later");
    }
}
