//! Shows recorded matches to the champion again. That takes milliseconds, but the opponent cannot react.

use std::collections::BTreeSet;
use std::sync::Arc;

use rps_lab::{Move, Strategy};

use crate::parallel;
use crate::recording::Recording;
use crate::strategies::champion::Champion;
use crate::strategies::champion::complex::Complex;
use crate::strategies::champion::lanes::Lanes;
use crate::strategies::champion::weights::Weights;

/// Gives `visit` the champion and the opponent's next move, before each round but the first.
pub fn replay(
    weights: &Arc<Weights>,
    recording: &Recording,
    mut visit: impl FnMut(&Champion, Move),
) -> Champion {
    let mut champion = Champion::new(weights.clone());
    for pair in recording.rounds.windows(2) {
        champion.observe(pair[0]);
        visit(&champion, pair[1].theirs);
    }
    champion
}

/// Whether the models are resting, so that the forecast is not theirs.
pub fn is_resting(champion: &Champion) -> bool {
    champion.unlearnt.is_some()
}

/// For one match: the nats by which the forecasts beat a blind guess, and the points of the best replies to them.
pub fn measure(weights: &Arc<Weights>, recording: &Recording) -> [f64; 2] {
    let mut sums = [0.0; 2];
    replay(weights, recording, |champion, theirs| {
        let expected = champion.forecast.expected;
        let payoff = |own: &Move| own.payoff(expected.probabilities());
        let reply =
            Move::ALL.into_iter().max_by(|a, b| payoff(a).total_cmp(&payoff(b))).unwrap_or(Move::Rock);
        sums[0] += f64::from(expected.likelihood(Complex::of(theirs))).ln();
        sums[1] += reply.against(theirs).score() as f64;
    });
    sums
}

pub fn report(label: &str, weights: &Weights, recordings: &[Recording]) {
    println!("  Replayed {label}, in nats and points a match:");
    for family in BTreeSet::from_iter(recordings.iter().map(|one| &one.family)) {
        let [nats, points] = means(weights, recordings.iter().filter(|one| one.family == *family));
        println!("    {family:24} {nats:7.1} {points:+7.1}");
    }
}

/// The means of [`measure`] over all the matches.
pub fn means<'a>(weights: &Weights, recordings: impl IntoIterator<Item = &'a Recording>) -> [f64; 2] {
    let weights = Arc::new(weights.clone());
    let all = parallel::map(&Vec::from_iter(recordings), |one| measure(&weights, one));
    [0, 1].map(|figure| all.iter().map(|one| one[figure]).sum::<f64>() / all.len() as f64)
}

pub fn without_network(weights: &Weights) -> Weights {
    let mut plain = weights.clone();
    plain.layers.iter_mut().for_each(|layer| layer.fill(Lanes::default()));
    plain
}

/// Prints what is lost without each part. The network was trained with every part, so the others are judged without it.
pub fn ablation(weights: &Weights, recordings: &[Recording]) {
    const MODELS: [&str; 8] = ["pool", "wide", "stack", "matching", "uniform", "sum 1", "sum 2", "sum 3"];
    const KINDS: [&str; 6] = ["history", "switcher", "shares", "commonest", "rarest", "brief"];
    let (means, plain) = (|weights: &Weights| means(weights, recordings), without_network(weights));
    let of_plain = means(&plain);
    let show = |part: &str, with: [f64; 2], without: [f64; 2]| {
        println!("    {part:12} {:6.2} nats {:+6.2} points", with[0] - without[0], with[1] - without[1]);
    };
    show("network", means(weights), of_plain);
    for (model, name) in MODELS.into_iter().enumerate() {
        let mut without = plain.clone();
        without.rates.trust[model] = 0.0;
        show(name, of_plain, means(&without));
    }
    let ends = Champion::new(plain.clone().into()).mixer.pool.ends;
    for ((start, end), name) in [0].into_iter().chain(ends).zip(ends).zip(KINDS) {
        let mut without = plain.clone();
        without.priors[start..end].fill(Lanes::default());
        show(name, of_plain, means(&without));
    }
}
