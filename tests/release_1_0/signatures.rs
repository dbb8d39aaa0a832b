//! Every function and method with its signature. The compiler does the checking.
//!
//! A generic one is called from a function with 1.0's bounds, so that a stricter bound fails.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use rps_lab::judge::{self, Game};
use rps_lab::report::{self, Style};
use rps_lab::{
    Analysis, Builtin, Checkup, Compare, Comparison, Error, ErrorKind, Evaluate, Evaluation, Exercise,
    Forfeit, Grade, Habits, Improvement, Machine, Match, MatchResult, Move, Opponent, Outcome, Player,
    Result, Round, Settings, Shard, Strategy, Stream, Tally, Tournament, TournamentResult, assignment,
};
use serde::Serialize;

macro_rules! signatures {
    ($($item:expr => $type:ty;)+) => {
        $(const _: $type = $item;)+
    };
}

signatures! {
    rps_lab::analyze => fn(Vec<Player>, &Settings) -> Result<Analysis>;
    rps_lab::check => fn(Vec<Player>, &Settings) -> Result<Vec<Checkup>>;
    rps_lab::improve => fn(Player, Vec<Player>, &Settings) -> Result<Improvement>;
    // Never called: it would stop every other test in this process.
    rps_lab::interrupt => fn();

    assignment::strategy1 => fn(i32, i32, i32, i32) -> Result<i32>;
    assignment::strategy2 => fn(i32, i32, i32, i32) -> Result<i32>;
    assignment::strategy3 => fn(i32, i32, i32, i32) -> Result<i32>;
    assignment::score_round => fn(i32, i32) -> Result<i32>;

    judge::strict => fn(&[u8]) -> judge::Verdict;
    Game::new => fn(Vec<Round>) -> Game;
    Game::parse => fn(&[u8]) -> Result<Game>;
    Game::parse_strict => fn(&[u8]) -> Option<Game>;
    Game::rounds => fn(&Game) -> &[Round];
    Game::tally => fn(&Game) -> Tally;
    Game::verdict => fn(&Game) -> judge::Verdict;

    report::printable => fn(&str) -> String;
    Style::new => fn() -> Style;
    Style::width => fn(Style, usize) -> Style;
    Style::colour => fn(Style, bool) -> Style;

    Move::ALL => [Move; 3];
    Move::index => fn(Move) -> usize;
    Move::up => fn(Move) -> Move;
    Move::down => fn(Move) -> Move;
    Move::against => fn(Move, Move) -> Outcome;
    Move::letter => fn(Move) -> char;
    Outcome::ALL => [Outcome; 3];
    Outcome::score => fn(Outcome) -> i64;
    Round::new => fn(Move, Move) -> Round;
    Round::outcome => fn(Round) -> Outcome;
    Round::flipped => fn(Round) -> Round;
    Tally::record => fn(&mut Tally, Round);
    Tally::score => fn(Tally) -> i64;
    Tally::rounds => fn(Tally) -> u64;

    Stream::new => fn(u64) -> Stream;
    Stream::next_u32 => fn(&mut Stream) -> u32;
    Stream::unit => fn(&mut Stream) -> f64;
    Stream::uniform_move => fn(&mut Stream) -> Move;
    Stream::weighted_move => fn(&mut Stream, [f64; 3]) -> Move;

    Builtin::all => fn() -> &'static [Builtin];
    Error::kind => fn(&Error) -> ErrorKind;
    std::convert::identity => fn(Result<u8>) -> std::result::Result<u8, Error>;
    Habits::of => fn(&[Round]) -> Habits;
    Shard::new => fn(u64, u64) -> Result<Shard>;

    Machine::counter => fn(&Machine) -> Machine;
    Machine::from_toml => fn(&str) -> Result<Machine>;
    Machine::to_toml => fn(&Machine) -> String;

    Player::from_machine => fn(&str, Machine) -> Player;
    Player::parse => fn(&str) -> Result<Player>;
    Player::name => fn(&Player) -> &str;
    Player::machine => fn(&Player) -> Result<&Machine>;

    Settings::new => fn() -> Settings;
    Settings::rounds => fn(Settings, u64) -> Settings;
    Settings::seed => fn(Settings, u64) -> Settings;
    Settings::jobs => fn(Settings, usize) -> Settings;
    Settings::move_time => fn(Settings, Duration) -> Settings;
    Settings::start_time => fn(Settings, Duration) -> Settings;
    Settings::match_time => fn(Settings, Duration) -> Settings;
    Settings::memory => fn(Settings, u64) -> Settings;
    Settings::skip_broken => fn(Settings, bool) -> Settings;

    Match::new => fn(Player, Player) -> Match;
    Match::index => fn(Match, u64) -> Match;
    Match::open => fn(Match, Move, Move) -> Match;
    Match::keep_moves => fn(Match, bool) -> Match;
    Match::play => fn(Match, &Settings) -> Result<MatchResult>;

    Tournament::new => fn(Vec<Player>) -> Tournament;
    Tournament::matches => fn(Tournament, u64) -> Tournament;
    Tournament::shard => fn(Tournament, Shard) -> Tournament;
    Tournament::play => fn(Tournament, &Settings) -> Result<TournamentResult>;

    Evaluate::new => fn(Player, Vec<Player>) -> Evaluate;
    Evaluate::matches => fn(Evaluate, u64) -> Evaluate;
    Evaluate::play => fn(Evaluate, &Settings) -> Result<Evaluation>;

    Compare::new => fn(Player, Player, Vec<Player>) -> Compare;
    Compare::margin => fn(Compare, f64) -> Compare;
    Compare::max_matches => fn(Compare, u64) -> Compare;
    Compare::play => fn(Compare, &Settings) -> Result<Comparison>;

    Opponent::start => fn(Player, &Settings) -> Result<Opponent>;
    Opponent::seed => fn(&Opponent) -> u64;
    Opponent::commit => fn(&mut Opponent) -> Result<std::result::Result<Move, Forfeit>>;
    Opponent::reveal => fn(&mut Opponent, Move);
}

