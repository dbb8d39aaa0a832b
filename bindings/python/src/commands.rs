//! A function for each command. `_commands.py` gives them their signatures and their documentation.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rps_lab::judge::Game;
use rps_lab::report::{destination, feedback, gradescope, strategy_file};
use rps_lab::{
    Builtin, Compare, ErrorKind, Evaluate, Evolve, Exercise, Explain, Grading, Improve, Match, Move, Record,
    Result, Round, SavedResult, Settings, Shard, Tournament, Tune,
};

use crate::call::{Call, InputError, exception_for};
use crate::keywords::Keywords;
use crate::moves;
use crate::players::{Field, Given};
use crate::rendering::{Formats, Rendering, json};

type Flags<'py> = Bound<'py, PyDict>;

fn save(file: &Path, text: &str) -> Result<()> {
    destination::write(file, |out| out.write_all(text.as_bytes())).map_err(|cause| {
        rps_lab::Error::new(ErrorKind::System, format!("cannot write {}: {cause}", file.display()))
    })
}

fn check_writable(file: &Option<PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    file.iter().try_for_each(|file| destination::check_writable(file, inputs))
}

/// The files that `tournament` and `evaluate` write as they go.
struct Journal {
    save: Option<PathBuf>,
    per_match: Option<PathBuf>,
}

impl Journal {
    fn new(flags: &Keywords) -> PyResult<Self> {
        Ok(Self { save: flags.path("save")?, per_match: flags.path("per_match")? })
    }

    fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        destination::check_journal(self.save.as_deref(), self.per_match.as_deref(), inputs)
    }
}

#[pyfunction]
pub fn duel(
    py: Python<'_>,
    players: [Given; 2],
    open: Option<[Bound<'_, PyAny>; 2]>,
    flags: Flags,
) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let [first, second] = players.map(|player| player.enter(&call));
    let open =
        open.iter().flatten().map(|thrown| moves::one(thrown, "`open` has")).collect::<PyResult<Vec<_>>>()?;
    let (index, keeps_moves) = (flags.count("index")?, flags.switch("moves")?);
    let (shows_output, folder) = (flags.switch("bot_output")?, flags.path("keep_files")?);
    call.run(py, flags.settings()?, |settings| {
        let mut duel = Match::new(first.player()?, second.player()?).keep_moves(keeps_moves);
        if let [first, second] = open[..] {
            duel = duel.open(first, second);
        }
        if shows_output {
            let call = call.clone();
            duel = duel.on_bot_output(move |player, round, line| call.show_bot_output(player, round, line));
        }
        let duel = folder.into_iter().fold(duel, Match::keep_files);
        let formats =
            Formats::of(Box::new(index.into_iter().fold(duel, Match::index).play(settings)?)).html();
        Ok(if keeps_moves { formats.csv() } else { formats }.done())
    })
}

#[pyfunction]
pub fn tournament(py: Python<'_>, players: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let field = Field::new(players, flags.text("function")?, &call);
    let (matches, journal) = (flags.count("matches")?, Journal::new(&flags)?);
    let shard = flags.text("shard")?.map(|text| text.parse::<Shard>()).transpose().map_err(exception_for)?;
    call.run(py, flags.settings()?, |settings| {
        journal.check(&field.inputs([]))?;
        let tournament = matches.into_iter().fold(Tournament::new(field.players()?), Tournament::matches);
        let tournament = journal.save.iter().fold(tournament, Tournament::save);
        let rows = journal.per_match.as_deref().map(destination::stream);
        let tournament = rows.into_iter().fold(tournament, Tournament::per_match);
        let found = shard.into_iter().fold(tournament, Tournament::shard).play(settings)?;
        Ok(Formats::of(Box::new(found)).csv().html().done())
    })
}

/// Also gives whether it is an evaluation.
#[pyfunction]
pub fn report(py: Python<'_>, files: Vec<PathBuf>) -> PyResult<(bool, Rendering)> {
    Call::new(py)?.run(py, Settings::new(), |_| match SavedResult::read(&files)? {
        SavedResult::Tournament(found) => Ok((false, Formats::of(found).csv().html().done())),
        SavedResult::Evaluation(found) => Ok((true, Formats::of(found).csv().html().done())),
    })
}

#[pyfunction]
pub fn list_builtins() -> Rendering {
    Formats::of(Builtin::all()).done()
}

#[pyfunction]
pub fn analyze(py: Python<'_>, players: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let (field, counter) = (Field::new(players, flags.text("function")?, &call), flags.path("counter")?);
    call.run(py, flags.settings()?, |settings| {
        check_writable(&counter, &field.inputs([]))?;
        let players = field.players()?;
        if counter.is_some() {
            strategy_file::only_player(&players)?;
        }
        let found = rps_lab::analyze(players.clone(), settings)?;
        counter.iter().try_for_each(|file| save(file, &strategy_file::counter(&players[0], &found)?))?;
        Ok(Formats::of(Box::new(found)).done())
    })
}

