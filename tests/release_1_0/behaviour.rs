//! What the calls do. Expected values come from the rules, but for the random streams, which are 1.0's.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rps_lab::Move::{Paper, Rock, Scissors};
use rps_lab::judge::{self, Game};
use rps_lab::report::{self, Style, ToCsv, ToHtml, ToTable};
use rps_lab::{
    Builtin, Cause, Compare, ErrorKind, Evaluate, Habits, Machine, Match, Move, OpeningEffect, Opponent,
    Outcome, Player, Result, Round, Settings, Shard, Strategy, Stream, Tally, Tournament, TournamentResult,
    Verdict, assignment,
};
use serde_json::{Value, json};

fn player(form: &str) -> Player {
    Player::parse(form).unwrap()
}

fn players(forms: &str) -> Vec<Player> {
    Player::parse_all(forms.split(' ')).unwrap()
}

fn settings() -> Settings {
    Settings::new().rounds(30).seed(1).jobs(2)
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

/// Opens with rock, then beats their last move. The `Rc` makes it neither `Send` nor `Sync`.
#[derive(Default)]
struct Local(Rc<Cell<Option<Move>>>);

impl Strategy for Local {
    fn choose(&mut self, _: &mut Stream) -> Move {
        self.0.get().map_or(Rock, Move::up)
    }

    fn observe(&mut self, round: Round) {
        self.0.set(Some(round.theirs));
    }
}

#[test]
fn the_rules() {
    assert_eq!(Move::ALL.map(|thrown| Rock.against(thrown)), [Outcome::Tie, Outcome::Loss, Outcome::Win]);
    assert_eq!(Move::ALL.map(|thrown| thrown.to_string()), ["rock", "paper", "scissors"]);
    assert_eq!(Outcome::ALL.map(|outcome| outcome.to_string()), ["win", "tie", "loss"]);
    assert_eq!(["r", "PAPER"].map(|text| text.parse::<Move>().unwrap()), [Rock, Paper]);
    assert!(Move::ALL.is_sorted());

    let mut tally: Tally = Move::ALL.into_iter().map(|theirs| Round { own: Rock, theirs }).collect();
    tally.record(Round::new(Paper, Rock));
    assert_eq!(tally, Tally { won: 2, lost: 1, tied: 1 });
}

#[test]
fn a_stream_gives_the_same_values() {
    let mut stream = Stream::new(1);
    assert_eq!((stream.next_u32(), stream.unit()), (91247392, 0.5523978208657354));
    let uniform: String = (0..20).map(|_| stream.uniform_move().letter()).collect();
    let weighted: String = (0..20).map(|_| stream.weighted_move([1.0, 0.0, 3.0]).letter()).collect();
    assert_eq!([uniform, weighted], ["RPPRRRSSSSPRRPRRPRRP", "RRSSSSRSSSSSRSSSSSSR"]);
}

#[test]
fn errors_keep_their_kinds() {
    let input = Some(ErrorKind::Input);
    assert_eq!(kind("x".parse::<Move>()), input);
    assert_eq!(kind(Player::parse("cylce")), input);
    assert_eq!(kind(player("markov").machine()), input);
    assert_eq!(kind(Machine::from_toml("[after]")), input);
    assert_eq!(kind(Shard::new(3, 2)), input);
    assert_eq!(kind(Game::parse(b"R\nX")), input);
    assert_eq!(kind(assignment::score_round(1, 4)), input);
    assert_eq!(kind(Tournament::new(players("rock paper")).play(&settings().rounds(0))), input);
    assert_eq!(kind(TournamentResult::from_saved(["no-such.run"])), Some(ErrorKind::System));
}

#[test]
fn a_strategy_need_not_be_send() -> Result<()> {
    let local = Player::new("local", Local::default);
    assert_eq!(local.name(), "local");
    let results = Tournament::new(vec![local, player("paper")]).matches(50).play(&settings())?;
    // Every match starts afresh, and so loses its first round.
    assert_eq!((results.pairs[0].mean, results.pairs[0].won), (28.0, 50));

    let mut boxed: Box<dyn Strategy> = Box::new(Local::default());
    boxed.observe(Round::new(Rock, Paper));
    assert_eq!(boxed.choose(&mut Stream::new(0)), Scissors);
    Ok(())
}

#[test]
fn a_match() -> Result<()> {
    let game = Match::new(player("cycle"), player("stick-or-switch")).open(Rock, Paper).index(3);
    let played = game.clone().keep_moves(true).play(&settings().rounds(5))?;
    assert_eq!(played.players, ["cycle", "stick-or-switch"]);
    assert_eq!((played.seed, played.index, played.rounds), (1, 3, 5));
    assert_eq!((played.score, played.wins, played.ties), (2, [3, 1], 1));
    assert_eq!(played.moves, Some(["RPSRP".into(), "PPPSR".into()]));
    assert!(played.to_table(Style::new()).contains("cycle") && played.to_html().contains("cycle"));

    let by_default = game.play(&Settings::default())?;
    assert_eq!((by_default.rounds, by_default.moves), (1000, None));
    Ok(())
}

#[test]
fn a_tournament_reports_progress_and_its_shards_join() -> Result<()> {
    let tournament = Tournament::new(players("rock paper random")).matches(6);
    let progress = Arc::new(Mutex::new((0, 0)));
    let furthest = Arc::clone(&progress);
    let whole = tournament.clone().play(&settings().on_progress(move |done, total| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = (done, total).max(*furthest);
    }))?;
    assert_eq!(*progress.lock().unwrap(), (18, 18));
    assert_eq!((whole.seed, whole.rounds, whole.matches), (1, 30, 6));
    assert_eq!((whole.standings[0].name.as_str(), whole.pairs[0].mean), ("paper", -30.0));
    assert!(whole.to_table(Style::default()).contains("paper") && whole.to_html().contains("paper"));

    let folder = tempfile::tempdir().unwrap();
    let files = ["1.run", "2.run"].map(|name| folder.path().join(name));
    let half = tournament.clone().shard(Shard::new(1, 2)?).save(&files[0]).play(&settings())?;
    let missing = half.missing.unwrap();
    assert_eq!((missing.matches, missing.shards), (9, vec![Shard::new(2, 2)?.to_string()]));
    assert_eq!(missing.pairs.iter().map(|pair| pair.matches).sum::<u64>(), 9);
    tournament.shard("2/2".parse()?).save(&files[1]).play(&settings())?;
    assert_eq!(TournamentResult::from_saved(files)?.to_csv(), whole.to_csv());
    Ok(())
}

