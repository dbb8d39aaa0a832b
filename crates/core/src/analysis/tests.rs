use proptest::prelude::*;

use super::*;
use crate::cancel::Cancel;
use crate::game::{Move, Round};
use crate::machine::arbitrary::{deterministic, machine};
use crate::machine::kernel::Kernel;
use crate::machine::{Mix, State};
use crate::rng::PairSeed;
use crate::stats::Sums;

fn pair(a: &Machine, b: &Machine, rounds: u64) -> ExactPair {
    ExactPair::of([("a", a), ("b", b)], rounds, &Cancel::new()).unwrap()
}

fn best_response(machine: &Machine, rounds: u64) -> f64 {
    best_response::best_response(machine, rounds, 0.0, &Cancel::new()).unwrap()
}

/// Walks the whole tree of a short match.
fn enumerated(a: &Machine, b: &Machine, [i, j]: [usize; 2], rounds: u64) -> f64 {
    let (own, theirs) = (a.states()[i], b.states()[j]);
    let branch = |round: Round| {
        let p =
            own.play.probabilities()[round.own.index()] * theirs.play.probabilities()[round.theirs.index()];
        let rest = enumerated(a, b, [own.after(round), theirs.after(round.flipped())], rounds - 1);
        p * (round.outcome().score() as f64 + rest)
    };
    if rounds == 0 { 0.0 } else { Round::all().map(branch).iter().sum() }
}

/// Follows the joint distribution forward, with no short cuts, and gives each round's expected score.
fn round_by_round(a: &Machine, b: &Machine, rounds: usize) -> Vec<f64> {
    let width = b.states().len();
    let mut shares = vec![0.0; a.states().len() * width];
    shares[0] = 1.0;
    let step = |_| {
        let (mut next, mut score) = (vec![0.0; shares.len()], 0.0);
        for (joint, share) in shares.iter().enumerate() {
            let (own, theirs) = (a.states()[joint / width], b.states()[joint % width]);
            for round in Round::all() {
                let p = share
                    * own.play.probabilities()[round.own.index()]
                    * theirs.play.probabilities()[round.theirs.index()];
                score += p * round.outcome().score() as f64;
                next[own.after(round) * width + theirs.after(round.flipped())] += p;
            }
        }
        shares = next;
        score
    };
    (0..rounds).map(step).collect()
}

