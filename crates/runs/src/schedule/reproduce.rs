//! The command that reproduces a run.

use rps_lab_core::conditions::Conditions;
use rps_lab_core::settings::{BotLimits, Settings};
use serde::Serialize;
use serde_json::Value;

use crate::players::{Player, typed_forms};

/// The conditions of a run. They include the limits on bots only if some player is subject to them.
pub fn conditions_of<'a>(
    players: impl IntoIterator<Item = &'a Player>,
    seed: u64,
    settings: &Settings,
) -> Conditions {
    let has_bots = players.into_iter().flat_map(Player::backend).any(|backend| backend.can_forfeit());
    let mut conditions = Conditions::new(seed, settings);
    conditions.limits = has_bots.then(|| settings.bot_limits());
    conditions
}

/// The flags that set the limits that differ from the defaults.
pub fn limit_flags(conditions: Conditions) -> String {
    let listed = |limits: BotLimits| {
        [
            ("move-time", Some(limits.move_time.as_secs_f64())),
            ("start-time", Some(limits.start_time.as_secs_f64())),
            ("match-time", Some(limits.match_time.as_secs_f64())),
            ("memory", limits.memory.map(|megabytes| megabytes as f64)),
        ]
    };
    let defaults = listed(Settings::new().rounds(conditions.rounds).rules(conditions.rules).bot_limits());
    let changed = conditions.limits.into_iter().flat_map(listed).filter(|limit| !defaults.contains(limit));
    changed.filter_map(|(flag, value)| Some(format!(" --{flag} {}", value?))).collect()
}

/// An `rps` command of `words` and `flags`, quoted for a shell, with the flags that `conditions` stand for.
/// `None` if a player was made in code.
pub fn command<'a>(
    conditions: Conditions,
    words: impl IntoIterator<Item = &'a str>,
    flags: &'a [String],
) -> Option<String> {
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:=/@".contains(c));
    let quote = |word: &'a str| match word {
        "" => None,
        _ if is_plain(word) => Some(word.into()),
        _ => shlex::try_quote(word).ok(),
    };
    let words = typed_forms(words).into_iter().chain(flags.iter().map(String::as_str));
    let words = words.map(quote).collect::<Option<Vec<_>>>()?.join(" ");
    let mut command = format!("rps {words} --rounds {} --seed {}", conditions.rounds, conditions.seed);
    if !conditions.rules.is_standard() {
        command += &format!(" --rules {}", conditions.rules);
    }
    if conditions.noise > 0.0 {
        command += &format!(" --noise {}", conditions.noise);
    }
    Some(command + &limit_flags(conditions))
}

/// The flags that would fill a struct of options as `options` is filled. Every field that it serializes is a flag of
/// the same name, so a new option is reproduced unless it is marked as one that does not shape the run.
pub fn flags_of(options: &impl Serialize) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let Ok(Value::Object(fields)) = serde_json::to_value(options) else { return Vec::new() };
    let mut flags = Vec::new();
    for (name, value) in fields {
        let values = match value {
            Value::Null | Value::Bool(false) => continue,
            Value::Array(list) if list.is_empty() => continue,
            Value::Bool(true) => Vec::new(),
            Value::Array(list) if list.iter().all(Value::is_string) => list.iter().map(word).collect(),
            Value::Array(numbers) => vec![Vec::from_iter(numbers.iter().map(word)).join(",")],
            single => vec![word(&single)],
        };
        flags.push(format!("--{}", name.replace('_', "-")));
        flags.extend(values);
    }
    flags
}
