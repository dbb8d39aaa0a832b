//! Scores against opponents that throw at random, and what each change to a controller would roughly gain.
//!
//! A match of N rounds is taken as one that ends with chance 1/N after each round. Its value is then one system of
//! linear equations. That is close enough to steer a search, whose results are scored exactly afterwards.

use super::controller::{Controller, Node};
use super::paths::SCORES;
use crate::machine::Machine;
use crate::noise;

/// The policy gradient. For a node, a throw, the opponent's throw and a next node, it has the expected visits to the
/// first node times the value of going on in that way.
#[derive(Clone)]
pub struct Gradient {
    values: Vec<f64>,
    /// By the move that is meant: the chance that each move is thrown.
    slips: [[f64; 3]; 3],
}

impl Gradient {
    pub fn new(size: usize, noise: f64) -> Self {
        let slips =
            [0, 1, 2].map(|meant| noise::spread([0, 1, 2].map(|thrown| f64::from(thrown == meant)), noise));
        Self { values: vec![0.0; 9 * size * size], slips }
    }

    /// By the next node.
    pub fn onward(&self, size: usize, node: usize, own: usize, theirs: usize) -> &[f64] {
        &self.values[(9 * node + 3 * own + theirs) * size..][..size]
    }

    /// The difference between two values of this is the first-order gain of replacing one `node` by the other.
    pub fn worth(&self, controller: &Controller, place: usize, node: &Node) -> f64 {
        let mut sum = 0.0;
        for (own, &chance) in
            self.slips[usize::from(node.throw)].iter().enumerate().filter(|slip| *slip.1 > 0.0)
        {
            for theirs in 0..3 {
                let next = usize::from(node.next[controller.slot(own, theirs)]);
                sum += chance * self.onward(controller.size, place, own, theirs)[next];
            }
        }
        sum
    }
}

/// Room for solving the equations, which is kept from one system to the next.
#[derive(Default)]
pub struct Solver {
    matrix: Vec<f64>,
    values: Vec<f64>,
    visits: Vec<f64>,
    /// The multiplications so far, roughly.
    pub work: u64,
}

impl Solver {
    /// The sum of the scores against `opponents`, which have their slips already. It also sets `gradient`.
    pub fn score(
        &mut self,
        controller: &Controller,
        opponents: &[Machine],
        rounds: u64,
        gradient: &mut Gradient,
    ) -> f64 {
        let (discount, size) = (1.0 - 1.0 / rounds as f64, controller.size);
        let mut total = 0.0;
        gradient.values.fill(0.0);
        for states in opponents.iter().map(Machine::states) {
            // A pair of the opponent's state and a node is numbered state × size + node.
            let count = states.len() * size;
            for (room, length) in [(&mut self.matrix, count * count), (&mut self.values, count)] {
                room.clear();
                room.resize(length, 0.0);
            }
            for (pair, row) in self.matrix.chunks_exact_mut(count).enumerate() {
                let (state, node) = (&states[pair / size], &controller.nodes[pair % size]);
                row[pair] = 1.0;
                for (own, &p) in
                    gradient.slips[usize::from(node.throw)].iter().enumerate().filter(|slip| *slip.1 > 0.0)
                {
                    for (theirs, q) in state.play.probabilities().into_iter().enumerate() {
                        let next = usize::from(node.next[controller.slot(own, theirs)]);
                        row[usize::from(state.next[3 * theirs + own]) * size + next] -= discount * p * q;
                        self.values[pair] += p * q * f64::from(SCORES[own][theirs]);
                    }
                }
            }
            self.solve(count);
            total += self.values[0];
            for (pair, &visits) in self.visits.iter().enumerate().filter(|pair| *pair.1 > 0.0) {
                let state = &states[pair / size];
                let rows = gradient.values[9 * size * (pair % size)..].chunks_exact_mut(size);
                for (round, row) in rows.take(9).enumerate() {
                    let (own, theirs) = (round / 3, round % 3);
                    let weight = visits * state.play.probabilities()[theirs];
                    let later = &self.values[usize::from(state.next[3 * theirs + own]) * size..][..size];
                    for (sum, later) in row.iter_mut().zip(later) {
                        *sum += weight * (f64::from(SCORES[own][theirs]) + discount * later);
                    }
                }
            }
            self.work += (count * (4 * count + 9 * size + 100)) as u64;
        }
        total
    }

    /// Turns the rewards in `values` into each pair's value, and finds the expected `visits` to each from pair 0.
    ///
    /// It is an LU decomposition. The matrix is diagonally dominant, so it needs no pivoting.
    fn solve(&mut self, count: usize) {
        let Self { matrix, values, visits, work } = self;
        for column in 0..count {
            let (upper, lower) = matrix.split_at_mut((column + 1) * count);
            let (pivot, rest) =
                (upper[column * count + column].recip(), &upper[column * count + column + 1..]);
            for (place, row) in
                (column + 1..).zip(lower.chunks_exact_mut(count)).filter(|row| row.1[column] != 0.0)
            {
                let factor = row[column] * pivot;
                row[column] = factor;
                row[column + 1..].iter_mut().zip(rest).for_each(|(cell, above)| *cell -= factor * above);
                values[place] -= factor * values[column];
                *work += rest.len() as u64 + 10;
            }
        }
        let rows = || matrix.chunks_exact(count).enumerate();
        for (pair, row) in rows().rev() {
            let later: f64 =
                row[pair + 1..].iter().zip(&values[pair + 1..]).map(|(cell, value)| cell * value).sum();
            values[pair] = (values[pair] - later) / row[pair];
        }
        // The visits solve the transposed system.
        visits.clear();
        visits.extend((0..count).map(|pair| f64::from(pair == 0)));
        for (pair, row) in rows() {
            visits[pair] /= row[pair];
            let known = visits[pair];
            visits[pair + 1..]
                .iter_mut()
                .zip(&row[pair + 1..])
                .for_each(|(other, cell)| *other -= known * cell);
        }
        for (pair, row) in rows().rev() {
            let known = visits[pair];
            visits[..pair].iter_mut().zip(row).for_each(|(other, cell)| *other -= known * cell);
        }
    }
}
