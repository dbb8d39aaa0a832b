//! Every public field with its type, and every variant. The compiler does the checking.

use std::collections::BTreeMap;
use std::time::Duration;

use rps_lab::{
    Analysis, BestTable, Builtin, Cause, Checkup, Comparison, Cycle, Difference, Edit, ErrorKind, Estimate,
    Evaluation, ExactPair, ExactStanding, Exercise, Exploitability, Failure, Forfeit, ForfeitSummary,
    FunctionGrade, Grade, Habit, Habits, Improvement, Machine, MatchResult, Missing, MissingPair, Move,
    OpeningEffect, OpponentResult, Outcome, PairResult, Parameter, PublishedResult, Round, Standing, Tally,
    TournamentResult, Verdict, judge,
};

/// A raw pointer, since a reference would let `Box<T>` pass for `T`.
macro_rules! fields {
    ($($owner:ident { $($field:ident: $type:ty),+ $(,)? })+) => {
        $($(const _: fn(&mut $owner) -> *mut $type = |owner| &raw mut owner.$field;)+)+
    };
}

fields! {
    Analysis {
        rounds: u64, standings: Vec<ExactStanding>, pairs: Vec<ExactPair>, circle: Vec<String>,
        equilibrium: BTreeMap<String, f64>,
    }
    BestTable { expected: f64, best_response: f64, machine: Machine }
    Builtin {
        name: &'static str, summary: &'static str, aliases: &'static [&'static str],
        parameters: &'static [Parameter],
    }
    Checkup {
        name: String, ok: bool, format: String, interpreter: Option<String>, replays: Option<bool>,
        problems: Vec<String>, warnings: Vec<String>, time_a_move: Option<Duration>,
    }
    Comparison {
        old: String, new: String, seed: u64, rounds: u64, margin: f64, verdict: Verdict, difference: Estimate,
        matches: u64, opponents: Vec<Difference>, forfeits: Vec<ForfeitSummary>,
    }
    Cycle { openings: Vec<String>, moves: [String; 2], score: i64 }
    Difference { name: String, old: f64, new: f64, difference: Estimate }
    Edit { after: String, play: String, expected: f64, gain: f64, best_response: f64, advice: String }
    Estimate { mean: f64, ci95: Option<[f64; 2]> }
    Evaluation {
        player: String, seed: u64, rounds: u64, matches: u64, population_return: Estimate,
        exploitability: Exploitability, aggregate: f64, too_few_matches: bool, opponents: Vec<OpponentResult>,
        forfeits: Vec<ForfeitSummary>, published: Vec<PublishedResult>,
    }
    ExactPair {
        players: [String; 2], expected: f64, long_run: f64, by_opening: [[Option<f64>; 3]; 3],
        opening_effect: OpeningEffect, cycles: Vec<Cycle>,
    }
    ExactStanding { name: String, expected: Option<f64>, best_response: f64 }
    Exploitability {
        max_of_means: f64, held_out: Option<f64>, held_out_ci95: Option<[f64; 2]>,
        held_out_opponent: Option<String>,
    }
    Failure {
        function: &'static str, input: String, expected: String, actual: String, problem: Option<String>,
    }
    Forfeit { player: String, round: u64, cause: Cause, detail: String }
    ForfeitSummary { first: Forfeit, index: u64, opponent: String, matches: u64 }
    FunctionGrade { name: &'static str, passed: usize, total: usize }
    Grade {
        program: String, passed: usize, total: usize, functions: Vec<FunctionGrade>, failures: Vec<Failure>,
    }
    Habit { outcome: &'static str, stick: u64, up: u64, down: u64, beyond_chance: bool }
    Habits { after: [Habit; 3], reactions: u64, nearest: &'static str, agreeing: u64, beyond_chance: bool }
    Improvement {
        player: String, opponents: Vec<String>, rounds: u64, current: f64, best_response: f64,
        edits: Vec<Edit>, best: BestTable,
    }
    MatchResult {
        players: [String; 2], seed: u64, index: u64, rounds: u64, score: i64, wins: [u64; 2], ties: u64,
        forfeits: Vec<Forfeit>, moves: Option<[String; 2]>,
    }
    Missing { matches: u64, shards: Vec<String>, pairs: Vec<MissingPair> }
    MissingPair { players: [String; 2], matches: u64 }
    OpponentResult { name: String, mean: f64, ci95: Option<[f64; 2]>, forfeits: u64, opponent_forfeits: u64 }
    PairResult { players: [String; 2], mean: f64, ci95: Option<[f64; 2]>, won: u64, drawn: u64, lost: u64 }
    Parameter { name: &'static str, default: &'static str, summary: &'static str }
    PublishedResult { name: &'static str, population_return: f64, exploitability: f64, aggregate: f64 }
    Round { own: Move, theirs: Move }
    Standing {
        name: String, mean: Option<f64>, ci95: Option<[f64; 2]>, won: u64, drawn: u64, lost: u64,
        forfeits: u64, rank_range: [usize; 2], ahead_of_next: Option<bool>,
    }
    Tally { won: u64, lost: u64, tied: u64 }
    TournamentResult {
        seed: u64, rounds: u64, matches: u64, standings: Vec<Standing>, pairs: Vec<PairResult>,
        forfeits: Vec<ForfeitSummary>, missing: Option<Missing>,
    }
}

// These types are exhaustive: a new field or variant would break a user's literal or match.
const _: Round = Round { own: Move::Rock, theirs: Move::Paper };
const _: Tally = Tally { won: 1, lost: 2, tied: 3 };
const _: fn(Move) = |(Move::Rock | Move::Paper | Move::Scissors)| ();
const _: fn(Outcome) = |(Outcome::Win | Outcome::Tie | Outcome::Loss)| ();
const _: fn(judge::Verdict) =
    |(judge::Verdict::Player1 | judge::Verdict::Player2 | judge::Verdict::Draw | judge::Verdict::Invalid)| ();

// Users can cast a variant to its number, so a new one goes at the end.
macro_rules! variants {
    ($($owner:ty { $($variant:ident = $number:literal),+ })+) => {
        $($(const _: () = assert!(<$owner>::$variant as u8 == $number);)+)+
    };
}

variants! {
    Cause { Crash = 0, Timeout = 1, IllegalMove = 2 }
    ErrorKind { Input = 0, System = 1, Interrupted = 2 }
    Exercise { Assignment = 0, Judge = 1 }
    Move { Rock = 0, Paper = 1, Scissors = 2 }
    OpeningEffect { None = 0, Margin = 1, Winner = 2 }
    Outcome { Win = 0, Tie = 1, Loss = 2 }
    Verdict { Better = 0, Worse = 1, Equivalent = 2, Undecided = 3 }
    judge::Verdict { Player1 = 0, Player2 = 1, Draw = 2, Invalid = 3 }
}