/// Every opponent that tracks the machine's state and has one reply for each.
fn all_trackers(target: &Machine) -> impl Iterator<Item = Machine> {
    (0..3usize.pow(target.states().len() as u32)).map(|code| {
        let tracker = |(i, state): (usize, &State)| State {
            play: Mix::pure(Move::wrapping(code / 3usize.pow(i as u32))),
            next: Round::all().map(|round| state.after(round.flipped()) as u16),
        };
        Machine::new(target.states().iter().enumerate().map(tracker).collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn short_matches_agree_with_enumeration(a in machine(5), b in machine(5), rounds in 1..5u64) {
        let exact = pair(&a, &b, rounds);
        prop_assert!((exact.expected - enumerated(&a, &b, [0, 0], rounds)).abs() < 1e-9);
        for round in Round::all() {
            if let Some(score) = exact.by_opening[round.own.index()][round.theirs.index()] {
                let forced = enumerated(&a.opening_with(round.own), &b.opening_with(round.theirs), [0, 0], rounds);
                prop_assert!((score - forced).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn skipping_periods_and_the_long_run_agree_with_plain_iteration(a in machine(4), b in machine(4), rounds in 1..3_000usize) {
        let scores = round_by_round(&a, &b, 10_080);
        let exact = pair(&a, &b, rounds as u64);
        prop_assert!((exact.expected - scores[..rounds].iter().sum::<f64>()).abs() < 1e-8);
        prop_assert!((exact.long_run - scores[5_040..].iter().sum::<f64>() / 5_040.0).abs() < 1e-3);
    }

    #[test]
    fn long_matches_agree_with_simulation(a in machine(6), b in machine(6)) {
        let kernel = Kernel::new([&a, &b], [PairSeed::new(1, "a", "b"), PairSeed::new(1, "b", "a")], 500);
        let sample: Sums = kernel.scores(0..2_000, &Cancel::new()).unwrap().into_iter().collect();
        let allowed = 5.0 * sample.variance_of_mean().unwrap().sqrt() + 0.01;
        prop_assert!((sample.mean() - pair(&a, &b, 500).expected).abs() < allowed);
    }

    #[test]
    fn scores_are_antisymmetric(a in machine(6), b in machine(6)) {
        let (forth, back) = (pair(&a, &b, 300), pair(&b, &a, 300));
        prop_assert!((forth.expected + back.expected).abs() < 1e-9 && (forth.long_run + back.long_run).abs() < 1e-9);
    }

    #[test]
    fn no_machine_beats_the_best_response(target in machine(5), rival in machine(5), rounds in 1..300u64) {
        for opponent in [rival, target.counter()] {
            prop_assert!(pair(&opponent, &target, rounds).expected <= best_response(&target, rounds) + 1e-8);
        }
    }

    #[test]
    fn the_counter_is_the_best_tracker_in_the_long_run(target in machine(5)) {
        let best = all_trackers(&target).map(|tracker| pair(&tracker, &target, 1).long_run).fold(f64::MIN, f64::max);
        prop_assert!((pair(&target.counter(), &target, 1).long_run - best).abs() < 1e-9);
        prop_assert!((best_response(&target, 20_000) / 20_000.0 - best).abs() < 0.01);
    }

    #[test]
    fn a_cycle_scores_the_long_run(a in deterministic(6), b in deterministic(6)) {
        let exact = pair(&a, &b, 10);
        prop_assert!((exact.cycles[0].score as f64 / exact.cycles[0].moves[0].len() as f64 - exact.long_run).abs() < 1e-12);
    }

    #[test]
    fn nobody_beats_the_equilibrium_and_a_circle_is_one(machines in prop::collection::vec(machine(3), 2..9)) {
        let names = ["0", "1", "2", "3", "4", "5", "6", "7"];
        let players: Vec<Named> = names.into_iter().zip(&machines).collect();
        let analysis = Analysis::of(&players, &crate::settings::Settings::new().rounds(100)).unwrap();
        let score = |a: &str, b: &str| pair(&machines[a.parse::<usize>().unwrap()], &machines[b.parse::<usize>().unwrap()], 100).expected;
        prop_assert!((analysis.equilibrium.values().sum::<f64>() - 1.0).abs() < 1e-9);
        for (name, _) in players {
            prop_assert!(analysis.equilibrium.iter().map(|(other, weight)| weight * score(name, other)).sum::<f64>() < 1e-4);
        }
        for (i, name) in analysis.circle.iter().enumerate() {
            prop_assert!(score(name, &analysis.circle[(i + 1) % analysis.circle.len()]) > 0.0);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(150))]

    #[test]
    fn the_smallest_machine_plays_the_same(own in machine(6), other in machine(4), noise in prop_oneof![Just(0.0), Just(0.1)]) {
        let smallest = own.smallest(noise);
        let score = |machine: &Machine| enumerated(&machine.with_noise(noise), &other.with_noise(noise), [0, 0], 4);
        prop_assert!((score(&smallest) - score(&own)).abs() < 1e-9);
        prop_assert!(smallest.states().len() <= own.with_noise(noise).merged().states().len());
    }
}

#[test]
fn the_counter_waits_for_a_prize_that_an_ordinary_match_never_sees() {
    // The only way to the state that always throws rock is to lose about a million rounds to paper.
    let source = "start = 'guard'\n[states.guard]\nplay = { rock = 1, paper = 1000000 }\nnext = { RR = 'broken', else = 'guard' }\n\
                  [states.broken]\nplay = 'rock'\nnext = 'broken'";
    let target = Machine::from_toml(source).unwrap();
    assert_eq!(pair(&target.counter(), &target, 10).long_run, 1.0);
}

#[test]
fn a_chain_that_drifts_away_from_its_start_does_not_overflow() {
    let state = |i: u16| State {
        play: Mix::from_weights([1.0, 99.0, 0.0]).unwrap(),
        next: Round::all()
            .map(|round| if round.own == Move::Rock { i.saturating_sub(1) } else { (i + 1).min(499) }),
    };
    let ladder = Machine::new((0..500).map(state).collect());
    assert!((pair(&ladder, &Machine::constant(Mix::pure(Move::Rock)), 10).long_run - 0.99).abs() < 1e-12);
}
