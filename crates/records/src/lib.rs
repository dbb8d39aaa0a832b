//! What moves show about a player: reading recorded games, finding patterns, and fitting strategies.

mod account;
mod doubts;
mod filtered;
mod fit;
mod forecasters;
mod groups;
mod habits;
mod header;
mod information;
mod json_rows;
mod layout;
mod likelihood;
mod mixture;
mod pairing;
mod pattern;
mod pattern_learner;
mod people;
mod read;
mod record;
mod replay;
mod sheet;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod two_lines;
mod unnamed_columns;

pub use account::{Account, Examiner, Forecaster, PatternRow};
pub use fit::{Fit, Posterior, Share};
pub use forecasters::Forecasts;
pub use groups::{Contrast, GroupAccount, GroupRow, PatternFigures};
pub use habits::{ENOUGH_REACTIONS, Habit, Habits};
pub use layout::RecordLayout;
pub use pattern::Pattern;
pub use pattern_learner::PatternLearner;
pub use people::{ALL, Per, Person};
#[cfg(fuzzing)]
pub use read::fuzz_records;
pub use read::read_records;
pub use record::{Record, Throw};
pub use two_lines::{Game, Verdict};