#[test]
fn an_evaluation_and_a_comparison() -> Result<()> {
    let found = Evaluate::new(player("rock"), players("paper scissors rock")).matches(4).play(&settings())?;
    assert_eq!(
        (found.population_return.mean, found.exploitability.max_of_means, found.aggregate),
        (0.0, 30.0, -30.0)
    );
    assert_eq!((found.opponents[0].name.as_str(), found.opponents[0].mean), ("paper", -30.0));
    assert!(
        [found.to_table(Style::new()), found.to_csv(), found.to_html()]
            .iter()
            .all(|text| text.contains("paper"))
    );

    let compare =
        Compare::new(player("scissors"), player("paper"), players("rock")).margin(1.0).max_matches(500);
    let found = compare.play(&settings())?;
    assert_eq!((found.verdict, found.margin, found.difference.mean), (Verdict::Better, 1.0, 60.0));
    assert_eq!((found.opponents[0].old, found.opponents[0].new), (-30.0, 30.0));
    assert!(found.to_table(Style::new()).contains("paper"));
    Ok(())
}

#[test]
fn exact_answers() -> Result<()> {
    let analysis = rps_lab::analyze(players("rock paper scissors"), &settings())?;
    let pair = &analysis.pairs[0];
    assert_eq!((pair.expected, pair.long_run, pair.by_opening[0][1]), (-30.0, -1.0, Some(-30.0)));
    assert_eq!((pair.opening_effect, analysis.standings[0].best_response), (OpeningEffect::None, 30.0));
    assert!((analysis.equilibrium["rock"] - 1.0 / 3.0).abs() < 1e-6);
    assert!(analysis.to_table(Style::new()).contains("scissors"));

    let rock = Machine::from_toml("open = 'rock'\n[after]\nelse = 'rock'")?;
    assert_eq!(Machine::from_toml(&rock.to_toml())?, rock);
    let counter = Player::from_machine("counter", rock.counter());
    assert_eq!(counter.machine()?, &rock.counter());
    assert_eq!(Match::new(counter, player("rock")).play(&settings())?.score, 30);

    let better = rps_lab::improve(Player::from_machine("mine", rock), players("paper"), &settings())?;
    assert!(better.current == -30.0 && better.edits[0].gain > 0.0 && better.best.expected >= 28.0);
    assert!(better.to_table(Style::new()).contains("mine"));
    Ok(())
}

