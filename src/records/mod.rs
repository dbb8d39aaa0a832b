//! What moves show about a player.

mod habits;
mod layout;
mod read;
mod record;
mod replay;
mod table;
mod two_lines;

pub use habits::{ENOUGH_REACTIONS, Habit, Habits};
pub use layout::RecordLayout;
#[cfg(fuzzing)]
pub use read::fuzz_records;
pub use read::read_records;
pub use record::{Record, Throw};
pub use two_lines::{Game, Verdict};
