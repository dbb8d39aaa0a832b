//! What the commands must say about any finite-state players.

use proptest::prelude::*;
use rps_lab::{Improve, Machine, Player, Rules, Settings, Tournament, analyze};

const ROUNDS: [&str; 9] = ["RR", "RP", "RS", "PR", "PP", "PS", "SR", "SP", "SS"];
const CONDITIONS: [&str; 3] = ["win", "tie", "loss"];
const WORDS: [&str; 10] =
    ["rock", "paper", "scissors", "random", "stick", "up", "down", "copy", "beat", "yield"];

/// What a state plays, as a strategy file writes it.
fn play() -> impl Strategy<Value = String> {
    let pure = prop::sample::select(&WORDS[..3]).prop_map(|word| format!("'{word}'"));
    let mixed =
        [1..4u8, 0..4, 0..4].prop_map(|[r, p, s]| format!("{{ rock = {r}, paper = {p}, scissors = {s} }}"));
    prop_oneof![pure, mixed]
}

fn machine(states: usize) -> impl Strategy<Value = Machine> {
    let state = (play(), prop::array::uniform9(0..states));
    prop::collection::vec(state, states).prop_map(|states| {
        let mut file = String::from("start = 's0'\n");
        for (number, (play, next)) in states.iter().enumerate() {
            let next =
                Vec::from_iter(ROUNDS.iter().zip(next).map(|(round, next)| format!("{round} = 's{next}'")));
            file += &format!("[states.s{number}]\nplay = {play}\nnext = {{ {} }}\n", next.join(", "));
        }
        Machine::from_toml(&file).unwrap()
    })
}

/// The strategy that opens with rock, and follows `words` after a win, a tie and a loss.
fn rules(words: [&str; 3]) -> Machine {
    let rules = CONDITIONS.iter().zip(words).map(|(condition, word)| format!("{condition} = '{word}'\n"));
    Machine::from_toml(&format!("open = 'rock'\n[after]\n{}", String::from_iter(rules))).unwrap()
}

fn player(machine: &Machine) -> Player {
    Player::from_machine("one", machine.clone())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(6))]

    #[test]
    fn no_best_is_worse_than_the_player_or_a_change_of_one_rule(
        words in prop::array::uniform3(prop::sample::select(&WORDS[..])),
        pool in prop::collection::vec(machine(3), 1..3),
        // Two states under noise would need the slow annealer.
        (noise, states) in prop_oneof![Just((0.0, 1)), Just((0.0, 2)), Just((0.1, 1))],
    ) {
        let settings = Settings::new().rounds(6).noise(noise).seed(1);
        let search = Improve::new(player(&rules(words)), pool.iter().map(player).collect());
        let found = search.states(states).play(&settings).unwrap();
        let score = |machine: &Machine| {
            let against = |other| analyze(vec![player(machine), player(other)], &settings).unwrap().pairs[0].expected;
            pool.iter().map(against).sum::<f64>() / pool.len() as f64
        };
        let (table, machine) = (&found.best, found.machine.as_ref().unwrap());
        prop_assert!((score(&table.machine) - table.expected).abs() < 1e-9);
        prop_assert!((score(&machine.machine) - machine.expected).abs() < 1e-9 && machine.states <= states);

        let best_change = found.edits[0].expected.max(found.current);
        for (place, word) in (0..3).flat_map(|place| WORDS.map(|word| (place, word))) {
            let mut changed = words;
            changed[place] = word;
            let rival = rules(changed);
            let score = score(&rival) - 1e-9;
            prop_assert!(score <= best_change && score <= table.expected);
            prop_assert!(score <= machine.expected || rival.smallest(noise).states().len() as u64 > states);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn standings_follow_the_figures_that_they_show_and_copies_share_a_rank(
        machines in prop::collection::vec(machine(3), 4),
        picks in prop::collection::vec(0..4usize, 3..10),
        rules in prop_oneof![Just(Rules::Standard), Just(Rules::Kaggle)],
        seed: u32,
    ) {
        let entry = |(place, &pick): (usize, &usize)| Player::from_machine(&format!("{pick}-{place}"), machines[pick].clone());
        let tournament = Tournament::new(picks.iter().enumerate().map(entry).collect()).matches(3);
        let standings = tournament.play(&Settings::new().rounds(60).rules(rules).seed(seed.into())).unwrap().standings;
        for (place, above) in standings.iter().enumerate() {
            prop_assert!(above.rank <= place + 1 && (above.rank_range[0]..=above.rank_range[1]).contains(&above.rank));
            for below in &standings[place + 1..] {
                prop_assert!((above.points, above.mean) >= (below.points, below.mean) && above.rank <= below.rank);
                prop_assert!(above.name[..1] != below.name[..1] || above.rank == below.rank);
            }
        }
    }
}
