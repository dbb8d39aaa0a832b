//! How a run was played, which every result shows.

use serde::Serialize;

use crate::rules::Rules;
use crate::settings::{BotLimits, Settings};

/// This release of rps-lab.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How a run was played. In JSON, these keys stand beside the result's own.
///
/// The seed is an `Option` in the results that can be exact. It is `None` there if chance had no part.
///
/// ```
/// use rps_lab::{Player, Rules, Settings, Tournament};
///
/// let settings = Settings::new().rules(Rules::Kaggle).seed(7);
/// let played = Tournament::new(Player::parse_all(["rock", "paper"])?).play(&settings)?.conditions;
/// assert_eq!((played.seed, played.rounds, played.rules), (7, 999, Rules::Kaggle));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Conditions<Seed = u64> {
    /// The seed, given or drawn.
    pub seed: Seed,
    /// Rounds in a match.
    pub rounds: u64,
    /// The rules that it was played by. JSON leaves out the standard ones.
    #[serde(skip_serializing_if = "Rules::is_standard")]
    pub rules: Rules,
    /// The chance that a move slips. JSON leaves out 0.
    #[serde(skip_serializing_if = "crate::noise::is_none")]
    pub noise: f64,
    /// The release of rps-lab that made the result.
    pub version: &'static str,
    /// Nothing if no player is subject to them.
    #[serde(skip)]
    #[doc(hidden)]
    pub limits: Option<BotLimits>,
}

impl<Seed> Conditions<Seed> {
    #[doc(hidden)]
    pub fn new(seed: Seed, settings: &Settings) -> Self {
        let (rounds, rules, noise) = (settings.match_length(), settings.rules, settings.noise);
        Self { seed, rounds, rules, noise, version: VERSION, limits: None }
    }
}
