//! The Moran process with pairwise comparison (Traulsen, Nowak and Pacheco, 2006).
//!
//! In each step, one individual is compared with another, and copies it with the probability 1 / (1 + exp(-B
//! × difference in fitness)). This is the Fermi function, and B is the strength of selection. An individual's
//! fitness is its mean payoff against the other N - 1 individuals.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::rng::Stream;

/// If a term's logarithm is this far below the largest term's, it cannot change a sum of a million terms.
const NEGLIGIBLE: f64 = -55.0;

pub struct Moran<'a> {
    pub payoffs: &'a [Vec<f64>],
    pub population: u64,
    pub selection: f64,
    /// The probability that the individual switches to a random strategy instead of copying another.
    pub mutation: f64,
}

impl Moran<'_> {
    /// The strategies' shares at the start and after each generation of N steps. Without mutation, the
    /// trajectory ends once only one strategy is left.
    pub fn trajectory(
        &self,
        mut counts: Vec<u64>,
        generations: u64,
        rng: &mut Stream,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<f64>>> {
        let shares =
            |counts: &[u64]| counts.iter().map(|&count| count as f64 / self.population as f64).collect();
        let of_kind = |(kind, &count): (usize, &u64)| std::iter::repeat_n(kind as u16, count as usize);
        let mut kinds: Vec<u16> = counts.iter().enumerate().flat_map(of_kind).collect();
        let mut trajectory = vec![shares(&counts)];
        for _ in 0..generations {
            cancel.check()?;
            if self.mutation == 0.0 && counts.contains(&self.population) {
                break;
            }
            for _ in 0..self.population {
                self.step(&mut kinds, &mut counts, rng);
            }
            trajectory.push(shares(&counts));
        }
        Ok(trajectory)
    }

    fn step(&self, kinds: &mut [u16], counts: &mut [u64], rng: &mut Stream) {
        let below = |rng: &mut Stream, bound: usize| (rng.unit() * bound as f64) as usize;
        let learner = below(rng, kinds.len());
        let old = usize::from(kinds[learner]);
        let new = if self.mutation > 0.0 && rng.unit() < self.mutation {
            below(rng, counts.len())
        } else {
            let other = below(rng, kinds.len() - 1);
            let model = usize::from(kinds[other + usize::from(other >= learner)]);
            if model == old {
                return;
            }
            let difference = self.fitness(model, counts) - self.fitness(old, counts);
            if rng.unit() * (1.0 + libm::exp(-self.selection * difference)) < 1.0 { model } else { old }
        };
        kinds[learner] = new as u16;
        counts[old] -= 1;
        counts[new] += 1;
    }

    fn fitness(&self, kind: usize, counts: &[u64]) -> f64 {
        let row = &self.payoffs[kind];
        let against_all: f64 = row.iter().zip(counts).map(|(payoff, &count)| payoff * count as f64).sum();
        (against_all - row[kind]) / (self.population - 1) as f64
    }

    /// The chance that one `invader` takes over a population of `resident`, without mutation.
    ///
    /// It is 1 / Σ exp(-B × S(k)) over k < N, where S(k) sums the invaders' lead in fitness while they number
    /// 1 to k. The largest term is taken out of the sum, so nothing overflows.
    pub fn fixation(&self, invader: usize, resident: usize) -> f64 {
        let [[a, b], [c, d]] =
            [invader, resident].map(|own| [invader, resident].map(|other| self.payoffs[own][other]));
        let others = (self.population - 1) as f64;
        // With m invaders their lead is `lead_of_one` + (m - 1) × `growth`.
        let (lead_of_one, growth) = (b - d + (d - c) / others, ((a - c) - (b - d)) / others);
        let exponents = || {
            let rounds = (0..self.population).map(|k| k as f64);
            rounds.map(|k| -self.selection * k * (lead_of_one + (k - 1.0) / 2.0 * growth))
        };
        let top = exponents().fold(0.0, f64::max);
        let sum: f64 =
            exponents().map(|exponent| exponent - top).filter(|&rest| rest > NEGLIGIBLE).map(libm::exp).sum();
        libm::exp(-top) / sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moran(payoffs: &[Vec<f64>], population: u64, selection: f64) -> Moran<'_> {
        Moran { payoffs, population, selection, mutation: 0.0 }
    }

    #[test]
    fn without_selection_one_in_n_takes_over() {
        assert_eq!(moran(&[vec![3.0, 0.0], vec![5.0, 1.0]], 40, 0.0).fixation(0, 1), 1.0 / 40.0);
    }

    #[test]
    fn a_steady_lead_gives_the_geometric_sum_at_any_size_and_strength() {
        let payoffs = [vec![0.0, 1.0], vec![-1.0, 0.0]];
        for (population, selection) in [(2, 1.0), (10, 0.3), (1_000_000, 1e-4), (1_000_000, 1e6)] {
            // In a zero-sum game the lead is N / (N - 1), however many there are of each.
            let step = selection * population as f64 / (population - 1) as f64;
            let expected = (-step).exp_m1() / (-step * population as f64).exp_m1();
            let [up, down] =
                [[0, 1], [1, 0]].map(|[i, j]| moran(&payoffs, population, selection).fixation(i, j));
            assert!((up / expected - 1.0).abs() < 1e-9, "{up} at {population}, {selection}");
            assert!((down - expected * (-step * (population - 1) as f64).exp()).abs() < 1e-12);
        }
    }

    #[test]
    fn trajectories_end_as_often_as_the_exact_chance_says() {
        let (payoffs, mut rng) = ([vec![0.5, 2.0], vec![1.0, -1.0]], Stream::new(1));
        let process = moran(&payoffs, 6, 0.7);
        let wins = (0..20_000).filter(|_| {
            process.trajectory(vec![1, 5], 10_000, &mut rng, &Cancel::new()).unwrap().last().unwrap()[0]
                == 1.0
        });
        // Four standard errors at most.
        assert!((wins.count() as f64 / 20_000.0 - process.fixation(0, 1)).abs() < 0.015);
    }

    #[test]
    fn with_mutation_alone_the_kinds_come_to_be_even() {
        let payoffs = [vec![0.0, 1.0], vec![-1.0, 0.0]];
        let process = Moran { mutation: 1.0, ..moran(&payoffs, 10_000, 1.0) };
        let found = process.trajectory(vec![10_000, 0], 20, &mut Stream::new(1), &Cancel::new()).unwrap();
        assert!((found[20][0] - 0.5).abs() < 0.02);
    }
}
