//! The game and its solver. Nothing in this crate opens a file or starts a process.
//!
//! This is a part of `rps-lab`. Programs should use that crate, which exports what is meant for them.
//!
//! # Terms
//!
//! - A *round* is one move by each player. A *match* is a fixed number of rounds, and its *score* is the rounds that a
//!   player won less those that it lost.
//! - A *strategy* chooses moves, and a *built-in* is one that comes with rps-lab. A *learner* adapts to its opponent.
//! - A *machine* is a strategy with finitely many states. The *kernel* plays two machines quickly, and [`analysis`]
//!   calculates their expected score exactly.
//! - A *backend* is anything that can play, a program included. A *seat* is a backend's side of a running match.
//! - A *fault* is a player's own failure, such as a crash. It *forfeits* that match, which is a result. An *error* is a
//!   failure of ours or of the system, and stops the run.
//! - Under *noise*, a move sometimes *slips* to one of the other two.

pub mod analysis;
pub mod cancel;
pub mod conditions;
pub mod engine;
pub mod error;
pub mod game;
pub mod left_out;
pub mod limits;
pub mod machine;
pub mod noise;
pub mod parallel;
pub mod rng;
pub mod rules;
pub mod settings;
pub mod sort;
pub mod stats;
pub mod strategies;
pub mod text;
pub mod values;
