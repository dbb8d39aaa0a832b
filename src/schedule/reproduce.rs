//! The conditions of a run, and the command that reproduces it.

use crate::players::{Player, typed_forms};
use crate::rules::Rules;
use crate::settings::{BotLimits, Settings};

/// All that decides how a match goes, but for its players and its dice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conditions {
    pub rounds: u64,
    pub rules: Rules,
    pub noise: f64,
    /// Nothing if no player is subject to them.
    pub limits: Option<BotLimits>,
}

impl Conditions {
    pub fn new<'a>(players: impl IntoIterator<Item = &'a Player>, settings: &Settings) -> Self {
        let has_bots = players.into_iter().flat_map(Player::backend).any(|backend| backend.can_forfeit());
        Self {
            rounds: settings.rounds,
            rules: settings.rules,
            noise: settings.noise,
            limits: has_bots.then(|| settings.bot_limits()),
        }
    }

    /// The flags that set the limits that differ from the defaults.
    pub fn limit_flags(self) -> String {
        let listed = |limits: BotLimits| {
            [
                ("move-time", Some(limits.move_time.as_secs_f64())),
                ("start-time", Some(limits.start_time.as_secs_f64())),
                ("match-time", Some(limits.match_time.as_secs_f64())),
                ("memory", limits.memory.map(|megabytes| megabytes as f64)),
            ]
        };
        let defaults = listed(Settings::new().rounds(self.rounds).rules(self.rules).bot_limits());
        let changed = self.limits.into_iter().flat_map(listed).filter(|limit| !defaults.contains(limit));
        changed.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect()
    }

    /// `words` quoted for a shell, then the flags of every run. Nothing if a player was made in code.
    pub fn command<'a>(self, words: impl IntoIterator<Item = &'a str>, seed: u64) -> Option<String> {
        let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:=/@".contains(c));
        let quote = |word: &'a str| match word {
            "" => None,
            _ if is_plain(word) => Some(word.into()),
            _ => shlex::try_quote(word).ok(),
        };
        let words = typed_forms(words).into_iter().map(quote).collect::<Option<Vec<_>>>()?.join(" ");
        let mut command = format!("rps {words} --rounds {} --seed {seed}", self.rounds);
        if !self.rules.is_standard() {
            command += &format!(" --rules {}", self.rules);
        }
        if self.noise > 0.0 {
            command += &format!(" --noise {}", self.noise);
        }
        Some(command + &self.limit_flags())
    }
}
