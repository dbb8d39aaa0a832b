//! The command that reproduces a run.

use crate::conditions::Conditions;
use crate::players::{Player, typed_forms};
use crate::settings::{BotLimits, Settings};

impl Conditions {
    /// The conditions of a run. They include the limits on bots only if some player is subject to them.
    pub(crate) fn of<'a>(
        players: impl IntoIterator<Item = &'a Player>,
        seed: u64,
        settings: &Settings,
    ) -> Self {
        let has_bots = players.into_iter().flat_map(Player::backend).any(|backend| backend.can_forfeit());
        Self { limits: has_bots.then(|| settings.bot_limits()), ..Self::new(seed, settings) }
    }

    /// The flags that set the limits that differ from the defaults.
    pub(crate) fn limit_flags(self) -> String {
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

    /// An `rps` command of `words`, quoted for a shell, followed by the flags common to all runs. `None` if a
    /// player was made in code.
    pub(crate) fn command<'a>(self, words: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:=/@".contains(c));
        let quote = |word: &'a str| match word {
            "" => None,
            _ if is_plain(word) => Some(word.into()),
            _ => shlex::try_quote(word).ok(),
        };
        let words = typed_forms(words).into_iter().map(quote).collect::<Option<Vec<_>>>()?.join(" ");
        let mut command = format!("rps {words} --rounds {} --seed {}", self.rounds, self.seed);
        if !self.rules.is_standard() {
            command += &format!(" --rules {}", self.rules);
        }
        if self.noise > 0.0 {
            command += &format!(" --noise {}", self.noise);
        }
        Some(command + &self.limit_flags())
    }
}