// These are `const fn`.
const _: () = {
    assert!(Move::Rock.up().index() == 1 && Move::Rock.down().letter() == 'S');
    assert!(Move::Rock.against(Move::Scissors).score() == 1);
    assert!(Round::new(Move::Rock, Move::Scissors).flipped().outcome().score() == -1);
    let tally = Tally { won: 1, lost: 3, tied: 5 };
    assert!(tally.score() == -2 && tally.rounds() == 9);
};

fn _answer(input: impl Read) -> Result<i32> {
    assignment::answer(input)
}

fn _read(input: impl Read) -> Result<Game> {
    Game::read(input)
}

fn _grade(
    exercise: Exercise,
    programs: impl IntoIterator<Item = impl AsRef<str>>,
    settings: &Settings,
) -> Result<Vec<Grade>> {
    rps_lab::grade(exercise, programs, settings)
}

fn _write_json(result: &(impl Serialize + ?Sized), out: impl Write) -> io::Result<()> {
    report::write_json(result, out)
}

fn _player<S: Strategy + 'static>(name: &str, build: impl Fn() -> S + Send + Sync + 'static) -> Player {
    Player::new::<S>(name, build)
}

fn _parse_all(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Player>> {
    Player::parse_all(forms)
}

fn _on_progress(settings: Settings, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Settings {
    settings.on_progress(listener)
}

fn _on_warning(settings: Settings, listener: impl Fn(&str) + Send + Sync + 'static) -> Settings {
    settings.on_warning(listener)
}

fn _save(tournament: Tournament, file: impl AsRef<Path>) -> Tournament {
    tournament.save(file)
}

fn _from_saved(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<TournamentResult> {
    TournamentResult::from_saved(files)
}
