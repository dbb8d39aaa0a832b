//! Every function and method that 1.1 added, with its signature. The compiler does the checking.
//!
//! A generic one is called from a function with 1.1's bounds, so that a stricter bound fails.

#![allow(clippy::type_complexity)]

use std::any::Any;
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rps_lab::report::{self, destination, strategy_file};
use rps_lab::{
    Account, Analysis, Backend, Cancel, Cause, Description, Edit, Environment, Error, ErrorKind, Evaluate,
    Evolution, Evolve, Exercise, Explain, Explanation, Fault, Fit, Forfeit, GameExplanation, Grade, Grading,
    Improve, Improvement, LeftOut, Machine, Match, MatchSeed, Move, Observations, Opponent, Pattern, Player,
    Process, Record, RecordLayout, Result, Round, Rules, RunContext, SavedResult, Settings, Status, Stream,
    Tournament, TournamentResult, Tune, Tuning,
};
use serde::Serialize;

macro_rules! signatures {
    ($($item:expr => $type:ty;)+) => {
        $(const _: $type = $item;)+
    };
}

signatures! {
    Cancel::new => fn() -> Cancel;
    Cancel::cancel => fn(&Cancel);
    Cancel::is_cancelled => fn(&Cancel) -> bool;
    Edit::machine => fn(&Edit) -> &Machine;
    Environment::new => fn(Vec<Player>, usize, usize, &Settings) -> Result<Environment>;
    Environment::reset => fn(&mut Environment, usize, Option<u64>);
    Environment::step => fn(&mut Environment, &[Move]) -> Result<Vec<(usize, Forfeit)>>;
    Environment::observations => fn(&Environment) -> &Observations;
    Environment::rewards => fn(&Environment) -> &[i8];
    Environment::statuses => fn(&Environment) -> &[Status];
    Environment::left_out => fn(&Environment) -> &[LeftOut];
    Evolve::new => fn(Vec<Player>) -> Evolve;
    Evolve::process => fn(Evolve, Process) -> Evolve;
    Evolve::population => fn(Evolve, u64) -> Evolve;
    Evolve::selection => fn(Evolve, f64) -> Evolve;
    Evolve::mutation => fn(Evolve, f64) -> Evolve;
    Evolve::generations => fn(Evolve, u64) -> Evolve;
    Evolve::shares => fn(Evolve, Vec<f64>) -> Evolve;
    Evolve::payoff => fn(Evolve, [f64; 3]) -> Evolve;
    Evolve::matches => fn(Evolve, u64) -> Evolve;
    Evolve::play => fn(Evolve, &Settings) -> Result<Evolution>;
    Explain::new => fn(Player, Vec<Player>) -> Explain;
    Explain::matches => fn(Explain, u64) -> Explain;
    Explain::play => fn(Explain, &Settings) -> Result<Explanation>;
    Grading::runs => fn(Grading, u64) -> Grading;
    Grading::ignore_prompts => fn(Grading, bool) -> Grading;
    Grading::students => fn(&Grading) -> Vec<&str>;
    Grading::classes => fn(&Grading) -> &[PathBuf];
    Grading::files => fn(&Grading) -> &[PathBuf];
    Grading::run => fn(&Grading, &Settings) -> Result<Vec<Grade>>;
    Improve::new => fn(Player, Vec<Player>) -> Improve;
    Improve::matches => fn(Improve, u64) -> Improve;
    Improve::play => fn(Improve, &Settings) -> Result<Improvement>;
    MatchSeed::stream => fn(&MatchSeed) -> Stream;
    MatchSeed::number => fn(&MatchSeed) -> u32;
    Observations::new => fn(usize, usize) -> Result<Observations>;
    Observations::record => fn(&mut Observations, usize, Round);
    Observations::width => fn(&Observations) -> usize;
    Observations::as_slice => fn(&Observations) -> &[u8];
    Opponent::slip => fn(&mut Opponent, Move) -> Move;
    Pattern::name => fn(&Pattern) -> &'static str;
    Pattern::summary => fn(&Pattern) -> &'static str;
    Pattern::choices => fn(&Pattern) -> [&'static str; 3];
    Record::new => fn(&str, &str, &[Round]) -> Record;
    Record::game => fn(&Record) -> &str;
    Record::player => fn(&Record) -> &str;
    Record::rounds => fn(&Record) -> u64;
    Record::missed => fn(&Record) -> u64;
    Record::absent => fn(&Record) -> u64;
    RecordLayout::new => fn() -> RecordLayout;
    RecordLayout::column => fn(RecordLayout, &str, &str) -> Result<RecordLayout>;
    RecordLayout::codes => fn(RecordLayout, [&str; 3]) -> Result<RecordLayout>;
    RunContext::rounds => fn(&RunContext) -> u64;
    RunContext::check_cancelled => fn(&RunContext) -> Result<()>;
    Settings::rules => fn(Settings, Rules) -> Settings;
    Settings::noise => fn(Settings, f64) -> Settings;
    Settings::sandbox => fn(Settings, bool) -> Settings;
    Settings::cancel => fn(Settings, Cancel) -> Settings;
    Tune::new => fn(Player, Vec<Player>) -> Tune;
    Tune::of_form => fn(&str, Vec<Player>) -> Result<Tune>;
    Tune::matches => fn(Tune, u64) -> Tune;
    Tune::margin => fn(Tune, f64) -> Tune;
    Tune::max_matches => fn(Tune, u64) -> Tune;
    Tune::play => fn(Tune, &Settings) -> Result<Tuning>;
    rps_lab::decode_text => fn(&[u8]) -> Cow<'_, str>;
    rps_lab::explain_games => fn(&[Record], &Settings) -> Result<Vec<GameExplanation>>;
    rps_lab::fit => fn(&[Record], Vec<Player>, &Settings) -> Result<Fit>;
    destination::check_journal => fn(Option<&Path>, Option<&Path>, &[PathBuf]) -> Result<()>;
    destination::prepare_feedback => fn(&Path, &Grading, &[String]) -> Result<Vec<PathBuf>>;
    report::feedback => fn(&Grade) -> String;
    strategy_file::best => fn(&Improvement) -> String;
    strategy_file::counter => fn(&Player, &Analysis) -> Result<String>;
    strategy_file::only_player => fn(&[Player]) -> Result<&Player>;
    strategy_file::pattern => fn(&Account, &str) -> String;
    strategy_file::recorded_pattern => fn(&[GameExplanation]) -> Result<String>;
}

fn _cancel_when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
    Cancel::when(condition)
}

