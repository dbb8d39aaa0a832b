//! From the names that people type to backends. No other module makes bots.

mod file;
mod folder;
mod forms;
mod names;
mod player;

pub use crate::left_out::LeftOut;
pub use names::{name_apart, name_groups_apart, seat_names};
pub use player::Player;
