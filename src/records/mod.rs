//! What recorded moves show about a player.

mod habits;

pub use habits::{ENOUGH_REACTIONS, Habit, Habits};
