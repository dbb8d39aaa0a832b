//! The sizes that the champion's parts and its file of weights must agree on. A row is sixteen numbers.

use super::sums::FEATURES;

/// The rows of guesses that come from recent moves and from repeats. The switcher's rows follow them.
pub const PLAIN_ROWS: usize = 12;
pub const SWITCHER_ROWS: usize = 2;
pub const HISTORY_ROWS: usize = PLAIN_ROWS + SWITCHER_ROWS;

/// The pool, the wide regression, the stack, probability matching, uniform play, and then the sums.
pub const FIRST_MODELS: usize = 5;
pub const MODELS: usize = FIRST_MODELS + FEATURES.len();

/// The network's sizes, in rows.
pub const FORECASTS: usize = 2;
pub const FACTS: usize = 2;
pub const INPUTS: usize = 9 * FORECASTS + FACTS;
pub const HIDDEN: usize = 3;
pub const TERMS: usize = 5 * FORECASTS;
/// The inputs and the outputs of each layer.
pub const LAYERS: [[usize; 2]; 3] = [[INPUTS, HIDDEN], [HIDDEN, HIDDEN], [HIDDEN, TERMS]];
