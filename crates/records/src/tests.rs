use proptest::prelude::*;
use rps_lab_core::cancel::Cancel;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::machine::Machine;
use rps_lab_core::rng::Stream;
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::{Builtin, Factory};
use statrs::distribution::{Binomial, Discrete};

use super::pattern::{PATTERNS, Past};
use super::read::parse;
use super::*;

/// `machine` with a tremble, against a uniformly random opponent.
fn game(machine: &Machine, tremble: f64, rounds: usize, rng: &mut Stream) -> Record {
    let mut runner = machine.runner();
    let round = |_| {
        let intended = runner.throw(rng);
        let slip = if rng.unit() < 0.5 { intended.up() } else { intended.down() };
        let round = Round::new(if rng.unit() < tremble { slip } else { intended }, rng.uniform_move());
        runner.advance(round);
        round
    };
    Record::new("game", "player", &Vec::from_iter((0..rounds).map(round)))
}

fn machine(form: &str) -> Machine {
    let (name, arguments) = form.split_once(':').unwrap_or((form, ""));
    match Builtin::named(name).unwrap().factory(arguments).unwrap() {
        Factory::Machine(machine) => machine,
        Factory::Learner(_) => panic!("{form} is not finite-state"),
    }
}

fn fit(records: &[Record], forms: &[&str]) -> Fit {
    let settings = Settings::new().jobs(1);
    let machines = Vec::from_iter(forms.iter().map(|form| machine(form)));
    let candidates = Vec::from_iter(forms.iter().copied().zip(&machines));
    Fit::of(&Person::counted(records, Some(Per::Game), &settings).unwrap(), &candidates, &settings).unwrap()
}

fn account(record: &Record) -> Account {
    let mut examiner = Examiner::default();
    examiner.add_game(&record.throws, &Forecasts::of(&record.throws, &Cancel::new()).unwrap());
    examiner.account()
}

#[test]
fn at_most_one_random_player_in_twenty_is_called_predictable() {
    let (random, mut rng) = (machine("random"), Stream::new(1));
    let accounts = Vec::from_iter((0..600).map(|_| account(&game(&random, 0.0, 150, &mut rng))));
    let accused = accounts.iter().filter(|account| account.predictable).count();
    assert!(accused <= 30, "{accused}");
    assert!(accounts.iter().all(|account| account.predictable || account.pattern.name() == "none"));
}

#[test]
fn a_rule_that_is_followed_nine_times_in_ten_is_named_and_priced() {
    let mut rng = Stream::new(2);
    for (form, name) in [
        ("paper", "bias"),
        ("cycle", "step"),
        ("beat-last", "reply"),
        ("react:win=stick,tie=stick,loss=up", "outcome"),
        ("sequence:RRPS", "period-4"),
    ] {
        let found = account(&game(&machine(form), 0.1, 2_000, &mut rng));
        // Nine rounds in ten are won, and half of the rest are lost.
        assert!(found.pattern.name() == name && (found.worth - 85.0).abs() < 4.0, "{form}: {found:?}");
    }
}

#[test]
fn what_only_a_learner_can_read_is_predictable_with_no_pattern() {
    let mut rng = Stream::new(3);
    let cycle = Vec::from_iter((0..400).map(|_| rng.uniform_move()));
    let found = account(&game(&Machine::sequence(&cycle), 0.0, 800, &mut rng));
    assert!(found.predictable && found.pattern.name() == "none" && found.forecaster.finds_more, "{found:?}");
}

#[test]
fn nothing_is_read_across_a_missed_move_or_an_absent_round() {
    // Each move is a step up from the one made before, but no two are in adjacent rounds.
    let stepping = |round: u32| Move::wrapping(round as usize / 2);
    let throws = |with_missed: bool| {
        let throw =
            |round| Throw { round, own: (round % 2 == 0).then(|| stepping(round)), theirs: Some(Move::Rock) };
        Vec::from_iter((1..60).map(throw).filter(|throw| with_missed || throw.own.is_some()))
    };
    for throws in [throws(true), throws(false)] {
        assert!(Past::before_each(&throws).all(|(_, past, _)| past.is_empty()));
        let record = Record { throws, ..Record::new("", "", &[]) };
        let found = fit(&[record], &["cycle"]);
        assert!((found.log_likelihood + 29.0 * 3f64.ln()).abs() < 1e-9);
    }
}

