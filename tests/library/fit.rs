//! Fitting strategies to records that are made in code.

use rps_lab::{Move, Per, Player, Record, Round, Settings};

#[test]
fn the_library_asks_who_is_one_person_too() {
    let records = ["1", "2"].map(|game| Record::new(game, "Ann", &[Round::new(Move::Rock, Move::Rock)]));
    let (rock, settings) = (|| Player::parse_all(["rock"]).unwrap(), Settings::new());
    assert!(rps_lab::fit(&records, rock(), &settings).unwrap_err().to_string().contains("`per` person"));
    assert!(rps_lab::explain_groups(&records, None, None, &settings).is_err());
    let people = |per| rps_lab::fit_groups(&records, rock(), per, &settings).unwrap().pooled.players.len();
    assert_eq!([people(Per::Game), people(Per::Person)], [2, 1]);
}
