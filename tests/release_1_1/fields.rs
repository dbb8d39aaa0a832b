//! Every public field that 1.1 added, with its type, and every new variant. The compiler does the checking.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rps_lab::{
    Account, Analysis, BestTable, Candidate, Checkup, Comparison, Confirmation, Counter, Description,
    Difference, Edit, ErrorKind, Estimate, Evaluation, Evolution, ExactStanding, Exercise, Explanation,
    Exploitability, Failure, FccOpponent, FccTest, Fit, Forecaster, ForfeitSummary, FunctionGrade,
    GameExplanation, Grade, Improvement, LeftOut, Machine, MatchResult, Missing, OpponentResult,
    OpponentScore, PairResult, Pattern, PatternRow, Phase, Population, Posterior, Process, Rules,
    SampledPair, Sampling, SavedResult, Share, Standing, Status, TournamentResult, Tuning, Verdict,
};

/// A raw pointer, since a reference would let `Box<T>` pass for `T`.
macro_rules! fields {
    ($($owner:ident { $($field:ident: $type:ty),+ $(,)? })+) => {
        $($(const _: fn(&mut $owner) -> *mut $type = |owner| &raw mut owner.$field;)+)+
    };
}

fields! {
    Account {
        pattern: Pattern, worth: f64, predictable: bool, moves: u64, table: Vec<PatternRow>,
        forecaster: Forecaster, opponents_score: Option<f64>, machine: Machine,
    }
    Analysis { noise: f64, left_out: Vec<LeftOut> }
    BestTable { ci95: Option<[f64; 2]> }
    Candidate {
        name: String, settings: BTreeMap<String, String>, form: Option<String>, mean: f64,
        ci95: Option<[f64; 2]>, matches: u64, dropped: bool, forfeits: u64,
    }
    Checkup { file: Option<String> }
    Comparison { noise: f64, left_out: Vec<LeftOut> }
    Confirmation {
        settings: BTreeMap<String, String>, verdict: Verdict, difference: Estimate, margin: f64, matches: u64,
        opponents: Vec<Difference>, forfeits: Vec<ForfeitSummary>,
    }
    Counter { advice: String, expected: f64 }
    Description { format: String, interpreter: Option<String>, file: Option<String>, caveats: Vec<String> }
    Difference { may_miss_rare_outcome: bool }
    Edit { gain_ci95: Option<[f64; 2]>, helps: bool }
    Evaluation {
        rules: Rules, noise: f64, points: Option<Estimate>, aggregate_ci95: Option<[f64; 2]>,
        left_out: Vec<LeftOut>, missing: Option<Missing>,
    }
    Evolution {
        players: Vec<String>, process: Process, moran: Option<Population>, seed: Option<u64>, rounds: u64,
        noise: f64, payoff: [f64; 3], payoffs: Vec<Vec<f64>>, exact: bool, sampled: Vec<SampledPair>,
        matches: u64, equilibrium: BTreeMap<String, f64>, trajectory: Vec<Vec<f64>>,
        fixation: Option<Vec<Vec<f64>>>, forfeits: Vec<ForfeitSummary>, left_out: Vec<LeftOut>,
    }
    ExactStanding { counter: Option<Counter> }
    Explanation {
        player: String, seed: u64, rounds: u64, noise: f64, matches: u64, score: Estimate, phases: Vec<Phase>,
        opponents: Vec<OpponentScore>, account: Account, forfeits: Vec<ForfeitSummary>,
        left_out: Vec<LeftOut>,
    }
    Exploitability { may_miss_rare_outcome: bool }
    Failure { situation: String, possible: bool }
    FccOpponent {
        name: &'static str, win_rate: Option<f64>, range: Option<[f64; 2]>, passes: usize, wins: u64,
        losses: u64, ties: u64, invalid: u64,
    }
    FccTest {
        seed: u64, runs: usize, passes: usize, chance: f64, ci95: [f64; 2], opponents: Vec<FccOpponent>,
        notes: Vec<String>,
    }
    Fit {
        shares: BTreeMap<String, Share>, tremble: f64, tremble_ci95: [f64; 2], log_likelihood: f64,
        indistinguishable: Vec<[String; 2]>, moves: u64, missed: u64, players: Vec<Posterior>,
        left_out: Vec<LeftOut>,
    }
    Forecaster { name: &'static str, worth: f64, beyond: f64, finds_more: bool }
    FunctionGrade { pattern: Option<String> }
    GameExplanation {
        game: String, player: String, rounds: u64, missed: u64, absent: u64, phases: Vec<Phase>,
        account: Account,
    }
    Grade {
        student: String, mark: f64, file: Option<String>, notes: Vec<String>, problem: Option<String>,
        fcc: Option<FccTest>,
    }
    Improvement {
        noise: f64, current_ci95: Option<[f64; 2]>, sampling: Option<Sampling>, left_out: Vec<LeftOut>,
    }
    LeftOut { name: String, reason: String }
    MatchResult { rules: Rules, noise: f64, points: Option<f64>, kept_files: [Vec<PathBuf>; 2] }
    OpponentResult { points: Option<f64>, may_miss_rare_outcome: bool }
    OpponentScore { name: String, score: Estimate }
    PairResult { may_miss_rare_outcome: bool }
    PatternRow { when: String, times: u64, choices: [&'static str; 3], shares: [f64; 3] }
    Phase { from: u64, to: u64, mean: f64, ci95: Option<[f64; 2]> }
    Population { population: u64, selection: f64, mutation: f64 }
    Posterior { game: String, player: String, posterior: BTreeMap<String, f64> }
    SampledPair { players: [String; 2], mean: f64, ci95: Option<[f64; 2]> }
    Sampling {
        seed: u64, matches: u64, opponents: Vec<String>, may_miss_rare_outcome: Vec<String>,
        forfeits: Vec<ForfeitSummary>,
    }
    Share { share: f64, ci95: [f64; 2] }
    Standing { points: Option<f64>, points_ci95: Option<[f64; 2]>, may_miss_rare_outcome: bool }
    TournamentResult { rules: Rules, noise: f64, left_out: Vec<LeftOut> }
    Tuning {
        player: String, baseline: BTreeMap<String, String>, file: Option<String>, opponents: Vec<String>,
        seed: u64, rounds: u64, noise: f64, matches: u64, candidates: Vec<Candidate>, confirmed: Confirmation,
        forfeits: Vec<ForfeitSummary>, left_out: Vec<LeftOut>,
    }
}

// These types are exhaustive: a new variant would break a user's match.
const _: fn(Status) = |(Status::Started | Status::Playing | Status::Finished | Status::Forfeited)| ();
const _: fn(SavedResult) = |(SavedResult::Tournament(_) | SavedResult::Evaluation(_))| ();
const _: fn(Box<TournamentResult>) -> SavedResult = SavedResult::Tournament;
const _: fn(Box<Evaluation>) -> SavedResult = SavedResult::Evaluation;

// Users can cast a variant to its number, so a new one goes at the end.
macro_rules! variants {
    ($($owner:ty { $($variant:ident = $number:literal),+ })+) => {
        $($(const _: () = assert!(<$owner>::$variant as u8 == $number);)+)+
    };
}

variants! {
    ErrorKind { ClosedPipe = 3 }
    Exercise { Fcc = 2 }
    Process { Replicator = 0, Moran = 1 }
    Rules { Standard = 0, Kaggle = 1 }
    Status { Started = 0, Playing = 1, Finished = 2, Forfeited = 3 }
}
