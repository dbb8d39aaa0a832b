//! Which rock-paper-scissors strategy is best, and why?
//!
//! | To | Use |
//! |---|---|
//! | name a player, or write one | [`Player`], [`Strategy`], [`Machine`], [`Backend`] |
//! | play | [`Match`], [`Tournament`], [`Evaluate`], [`Compare`], [`Tune`], each with [`Settings`] |
//! | find the best values for a player | [`Tune`] |
//! | stop a run | [`Cancel`], [`interrupt`] |
//! | get exact answers | [`analyze`], [`improve`] |
//! | see who survives in a population | [`Evolve`] |
//! | explain a player, or recorded games | [`Explain`], [`read_records`], [`explain_games`], [`fit`] |
//! | compare groups of people | [`explain_groups`], [`fit_groups`] |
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

// What only outside programs use stays unused where there are none.
#![cfg_attr(not(unix), allow(dead_code))]
#![cfg_attr(browser, allow(unused_imports))]

mod analysis;
mod archive;
mod bots;
mod cancel;
mod class;
pub mod commands;
mod conditions;
mod destination;
mod engine;
mod error;
mod exercises;
mod files;
mod game;
mod inputs;
mod interactive;
mod left_out;
mod limits;
mod machine;
mod noise;
mod os;
#[cfg(browser)]
pub mod page;
mod parallel;
mod players;
pub mod program;
mod records;
pub mod report;
mod rng;
mod rules;
mod schedule;
mod settings;
mod sort;
mod stats;
mod strategies;
mod text;
mod values;

pub use analysis::{Analysis, BestTable, Counter, Cycle, Edit, ExactPair, ExactStanding, OpeningEffect};
pub use bots::prefer_python;
pub use cancel::Cancel;
pub use commands::{
    BestMachine, Candidate, Checkup, Compare, Comparison, Confirmation, Difference, Evaluate, Evaluation,
    Evolution, Evolve, Explain, Explanation, Exploitability, GameExplanation, GroupExplanation, GroupFit,
    GroupedFit, Improve, Improvement, Match, MatchResult, Missing, MissingPair, OpponentResult,
    OpponentScore, PairResult, Phase, Population, Process, PublishedResult, SampledPair, Sampling,
    SavedResult, Settable, SettableValue, Standing, Tournament, TournamentResult, Tune, Tuning, analyze,
    check, explain_games, explain_groups, fit, fit_groups, improve,
};
pub use conditions::Conditions;
pub use engine::{Backend, Cause, Description, Fault, Forfeit, ForfeitSummary, MatchSeed, RunContext, Seat};
pub use error::{Error, ErrorKind, Result};
pub use exercises::file::ExerciseFile;
pub use exercises::grade::{
    Exercise, Failure, FccOpponent, FccTest, FunctionGrade, Grade, Grading, Solution, SourceFiles, grade,
};
pub use exercises::starter::StarterLanguage;
pub use exercises::{assignment, judge};
pub use game::{Move, Outcome, Round, Tally};
pub use interactive::{Environment, Observations, Opponent, Status};
pub use machine::Machine;
pub use os::interrupt;
#[cfg(feature = "cli")]
pub use os::interrupt_on_signals;
pub use players::input_files;
pub use players::{LeftOut, Player};
pub use records::{
    Account, Contrast, Fit, Forecaster, GroupAccount, GroupRow, Habit, Habits, Pattern, PatternFigures,
    PatternRow, Per, Posterior, Record, RecordLayout, Share, read_records,
};
pub use rng::Stream;
pub use rules::Rules;
pub use schedule::plan::Shard;
pub use settings::Settings;
pub use stats::{Estimate, Verdict};
pub use strategies::{Builtin, Parameter, Strategy};
pub use text::{decode as decode_text, read_lines};

/// Ways in to the private readers, for the targets in `fuzz/`.
#[cfg(fuzzing)]
pub mod fuzz {
    pub use crate::archive::fuzz_zip as zip_stays_inside;
    pub use crate::bots::{
        fuzz_python_source as python_source, fuzz_reply as reply, fuzz_submission as submission,
    };
    pub use crate::commands::fuzz_saved_run as saved_run;
    pub use crate::records::fuzz_records as records;
}
