//! The platforms whose Python bots run unchanged.

use std::fmt;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PythonFormat {
    Kaggle,
    RpsContest,
    #[serde(rename = "fcc")]
    FreeCodeCamp,
}

impl PythonFormat {
    pub const ALL: [PythonFormat; 3] = [Self::Kaggle, Self::RpsContest, Self::FreeCodeCamp];

    pub fn prefix(self) -> &'static str {
        ["kaggle", "rpscontest", "fcc"][self as usize]
    }

    /// How this format's bots are called, or `None` if they are whole scripts.
    pub fn convention(self) -> Option<Convention> {
        [Some(Convention::Kaggle), None, Some(Convention::Fcc)][self as usize]
    }
}

impl fmt::Display for PythonFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Kaggle", "rpscontest", "freeCodeCamp"][*self as usize])
    }
}

/// How a function that is named as a player is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// With four integers.
    Exercise,
    Kaggle,
    Fcc,
    /// It is a class with `move()` and `learn(my_move, their_move)`, as in Udacity's project.
    Udacity,
}

impl Convention {
    /// The `kind` argument that tells the Python host to play the function `name`.
    pub fn kind(self, name: &str) -> String {
        format!("{}:{name}", ["exercise", "kaggle", "fcc", "udacity"][self as usize])
    }
}