fn _description_new(format: impl Into<String>) -> Description {
    Description::new(format)
}

fn _environment_opponents(environment: &Environment) -> impl Iterator<Item = &str> {
    Environment::opponents(environment)
}

fn _error_new(kind: ErrorKind, message: impl Into<String>) -> Error {
    Error::new(kind, message)
}

fn _error_naming_settings(error: &Error, spell: impl Fn(&str) -> String) -> String {
    Error::naming_settings(error, spell)
}

fn _evaluate_save(evaluate: Evaluate, file: impl AsRef<Path>) -> Evaluate {
    Evaluate::save(evaluate, file)
}

fn _evaluate_per_match(evaluate: Evaluate, out: impl Write + Send + 'static) -> Evaluate {
    Evaluate::per_match(evaluate, out)
}

fn _fault_new(cause: Cause, detail: impl AsRef<str>) -> Fault {
    Fault::new(cause, detail)
}

fn _grading_new(
    exercise: Exercise,
    programs: impl IntoIterator<Item = impl AsRef<str>>,
    settings: &Settings,
) -> Result<Grading> {
    Grading::new(exercise, programs, settings)
}

fn _grading_of_submissions(
    exercise: Exercise,
    submissions: impl IntoIterator<Item = impl AsRef<Path>>,
    settings: &Settings,
) -> Result<Grading> {
    Grading::of_submissions(exercise, submissions, settings)
}

fn _grading_game(grading: Grading, file: impl Into<PathBuf>) -> Grading {
    Grading::game(grading, file)
}

fn _match_on_bot_output(builder: Match, listener: impl Fn(&str, u64, &str) + Send + Sync + 'static) -> Match {
    Match::on_bot_output(builder, listener)
}

fn _match_keep_files(builder: Match, folder: impl Into<PathBuf>) -> Match {
    Match::keep_files(builder, folder)
}

fn _player_parse_all_with_function(
    forms: impl IntoIterator<Item = impl AsRef<str>>,
    name: &str,
) -> Result<Vec<Player>> {
    Player::parse_all_with_function(forms, name)
}

fn _player_from_backend(name: &str, backend: impl Backend + 'static) -> Player {
    Player::from_backend(name, backend)
}

fn _run_context_shared<T: Any + Default + Send + Sync>(run_context: &RunContext) -> Arc<T> {
    RunContext::shared(run_context)
}

fn _saved_result_read(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<SavedResult> {
    SavedResult::read(files)
}

fn _tournament_per_match(tournament: Tournament, out: impl Write + Send + 'static) -> Tournament {
    Tournament::per_match(tournament, out)
}

fn _tournament_result_is_saved_in(file: impl AsRef<Path>) -> bool {
    TournamentResult::is_saved_in(file)
}

fn _tune_set(tune: Tune, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Tune {
    Tune::set(tune, name, values)
}

fn _input_files(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<PathBuf> {
    rps_lab::input_files(forms)
}

fn _prefer_python(interpreter: impl Into<PathBuf>) {
    rps_lab::prefer_python(interpreter)
}

fn _read_lines(source: impl Read) -> impl Iterator<Item = String> {
    rps_lab::read_lines(source)
}

fn _read_records(
    files: impl IntoIterator<Item = impl AsRef<Path>>,
    layout: &RecordLayout,
    settings: &Settings,
) -> Result<Vec<Record>> {
    rps_lab::read_records(files, layout, settings)
}

fn _destination_check_writable(path: &Path, forms: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    destination::check_writable(path, forms)
}

fn _destination_stream(path: &Path) -> impl Write + Send + use<> {
    destination::stream(path)
}

fn _destination_write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    destination::write(path, contents)
}

fn _report_feedback_names(students: &[impl AsRef<str>]) -> Vec<String> {
    report::feedback_names(students)
}

fn _report_gradescope(grade: &Grade) -> impl Serialize + use<> {
    report::gradescope(grade)
}

fn _strategy_file_only_record<T>(records: &[T]) -> Result<&T> {
    strategy_file::only_record(records)
}

#[cfg(feature = "cli")]
fn _interrupt_on_signals(then: impl Fn() + Send + 'static) -> Result<()> {
    rps_lab::interrupt_on_signals(then)
}
