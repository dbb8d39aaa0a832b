//! Fits each guess's prior by expectation and maximisation, and keeps the rows of guesses that matter.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::parallel;
use crate::recording::Recording;
use crate::replay::{is_resting, replay};
use crate::strategies::champion::lanes::{Lanes, WIDTH};
use crate::strategies::champion::sizes;
use crate::strategies::champion::weights::Weights;

/// The rows that are left after each step. Dropping them by degrees lets one of two alike rows take over.
const KEPT: [usize; 4] = [160, 110, 80, 64];
/// The part of the prior that is spread evenly, for opponents unlike any that were recorded.
const EVEN_PART: f32 = 0.15;

pub fn fit(start: &Weights, recordings: &[Recording]) -> Weights {
    let mut weights = start.clone();
    for kept in KEPT {
        let shared = Arc::new(weights.clone());
        let mut by_family = BTreeMap::<&str, Vec<Lanes>>::new();
        let (mut changes, mut total) = (vec![[0.0; 3]; weights.intercepts.len()], f32::MIN_POSITIVE);
        for (recording, (posterior, intercepts)) in
            recordings.iter().zip(parallel::map(recordings, |one| examine(&shared, one)))
        {
            let use_of_switcher = posterior[sizes::PLAIN_ROWS..sizes::HISTORY_ROWS]
                .iter()
                .map(|row| row.sum())
                .sum::<f32>()
                .powi(2);
            let learnt = intercepts.as_flattened().iter().zip(weights.intercepts.as_flattened());
            changes
                .as_flattened_mut()
                .iter_mut()
                .zip(learnt)
                .for_each(|(sum, (end, start))| *sum += use_of_switcher * (end - start));
            total += use_of_switcher;
            add(
                by_family.entry(&recording.family).or_insert_with(|| vec![Lanes::default(); posterior.len()]),
                &posterior,
            );
        }
        // The switcher starts nearer to where it has ended, in the matches in which it was right (Nichol et al., 2018).
        weights
            .intercepts
            .as_flattened_mut()
            .iter_mut()
            .zip(changes.as_flattened())
            .for_each(|(start, sum)| *start += sum / total);
        // Square roots favour a row that several families use over one that a single family uses a lot.
        let worth = |guess: usize| {
            by_family.values().map(|sums| sums[sizes::HISTORY_ROWS + guess].sum().sqrt()).sum::<f32>()
        };
        let mut best = Vec::from_iter(0..weights.guesses.len());
        best.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
        best.truncate(kept);
        best.sort_unstable();

        let mut sums = vec![Lanes::default(); weights.priors.len()];
        by_family.values().for_each(|family| add(&mut sums, family));
        let rows = Vec::from_iter(
            (0..sizes::HISTORY_ROWS)
                .chain(best.iter().map(|guess| sizes::HISTORY_ROWS + guess))
                .map(|row| sums[row]),
        );
        let (total, even) =
            (rows.iter().map(|row| row.sum()).sum::<f32>(), EVEN_PART / (rows.len() * WIDTH) as f32);
        weights.priors = rows.into_iter().map(|row| row * ((1.0 - EVEN_PART) / total) + even).collect();
        weights.guesses = best.into_iter().map(|guess| weights.guesses[guess]).collect();
    }
    weights
}

/// Each guess's share of the pool's weight, averaged over the rounds in which the models work; and the switcher's last intercepts.
fn examine(weights: &Arc<Weights>, recording: &Recording) -> (Vec<Lanes>, Vec<[f32; 3]>) {
    let (mut sums, mut rounds) = (vec![Lanes::default(); weights.priors.len()], 0.0f32);
    let champion = replay(weights, recording, |champion, _| {
        if !is_resting(champion) {
            let pool = &champion.mixer.pool;
            for (sum, expert) in sums.iter_mut().zip(&pool.experts) {
                *sum = *sum + (expert.weights[0] + expert.weights[1]) * pool.total_weight.recip();
            }
            rounds += 1.0;
        }
    });
    let intercepts = champion
        .history
        .switcher
        .alternatives
        .iter()
        .map(|ways| ways.map(|way| way.intercept.sum() / WIDTH as f32));
    (sums.into_iter().map(|sum| sum / rounds.max(1.0)).collect(), intercepts.collect())
}

fn add(sums: &mut [Lanes], more: &[Lanes]) {
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum = *sum + more);
}
