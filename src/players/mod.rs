//! From the names that people type to backends. No other module makes bots.

mod class;
mod deferred;
mod file;
mod folder;
mod forms;
mod function;
mod names;
mod outlines;
mod player;
mod source;
mod variants;

pub use crate::left_out::LeftOut;
pub use forms::side_by_side;
pub use names::{name_apart, name_groups_apart, seat_names};
pub use player::{Entry, Player, typed_forms};
pub use variants::{Values, Variants};
