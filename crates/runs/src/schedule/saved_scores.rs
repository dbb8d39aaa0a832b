//! The file of `compare --save` and `tune --save`. It holds the score of each match, with the two players who
//! played it.
//!
//! These commands decide what to play next from the scores so far. So a run resumes by starting again from its
//! beginning, and taking from the file every score that it can. A batch of matches with a forfeit is not saved.
//!
//! Line 1 is `rps-lab saved scores, version 1`. Line 2 has the seed, rounds, rules, noise and limits. Each later
//! line has two `players`, the number of their first match as `from`, and their `scores`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;

use parking_lot::Mutex;
use rps_lab_core::engine::{Backend, Batch, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::{BotLimits, Settings};
use rps_lab_core::text::{counted, excerpt};
use rps_lab_files::log::{self, Log};
use serde::{Deserialize, Serialize};

use super::plan::Plan;

/// The options of a command that can go on from where it was stopped.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Resume {
    /// Record scores in this file as they come; the same command resumes from it
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub save: Option<PathBuf>,
    /// With --save: replay the matches of players that have changed, and keep a copy of the old file
    #[cfg_attr(feature = "cli", arg(long, requires = "save"))]
    pub replay_changed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SavedLine {
    Heading {
        seed: u64,
        rounds: u64,
        rules: String,
        noise: f64,
        limits: BotLimits,
    },
    /// `label` seeded the random numbers. `from` is the number of the first match.
    Scores {
        label: String,
        players: [ScoredPlayer; 2],
        from: u64,
        scores: Vec<i64>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct ScoredPlayer {
    name: String,
    fingerprint: String,
    /// The version of each file that it has read, and of its interpreter.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    uses: BTreeMap<String, String>,
}

pub struct SavedScores {
    pub seed: u64,
    path: PathBuf,
    replays_changed: bool,
    log: Mutex<Log>,
    lines: Vec<SavedLine>,
}

/// For each pair, by its number: the score of each match that was saved.
pub type PairScores = HashMap<usize, BTreeMap<u64, i64>>;

impl Resume {
    /// Opens the file, or returns `None` without `save`. It is an error if the file was saved with other
    /// settings.
    #[doc(hidden)]
    pub fn open(&self, settings: &Settings) -> Result<Option<SavedScores>> {
        let Some(path) = &self.save else { return Ok(None) };
        let (mut log, lines) = Log::open_list(path, "scores")?;
        let saved = lines.iter().find(|line| matches!(line, SavedLine::Heading { .. }));
        let seed = match (settings.seed, saved) {
            (None, Some(&SavedLine::Heading { seed, .. })) => seed,
            _ => settings.seed_or_fresh(),
        };
        let (rounds, rules, noise) = (settings.match_length(), settings.rules.to_string(), settings.noise);
        let heading = SavedLine::Heading { seed, rounds, rules, noise, limits: settings.bot_limits() };
        let [now, before] = [&heading, saved.unwrap_or(&heading)].map(|line| serde_json::json!(line));
        if let Some(key) =
            ["seed", "rules", "rounds", "noise", "limits"].into_iter().find(|key| now[key] != before[key])
        {
            let what = if key == "limits" {
                "other limits on bots".into()
            } else {
                format!("`{key}` {}, not {}", before[key], now[key])
            };
            let message = format!("it was played with {what}. Run it as before, or save to another file");
            return Err(Error::input(message).about(key).at(path.display()));
        }
        if saved.is_none() {
            log.append(&log::line(&heading))?;
        }
        Ok(Some(SavedScores {
            seed,
            path: path.clone(),
            replays_changed: self.replay_changed,
            log: Mutex::new(log),
            lines,
        }))
    }
}

impl SavedScores {
    /// The saved scores that `plan` can reuse. `backends` are those of its players. It is an error if a
    /// player has changed, unless `replay_changed` is set.
    pub fn of(&self, plan: &Plan, backends: &[&dyn Backend], run: &RunContext) -> Result<PairScores> {
        let count = plan.subjects.as_ref().map_or(0, |subjects| subjects.count);
        let places = HashMap::<_, _>::from_iter(
            plan.players.iter().enumerate().map(|(place, one)| ((place < count, &one.name), place)),
        );
        let mut verdicts = HashMap::new();
        let mut is_same = |place: usize, saved: &'_ ScoredPlayer| {
            *verdicts.entry((place, saved.clone())).or_insert_with(|| {
                let is_as_it_was = |(name, version): (&String, &String)| {
                    backends[place].version_of(name, run).is_none_or(|now| now == *version)
                };
                plan.players[place].is_known_as(&saved.fingerprint) && saved.uses.iter().all(is_as_it_was)
            })
        };
        // A player has changed if the latest line that mentions it was saved with another version of that
        // player.
        let (mut known, mut has_changed) = (PairScores::new(), BTreeMap::new());
        for line in &self.lines {
            let SavedLine::Scores { label, players, from, scores } = line else { continue };
            let pair = [0, 1].map(|side| places.get(&(side == 0, &players[side].name)).copied());
            let ([Some(i), Some(j)], true) = (pair, *label == label_of(plan)) else { continue };
            let are_same = [is_same(i, &players[0]), is_same(j, &players[1])];
            has_changed.extend([(i, !are_same[0]), (j, !are_same[1])]);
            if are_same == [true; 2] && scores.iter().all(|score| score.unsigned_abs() <= plan.rounds) {
                known
                    .entry(plan.pair_number([i, j]))
                    .or_default()
                    .extend((*from..=u64::MAX).zip(scores.iter().copied()));
            }
        }
        if let Some((&place, _)) = has_changed.iter().find(|entry| *entry.1) {
            self.accept_change(&plan.players[place].name, run)?;
        }
        let total = known.values().map(|scores| scores.len() as u64).sum();
        if total > 0 {
            run.settings.note(&format!(
                "{} has {} that need not be played again",
                self.path.display(),
                counted(total, "match")
            ));
        }
        Ok(known)
    }

    fn accept_change(&self, player: &str, run: &RunContext) -> Result<()> {
        if !self.replays_changed {
            let message = format!(
                "the player {} has changed. Save to another file, or add `replay_changed` to play that player's matches again",
                excerpt(player)
            );
            return Err(Error::input(message).about("replay_changed").at(self.path.display()));
        }
        // A run that has two stages needs only one copy.
        let copied = run.shared::<std::sync::OnceLock<Result<KeptCopy>>>();
        copied.get_or_init(|| self.keep_copy(run)).as_ref().map(drop).map_err(Error::clone)
    }

    fn keep_copy(&self, run: &RunContext) -> Result<KeptCopy> {
        let copy = self.log.lock().back_up()?;
        run.settings.note(&format!("kept the earlier file as {}", copy.display()));
        Ok(KeptCopy)
    }

    pub fn add(
        &self,
        plan: &Plan,
        pair: [usize; 2],
        backends: &[&dyn Backend],
        batch: &Batch,
        run: &RunContext,
    ) -> Result<()> {
        if !batch.forfeits.is_empty() {
            return Ok(());
        }
        let player = |place: usize| {
            let (name, fingerprint) =
                (plan.players[place].name.clone(), plan.players[place].fingerprint.clone());
            backends[place].dependencies(run).map(|uses| ScoredPlayer { name, fingerprint, uses })
        };
        let (label, players) = (label_of(plan).into(), [player(pair[0])?, player(pair[1])?]);
        self.log.lock().append(&log::line(&SavedLine::Scores {
            label,
            players,
            from: batch.matches.start,
            scores: batch.scores.clone(),
        }))
    }
}

struct KeptCopy;

fn label_of(plan: &Plan) -> &str {
    plan.subjects.as_ref().and_then(|subjects| subjects.label.as_deref()).unwrap_or_default()
}

/// The runs of consecutive matches that `scores` has among `wanted`.
pub fn batches_among(scores: &BTreeMap<u64, i64>, wanted: Range<u64>) -> Vec<Batch> {
    let found = Vec::from_iter(scores.range(wanted));
    let batch = |run: &[(&u64, &i64)]| Batch {
        scores: run.iter().map(|one| *one.1).collect(),
        ..Batch::empty(*run[0].0..run[0].0 + run.len() as u64)
    };
    found.chunk_by(|a, b| a.0 + 1 == *b.0).map(batch).collect()
}
