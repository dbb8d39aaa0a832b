//! Which rock-paper-scissors strategy is best, and why?
//!
//! | To | Use |
//! |---|---|
//! | name a player, or write one | [`Player`], [`Strategy`], [`Machine`], [`Backend`] |
//! | play | [`Match`], [`Tournament`], [`Evaluate`], [`Compare`], [`Tune`], each with [`Settings`] |
//! | stop a run | [`Cancel`], [`interrupt`] |
//! | get exact answers | [`analyze`], [`improve`] |
//! | see who survives in a population | [`Evolve`] |
//! | explain a player, or recorded games | [`Explain`], [`read_records`], [`explain_games`], [`fit`] |
//! | compare groups of people | [`explain_groups`], [`fit_groups`] |
//! | compare models of how people learn | [`fit_models`], [`Model`] |
//! | train an agent | [`Environment`] |
//! | try out a bot, or play one by hand | [`check`], [`Opponent`] |
//! | do or grade the two exercises | [`assignment`], [`judge`], [`grade`] |
//! | set an exercise of your own | [`ExerciseFile`], [`Grading::of_functions`] |
//! | run a student's code your own way, as a browser must | [`program`] |
//! | show a result | [`report`] |
//!
//! ```
//! use rps_lab::{Player, Settings, Tournament};
//!
//! let players = Player::parse_all(["@classic", "markov:order=3"])?;
//! let results = Tournament::new(players).play(&Settings::new().seed(1))?;
//! assert_eq!(results.standings[0].name, "markov:order=3");
//! # Ok::<(), rps_lab::Error>(())
//! ```
//!
//! [`Strategy`] shows how to enter one of your own.

#![warn(missing_docs)]

pub mod commands;
#[cfg(browser)]
pub mod page;
pub mod report;

pub use commands::{
    BestMachine, Candidate, Checkup, Compare, Comparison, Confirmation, Difference, Evaluate, Evaluation,
    Evolution, Evolve, Explain, Explanation, Exploitability, GameExplanation, GroupExplanation, GroupFit,
    GroupedFit, Improve, Improvement, Match, MatchOutcomes, MatchResult, Missing, MissingPair,
    ModelComparison, OpponentResult, OpponentScore, PairResult, Phase, Population, Process, PublishedResult,
    SampledPair, Sampling, SavedResult, Settable, SettableValue, Standing, Tournament, TournamentResult,
    Tune, Tuning, analyze, check, explain_games, explain_groups, fit, fit_groups, fit_models, improve,
};
pub use rps_lab_bots::os::interrupt;
#[cfg(feature = "cli")]
pub use rps_lab_bots::os::interrupt_on_signals;
pub use rps_lab_bots::{prefer_python, program};
pub use rps_lab_core::analysis::{
    Analysis, BestTable, Counter, Cycle, Edit, ExactPair, ExactStanding, OpeningEffect,
};
pub use rps_lab_core::cancel::Cancel;
pub use rps_lab_core::conditions::Conditions;
pub use rps_lab_core::engine::{
    Backend, Cause, Description, Fault, Forfeit, ForfeitSummary, MatchSeed, OrFault, RunContext, Seat,
};
pub use rps_lab_core::error::{Error, ErrorKind, Result};
pub use rps_lab_core::game::{Move, Outcome, Round, Tally};
pub use rps_lab_core::machine::Machine;
pub use rps_lab_core::rng::Stream;
pub use rps_lab_core::rules::Rules;
pub use rps_lab_core::settings::Settings;
pub use rps_lab_core::stats::{Estimate, Verdict};
pub use rps_lab_core::strategies::models::Model;
pub use rps_lab_core::strategies::{Builtin, Parameter, Strategy};
pub use rps_lab_course::file::ExerciseFile;
pub use rps_lab_course::grade::{
    Adjustment, Exercise, Failure, FccOpponent, FccTest, FunctionGrade, Grade, Grading, Solution,
    SourceFiles, grade,
};
pub use rps_lab_course::overview::{ClassOverview, Mistake, PassRate};
pub use rps_lab_course::starter::StarterLanguage;
pub use rps_lab_course::{assignment, judge};
pub use rps_lab_files::{decode as decode_text, read_lines};
pub use rps_lab_records::{
    Account, Baseline, Block, Contrast, Fit, Forecaster, GroupAccount, GroupRow, HeldOut, ModelFit,
    ModelRanking, ParameterEstimate, Pattern, PatternFigures, PatternRow, Per, PersonsModels, Posterior,
    RankedModel, Record, RecordLayout, Share, Wins, read_records,
};
pub use rps_lab_runs::interactive::{Environment, Observations, Opponent, Status};
pub use rps_lab_runs::players::{LeftOut, Player, input_files};
pub use rps_lab_runs::schedule::plan::Shard;

/// Ways in to the private readers, for the targets in `fuzz/`.
#[cfg(fuzzing)]
pub mod fuzz {
    pub use rps_lab_bots::calls::Reply as HarnessReply;
    pub use rps_lab_bots::{
        fuzz_python_source as python_source, fuzz_reply as reply, fuzz_submission as submission,
    };
    pub use rps_lab_course::gradebook::Gradebook;
    pub use rps_lab_files::archive::fuzz_zip as zip_stays_inside;
    pub use rps_lab_records::fuzz_records as records;

    pub use crate::commands::fuzz_saved_run as saved_run;
}