#[test]
fn playing_by_hand() -> Result<()> {
    let mut opponent = Opponent::start(player("copy:open=P"), &settings())?;
    opponent.reveal(Rock);
    assert_eq!((opponent.seed(), opponent.commit()?, opponent.commit()?), (1, Ok(Paper), Ok(Paper)));
    opponent.reveal(Scissors);
    assert_eq!(opponent.commit()?, Ok(Scissors));

    let rounds: Vec<Round> = (0..40).map(|i| Round::new(Move::ALL[i % 3], Rock)).collect();
    let habits = Habits::of(&rounds);
    assert_eq!(
        (habits.nearest, habits.reactions, habits.agreeing, habits.beyond_chance),
        ("cycle", 39, 39, true)
    );
    assert_eq!(
        habits.after.each_ref().map(|habit| (habit.outcome, habit.up)),
        [("win", 13), ("tie", 13), ("loss", 13)]
    );
    assert!(habits.to_table(Style::new()).contains("cycle"));
    Ok(())
}

#[test]
fn the_exercises() -> Result<()> {
    let strategies = [assignment::strategy1, assignment::strategy2, assignment::strategy3];
    assert_eq!(strategies.map(|next| next(1, 2, 1, 2).unwrap()), [2, 2, 3]);
    assert_eq!((assignment::score_round(1, 3)?, assignment::answer(&b"4 1 2"[..])?), (1, 2));

    let game =
        Game::new(vec![Round::new(Scissors, Rock), Round::new(Paper, Rock), Round::new(Rock, Scissors)]);
    assert_eq!(game.to_string(), "S P R\nR R S\n");
    assert_eq!((game.rounds().len(), game.tally().score(), game.verdict()), (3, 1, judge::Verdict::Player1));
    assert_eq!(Game::parse(b"scissors, paper, rock\nrrs")?, game);
    assert_eq!(Game::read(&b"SPR\nRRS"[..])?, game);
    assert_eq!(Game::parse_strict(b"S P R\nR R S\n"), Some(game));
    assert_eq!(judge::strict(b"SPR\nRRS\n").to_string(), "Moves invalid!");
    Ok(())
}

