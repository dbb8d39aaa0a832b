//! From the names that people type to the matches that are played, with saving and resuming.
//!
//! This is a part of `rps-lab`. Programs should use that crate, which exports what is meant for them.
//!
//! # Terms
//!
//! - A *form* is the text that names a player, such as `markov:order=3` or `bot.py`. A *player* is a backend with a name.
//! - A *run* is all the matches of one command. Its *plan* says who meets whom, how often and with what seed.
//! - A *pool* is the opponents that one player is measured against.
//! - A *shard* is the part of a run that one machine plays.
//! - A *saved run* is a file with a plan and its results so far.
//! - An *environment* lets a learning agent play a round at a time.

pub mod interactive;
pub mod players;
pub mod schedule;
