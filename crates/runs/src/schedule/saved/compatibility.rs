//! Whether matches that were played under one plan count under another.

use std::collections::HashMap;
use std::fmt::Display;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::excerpt;

use crate::schedule::plan::{Plan, SavedPlayer};
use crate::schedule::reproduce;

impl Plan {
    /// Checks that this saved plan fits `other`, which may differ only by having more players or more
    /// matches.
    pub fn check_within(&self, other: &Plan) -> Result<()> {
        if self.is_evaluation() != other.is_evaluation() {
            let kind = if self.is_evaluation() { "an evaluation" } else { "a tournament" };
            return Err(Error::input(format!("it holds {kind}")));
        }
        if self.rules != other.rules {
            return Err(played_with("rules", self.rules, other.rules));
        }
        if self.noise != other.noise {
            return Err(played_with("noise", self.noise, other.noise));
        }
        let numbers = [
            ("seed", self.seed, other.seed, self.seed == other.seed),
            ("rounds", self.rounds, other.rounds, self.rounds == other.rounds),
            ("matches", self.matches, other.matches, self.matches <= other.matches),
        ];
        if let Some((setting, here, there, _)) = numbers.into_iter().find(|&(.., fits)| !fits) {
            return Err(played_with(setting, here, there));
        }
        for (player, place) in self.players.iter().zip(self.places_in(other)?) {
            if player.fingerprint != other.players[place].fingerprint {
                let name = excerpt(&player.name);
                return Err(Error::input(format!(
                    "the player {name} has changed, in its contents or with a new release"
                )));
            }
        }
        // Without a bot, no match so far has depended on the limits.
        if self.limits.is_some() && self.limits != other.limits {
            let flags = Some(reproduce::limit_flags(self.conditions())).filter(|flags| !flags.is_empty());
            let flags = flags.unwrap_or(" the defaults".into());
            return Err(Error::input(format!("it was played with other limits on bots:{flags}")));
        }
        Ok(())
    }

    /// Checks that this saved plan is the same as `other`, apart from the shard. The error says what differs.
    pub fn check_same(&self, other: &Plan) -> Result<()> {
        self.check_within(other)?;
        if self.matches != other.matches {
            return Err(played_with("matches", self.matches, other.matches));
        }
        let places = self.places_in(other)?;
        if places.len() < other.players.len() {
            let added = (0..).find(|place| !places.contains(place)).unwrap_or(0);
            let name = excerpt(&other.players[added].name);
            return Err(Error::input(format!("its players differ: it lacks {name}")));
        }
        if !places.is_sorted() {
            return Err(Error::input("its players were entered in another order"));
        }
        Ok(())
    }

    /// Where each of this plan's players stands among those of `other`.
    pub fn places_in(&self, other: &Plan) -> Result<Vec<usize>> {
        let places: HashMap<_, usize> = other.keys().zip(0..).collect();
        let place = |(key, player): ((bool, &str), &SavedPlayer)| match (places.get(&key), key) {
            (Some(&place), _) => Ok(place),
            (None, (true, name)) => Err(Error::input(format!("it is an evaluation of {}", excerpt(name)))),
            (None, _) => Err(other.lacks(player)),
        };
        self.keys().zip(&self.players).map(place).collect()
    }

    fn lacks(&self, player: &SavedPlayer) -> Error {
        let renamed =
            self.players.iter().find(|entrant| entrant.form == player.form && !player.form.is_empty());
        let fate = match (self.left_out.iter().find(|one| one.name == player.name), renamed) {
            (Some(one), _) => format!("which is now left out ({})", one.reason.lines().next().unwrap_or("")),
            (_, Some(entrant)) => format!(
                "which is now called {}; names seed the random number generators, so give the new player \
                 a different name, as in other=PLAYER",
                excerpt(&entrant.name)
            ),
            _ => "and players can be added but not removed".into(),
        };
        Error::input(format!("its players differ: it has {}, {fate}", excerpt(&player.name)))
    }
}

fn played_with<T: Display>(setting: &'static str, here: T, there: T) -> Error {
    Error::input(format!("it was played with `{setting}` {here}, not {there}")).about(setting)
}