#[test]
fn the_catalogue_and_json() {
    let cycle = Builtin::all().iter().find(|builtin| builtin.name == "cycle").unwrap();
    assert!(cycle.aliases.contains(&"strategy1"));
    assert!(
        cycle.parameters.iter().any(|parameter| (parameter.name, parameter.default) == ("open", "random"))
    );
    assert!(Builtin::all().to_table(Style::new().width(200).colour(false)).contains(cycle.summary));

    let causes = [Cause::Crash, Cause::Timeout, Cause::IllegalMove];
    let verdicts = [Verdict::Better, Verdict::Worse, Verdict::Equivalent, Verdict::Undecided];
    let effects = [OpeningEffect::None, OpeningEffect::Margin, OpeningEffect::Winner];
    let mut bytes = Vec::new();
    report::write_json(&(causes, verdicts, effects), &mut bytes).unwrap();
    let written: Value = serde_json::from_slice(&bytes).unwrap();
    assert_eq!(written[0], json!(["crash", "timeout", "illegal-move"]));
    assert_eq!(written[1], json!(["better", "worse", "equivalent", "undecided"]));
    assert_eq!(written[2], json!(["none", "margin", "winner"]));
    assert_eq!(written[0], json!(causes.map(|cause| cause.to_string())));
    assert_eq!(serde_json::from_value::<[Cause; 3]>(written[0].clone()).unwrap(), causes);
}

#[test]
fn the_report_traits_are_open_to_other_types() {
    struct Note(&'static str);

    impl ToTable for Note {
        fn to_table(&self, _: Style) -> String {
            report::printable(self.0)
        }
    }

    impl ToCsv for Note {
        fn to_csv(&self) -> String {
            format!("note\n{}\n", self.0)
        }
    }

    impl ToHtml for Note {
        fn to_html(&self) -> String {
            format!("<p>{}", self.0)
        }
    }

    let (table, csv, html): (&dyn ToTable, &dyn ToCsv, &dyn ToHtml) =
        (&Note("a\x1b"), &Note("b"), &Note("c"));
    let shown = table.to_table(Style::new());
    assert!(shown.starts_with('a') && !shown.contains('\x1b'));
    assert_eq!([csv.to_csv(), html.to_html()], ["note\nb\n", "<p>c"]);
}

#[cfg(unix)]
#[test]
fn outside_programs_need_no_feature() -> Result<()> {
    use std::time::Duration;

    let minute = Duration::from_secs(60);
    let limited = settings().move_time(minute).start_time(minute).match_time(minute).memory(4096);
    let quitter = player("quitter=cmd:sh -c 'echo P; read move; echo X; read move'");
    let results = Tournament::new(vec![quitter.clone(), player("rock")]).matches(2).play(&limited)?;
    let summary = &results.forfeits[0];
    assert_eq!((summary.opponent.as_str(), summary.index, summary.matches), ("rock", 0, 2));
    let first = &summary.first;
    assert_eq!((first.player.as_str(), first.round, first.cause), ("quitter", 2, Cause::IllegalMove));
    assert_eq!(results.pairs[0].mean, -28.0);

    let mut opponent = Opponent::start(quitter.clone(), &limited)?;
    assert_eq!(opponent.commit()?, Ok(Paper));
    opponent.reveal(Rock);
    assert_eq!(opponent.commit()?.as_ref(), Err(first));

    let checkups = rps_lab::check(vec![quitter, player("rock")], &limited)?;
    assert_eq!([checkups[0].ok, checkups[1].ok], [false, true]);
    assert!(checkups.to_table(Style::new()).contains("quitter"));

    let warnings = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&warnings);
    let lenient =
        limited.skip_broken(true).on_warning(move |warning| heard.lock().unwrap().push_str(warning));
    assert_eq!(Tournament::new(players("rock paper mute=cmd:false")).play(&lenient)?.standings.len(), 2);
    assert!(warnings.lock().unwrap().contains("mute"));

    // Always answering 0 is right for the three ties.
    let grades = rps_lab::grade(rps_lab::Exercise::Assignment, ["echo 0"], &settings())?;
    assert_eq!((grades[0].passed, grades[0].total, grades[0].functions[3].passed), (3, 171, 3));
    assert_eq!(grades[0].failures[0].actual.trim(), "0");
    assert!(grades.to_table(Style::new()).contains("echo 0") && grades.to_csv().contains("echo 0,3,171"));
    Ok(())
}
