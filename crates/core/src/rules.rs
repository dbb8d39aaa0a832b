//! The rules of a match: its length, and who has won it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::text::excerpt;

/// Whose rules a match is played by.
///
/// ```
/// use rps_lab::{Match, Player, Rules, Settings};
///
/// let settings = Settings::new().rules(Rules::Kaggle);
/// assert_eq!(Match::new(Player::parse("paper")?, Player::parse("rock")?).play(&settings)?.score, 999);
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// 1,000 rounds, and any lead wins.
    #[default]
    Standard,
    /// 999 rounds, and a score within ±19 is a draw. A bot has 1 second a move, and 60 in all beyond that.
    Kaggle,
}

impl Rules {
    #[doc(hidden)]
    pub fn is_standard(&self) -> bool {
        *self == Rules::Standard
    }

    #[doc(hidden)]
    pub fn rounds(self) -> u64 {
        match self {
            Rules::Standard => 1_000,
            Rules::Kaggle => 999,
        }
    }

    /// How a match ended for the first player. A forfeit loses it by any margin.
    #[doc(hidden)]
    pub fn outcome(self, score: i64, has_forfeit: bool) -> Outcome {
        let winning_lead = if self == Rules::Kaggle && !has_forfeit { 20 } else { 1 };
        if score >= winning_lead {
            Outcome::Win
        } else if score <= -winning_lead {
            Outcome::Loss
        } else {
            Outcome::Tie
        }
    }

    /// What a player is after in one match: its score, or under Kaggle's rules its points, in hundredths.
    #[doc(hidden)]
    pub fn merit(self, score: i64, has_forfeit: bool) -> i64 {
        if self.is_standard() { score } else { 50 * (1 + self.outcome(score, has_forfeit).score()) }
    }

    /// From the mean of +1, 0 and -1 for a win, a draw and a loss, that of 1, ½ and 0, if these rules award points.
    #[doc(hidden)]
    pub fn points(self, mean_outcome: f64) -> Option<f64> {
        (self == Rules::Kaggle).then(|| ((1.0 + mean_outcome) / 2.0).clamp(0.0, 1.0))
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "standard" => Ok(Rules::Standard),
            "kaggle" => Ok(Rules::Kaggle),
            _ => Err(Error::input(format!(
                "there are no rules `{}`; choose standard or kaggle",
                excerpt(text)
            ))),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Rules::Standard => "standard",
            Rules::Kaggle => "kaggle",
        })
    }
}