#[pyfunction]
pub fn improve(py: Python<'_>, player: Given, against: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let (subject, field) = (player.enter(&call), Field::new(against, flags.text("function")?, &call));
    let (matches, best) = (flags.count("matches")?, flags.path("best")?);
    call.run(py, flags.settings()?, |settings| {
        check_writable(&best, &field.inputs([&subject]))?;
        let search = Improve::new(subject.player()?, field.players()?);
        let found = matches.into_iter().fold(search, Improve::matches).play(settings)?;
        best.iter().try_for_each(|file| save(file, &strategy_file::best(&found)))?;
        Ok(Formats::of(Box::new(found)).done())
    })
}

#[pyfunction]
pub fn evolve(py: Python<'_>, players: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let field = Field::new(players, flags.text("function")?, &call);
    let process = flags.text("process")?.map(|name| name.parse()).transpose().map_err(exception_for)?;
    let (shares, payoff) =
        (flags.take("shares", "a list of numbers")?, flags.take("payoff", "three numbers")?);
    let (population, generations) = (flags.count("population")?, flags.count("generations")?);
    let (selection, mutation, matches) =
        (flags.number("selection")?, flags.number("mutation")?, flags.count("matches")?);
    call.run(py, flags.settings()?, |settings| {
        let evolve = process.into_iter().fold(Evolve::new(field.players()?), Evolve::process);
        let evolve = shares.into_iter().fold(evolve, Evolve::shares);
        let evolve = payoff.into_iter().fold(evolve, Evolve::payoff);
        let evolve = population.into_iter().fold(evolve, Evolve::population);
        let evolve = generations.into_iter().fold(evolve, Evolve::generations);
        let evolve = selection.into_iter().fold(evolve, Evolve::selection);
        let evolve = mutation.into_iter().fold(evolve, Evolve::mutation);
        let found = matches.into_iter().fold(evolve, Evolve::matches).play(settings)?;
        Ok(Formats::of(Box::new(found)).csv().html().done())
    })
}

#[pyfunction]
pub fn explain(py: Python<'_>, player: Given, against: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let (subject, field) = (player.enter(&call), Field::new(against, flags.text("function")?, &call));
    let (matches, export) = (flags.count("matches")?, flags.path("export")?);
    call.run(py, flags.settings()?, |settings| {
        check_writable(&export, &field.inputs([&subject]))?;
        let explain = Explain::new(subject.player()?, field.players()?);
        let found = matches.into_iter().fold(explain, Explain::matches).play(settings)?;
        export
            .iter()
            .try_for_each(|file| save(file, &strategy_file::pattern(&found.account, &found.player)))?;
        Ok(Formats::of(Box::new(found)).html().done())
    })
}

#[pyfunction]
pub fn explain_games(py: Python<'_>, files: Vec<PathBuf>, flags: Flags) -> PyResult<Rendering> {
    let flags = Keywords(flags);
    let (layout, export) = (flags.layout()?, flags.path("export")?);
    Call::new(py)?.run(py, flags.settings()?, |settings| {
        check_writable(&export, &files)?;
        let records = rps_lab::read_records(&files, &layout, settings)?;
        if export.is_some() {
            strategy_file::only_record(&records)?;
        }
        let found = rps_lab::explain_games(&records, settings)?;
        export.iter().try_for_each(|file| save(file, &strategy_file::recorded_pattern(&found)?))?;
        Ok(Formats::of(found).csv().html().done())
    })
}

