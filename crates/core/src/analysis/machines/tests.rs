use proptest::prelude::*;

use super::chains::{Gradient, Solver};
use super::*;
use crate::machine::arbitrary::{deterministic, machine};
use crate::rng::Stream;

/// Calls `test` with a search against `pool`, and with the plain way of scoring a machine.
fn with_search<T>(
    pool: &[Machine],
    states: u64,
    settings: &Settings,
    test: impl Fn(&MachineSearch, &Search) -> T,
) -> T {
    let named = Vec::from_iter(pool.iter().map(|machine| ("", machine)));
    let exact = Search::new(named[0], &named, settings);
    test(&MachineSearch::new(states, &named, &exact, settings).unwrap(), &exact)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn following_paths_gives_the_exact_score(pool in prop::collection::vec(deterministic(5), 1..4), rounds in 1..40u64, seed: u64) {
        with_search(&pool, 5, &Settings::new().rounds(rounds), |search, exact| {
            let controller = search.blank.random(&mut Stream::new(seed));
            assert!((search.expected(&controller).unwrap() - exact.expected(&controller.machine()).unwrap()).abs() < 1e-9);
        });
    }

    /// A match that ends with chance 1/3 after each round has N rounds with chance (2/3)^(N − 1) / 3.
    #[test]
    fn the_equations_give_the_mean_over_all_lengths(opponent in machine(4), noise in prop_oneof![Just(0.0), Just(0.1)], seed: u64) {
        let controller = Controller::new(3, noise).random(&mut Stream::new(seed));
        let (named, own) = ([("", &opponent)], controller.machine());
        let part = |rounds: i32| {
            let settings = Settings::new().rounds(rounds as u64).noise(noise);
            (2.0f64 / 3.0).powi(rounds - 1) / 3.0 * Search::new(named[0], &named, &settings).expected(&own).unwrap()
        };
        let mut gradient = Gradient::new(3, noise);
        let solved = Solver::default().score(&controller, &[opponent.with_noise(noise).merged()], 3, &mut gradient);
        prop_assert!((solved - (1..60).map(part).sum::<f64>()).abs() < 1e-7);
    }

    #[test]
    fn the_exhaustive_search_misses_no_machine_and_stays_under_the_bound(pool in prop::collection::vec(machine(3), 1..4), rounds in 1..12u64) {
        with_search(&pool, 2, &Settings::new().rounds(rounds).jobs(1), |search, exact| {
            let (best, is_proven) = search.run(1).unwrap();
            let every = (0..576).map(|number| exact.expected(&search.blank.numbered(number).machine()).unwrap());
            let (found, most) = (exact.expected(&best.machine()).unwrap(), every.fold(f64::MIN, f64::max));
            assert!(is_proven && (found - most).abs() < 1e-7 && most <= search.upper_bound + 1e-7);
        });
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3))]

    #[test]
    fn annealing_finds_what_the_exhaustive_search_does(pure in prop::collection::vec(deterministic(4), 5), mixed in machine(2)) {
        for (pool, states) in [(pure.clone(), 3), ([pure, vec![mixed]].concat(), 2)] {
            with_search(&pool, states, &Settings::new(), |search, _| {
                let [annealed, best] = [search.polished(search.annealed(1).unwrap()), search.best_of_all()].map(Result::unwrap);
                assert!((search.expected(&annealed).unwrap() - search.expected(&best).unwrap()).abs() < 1e-7);
            });
        }
    }
}
