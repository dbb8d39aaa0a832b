//! The command that reproduces a run.

use crate::players::{Player, typed_forms};
use crate::settings::{BotLimits, Settings};

/// Nothing if none of `players` is subject to them.
pub fn bot_limits<'a>(
    players: impl IntoIterator<Item = &'a Player>,
    settings: &Settings,
) -> Option<BotLimits> {
    players
        .into_iter()
        .flat_map(Player::backend)
        .any(|backend| backend.can_forfeit())
        .then(|| settings.bot_limits())
}

/// The flags that set those of `limits` that differ from the defaults.
pub fn limit_flags(limits: BotLimits, rounds: u64) -> String {
    let listed = |limits: BotLimits| {
        [
            ("move-time", Some(limits.move_time.as_secs_f64())),
            ("start-time", Some(limits.start_time.as_secs_f64())),
            ("match-time", Some(limits.match_time.as_secs_f64())),
            ("memory", limits.memory.map(|megabytes| megabytes as f64)),
        ]
    };
    let defaults = listed(Settings::new().rounds(rounds).bot_limits());
    let changed = listed(limits).into_iter().filter(|limit| !defaults.contains(limit));
    changed.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect()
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
    let words = typed_forms(words).into_iter().map(quote).collect::<Option<Vec<_>>>()?.join(" ");
    Some(format!(
        "rps {words} --rounds {rounds} --seed {seed}{}",
        limits.map_or(String::new(), |limits| limit_flags(limits, rounds))
    ))
}
