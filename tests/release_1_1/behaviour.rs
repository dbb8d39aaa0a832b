//! What the calls that 1.1 added do. Expected values come from the rules.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rps_lab::Move::{Paper, Rock, Scissors};
use rps_lab::report::{self, ToCsv, destination, strategy_file};
use rps_lab::{
    Backend, Cancel, Cause, Environment, Error, ErrorKind, Evaluate, Evolve, Explain, Fault, Improve,
    Machine, Match, MatchSeed, Move, Observations, Opponent, Player, Process, Record, RecordLayout, Result,
    Round, Rules, RunContext, SavedResult, Seat, Settings, Status, Tournament, TournamentResult, Tune,
    Verdict,
};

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

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1.1/players").join(name)
}

/// The score of a strategy file's text in 30 rounds.
fn score(file: &str, opponent: &str) -> i64 {
    let first = Player::from_machine("file", Machine::from_toml(file).unwrap());
    Match::new(first, player(opponent)).play(&settings()).unwrap().score
}

/// Throws paper, and gives this answer in every round.
struct Answering(Result<Option<Fault>>);

/// The `Rc` makes it neither `Send` nor `Sync`.
struct LocalSeat(Rc<Result<Option<Fault>>>);

impl Backend for Answering {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        run.check_cancelled()?;
        assert_eq!(run.rounds(), 30);
        assert!(Arc::ptr_eq(&run.shared::<String>(), &run.shared::<String>()));
        assert!(matches[0].number() < 1 << 31);
        assert_eq!(matches[0].stream().next_u32(), matches[0].stream().next_u32());
        Ok(Box::new(LocalSeat(Rc::new(self.0.clone()))))
    }

    fn fingerprint(&self) -> Result<String> {
        Ok("paper".into())
    }
}

impl Seat for LocalSeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        moves.fill(Paper);
        (*self.0).clone()
    }

    fn observe(&mut self, rounds: &[Round]) {
        assert_eq!(rounds, [Round::new(Paper, Rock)]);
    }
}

#[test]
fn a_backend_plays_forfeits_or_ends_the_run() {
    let play = |answer| {
        Match::new(Player::from_backend("mine", Answering(answer)), player("rock")).play(&settings())
    };
    assert_eq!(play(Ok(None)).unwrap().score, 30);
    let forfeit = &play(Ok(Some(Fault::new(Cause::IllegalMove, "a lizard")))).unwrap().forfeits[0];
    assert_eq!((forfeit.round, forfeit.cause, &*forfeit.detail), (1, Cause::IllegalMove, "a lizard"));
    assert_eq!(kind(play(Err(Error::new(ErrorKind::System, "no power")))), Some(ErrorKind::System));

    let backend = Answering(Ok(None));
    assert_eq!((backend.width(), backend.max_width(), backend.can_forfeit()), (1, usize::MAX, false));
    assert!(backend.machine().is_none() && backend.files().is_empty());
    assert_eq!(backend.describe().unwrap().format, "learner");
}

#[test]
fn a_run_can_be_cancelled() {
    let play = |cancel| Tournament::new(players("markov rock")).play(&settings().cancel(cancel));
    let cancel = Cancel::new();
    assert!(!cancel.is_cancelled() && play(cancel.clone()).is_ok());
    cancel.clone().cancel();
    assert!(cancel.is_cancelled() && Cancel::when(|| true).is_cancelled());
    assert_eq!(kind(play(cancel)), Some(ErrorKind::Interrupted));
}

#[test]
fn rules_and_noise() {
    assert_eq!(("kaggle".parse::<Rules>().unwrap(), Rules::default()), (Rules::Kaggle, Rules::Standard));
    assert_eq!(Rules::Kaggle.to_string(), "kaggle");
    let result =
        Match::new(player("paper"), player("rock")).play(&Settings::new().rules(Rules::Kaggle)).unwrap();
    assert_eq!(
        (result.rules, result.rounds, result.score, result.points),
        (Rules::Kaggle, 999, 999, Some(1.0))
    );

    // Paper beats rock by 1 when neither slips, and each side's slips keep 1 - 1.5 × 0.2 of that.
    let analysis = rps_lab::analyze(players("paper rock"), &settings().noise(0.2)).unwrap();
    assert!(analysis.noise == 0.2 && (analysis.pairs[0].expected - 30.0 * 0.7 * 0.7).abs() < 1e-9);
    assert_eq!(Opponent::start(player("rock"), &settings()).unwrap().slip(Paper), Paper);

    let error = rps_lab::analyze(players("paper rock"), &settings().noise(2.0)).unwrap_err();
    assert!(error.naming_settings(|setting| format!("<{setting}>")).contains("<noise>"));
}

