use proptest::prelude::*;

use crate::game::Round;
use crate::machine::arbitrary::machine;
use crate::machine::{Machine, RuleTable};

fn error(source: &str) -> String {
    Machine::from_toml(source).unwrap_err().to_string()
}

#[test]
fn a_pair_outranks_an_outcome_which_outranks_else() {
    let source = "[after]\nRS = 'paper'\nelse = 'yield'\nwin = 'stick'\ntie = { up = 3, down = 1 }";
    let rules = RuleTable::of(&Machine::from_toml(source).unwrap()).unwrap();
    let expected = [
        ("RS", [0.0, 1.0, 0.0]),
        ("SP", [0.0, 0.0, 1.0]),
        ("RR", [0.0, 0.75, 0.25]),
        ("RP", [1.0, 0.0, 0.0]),
    ];
    for (letters, probabilities) in expected {
        let round = Round::all().into_iter().find(|round| round.letters() == letters).unwrap();
        assert_eq!(rules.after[round.index()].probabilities(), probabilities, "{letters}");
    }
}

#[test]
fn case_curly_quotes_and_no_break_spaces_change_nothing() {
    let typed = "\u{feff}OPEN\u{a0}= \u{201c}Rock\u{201d}\r\n\r\n[After]\r\nrs = 'P'\r\nELSE = 'Beat'";
    let clean = "open = 'rock'\n[after]\nRS = 'paper'\nelse = 'beat'\n";
    assert_eq!(Machine::from_toml(typed).unwrap(), Machine::from_toml(clean).unwrap());
}

#[test]
fn play_starts_in_the_start_state_wherever_it_is_listed() {
    let source = "start='b'\n[states.a]\nplay='rock'\nnext='a'\n[states.b]\nplay='paper'\nnext={else='a'}";
    let machine = Machine::from_toml(source).unwrap();
    assert_eq!(machine.states()[0].play.probabilities(), [0.0, 1.0, 0.0]);
    assert_eq!(machine.states()[0].next, [1; 9]);
}

#[test]
fn each_mistake_is_shown_at_its_spot_with_its_remedy() {
    for (source, place, words) in [
        ("[after]\nwin = \"stik\"", "2:7", "Did you mean `stick`? Allowed here: rock, paper"),
        ("[after]\nlose = 'up'", "2:1", "Did you mean `loss`?"),
        ("[after]\nwin = 'up'\ntie = 'up'", "1:1", "RP (loss), PS (loss), SR (loss)"),
        ("[after]\nwin = 'up'\nWIN = 'up'", "3:1", "twice"),
        ("[after]\nelse = up", "2:8", "win = \"stick\""),
        ("[after]\nelse = { up = -1 }", "2:15", "0 or more"),
        ("[after]\nelse = { up = nan }", "2:15", "0 or more"),
        ("[after]\nelse = { up = 0 }", "2:8", "above 0"),
        ("[after]\nelse = 1", "2:8", "Allowed here"),
        ("[after]\nopen = 'rock'", "2:1", "above the [after]"),
        ("open = 'stick'\n[after]\nelse = 'up'", "1:8", "only a rule"),
        ("start = 'a'\n[after]\nelse = 'up'", "1:9", "not both"),
        ("start = 'clam'\n[states.calm]\nplay = 'rock'\nnext = 'calm'", "1:9", "Did you mean `calm`?"),
        ("[states.a]\nplay = 'rock'", "1:1", "next ="),
        ("", "1:1", "[after]"),
    ] {
        let message = error(source);
        assert!(message.starts_with(&format!("strategy:{place}: ")) && message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn a_written_machine_reads_back_and_plays_alike(original in machine(5), choices in prop::collection::vec(0..9usize, 30)) {
        let copy = Machine::from_toml(&original.to_toml()).unwrap();
        let mut states = [&original, &copy].map(|machine| &machine.states()[0]);
        for choice in choices {
            let [a, b] = states.map(|state| state.play.probabilities());
            prop_assert!((0..3).all(|i| (a[i] - b[i]).abs() < 1e-12));
            let possible: Vec<Round> = states[0].rounds().collect();
            let round = possible[choice % possible.len()];
            states = [&original.states()[states[0].after(round)], &copy.states()[states[1].after(round)]];
        }
    }
}
