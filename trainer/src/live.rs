//! What only real matches can judge, since the opponent reacts: how boldly to play, and the final scores.

use std::sync::Arc;

use rps_lab::Player;

use crate::Result;
use crate::opponents::Family;
use crate::recording::{champion, play};
use crate::strategies::champion::weights::Weights;

/// Tries each of the choice's numbers four times larger and smaller, and keeps what scores best over all the matches.
pub fn fit_choice(start: &Weights, families: &[Family]) -> Result<Weights> {
    let total = |weights: &Weights| {
        let player = champion(&Arc::new(weights.clone()));
        families
            .iter()
            .flat_map(|family| play(&player, family, 1))
            .flatten()
            .map(|one| one.score())
            .sum::<f64>()
    };
    let mut best = (total(start), start.clone());
    for (place, factor) in (0..start.rates.choice.len()).flat_map(|place| [(place, 4.0), (place, 0.25)]) {
        let mut weights = best.1.clone();
        weights.rates.choice[place] = start.rates.choice[place] * factor;
        let score = total(&weights);
        println!("  {:?}: {:+.0} points in all", weights.rates.choice, score - best.0);
        if score > best.0 {
            best = (score, weights);
        }
    }
    Ok(best.1)
}

/// Prints both champions' mean scores against each family, on the same seeds.
pub fn report(weights: &Arc<Weights>, families: &[Family]) -> Result<()> {
    let players = [champion(weights), Player::parse("champion")?];
    for family in families {
        let [new, old] = players.each_ref().map(|player| play(player, family, 1));
        let pairs = Vec::from_iter(
            new.iter()
                .zip(&old)
                .filter_map(|pair| Some([pair.0.as_ref().ok()?.score(), pair.1.as_ref().ok()?.score()])),
        );
        let count = pairs.len() as f64;
        let [new, old] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
        let variance =
            pairs.iter().map(|pair| (pair[0] - pair[1] - new + old).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = 1.96 * (variance / count).sqrt();
        println!(
            "    {:24} new {new:+7.1}, built in {old:+7.1}: a gain of {:+.1} ± {margin:.1}",
            family.name,
            new - old
        );
    }
    Ok(())
}
