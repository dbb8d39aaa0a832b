//! Estimates what share of the people in recorded games follows each candidate strategy.
//!
//! The model is that of Dal Bó and Fréchette (2011), as Dvorak's R package stratEst estimates it.

use std::collections::BTreeMap;

use rps_lab_core::analysis::Named;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::settings::Settings;
use rps_lab_core::stats::allowing_for_unseen_people;
use serde::Serialize;

use super::likelihood::{Chances, slope};
use super::mixture::{LEAST_TREMBLE, Mixture, ModelParameter};
use super::people::Person;

/// Two candidates are alike if, over all players together, the data favour neither by more than this log-likelihood.
const ALIKE: f64 = 0.5;

/// What `fit` finds. In the model, each person follows one candidate, and everyone has the same
/// error rate, called the tremble.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// By the candidate's name.
    pub shares: BTreeMap<String, Share>,
    /// The chance that a move is replaced by one of the other two.
    pub tremble: f64,
    /// The 95% interval of `tremble`.
    pub tremble_ci95: [f64; 2],
    /// The natural logarithm of the likelihood of all the moves.
    pub log_likelihood: f64,
    /// Akaike's information criterion. Of two fits to the same moves, the lower is the better.
    pub aic: f64,
    /// The Bayesian information criterion, for a sample whose size is the number of people, as in stratEst.
    pub bic: f64,
    /// The pairs of candidates that these games cannot tell apart. Only the sum of their shares means anything.
    pub indistinguishable: Vec<[String; 2]>,
    /// The total number of moves made.
    pub moves: u64,
    /// The total number of rounds that have no move, or are missing from the record.
    pub missed: u64,
    /// For each person, the posterior probability of each candidate.
    pub players: Vec<Posterior>,
    /// The files in a folder of candidates that could not be used as candidates.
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
    /// Its 95% interval, by the profile likelihood. It also allows for a kind of player whom a small sample missed.
    pub ci95: [f64; 2],
}

/// Which candidate one player follows.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Posterior {
    /// The game's name, or `(all)` for a person with several games.
    pub game: String,
    /// The player's name.
    pub player: String,
    /// The posterior probability of each candidate, by its name.
    pub posterior: BTreeMap<String, f64>,
}

impl Fit {
    #[doc(hidden)]
    pub fn of(people: &[Person], candidates: &[Named], settings: &Settings) -> Result<Self> {
        let totals = people.iter().map(Person::moves_and_gaps);
        let [moves, missed] = totals.fold([0; 2], |sum, one| [sum[0] + one[0], sum[1] + one[1]]);
        if moves == 0 {
            return Err(Error::input("there are no moves to fit"));
        }
        let chances = settings.in_parallel(people, |person| {
            Ok(Vec::from_iter(candidates.iter().map(|candidate| Chances::of(person, candidate.1))))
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
        // The profile likelihood alone is too sure that a candidate whom nobody in the sample follows is rare.
        let possible = if candidates.len() == 1 { [1.0, 1.0] } else { [0.0, 1.0] };
        let shares = best.shares.iter().zip(&intervals).map(|(&share, &interval)| Share {
            share,
            ci95: allowing_for_unseen_people(interval, share, people.len(), possible),
        });
        let mut players = Vec::new();
        mixture.posteriors(&best, |place, weights| {
            let (game, player) = (people[place].game().into(), people[place].name().into());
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
        // The shares add up to 1, and a tremble changes nothing for candidates that throw uniformly.
        let has_tremble = chances.iter().flatten().flat_map(|one| &one.0).any(|one| slope(one.0) != 0.0);
        let free_parameters = (candidates.len() - 1 + usize::from(has_tremble)) as f64;
        Ok(Self {
            shares: names().zip(shares).collect(),
            tremble: if best.tremble > 2.0 * LEAST_TREMBLE { best.tremble } else { 0.0 },
            tremble_ci95: intervals[candidates.len()],
            log_likelihood: best.log_likelihood,
            aic: 2.0 * free_parameters - 2.0 * best.log_likelihood,
            bic: libm::log(people.len() as f64) * free_parameters - 2.0 * best.log_likelihood,
            indistinguishable: pairs
                .filter(are_alike)
                .map(|pair| pair.map(|one| candidates[one].0.into()))
                .collect(),
            moves,
            missed,
            players,
            left_out: Vec::new(),
            version: rps_lab_core::conditions::VERSION,
        })
    }
}
