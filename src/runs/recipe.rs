//! The command that reproduces a run.

use serde::{Deserialize, Serialize};

use crate::players::Player;
use crate::settings::Settings;

/// The limits on outside bots, which can decide forfeits. Times are in seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BotLimits {
    pub move_time: f64,
    pub start_time: f64,
    pub match_time: f64,
    /// In megabytes.
    pub memory: Option<u64>,
}

impl BotLimits {
    /// Nothing if none of `players` is subject to them.
    pub fn of<'a>(players: impl IntoIterator<Item = &'a Player>, settings: &Settings) -> Option<Self> {
        players.into_iter().any(|player| player.program().is_some()).then(|| Self::from(settings))
    }

    /// The flags that set those that differ from the defaults.
    pub fn flags(self, rounds: u64) -> String {
        let listed = |limits: Self| {
            let memory = limits.memory.map(|megabytes| megabytes as f64);
            [
                ("move-time", Some(limits.move_time)),
                ("start-time", Some(limits.start_time)),
                ("match-time", Some(limits.match_time)),
                ("memory", memory),
            ]
        };
        let defaults = listed(Self::from(&Settings::new().rounds(rounds)));
        let changed = listed(self).into_iter().filter(|limit| !defaults.contains(limit));
        changed.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect()
    }
}

impl From<&Settings> for BotLimits {
    fn from(settings: &Settings) -> Self {
        let limits = settings.limits();
        Self {
            move_time: limits.move_time.as_secs_f64(),
            start_time: limits.start_time.as_secs_f64(),
            match_time: limits.match_time.as_secs_f64(),
            memory: limits.memory_bytes.map(|bytes| bytes >> 20),
        }
    }
}

/// `words` quoted for a shell, then the flags of every run. Nothing if a player was made in code.
pub fn command<'a>(
    words: impl IntoIterator<Item = &'a str>,
    seed: u64,
    rounds: u64,
    limits: Option<BotLimits>,
) -> Option<String> {
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:=/@".contains(c));
    let quote = |word: &'a str| match word {
        "" => None,
        _ if is_plain(word) => Some(word.into()),
        _ => shlex::try_quote(word).ok(),
    };
    let words = words.into_iter().map(quote).collect::<Option<Vec<_>>>()?.join(" ");
    Some(format!(
        "rps {words} --rounds {rounds} --seed {seed}{}",
        limits.map_or(String::new(), |limits| limits.flags(rounds))
    ))
}
