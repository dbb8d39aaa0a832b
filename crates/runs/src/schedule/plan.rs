//! Who plays whom in a run, and which part of it a shard plays.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::OnceLock;

use rps_lab_bots::{RRPS_BOTS, WARM_HOSTS};
use rps_lab_core::conditions::{Conditions, VERSION};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::machine::Machine;
use rps_lab_core::rules::Rules;
use rps_lab_core::settings::{BotLimits, Settings};
use rps_lab_core::text::excerpt;
use rps_lab_files::FileKind;
use serde::{Deserialize, Serialize};

use super::reproduce::flags_of;
use crate::players::{LeftOut, Player, chance};
use crate::schedule::reproduce;

/// The largest machine whose table is stored in a saved run. A larger one would make the file slow to write
/// and read.
const MOST_STATES_KEPT: usize = 32;

/// One of several even parts of a tournament.
///
/// ```
/// use rps_lab::Shard;
///
/// assert_eq!("2/8".parse::<Shard>()?, Shard::new(2, 8)?);
/// assert!(Shard::new(0, 8).is_err());
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    #[doc(hidden)]
    pub part: u64,
    #[doc(hidden)]
    pub of: u64,
}

impl Shard {
    #[doc(hidden)]
    pub const WHOLE: Shard = Shard { part: 1, of: 1 };

    /// Part number `part`, from 1, of `of` parts.
    pub fn new(part: u64, of: u64) -> Result<Self> {
        limits::check("the number of shards", of, limits::SHARDS)?;
        limits::check("the shard's number", part, of)?;
        Ok(Self { part, of })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(part, of)| Some((part.trim().parse().ok()?, of.trim().parse().ok()?)));
        let (part, of) = numbers.ok_or_else(|| {
            Error::input(format!("`{}` is not a shard; write 2/8 for the second of eight", excerpt(text)))
        })?;
        Self::new(part, of)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

/// Everything that decides a run's results. It heads a saved run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub seed: u64,
    pub rounds: u64,
    pub matches: u64,
    #[serde(with = "shard_as_text")]
    pub shard: Shard,
    pub limits: Option<BotLimits>,
    #[serde(default, skip_serializing_if = "Rules::is_standard")]
    pub rules: Rules,
    #[serde(default, skip_serializing_if = "rps_lab_core::noise::is_none")]
    pub noise: f64,
    pub players: Vec<SavedPlayer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// Set if the first player meets each of the others, who do not meet each other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool: Option<Pool>,
    /// The release that wrote the plan. Files from releases 1.0 and 1.1 lack this field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// The flags for the settings that have no field here. They serve only the command that reproduces the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// Whether this run gives a row for each match, and so needs the scores of those that were saved.
    #[serde(skip)]
    pub lists_matches: bool,
    #[serde(skip)]
    pub subjects: Option<Subjects>,
}

/// The players under study. They come first in a plan, and each plays every opponent. There are no other
/// pairs.
#[derive(Debug, Clone)]
pub struct Subjects {
    pub count: usize,
    /// Seeds the random numbers in place of each subject's name, so that all subjects get the same ones.
    pub label: Option<String>,
    /// Whether a time-out in a pair's first match forfeits the pair's other matches.
    pub has_walkovers: bool,
}

/// What the report on an evaluation needs to know of its opponents.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pool {
    pub is_rrps: bool,
    /// For each opponent, whether chance may have a part in its matches.
    pub has_chance: Vec<bool>,
}

