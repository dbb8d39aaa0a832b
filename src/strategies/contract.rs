//! What every built-in must do, and a plain match loop for the strategies' own tests.

use super::{Builtin, Factory, Strategy};
use crate::game::Round;
use crate::rng::Dice;

pub fn factory(form: &str) -> Factory {
    let (name, arguments) = form.split_once(':').unwrap_or((form, ""));
    Builtin::named(name).unwrap().factory(arguments).unwrap()
}

pub fn play(first: &mut dyn Strategy, second: &mut dyn Strategy, index: u64, rounds: usize) -> Vec<Round> {
    let (mut own, mut theirs) = (Dice::new(9, "a", "b").stream(index), Dice::new(9, "b", "a").stream(index));
    let round = |_| {
        let round = Round::new(first.choose(&mut own), second.choose(&mut theirs));
        first.observe(round);
        second.observe(round.flipped());
        round
    };
    (0..rounds).map(round).collect()
}

fn rounds_of(first: &str, second: &str, index: u64, rounds: usize) -> Vec<Round> {
    play(&mut *factory(first).build(), &mut *factory(second).build(), index, rounds)
}

/// Over 20 matches of 1,000 rounds.
pub fn mean_score(first: &str, second: &str) -> f64 {
    let rounds = (0..20).flat_map(|index| rounds_of(first, second, index, 1_000));
    rounds.map(|round| round.outcome().score()).sum::<i64>() as f64 / 20.0
}

#[test]
fn the_same_seed_gives_the_same_moves_at_any_match_length() {
    for Builtin { name, .. } in Builtin::all() {
        let long = rounds_of(name, "biased", 0, 5_000);
        for length in [1, 2, 1_500] {
            assert_eq!(rounds_of(name, "biased", 0, length), long[..length], "{name}");
        }
    }
}

#[test]
fn nobody_sees_the_move_to_come() {
    for Builtin { name, .. } in Builtin::all() {
        // The standard error against `random` is √(1000 × 2/3 ÷ 20) = 5.8.
        assert!(mean_score(name, "random").abs() < 25.0, "{name}");
    }
}

#[test]
fn spelling_out_the_listed_defaults_changes_nothing() {
    for builtin in Builtin::all() {
        let defaults: Vec<String> =
            builtin.parameters.iter().map(|p| format!("{}={}", p.name, p.default)).collect();
        let spelt_out = format!("{}:{}", builtin.name, defaults.join(","));
        assert_eq!(rounds_of(&spelt_out, "random", 0, 200), rounds_of(builtin.name, "random", 0, 200));
    }
}

#[test]
fn the_simple_strategies_play_as_described() {
    let moves =
        |form| -> String { rounds_of(form, "sequence:RPPS", 0, 6).iter().map(|r| r.own.letter()).collect() };
    for (form, expected) in [
        ("paper", "PPPPPP"),
        ("cycle:open=S", "SRPSRP"),
        ("copy:open=S", "SRPPSR"),
        ("beat-last:open=R", "RPSSRP"),
        ("sequence:rockPs", "RPSRPS"),
        ("biased:rock=0,paper=0", "SSSSSS"),
        ("react:open=R,RR=scissors,else=yield", "RSRRPS"),
    ] {
        assert_eq!(moves(form), expected, "{form}");
    }
    assert!(rounds_of("never-repeat", "random", 0, 500).windows(2).all(|pair| pair[0].own != pair[1].own));
}