#[test]
fn an_evaluation_is_saved_and_lists_its_matches() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, rows) = (folder.path().join("saved.run"), folder.path().join("rows.csv"));
    destination::check_journal(Some(&saved), Some(&rows), &[]).unwrap();
    let evaluate = Evaluate::new(player("paper"), players("rock")).matches(1);
    evaluate.save(&saved).per_match(destination::stream(&rows)).play(&settings()).unwrap();
    assert!(std::fs::read_to_string(&rows).unwrap().contains("\npaper,rock,0,30,"));

    assert!(TournamentResult::is_saved_in(&saved) && !TournamentResult::is_saved_in(&rows));
    let SavedResult::Evaluation(read) = SavedResult::read([&saved]).unwrap() else { panic!("a tournament") };
    assert!(read.population_return.mean == 30.0 && read.missing.is_none() && read.csv_warnings().is_empty());

    assert_eq!(kind(destination::check_writable(&saved, [""; 0])), Some(ErrorKind::Input));
    assert_eq!(kind(destination::check_writable(&rows, [&rows])), Some(ErrorKind::Input));
    destination::write(&rows, |file| file.write_all(b"new")).unwrap();
    destination::stream(&rows).flush().unwrap();
    assert_eq!(std::fs::read(&rows).unwrap(), b"new");
}

#[test]
fn tuning_finds_the_winning_value() {
    for tune in
        [Tune::new(player("sequence"), players("rock")), Tune::of_form("sequence", players("rock")).unwrap()]
    {
        let tuning =
            tune.set("moves", ['S', 'P']).matches(4).margin(1.0).max_matches(50).play(&settings()).unwrap();
        let best = &tuning.candidates[0];
        assert_eq!(
            (&*best.settings["moves"], best.mean, tuning.confirmed.verdict),
            ("P", 30.0, Verdict::Better)
        );
    }
}

#[test]
fn improving_gives_strategy_files() {
    let found = Improve::new(player("copy"), players("rock")).matches(4).play(&settings()).unwrap();
    assert!(found.sampling.is_none() && found.edits[0].helps);
    assert!(score(&found.edits[0].machine().to_toml(), "rock") > 1);
    assert_eq!(score(&strategy_file::best(&found), "rock"), 30);

    let rock = players("rock");
    let analysis = rps_lab::analyze(rock.clone(), &settings()).unwrap();
    let counter = strategy_file::counter(strategy_file::only_player(&rock).unwrap(), &analysis).unwrap();
    assert_eq!(score(&counter, "rock"), 30);
    assert_eq!(kind(strategy_file::only_player(&players("rock paper"))), Some(ErrorKind::Input));
}

#[test]
fn a_population_evolves() {
    let evolve =
        Evolve::new(players("paper rock")).shares(vec![1.0, 3.0]).payoff([3.0, 1.0, 0.0]).generations(5);
    let result = evolve.clone().matches(2).play(&settings()).unwrap();
    assert_eq!((result.process, result.exact, result.trajectory.len()), (Process::Replicator, true, 6));
    assert_eq!(result.payoffs, [[1.0, 3.0], [0.0, 1.0]]);
    assert!(result.trajectory[0] == [0.25, 0.75] && result.trajectory[5][0] > 0.25);

    let moran = evolve.process("moran".parse().unwrap()).population(20).selection(0.0).mutation(0.1);
    let result = moran.play(&settings()).unwrap();
    // With no selection, one newcomer among 20 takes over once in 20 times.
    assert!((result.fixation.unwrap()[0][1] - 0.05).abs() < 1e-9);
    assert_eq!(result.moran.map(|moran| (moran.population, moran.mutation)), Some((20, 0.1)));
}

#[test]
fn a_player_and_a_game_are_explained() {
    let explanation = Explain::new(player("rock"), players("paper")).matches(2).play(&settings()).unwrap();
    assert_eq!((explanation.score.mean, explanation.account.moves), (-30.0, 60));
    assert!(score(&strategy_file::pattern(&explanation.account, "rock"), "scissors") > 20);

    let rounds: Vec<Round> = (0..30).map(|round| Round::new(Move::ALL[round % 3], Rock)).collect();
    let records = [Record::new("final", "Ana", &rounds)];
    let record = strategy_file::only_record(&records).unwrap();
    assert_eq!((record.game(), record.player(), record.rounds()), ("final", "Ana", 30));
    let games = rps_lab::explain_games(&records, &settings()).unwrap();
    assert!(games[0].account.predictable && games.to_csv().contains("final,Ana,"));
    let pattern = games[0].account.pattern;
    assert_eq!((pattern.name(), pattern.choices()), ("step", ["stick", "up", "down"]));
    assert!(Machine::from_toml(&strategy_file::recorded_pattern(&games).unwrap()).is_ok());
    assert!(rps_lab::fit(&records, players("cycle rock"), &settings()).unwrap().shares["cycle"].share > 0.99);
}