impl Pool {
    pub fn new(subject: &Player, opponents: &[Player], settings: &Settings) -> Self {
        let entered: HashSet<&str> = opponents.iter().map(Player::identity).collect();
        let is_entered = |name: &&str| entered.contains(format!("openspiel:{name}").as_str());
        Self {
            is_rrps: opponents.len() == RRPS_BOTS.len() && RRPS_BOTS.iter().all(is_entered),
            has_chance: opponents
                .iter()
                .map(|other| chance::score_is_random([subject, other], settings))
                .collect(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedPlayer {
    pub name: String,
    pub form: String,
    pub fingerprint: String,
    #[serde(skip)]
    pub earlier_fingerprint: Option<String>,
    /// For a small finite-state player that is no built-in, its strategy file. A report needs it to be exact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(skip)]
    machine: OnceLock<Option<Machine>>,
}

impl SavedPlayer {
    /// Whether this release or an earlier one gives the player that `fingerprint`.
    pub fn is_known_as(&self, fingerprint: &str) -> bool {
        self.fingerprint == fingerprint || self.earlier_fingerprint.as_deref() == Some(fingerprint)
    }

    /// The player's table. It is derived only from what is saved, so that a run and a later report on it
    /// agree.
    pub fn machine(&self) -> Option<&Machine> {
        let read = || {
            self.table
                .as_ref()
                .map_or_else(|| chance::builtin_machine(&self.form), |table| Machine::from_toml(table).ok())
        };
        self.machine.get_or_init(read).as_ref()
    }
}

mod shard_as_text {
    pub use rps_lab_core::values::from_text as deserialize;
    use serde::Serializer;

    pub fn serialize<S: Serializer>(shard: &super::Shard, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(shard)
    }
}

impl Plan {
    /// A plan in which everyone meets everyone.
    pub fn new(players: &[Player], seed: u64, matches: u64, settings: &Settings) -> Result<Self> {
        let entrant = |player: &Player| {
            // A fingerprint means reading all of a bot's files, so it is taken only for a run that is saved.
            let fingerprint = if settings.saved_run.is_some() {
                player.fingerprint(settings.match_length())
            } else {
                Ok(String::new())
            };
            let fingerprint = fingerprint.map_err(|error| error.at(excerpt(player.name())))?;
            let is_kept = |machine: &&Machine| {
                machine.states().len() <= MOST_STATES_KEPT && !chance::is_builtin(player.form())
            };
            let machine = player.proven_machine().filter(is_kept);
            Ok(SavedPlayer {
                name: player.name().into(),
                form: player.form().into(),
                fingerprint,
                earlier_fingerprint: settings.saved_run.as_ref().and_then(|_| player.earlier_fingerprint()),
                table: machine.map(|machine| machine.to_toml_under(settings.noise)),
                machine: OnceLock::new(),
            })
        };
        let Conditions { rounds, rules, noise, limits, .. } =
            reproduce::conditions_of(players, seed, settings);
        Ok(Self {
            seed,
            rounds,
            matches,
            shard: Shard::WHOLE,
            limits,
            rules,
            noise,
            left_out: Vec::new(),
            pool: None,
            release: Some(VERSION.into()),
            flags: flags_of(settings),
            lists_matches: false,
            subjects: None,
            players: players.iter().map(entrant).collect::<Result<_>>()?,
        })
    }

    /// The same plan, in which only `subjects` meet the rest.
    pub fn with(self, subjects: Subjects) -> Self {
        Self { subjects: Some(subjects), ..self }
    }

    fn subject_count(&self) -> Option<usize> {
        self.subjects.as_ref().map(|subjects| subjects.count).or(self.is_evaluation().then_some(1))
    }

    pub fn has_walkovers(&self) -> bool {
        self.subjects.as_ref().is_none_or(|subjects| subjects.has_walkovers)
    }

    /// Whether the score of the pair's matches may depend on chance.
    pub fn has_chance(&self, pair: [usize; 2]) -> bool {
        let [low, high] =
            chance::range_between(pair.map(|one| self.players[one].machine()), self.rounds, self.noise);
        low < high
    }

    /// Whether release 1.0 could have written this plan, because it uses nothing that was added later.
    pub fn may_be_from_release_1_0(&self) -> bool {
        let is_source = |player: &SavedPlayer| FileKind::of(player.form.as_ref()).language().is_some();
        let has_later_options = self.is_evaluation() || self.noise > 0.0 || !self.rules.is_standard();
        self.release.is_none()
            && self.left_out.is_empty()
            && !has_later_options
            && !self.players.iter().any(is_source)
    }

    /// Whether the two plans would be saved as the same text, ignoring the fields that older files lack.
    pub fn is_written_as(&self, other: &Plan) -> bool {
        let [own, other] = [self, other].map(|plan| {
            let mut plan = Plan { release: None, flags: Vec::new(), ..plan.clone() };
            plan.players.iter_mut().for_each(|player| player.table = None);
            serde_json::to_string(&plan).ok()
        });
        own == other
    }

    pub fn pair_count(&self) -> usize {
        let count = self.players.len();
        self.subject_count().map_or(count * (count - 1) / 2, |subjects| subjects * (count - subjects))
    }

    pub fn is_evaluation(&self) -> bool {
        self.pool.is_some()
    }

    /// A unique key for each player. The name alone is not enough, since the player under evaluation may be
    /// in its own pool too.
    pub fn keys(&self) -> impl Iterator<Item = (bool, &str)> {
        let players = self.players.iter().enumerate();
        players.map(|(place, player)| (place == 0 && self.is_evaluation(), player.name.as_str()))
    }

    /// The pairs in order of their numbers: (0, 1), (0, 2), ..., (1, 2), ...
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (count, subjects) = (self.players.len(), self.subject_count());
        (0..subjects.unwrap_or(count))
            .flat_map(move |i| (subjects.unwrap_or(i + 1)..count).map(move |j| [i, j]))
    }

    /// The number of the pair, for `i < j`.
    pub fn pair_number(&self, [i, j]: [usize; 2]) -> usize {
        match self.subject_count() {
            Some(subjects) => i * (self.players.len() - subjects) + j - subjects,
            None => i * (2 * self.players.len() - i - 1) / 2 + j - i - 1,
        }
    }

    /// The players of pair `number`.
    pub fn pair(&self, number: usize) -> [usize; 2] {
        if let Some(subjects) = self.subject_count() {
            let opponents = self.players.len() - subjects;
            return [number / opponents, subjects + number % opponents];
        }
        let (mut low, mut high) = (0, self.players.len() - 1);
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.pair_number([middle, middle + 1]) <= number { low = middle } else { high = middle }
        }
        [low, low + 1 + number - self.pair_number([low, low + 1])]
    }

    /// The pairs with their numbers, in an order that uses only a few bots at a time, so that their host
    /// processes can be kept running.
    pub fn pairs_in_tiles(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        const SIDE: usize = WARM_HOSTS / 2 - 2;
        let (count, subjects) = (self.players.len(), self.subject_count());
        let bottom = subjects.unwrap_or(count);
        let rows = move |top: usize| {
            let column = move |j: usize| (top..j.min(top + SIDE).min(bottom)).map(move |i| [i, j]);
            (subjects.unwrap_or(top + 1)..count).flat_map(column)
        };
        (0..bottom).step_by(SIDE).flat_map(rows).map(|pair| (self.pair_number(pair), pair))
    }

    /// The matches of pair `number` that `shard` plays.
    ///
    /// Whole pairs are dealt to the shards in turn, as long as every shard can get one. The few pairs left
    /// over are split by matches. The shards then differ by at most one match.
    pub fn share(&self, shard: Shard, number: usize) -> Range<u64> {
        let Shard { part, of } = shard;
        match self.sole_owner(number, of) {
            Some(owner) => 0..if owner == part { self.matches } else { 0 },
            None => self.slice((part - 1 + of - self.first_owner(number, of)) % of, of),
        }
    }

    /// The numbers of the shards that play `matches` of pair `number`. The plan's own shard gives the total
    /// number of shards.
    pub fn owners(&self, number: usize, matches: Range<u64>) -> Vec<u64> {
        let of = self.shard.of;
        if let Some(owner) = self.sole_owner(number, of) {
            return vec![owner];
        }
        let touches = |slice: Range<u64>| slice.start < matches.end && matches.start < slice.end;
        let slices = (0..of.min(self.matches)).filter(|&slice| touches(self.slice(slice, of)));
        slices.map(|slice| (slice + self.first_owner(number, of)) % of + 1).collect()
    }

    fn sole_owner(&self, number: usize, of: u64) -> Option<u64> {
        let (number, pairs) = (number as u64, self.pair_count() as u64);
        (number < pairs - pairs % of).then(|| number % of + 1)
    }

    /// The shard, counted from 0, that gets the first slice of a split pair. The longer slices go to
    /// different shards from pair to pair.
    fn first_owner(&self, number: usize, of: u64) -> u64 {
        number as u64 * self.matches % of
    }

    fn slice(&self, slice: u64, of: u64) -> Range<u64> {
        let start = |slice: u64| slice * (self.matches / of) + slice.min(self.matches % of);
        start(slice)..start(slice + 1)
    }

    pub fn conditions(&self) -> Conditions {
        let Self { seed, rounds, rules, noise, limits, .. } = *self;
        let settings = Settings::new().rounds(rounds).rules(rules).noise(noise);
        let mut conditions = Conditions::new(seed, &settings);
        conditions.limits = limits;
        conditions
    }

    pub fn command(&self) -> Option<String> {
        let mut words = Vec::from_iter(self.players.iter().map(|player| player.form.as_str()));
        if self.is_evaluation() {
            words.insert(1, "--against");
        }
        words.insert(0, if self.is_evaluation() { "evaluate" } else { "tournament" });
        self.command_of(words)
    }

    /// The command that starts with `words` and plays this plan's matches.
    pub fn command_of<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let flags = [&["--matches".into(), self.matches.to_string()], &self.flags[..]].concat();
        reproduce::command(self.conditions(), Vec::from_iter(words), &flags)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plan(players: usize, matches: u64) -> Plan {
        let players = Player::parse_all(vec!["rock"; players]).unwrap();
        Plan::new(&players, 0, matches, &Settings::new()).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(100))]

        #[test]
        fn every_order_of_the_pairs_holds_each_once(players in 1..50usize, count in 0..50usize) {
            let subjects = (1..players).contains(&count).then_some(Subjects { count, label: None, has_walkovers: true });
            let plan = Plan { subjects, ..plan(players, 1) };
            prop_assert_eq!(plan.pairs().count(), plan.pair_count());
            let mut tiled: Vec<_> = plan.pairs_in_tiles().collect();
            tiled.sort();
            prop_assert!(tiled.iter().all(|&(number, pair)| plan.pair(number) == pair));
            prop_assert_eq!(tiled, plan.pairs().enumerate().collect::<Vec<_>>());
        }

        #[test]
        fn shards_are_even_and_play_each_match_once(players in 2..9usize, matches in 1..30u64, of in 1..12u64) {
            let plan = Plan { shard: Shard { part: 1, of }, ..plan(players, matches) };
            let mut sizes = vec![0; of as usize];
            for pair in 0..plan.pair_count() {
                let mut played = Vec::new();
                for part in 1..=of {
                    let share = plan.share(Shard { part, of }, pair);
                    sizes[part as usize - 1] += share.end - share.start;
                    prop_assert!(share.is_empty() || plan.owners(pair, share.clone()) == [part]);
                    played.extend(share);
                }
                played.sort();
                prop_assert_eq!(played, Vec::from_iter(0..matches));
            }
            prop_assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1);
        }
    }
}
