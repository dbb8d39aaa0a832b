//! From the names that people type to backends. No other module makes bots.

mod file;
mod folder;
mod forms;
mod names;
mod player;

use crate::left_out;
pub use left_out::LeftOut;
pub use names::{name_apart, name_groups_apart, seat_names};
pub use player::Player;
