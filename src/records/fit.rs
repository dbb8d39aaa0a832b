//! Which of some strategies do these people follow?
//!
//! The model is that of Dal Bó and Fréchette (2011), as Dvorak's R package stratEst estimates it.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::likelihood::Chances;
use super::mixture::{LEAST_TREMBLE, Mixture, ModelParameter};
use super::record::Record;
use crate::analysis::Named;
use crate::error::{Error, Result};
use crate::left_out::LeftOut;
use crate::settings::Settings;
use crate::text::excerpt;

/// Two candidates are alike if, over all players together, the data favour neither by more than this log-likelihood.
const ALIKE: f64 = 0.5;

/// What [`fit`](crate::fit) finds. Each player in each game follows one candidate, and all share one tremble.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// By the candidate's name.
    pub shares: BTreeMap<String, Share>,
    /// The chance that a move is replaced by one of the other two.
    pub tremble: f64,
    /// The 95% interval of `tremble`.
    pub tremble_ci95: [f64; 2],
    /// Of all the moves, in natural logarithms.
    pub log_likelihood: f64,
    /// The pairs of candidates that these games cannot tell apart. Only the sum of their shares means anything.
    pub indistinguishable: Vec<[String; 2]>,
    /// The moves made, in all.
    pub moves: u64,
    /// The moves missed, and the rounds absent, in all.
    pub missed: u64,
    /// Each player in each game.
    pub players: Vec<Posterior>,
    /// The files in a folder of candidates that are none.
    pub left_out: Vec<LeftOut>,
    /// The release of rps-lab that made the result.
    pub version: &'static str,
}

/// The share of the players that follow one candidate.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// From 0 to 1.
    pub share: f64,
    /// Its 95% interval, by the profile likelihood.
    pub ci95: [f64; 2],
}

/// Which candidate one player follows.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Posterior {
    /// The game's name.
    pub game: String,
    /// The player's name.
    pub player: String,
    /// Each candidate's chance, by its name.
    pub posterior: BTreeMap<String, f64>,
}

impl Fit {
    pub(crate) fn of(records: &[Record], candidates: &[Named], settings: &Settings) -> Result<Self> {
        if records.iter().all(|record| record.rounds() == 0) {
            return Err(Error::input("there are no moves to fit"));
        }
        let mut names = HashSet::new();
        let is_named =
            |record: &&Record| !["", "player", "player 1", "player 2"].contains(&record.player.as_str());
        if let Some(again) = records.iter().filter(is_named).find(|record| !names.insert(&record.player)) {
            settings.warn(&format!(
                "the name `{}` is in more than one game, and each game's player counts as another person. If they are \
                 the same people, the intervals are too narrow",
                excerpt(&again.player)
            ));
        }
        let chances = settings.in_parallel(records, |record| {
            Ok(Vec::from_iter(candidates.iter().map(|candidate| Chances::of(&record.throws, candidate.1))))
        })?;
        let mixture = Mixture::new(&chances, &settings.cancel);
        let best = mixture.maximise()?;
        let parameters =
            Vec::from_iter((0..candidates.len()).map(ModelParameter::Share).chain([ModelParameter::Tremble]));
        let progress = settings.progress(parameters.len() as u64);
        let intervals = settings.in_parallel(&parameters, |&parameter| {
            mixture.interval(&best, parameter).inspect(|_| progress.advance(1))
        })?;

        let names = || candidates.iter().map(|candidate| candidate.0.to_owned());
        let shares = best.shares.iter().zip(&intervals).map(|(&share, &ci95)| Share { share, ci95 });
        let mut players = Vec::new();
        mixture.posteriors(&best, |place, weights| {
            let (game, player) = (records[place].game.clone(), records[place].player.clone());
            players.push(Posterior {
                game,
                player,
                posterior: names().zip(weights.iter().copied()).collect(),
            });
        });
        let are_alike = |&[a, b]: &[usize; 2]| {
            let gap = |player: &Vec<Chances>| {
                player[a].log_likelihood(best.tremble) - player[b].log_likelihood(best.tremble)
            };
            chances.iter().map(|player| gap(player).abs()).sum::<f64>() < ALIKE
        };
        let pairs = (0..candidates.len()).flat_map(|a| (a + 1..candidates.len()).map(move |b| [a, b]));
        Ok(Self {
            shares: names().zip(shares).collect(),
            tremble: if best.tremble > 2.0 * LEAST_TREMBLE { best.tremble } else { 0.0 },
            tremble_ci95: intervals[candidates.len()],
            log_likelihood: best.log_likelihood,
            indistinguishable: pairs
                .filter(are_alike)
                .map(|pair| pair.map(|one| candidates[one].0.into()))
                .collect(),
            moves: records.iter().map(Record::rounds).sum(),
            missed: records.iter().map(|record| record.missed() + record.absent()).sum(),
            players,
            left_out: Vec::new(),
            version: crate::conditions::VERSION,
        })
    }
}