#[test]
fn a_fit_agrees_with_a_hand_calculation_and_stays_finite_for_a_million_rounds() {
    let rounds = Vec::from_iter(
        (0..1_000_000).map(|i| Round::new(if i % 5 == 0 { Move::Paper } else { Move::Rock }, Move::Rock)),
    );
    let found = fit(&[Record::new("", "", &rounds)], &["rock", "random", "biased:rock=1"]);
    assert!((found.tremble - 0.2).abs() < 1e-9 && (found.shares["rock"].share - 1.0).abs() < 1e-9);
    assert!((found.log_likelihood - (8e5 * 0.8f64.ln() + 2e5 * 0.1f64.ln())).abs() < 1e-3);
    // One sure player rules out only a share below 5%, and a tremble's error is √(0.2 × 0.8 / n).
    assert!((found.shares["rock"].ci95[0] - 0.05).abs() < 1e-3);
    assert!((found.tremble_ci95[1] - 0.2 - 1.96 * 0.0004).abs() < 3e-5);
    assert_eq!(found.indistinguishable, [["random", "biased:rock=1"].map(String::from)]);
}

#[test]
fn planted_shares_and_trembles_are_recovered_with_intervals_that_cover() {
    let (forms, planted, tremble) = (["cycle", "stick-or-win", "random"], [0.5, 0.3, 0.2], 0.3);
    let (machines, mut rng, mut covered) = (forms.map(machine), Stream::new(4), [0; 4]);
    for _ in 0..100 {
        let records = Vec::from_iter(
            (0..40).map(|_| game(&machines[rng.weighted_move(planted).index()], tremble, 25, &mut rng)),
        );
        let found = fit(&records, &forms);
        let intervals = forms.map(|form| found.shares[form].ci95).into_iter().chain([found.tremble_ci95]);
        for ((count, [low, high]), truth) in
            covered.iter_mut().zip(intervals).zip(planted.into_iter().chain([tremble]))
        {
            *count += i32::from(low <= truth && truth <= high);
        }
    }
    // 89 is the 0.4% point of 100 draws at 95%, and the mean must not be far above 95 either.
    assert!(covered.iter().all(|&count| count >= 89) && covered.iter().sum::<i32>() < 396, "{covered:?}");
}

