use rps_lab::assignment::{score_round, strategy1, strategy2, strategy3};

use crate::lab::{Lab, utf16};

/// Row: the first move; column: the second. From the rules, by hand.
const WINNER: [[i32; 3]; 3] = [[0, 2, 1], [1, 0, 2], [2, 1, 0]];
const BEATEN_BY: [i32; 3] = [2, 3, 1];

#[test]
fn all_171_assignment_inputs_are_answered_by_the_library_and_the_command() {
    let (lab, mut cases) = (Lab::new(), Vec::new());
    for (own, their) in (1..=3).flat_map(|own| (1..=3).map(move |their| (own, their))) {
        cases.push((
            format!("4 {own} {their}"),
            score_round(own, their),
            WINNER[own as usize - 1][their as usize - 1],
        ));
        for (player, result, lost) in
            [(1, 0, false), (1, 1, false), (1, 2, true), (2, 0, false), (2, 1, true), (2, 2, false)]
        {
            let rest = format!("{player} {result}\n{own}\t{their}\r\n");
            let beats = |thrown: i32| BEATEN_BY[thrown as usize - 1];
            cases.push((format!("1 {rest}"), strategy1(player, result, own, their), beats(own)));
            cases.push((
                format!("2 {rest}"),
                strategy2(player, result, own, their),
                if lost { their } else { own },
            ));
            cases.push((
                format!("3 {rest}"),
                strategy3(player, result, own, their),
                if lost { beats(their) } else { own },
            ));
        }
    }
    assert_eq!(cases.len(), 171);
    for (input, from_library, expected) in cases {
        assert_eq!(from_library.unwrap(), expected, "{input}");
        assert_eq!(lab.feed("assignment", &input).succeeded().stdout, format!("{expected}\n"), "{input}");
    }
}

#[test]
fn a_wrong_assignment_input_names_its_argument() {
    for (input, words) in [
        ("", "`case` is missing"),
        ("5 1 1", "`case` must be"),
        ("1 3 0 1 1", "`player` must be 1 or 2, not 3"),
        ("2 1 -1 1 1", "`result`"),
        ("3 1 0 0 1", "`own`"),
        ("1 1 0 1 4", "`their`"),
        ("1 1 0 1", "`their` is missing"),
        ("4 rock 1", "`move1`"),
        ("4 1 99999999999", "`move2`"),
        ("4 1 2 3", "one value too many"),
    ] {
        Lab::new().feed("assignment", input).refused_for(words);
    }
}

#[test]
fn all_729_games_are_judged_in_both_modes() {
    for code in 0..729 {
        let moves: Vec<usize> = (0..6).map(|place| code / 3usize.pow(place) % 3).collect();
        let points =
            |player| (0..3).filter(|&round| WINNER[moves[round]][moves[round + 3]] == player).count();
        let expected = ["Player 2 won!", "It's a draw!", "Player 1 won!"]
            [(points(1).cmp(&points(2)) as i8 + 1) as usize];
        let line =
            |moves: &[usize]| moves.iter().map(|&index| ["R", "P", "S"][index]).collect::<Vec<_>>().join(" ");
        let input = format!("{}\n{}\n", line(&moves[..3]), line(&moves[3..]));
        assert_eq!(rps_lab::judge::strict(input.as_bytes()).to_string(), expected);
        assert_eq!(rps_lab::judge::Game::parse(input.as_bytes()).unwrap().verdict().to_string(), expected);
    }
}

#[test]
fn strict_takes_only_the_stated_format_and_always_exits_0() {
    let lab = Lab::new();
    for valid in ["S P R\r\nR R S\r\n", "S P R\nR R S"] {
        assert_eq!(lab.feed("judge --strict", valid).succeeded().stdout, "Player 1 won!");
    }
    for invalid in [
        "",
        "S P R\n",
        "s p r\nR R S\n",
        "S  P R\nR R S\n",
        "S P R \nR R S\n",
        "S P X\nR R S\n",
        "S P R\nR R S\n\n",
        "S P\nR R\n",
    ] {
        assert_eq!(lab.feed("judge --strict", invalid).succeeded().stdout, "Moves invalid!", "{invalid:?}");
    }
}

#[test]
fn the_judge_reads_games_as_people_type_and_save_them() {
    let windows = utf16("S P R\r\nR R S\r\n");
    let typed = [
        "spr\nrrs",
        "\u{feff}Scissors, PAPER, rock\r\n\r\nr;r;s;;\r\n,,\r\n",
        "\"S\",\"P\",\"R\"\rR\tR\u{a0}S",
        "scissorspaperrock\nrockRs",
    ];
    let lab = Lab::new();
    for saved in typed.map(str::as_bytes).into_iter().chain([windows.as_slice(), b"S\xa0P\xa0R\nR R S"]) {
        assert_eq!(lab.write("game.txt", saved).rps("judge game.txt").succeeded().stdout, "Player 1 won!\n");
    }
}

#[test]
fn what_the_judge_cannot_read_gets_its_line_column_and_cause() {
    for (input, words) in [
        ("R P S\nR X S", "line 2, column 3: `X` is not a move"),
        ("\nrock papper\nR R", "line 2, column 6: `papper` is not a move. Did you mean `paper`?"),
        ("rocks paper\npaper rocks", "line 1, column 1: `rocks` may be a misspelt move"),
        ("R PAPERS\nR R R", "line 1, column 3: `PAPERS` may be"),
        ("R R\nppaper", "line 2, column 1: `ppaper` may be"),
        ("Scissorss\nR R", "`Scissorss` may be"),
        ("rock's\nR R", "`rock's` may be"),
        ("1 2 3\n1 2 3", "line 1, column 1: `1` is a digit"),
        ("R P S\nR P", "line 2, column 4: player 1 has 3 moves and player 2 has 2"),
        ("R,,S\nR,P,", "line 1, column 4: there is an empty cell"),
        ("R\nP\nS", "line 3, column 1: a third line"),
        ("R P S", "player 2's moves are missing"),
        ("", "there are no moves"),
    ] {
        let run = Lab::new().feed("judge", input);
        assert!(run.status == 1 && run.stdout == "Moves invalid!\n" && run.stderr.contains(words), "{run:?}");
    }
    Lab::new().rps("judge absent.txt").refused_for("absent.txt");
}

#[test]
fn the_judge_explains_each_round_and_takes_ten_million_of_them() {
    let lab = Lab::new();
    lab.feed("judge --explain", "SP\nRR").prints_snapshot();
    let line = "R".repeat(9_999_999);
    lab.feed("judge", format!("{line}R\n{line}P")).says("Player 2 won!");
    assert!(lab.feed("judge", format!("{line}RR\nR")).stderr.contains("at most 10,000,000"));
}