#[test]
fn records_and_text_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.csv");
    std::fs::write(&file, "round,choice\n1,1\n2,NA\n4,3\n").unwrap();
    let layout = RecordLayout::new().column("move", "choice").unwrap().codes(["1", "2", "3"]).unwrap();
    let record = &rps_lab::read_records([file], &layout, &settings()).unwrap()[0];
    assert_eq!((record.rounds(), record.missed(), record.absent()), (2, 1, 1));
    assert_eq!(kind(RecordLayout::new().column("colour", "x")), Some(ErrorKind::Input));

    assert_eq!(rps_lab::decode_text(b"\xef\xbb\xbfR\r\nP"), "R\nP");
    assert!(rps_lab::read_lines(&b"\xff\xfeR\0\n\0P\0"[..]).eq(["R", "P"]));
    let inputs = rps_lab::input_files([format!("me=kaggle:{}", fixture("agent.py").display())]);
    assert!(inputs.contains(&fixture("agent.py")));
    assert_eq!(report::feedback_names(&["Zoë", "../a", "zoë"]), ["Zoë.txt", "_a.txt", "zoë (2).txt"]);
}

#[test]
fn an_environment_plays_episodes() {
    let mut games = Environment::new(players("rock"), 2, 2, &settings().rounds(2)).unwrap();
    assert!(games.opponents().eq(["rock"; 2]) && games.left_out().is_empty());
    assert!(games.step(&[Paper, Scissors]).unwrap().is_empty());
    assert_eq!((games.rewards(), games.statuses()), (&[1, -1][..], &[Status::Playing; 2][..]));
    assert_eq!(games.observations().as_slice(), [1, 0, 3, 3, 2, 0, 3, 3]);
    games.step(&[Rock, Rock]).unwrap();
    games.reset(0, Some(7));
    assert_eq!(games.statuses(), [Status::Started, Status::Finished]);

    let mut seen = Observations::new(2, 1).unwrap();
    seen.record(1, Round::new(Scissors, Paper));
    assert_eq!((seen.width(), seen.as_slice()), (2, &[3, 3, 2, 1][..]));
}

#[cfg(unix)]
#[test]
fn a_class_is_graded_and_plays() {
    use rps_lab::{Exercise, Grading};

    let (class, settings) = ([fixture("class.zip").display().to_string()], settings().sandbox(false));
    let grading = Grading::new(Exercise::Assignment, &class, &settings).unwrap().ignore_prompts(true);
    assert_eq!(grading.students(), ["=Cy", "Ann Lee", "Zoë Ng"]);
    let folder = tempfile::tempdir().unwrap();
    let notes = destination::prepare_feedback(folder.path(), &grading, &class).unwrap();
    assert_eq!(notes[1], folder.path().join("Ann Lee.txt"));
    let grades = grading.run(&settings).unwrap();
    assert!(grades[0].problem.is_some() && grades[2].mark == 100.0);
    assert!(report::feedback(&grades[2]).contains("100"));
    assert_eq!(serde_json::to_value(report::gradescope(&grades[2])).unwrap()["score"], 100.0);

    let grading = Grading::of_submissions(Exercise::Fcc, [fixture("project")], &settings).unwrap();
    let grades = grading.runs(1).game(fixture("project/RPS_game.py")).run(&settings).unwrap();
    assert_eq!(grades[0].fcc.as_ref().map(|test| (test.runs, test.opponents.len())), Some((1, 4)));

    let entries = Player::parse_all_with_function(&class, "strategy4").unwrap();
    let result = Tournament::new(entries).matches(1).play(&settings).unwrap();
    assert_eq!((result.standings.len(), &*result.left_out[0].name), (2, "=Cy"));
}

#[cfg(unix)]
#[test]
fn a_bot_is_debugged() {
    let (folder, (sender, lines)) = (tempfile::tempdir().unwrap(), std::sync::mpsc::channel());
    let result = Match::new(player(fixture("tunable.py").to_str().unwrap()), player("rock"))
        .on_bot_output(move |player, round, line| sender.send(format!("{player} {round} {line}")).unwrap())
        .keep_files(folder.path())
        .play(&settings().rounds(2))
        .unwrap();
    assert!(lines.try_iter().eq(["tunable 1 step 0", "tunable 2 step 1"]));
    assert_eq!(result.kept_files, [vec![folder.path().join("tunable/log.txt")], vec![]]);
}
