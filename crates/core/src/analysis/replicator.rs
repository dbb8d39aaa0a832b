//! Replicator dynamics (Taylor and Jonker, 1978): each strategy's share of the population grows at a rate
//! equal to its payoff minus the average payoff.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::rng::Stream;

/// In one step of the integration, the gap between the logarithms of two shares changes by at most this much.
const LONGEST_STRIDE: f64 = 0.25;

/// The number of integration steps in one generation, which is one unit of time.
pub fn steps_a_generation(payoffs: &[Vec<f64>]) -> u64 {
    let spread = |column: usize| {
        let payoffs = || payoffs.iter().map(|row| row[column]);
        payoffs().fold(f64::MIN, f64::max) - payoffs().fold(f64::MAX, f64::min)
    };
    ((0..payoffs.len()).map(spread).fold(0.0, f64::max) / LONGEST_STRIDE).ceil().max(1.0) as u64
}

/// The shares at the start and after each generation.
///
/// The classical Runge-Kutta method is applied to the logarithms of the shares. So no share can turn
/// negative, and a share that becomes very small can still recover.
pub fn replicator(
    payoffs: &[Vec<f64>],
    start: &[f64],
    generations: u64,
    cancel: &Cancel,
) -> Result<Vec<Vec<f64>>> {
    let fitness = |logs: &[f64]| -> Vec<f64> {
        let shares = softmax(logs);
        payoffs
            .iter()
            .map(|row| row.iter().zip(&shares).map(|(payoff, share)| payoff * share).sum())
            .collect()
    };
    let moved = |logs: &[f64], rates: &[f64], time: f64| -> Vec<f64> {
        logs.iter().zip(rates).map(|(log, rate)| log + rate * time).collect()
    };
    let steps = steps_a_generation(payoffs);
    let time = 1.0 / steps as f64;
    let mut logs: Vec<f64> = start.iter().map(|&share| libm::log(share)).collect();
    let mut trajectory = vec![start.to_vec()];
    for _ in 0..generations {
        for _ in 0..steps {
            cancel.check()?;
            let first = fitness(&logs);
            let second = fitness(&moved(&logs, &first, time / 2.0));
            let third = fitness(&moved(&logs, &second, time / 2.0));
            let fourth = fitness(&moved(&logs, &third, time));
            for (i, log) in logs.iter_mut().enumerate() {
                *log += time * (first[i] + 2.0 * (second[i] + third[i]) + fourth[i]) / 6.0;
            }
        }
        trajectory.push(softmax(&logs));
    }
    Ok(trajectory)
}

fn softmax(logs: &[f64]) -> Vec<f64> {
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    // Smaller shares would be subnormal numbers, which are slow.
    let weights: Vec<f64> =
        logs.iter().map(|log| if log - top > -600.0 { libm::exp(log - top) } else { 0.0 }).collect();
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// If sampling error moves no final share by more than this, the outcome counts as known.
pub const HARMLESS_SHIFT: f64 = 0.05;

/// The most that a final share of `trajectory` moves, in a few tries, when each pair's lead goes to one end of
/// its margin of error. `margins` has that margin for each pair, and 0 where the payoffs are exact.
pub fn largest_shift(
    payoffs: &[Vec<f64>],
    margins: &[Vec<f64>],
    trajectory: &[Vec<f64>],
    cancel: &Cancel,
) -> Result<f64> {
    /// Each try costs as much as the run itself, so a run of more pairs times generations gets only two.
    const QUICK_RUN: usize = 2_000_000;
    let (count, generations) = (payoffs.len(), trajectory.len() - 1);
    let tries = if count * count * generations <= QUICK_RUN { 20 } else { 2 };
    let (mut rng, mut most) = (Stream::new(0), 0.0);
    for _ in 0..tries {
        let mut moved = payoffs.to_vec();
        for (i, j) in (0..count).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let error = margins[i][j].copysign(rng.unit() - 0.5);
            moved[i][j] += error;
            moved[j][i] -= error;
        }
        let other = replicator(&moved, &trajectory[0], generations as u64, cancel)?;
        let shifts =
            other[generations].iter().zip(&trajectory[generations]).map(|(new, old)| (new - old).abs());
        most = shifts.fold(most, f64::max);
    }
    Ok(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circle([win, loss]: [f64; 2]) -> Vec<f64> {
        let payoffs = [vec![0.0, loss, win], vec![win, 0.0, loss], vec![loss, win, 0.0]];
        let trajectory = replicator(&payoffs, &[0.7, 0.25, 0.05], 1_000, &Cancel::new()).unwrap();
        trajectory.iter().map(|shares| shares.iter().product()).collect()
    }

    #[test]
    fn a_steady_edge_gives_the_logistic_curve() {
        let found = replicator(&[vec![0.0, 0.02], vec![-0.02, 0.0]], &[0.5; 2], 100, &Cancel::new()).unwrap();
        assert!((found[100][0] - 1.0 / (1.0 + (-2.0f64).exp())).abs() < 1e-9);
    }

    #[test]
    fn rock_paper_and_scissors_keep_the_product_of_their_shares() {
        for stake in [0.1, 1.0, 5.0] {
            let products = circle([stake, -stake]);
            assert!(products.iter().all(|product| (product / products[0] - 1.0).abs() < 1e-4), "{stake}");
        }
    }

    #[test]
    fn they_spiral_inward_if_a_win_outweighs_a_loss_and_outward_if_not() {
        assert!((circle([2.0, -1.0])[1_000] - 1.0 / 27.0).abs() < 1e-12);
        assert!(circle([1.0, -2.0])[..30].is_sorted_by(|earlier, later| earlier > later));
    }

    #[test]
    fn a_player_that_is_absent_stays_so() {
        let found =
            replicator(&[vec![0.0, 1.0], vec![-1.0, 0.0]], &[0.0, 1.0], 2_000, &Cancel::new()).unwrap();
        assert_eq!(found[2_000], [0.0, 1.0]);
    }
}