/// The end of `play`: the account of your moves, and the record. With no rounds, it only checks the record's place.
#[pyfunction]
pub fn explain_played(
    py: Python<'_>,
    rounds: Vec<[Bound<'_, PyAny>; 2]>,
    opponent: Given,
    record: Option<PathBuf>,
) -> PyResult<Rendering> {
    let read = |thrown: &Bound<'_, PyAny>| -> PyResult<Move> { moves::one(thrown, "you chose") };
    let rounds = rounds.iter().map(|[own, theirs]| Ok(Round::new(read(own)?, read(theirs)?)));
    let (rounds, call) = (rounds.collect::<PyResult<Vec<_>>>()?, Call::new(py)?);
    let opponent = Field::new(vec![opponent], None, &call);
    call.run(py, Settings::new(), |settings| {
        check_writable(&record, &opponent.inputs([]))?;
        if let Some(file) = record.as_ref().filter(|_| !rounds.is_empty()) {
            save(file, &Game::new(rounds.clone()).to_string())?;
        }
        let found = rps_lab::explain_games(&[Record::new("", "you", &rounds)], settings)?.remove(0);
        Ok(Formats::of(Box::new(found)).done())
    })
}

#[pyfunction]
pub fn fit(py: Python<'_>, files: Vec<PathBuf>, candidates: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let (field, layout) = (Field::new(candidates, None, &call), flags.layout()?);
    call.run(py, flags.settings()?, |settings| {
        let found =
            rps_lab::fit(&rps_lab::read_records(&files, &layout, settings)?, field.players()?, settings)?;
        Ok(Formats::of(Box::new(found)).csv().done())
    })
}

#[pyfunction]
pub fn check(py: Python<'_>, players: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let field = Field::new(players, flags.text("function")?, &call);
    call.run(py, flags.settings()?, |settings| {
        Ok(Formats::of(rps_lab::check(field.players()?, settings)?).done())
    })
}

#[pyfunction]
pub fn evaluate(py: Python<'_>, player: Given, against: Vec<Given>, flags: Flags) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let (subject, field) = (player.enter(&call), Field::new(against, flags.text("function")?, &call));
    let (matches, journal) = (flags.count("matches")?, Journal::new(&flags)?);
    call.run(py, flags.settings()?, |settings| {
        journal.check(&field.inputs([&subject]))?;
        let evaluate = Evaluate::new(subject.player()?, field.players()?);
        let evaluate = journal.save.iter().fold(evaluate, Evaluate::save);
        let rows = journal.per_match.as_deref().map(destination::stream);
        let evaluate = rows.into_iter().fold(evaluate, Evaluate::per_match);
        let found = matches.into_iter().fold(evaluate, Evaluate::matches).play(settings)?;
        Ok(Formats::of(Box::new(found)).csv().html().done())
    })
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    versions: [Given; 2],
    against: Vec<Given>,
    flags: Flags,
) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let [old, new] = versions.map(|player| player.enter(&call));
    let field = Field::new(against, flags.text("function")?, &call);
    let (margin, max_matches) = (flags.number("margin")?, flags.count("max_matches")?);
    call.run(py, flags.settings()?, |settings| {
        let compare = Compare::new(old.player()?, new.player()?, field.players()?);
        let compare = margin.into_iter().fold(compare, Compare::margin);
        let found = max_matches.into_iter().fold(compare, Compare::max_matches).play(settings)?;
        Ok(Formats::of(Box::new(found)).done())
    })
}

#[pyfunction]
pub fn tune(
    py: Python<'_>,
    player: String,
    values: Vec<(String, Vec<String>)>,
    against: Vec<Given>,
    flags: Flags,
) -> PyResult<Rendering> {
    let (call, flags) = (Call::new(py)?, Keywords(flags));
    let field = Field::new(against, flags.text("function")?, &call);
    let (matches, margin) = (flags.count("matches")?, flags.number("margin")?);
    let max_matches = flags.count("max_matches")?;
    call.run(py, flags.settings()?, |settings| {
        let tune = Tune::of_form(&player, field.players()?)?;
        let tune = values.iter().fold(tune, |tune, (name, values)| tune.set(name, values));
        let tune = matches.into_iter().fold(tune, Tune::matches);
        let tune = margin.into_iter().fold(tune, Tune::margin);
        let found = max_matches.into_iter().fold(tune, Tune::max_matches).play(settings)?;
        Ok(Formats::of(Box::new(found)).csv().done())
    })
}

#[pyfunction]
pub fn grade(py: Python<'_>, exercise: &str, programs: Vec<String>, flags: Flags) -> PyResult<Rendering> {
    let exercise = match exercise {
        "assignment" => Exercise::Assignment,
        "judge" => Exercise::Judge,
        "fcc" => Exercise::Fcc,
        _ => {
            return Err(InputError::new_err(format!(
                "the exercise is `assignment`, `judge` or `fcc`, not {exercise:?}"
            )));
        }
    };
    let flags = Keywords(flags);
    let (folder, ignores_prompts) = (flags.path("feedback")?, flags.switch("ignore_prompts")?);
    let (is_submission, runs, game) =
        (flags.switch("submission")?, flags.count("runs")?, flags.path("game")?);
    Call::new(py)?.run(py, flags.settings()?, |settings| {
        let grading = match is_submission {
            true => Grading::of_submissions(exercise, &programs, settings)?,
            false => Grading::new(exercise, &programs, settings)?,
        };
        let grading = game.iter().fold(runs.into_iter().fold(grading, Grading::runs), Grading::game);
        let notes = folder.iter().map(|folder| destination::prepare_feedback(folder, &grading, &programs));
        let notes = notes.collect::<Result<Vec<_>>>()?.concat();
        let grades = grading.ignore_prompts(ignores_prompts).run(settings)?;
        notes.iter().zip(&grades).try_for_each(|(file, grade)| save(file, &feedback(grade)))?;
        let is_one = grades.len() == 1;
        let formats = Formats::of(grades).csv();
        Ok(if is_one { formats.with("gradescope", |all| json(&gradescope(&all[0]))) } else { formats }.done())
    })
}

#[pyfunction]
pub fn judge(text: &str, strict: bool) -> PyResult<String> {
    if strict {
        return Ok(rps_lab::judge::strict(text.as_bytes()).to_string());
    }
    Ok(Game::parse(text.as_bytes()).map_err(exception_for)?.verdict().to_string())
}

#[pyfunction]
pub fn assignment(text: &str) -> PyResult<i32> {
    rps_lab::assignment::answer(text.as_bytes()).map_err(exception_for)
}