fn read(text: &str) -> rps_lab_core::error::Result<Vec<Record>> {
    parse(text.as_bytes(), &RecordLayout::new(), "g".as_ref()).flatten().map(|reading| reading.records)
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let (rock, paper) = (Some(Move::Rock), Some(Move::Paper));
    let clean = read("game,round,player,move\ng,1,a,R\ng,1,b,P\ng,2,a,\ng,2,b,P\ng,4,a,P\n").unwrap();
    let throw = |round, own, theirs| Throw { round, own, theirs };
    assert_eq!(clean[0].throws, [throw(1, rock, paper), throw(2, None, paper), throw(4, paper, None)]);
    assert_eq!([clean[0].rounds(), clean[0].missed(), clean[0].absent()], [2, 1, 1]);
    for saved in [
        "\u{feff}sep=;\r\nOur study, day 2;;\r\n\r\nRound;Player; Move ;note\r\n4,0;a;paper;\r\n2,0;b;Paper;\"x;\ny\"\r\n;;;\r\n1,0;b;p;\r\n1,0;a;ROCK;\r\n2,0;a;none;",
        "\"\",\"round\",\"player\",\"move\"\n\"1\",1.0,\"a\",\"R\"\n\"2\",1.0,\"b\",\"P\"\n\"3\",2.0,\"a\",NA\n\"4\",2.0,\"b\",\"P\"\n\"5\",4e+00,\"a\",\"P\"\n",
        "round\tplayer\tmove\n1\t1\ta\tR\n2\t1\tb\tP\n3\t2\ta\tNA\n4\t2\tb\tP\n5\t4\ta\tP\n",
        "\"round\" \"player\" \"move\"\n\"1\" 1 \"a\" \"R\"\n\"2\" 1 \"b\" \"P\"\n\"3\" 2 \"a\" <NA>\n\"4\" 2 \"b\" \"P\"\n\"5\" 4 \"a\" \"P\"\n",
        "round,player,move\n1,a,R\n2,a\n4,a,P\nround,player,move\n1,b,P\n2,b,P\n",
    ] {
        assert_eq!(read(saved).unwrap(), clean, "{saved}");
    }
    assert_eq!(
        read("move\nR\n\nP\n\n").unwrap()[0].throws,
        [throw(1, rock, None), throw(2, None, None), throw(3, paper, None)]
    );
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_remedy() {
    for (text, words) in [
        ("title\nround,move\n\n1,R\n2,1", "line 5: the move `1` is not R, P, S"),
        ("round,move\n1,R\n1,P", "lines 2 and 3 are both round 1"),
        ("round,move\n1.5,R", "line 2: the round `1.5`"),
        ("round;move\n1.000;R", "the round `1.000`"),
        ("round,move\n1,R\n,P", "line 3: its round is empty"),
        ("round,player,move\n1,a,R\n1,b,R\n1,c,R", "has 3 players"),
        ("round,choice\n1,R", "no column is headed `move`, among round and choice"),
        ("round,move\n1,R\n2,P,S", "line 3: it has more cells"),
        ("move,note\nR,\nR,\"a\nP,b\n", "line 3: a quotation mark is never closed"),
        ("{\"steps\": [", "damaged JSON"),
        ("[{\"move\": \"R\"},]", "damaged JSON (trailing comma"),
        ("[[{\"duration\": 1}]]", "not the replay"),
        ("move,move\nR,P", "two columns"),
        ("round,move\n", "no moves"),
        ("player,move\na,R\nb,R\na,P", "a has 2 rows and b has 1"),
        ("Subject ID,move\n1,R\n1,P\n2,R", "line 4: Subject ID goes from 1 to 2"),
        ("player,game_id,move\na,x,R\na,y,P", "`columns` game=game_id"),
        ("trial,move\n1,R\n2,P\n1,R", "`columns` round=trial"),
        (&format!("player,move,their\n{}a,R,P\nb,S,R", "a,R,P\nb,P,R\n".repeat(4)), "in round 5 of game g"),
        ("R P S\nR X S", "line 2, column 3"),
        ("{\"steps\": [[{}, {}], [{\"action\": 4}, {\"action\": 0}]]}", "step 1: the action 4"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn an_illegal_move_that_ended_an_episode_is_a_missed_move() {
    let replay = r#"{"steps": [[{}, {}], [{"action": 1}, {"action": 0}], [{"action": 3, "status": "INVALID"}, {"action": 0}]]}"#;
    let counts = read(replay).unwrap().into_iter().map(|record| [record.rounds(), record.missed()]);
    assert_eq!(Vec::from_iter(counts), [[1, 1], [2, 0]]);
}

#[test]
fn a_warning_says_what_was_assumed_about_a_table() {
    let warnings = |text: &str| {
        parse(text.as_bytes(), &RecordLayout::new(), "g".as_ref()).flatten().unwrap().warnings.join("\n")
    };
    for (text, words) in [
        (
            "game,round,subject,move,their\n1,1,a,R,P",
            "no column `player`, a game has one player. Not used: subject",
        ),
        ("game,trial,player,move\n1,1,a,R\n1,1,b,R", "as in --columns round=HEADER"),
        ("move\nR", "the opponent's moves are unknown for 1 player"),
        ("player,move,their\na,R,P\nb,P,S", "a and b are taken to have had other opponents"),
    ] {
        assert!(warnings(text).contains(words), "{text}: {}", warnings(text));
    }
    for text in ["move,their\nR,P", "game,round,player,move,their,note\n1,1,a,R,P,x\n1,1,b,P,R,y"] {
        assert_eq!(warnings(text), "");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    /// The machine is followed state by state, and the pattern is read from the record.
    #[test]
    fn an_exported_machine_plays_its_patterns_table(number in 0..PATTERNS.len(), seed: u64) {
        let (pattern, mut rng) = (PATTERNS[number], Stream::new(seed));
        let choices = Vec::from_iter((0..pattern.situations()).map(|_| rng.uniform_move()));
        let counts = Vec::from_iter(choices.iter().map(|choice| Move::ALL.map(|one| u64::from(one == *choice))));
        let exported = Machine::from_toml(&pattern.machine(&counts).to_toml()).unwrap();
        for (_, past, thrown) in Past::before_each(&game(&exported, 0.0, 80, &mut rng).throws) {
            if let Some((situation, origin)) = pattern.read(past) {
                prop_assert_eq!(origin.steps_to(thrown), choices[situation].index());
            }
        }
    }
}

/// Twenty people keep one strategy each over ten games. As 200 people, their intervals would cover about half the time.
#[test]
fn intervals_per_person_cover_the_true_share_95_times_in_100() {
    const STUDIES: usize = 300;
    let (machines, mut rng) = (["cycle", "stick-or-win"].map(machine), Stream::new(9));
    let mut covered = 0;
    for _ in 0..STUDIES {
        let mut records = Vec::new();
        for person in 0..20 {
            let own = &machines[usize::from(rng.unit() >= 0.4)];
            records.extend(
                (0..10).map(|_| Record { player: person.to_string(), ..game(own, 0.2, 5, &mut rng) }),
            );
        }
        let candidates = [("cycle", &machines[0]), ("other", &machines[1])];
        let found =
            Fit::of(&Person::all(&records, Per::Person), &candidates, &Settings::new().jobs(1)).unwrap();
        let [low, high] = found.shares["cycle"].ci95;
        covered += usize::from((low..=high).contains(&0.4));
    }
    // Three standard errors of a binomial count are 11.
    assert!(covered.abs_diff(STUDIES * 95 / 100) <= 11, "{covered}");
}

/// With few people, a candidate often has no follower in the sample. Each number of followers is weighted by its
/// binomial probability, so the coverage is exact.
#[test]
fn a_shares_interval_covers_with_few_people() {
    let machines = ["rock", "paper"].map(machine);
    let candidates = [("rock", &machines[0]), ("paper", &machines[1])];
    for people in [2, 4, 8] {
        let interval = |followers: u64| {
            let own = |person| if person < followers { Move::Rock } else { Move::Paper };
            let record = |person| Record::new("", "", &[Round::new(own(person), Move::Rock); 20]);
            let records = Vec::from_iter((0..people).map(record));
            let found = Fit::of(&Person::all(&records, Per::Game), &candidates, &Settings::new().jobs(1));
            found.unwrap().shares["rock"].ci95
        };
        let intervals = Vec::from_iter((0..=people).map(interval));
        let coverage = |percent: u32| {
            let share = f64::from(percent) / 100.0;
            let covering = (0..).zip(&intervals).filter(|(_, [low, high])| (*low..=*high).contains(&share));
            covering.map(|(followers, _)| Binomial::new(share, people).unwrap().pmf(followers)).sum::<f64>()
        };
        let least = (1..100).map(coverage).fold(1.0, f64::min);
        println!("{people} people: {least:.3}");
        assert!(least > 0.91, "{people} people: {least}");
    }
}

#[test]
fn a_name_in_two_spellings_is_one_player_in_either_order_of_the_rows() {
    for [shown, other] in
        [["Ana Li", "Ana\u{a0}Li"], ["Ann", "ann"], ["1", "1.0"], ["Zo\u{e9}", "Zoe\u{301}"]]
    {
        let rows = [format!("{shown},1,{shown},R,P"), format!("{other},2,{other},S,P")];
        for [first, second] in [[&rows[0], &rows[1]], [&rows[1], &rows[0]]] {
            let records = read(&format!("game,round,player,move,their\n{first}\n{second}")).unwrap();
            let found = records.iter().map(|record| (record.game(), record.player(), record.rounds()));
            assert_eq!(Vec::from_iter(found), [(shown, shown, 2)]);
        }
    }
}

#[test]
fn long_ids_in_json_keep_their_digits() {
    let rows =
        r#"[{"game": 123456789012345678901, "move": "R"}, {"game": 123456789012345678902, "move": "P"}]"#;
    let records = read(rows).unwrap();
    assert_eq!(
        Vec::from_iter(records.iter().map(Record::game)),
        ["123456789012345678901", "123456789012345678902"]
    );
}

#[test]
fn filtered_rounds_are_gaps_but_not_absent_with_or_without_a_column_of_rounds() {
    let layout = RecordLayout::new().only("block", "b").only("player", "Ann");
    let (mut numbered, mut plain) =
        (String::from("round,block,player,move\n"), String::from("block,player,move\n"));
    for (round, (block, own, theirs)) in
        (1..).zip([('a', 'R', 'P'), ('b', 'P', 'S'), ('a', 'S', 'S'), ('b', 'R', 'R')])
    {
        numbered += &format!("{round},{block},Ann,{own}\n{round},{block},Bo,{theirs}\n");
        plain += &format!("pause,Ann,\npause,Bo,\n{block},Ann,{own}\n{block},Bo,{theirs}\n");
    }
    let throw = |round, own, theirs| Throw { round, own: Some(own), theirs: Some(theirs) };
    let first_record =
        |text: &str| parse(text.as_bytes(), &layout, "g".as_ref()).flatten().unwrap().records.remove(0);
    for record in [first_record(&numbered), first_record(&plain)] {
        assert_eq!(record.throws, [throw(2, Move::Paper, Move::Scissors), throw(4, Move::Rock, Move::Rock)]);
        assert_eq!(record.absent(), 0);
    }
    assert_eq!(first_record(&numbered.replace("3,a,Ann,S\n", "")).absent(), 1);
}
