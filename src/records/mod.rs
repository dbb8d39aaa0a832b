//! What recorded moves show about a player.

mod habits;
mod two_lines;

pub use habits::{ENOUGH_REACTIONS, Habit, Habits};
pub use two_lines::{Game, Verdict};
