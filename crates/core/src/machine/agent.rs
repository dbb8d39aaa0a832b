//! From a machine to a Kaggle agent in Python.

use super::{Machine, State};
use crate::game::{Move, Round};

const AGENT: &str = r#"state = 0
own = 0


def agent(observation: Any, configuration: Any) -> int:
    global state, own
    if observation.step == 0:
        state = 0
    else:
        state = STATES[state][1][own][observation.lastOpponentAction]
    own = random.choices([0, 1, 2], weights=STATES[state][0])[0]
    return own
"#;

impl Machine {
    /// The source of a Kaggle agent that plays as this machine does. `comment` is a line that starts with `#`.
    #[doc(hidden)]
    pub fn to_kaggle_agent(&self, comment: &str) -> String {
        let states: String = self.states().iter().map(row).collect();
        // Python looks for the file's encoding in the first two lines, so a comment with users' names comes later.
        format!(
            r#""""A Kaggle agent that plays a finite-state strategy."""

{comment}

import random
from typing import Any

# The moves are 0 rock, 1 paper and 2 scissors. Each state has the chances of the three moves, and then
# the next state, by our move and the opponent's move. Play starts in state 0.
STATES = [
{states}]

{AGENT}"#
        )
    }
}

/// Rust's debug format for an array of numbers is also a Python list.
fn row(state: &State) -> String {
    let next = Move::ALL.map(|own| Move::ALL.map(|theirs| state.after(Round::new(own, theirs))));
    format!("    ({:?}, {next:?}),\n", state.play.probabilities())
}
