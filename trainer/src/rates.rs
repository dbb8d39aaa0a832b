//! Fits the models' rates by simultaneous perturbation (Spall, 1992).
//!
//! Each step tries all the rates a little higher or lower at random, and then the opposite, on a few matches.

use std::sync::Arc;

use rps_lab::Stream;

use crate::recording::Recording;
use crate::replay::measure;
use crate::strategies::champion::weights::Weights;
use crate::{below, parallel, scaled};

const STEPS: f64 = 1_200.0;
const MATCHES_A_STEP: usize = 2;
/// These three are in natural logarithms of a rate.
const PERTURBATION: f32 = 0.25;
const FIRST_STEP: f32 = 0.04;
const FURTHEST: f32 = 2.0;

pub fn fit(start: &Weights, recordings: &[Recording], effort: f64) -> Weights {
    let with = |logs: &[f32]| {
        let mut weights = start.clone();
        weights.rates.each().zip(logs).for_each(|(rate, log)| *rate *= log.exp());
        // A replay cannot judge these.
        weights.rates.choice = start.rates.choice;
        weights
    };
    let (rng, steps) = (&mut Stream::new(1), scaled(STEPS, effort));
    let mut logs = vec![0.0; start.rates.clone().each().count()];
    for step in 0..steps {
        let signs = Vec::from_iter(logs.iter().map(|_| [-1.0, 1.0][below(2, rng)]));
        let matches = [(); MATCHES_A_STEP].map(|()| &recordings[below(recordings.len(), rng)]);
        let nats = parallel::map(&[PERTURBATION, -PERTURBATION], |size| {
            let weights =
                Arc::new(with(&Vec::from_iter(logs.iter().zip(&signs).map(|(log, sign)| log + size * sign))));
            matches.iter().map(|one| measure(&weights, one)[0]).sum::<f64>()
        });
        // One odd match must not throw the rates far.
        let slope = ((nats[0] - nats[1]) as f32 / 4.0).clamp(-1.5, 1.5);
        let length = FIRST_STEP * (1.0 - step as f32 / steps as f32);
        logs.iter_mut()
            .zip(signs)
            .for_each(|(log, sign)| *log = (*log + length * slope * sign).clamp(-FURTHEST, FURTHEST));
    }
    with(&logs)
}
