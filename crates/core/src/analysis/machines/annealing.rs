//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) that rejects most changes without scoring them in full.
//!
//! The loss that a change may cause is drawn before the change is scored. Only the paths that use the changed node are
//! followed again, and only until they cannot make up for that loss. The equations for random opponents are solved
//! only if the gradient gives the change a chance.

use std::sync::LazyLock;

use super::MachineSearch;
use super::chains::{Gradient, Solver};
use super::controller::{Controller, Node, below};
use super::paths::{Walker, transitions};
use crate::error::Result;
use crate::rng::Stream;

/// The temperature adapts, so that this share of the harmful changes is accepted at the end, whatever the scores' scale.
const LAST_ACCEPTANCE: f64 = 0.001;
const ADAPTATION: f64 = 0.02;
/// Quantiles of the exponential distribution, since a logarithm would cost as much as a whole step.
static LOSSES: LazyLock<Vec<f64>> =
    LazyLock::new(|| (0..4096).map(|place| -libm::log((f64::from(place) + 0.5) / 4096.0)).collect());

pub struct Annealer<'a> {
    search: &'a MachineSearch<'a>,
    controller: Controller,
    walker: Walker,
    /// By path: the transitions that it uses, and its weight times the points by which it is short of a perfect score.
    used: Vec<u64>,
    shortfalls: Vec<f64>,
    /// The same for the paths that the change on trial has touched, each with its place.
    touched: Vec<(usize, u64, f64)>,
    solver: Solver,
    against_random: f64,
    /// Of the controller, and of the change on trial.
    gradients: [Gradient; 2],
    steps: u64,
}

impl<'a> Annealer<'a> {
    pub fn new(search: &'a MachineSearch, controller: Controller) -> Self {
        let (rounds, mut solver) = (search.settings.match_length(), Solver::default());
        let (mut walker, mut gradient) =
            (Walker::new(&search.paths, rounds), Gradient::new(controller.size, search.settings.noise));
        let walks = search.paths.iter().map(|path| {
            let (score, used) = walker.walk(&controller, path);
            (used, path.weight * (rounds as f64 - f64::from(score)))
        });
        let (used, shortfalls) = walks.unzip();
        let against_random = solver.score(&controller, &search.random, rounds, &mut gradient);
        let gradients = [gradient.clone(), gradient];
        Self {
            search,
            controller,
            walker,
            used,
            shortfalls,
            touched: Vec::new(),
            solver,
            against_random,
            gradients,
            steps: 0,
        }
    }

    /// The best controller that it meets in so much `work`, which is roughly in nanoseconds but the same on any computer.
    pub fn run(mut self, work: u64, first_acceptance: f64, rng: &mut Stream) -> Result<Controller> {
        let (losses, mut temperature) =
            (LOSSES.as_slice(), self.search.settings.match_length() as f64 / 10.0);
        // Scores are counted from the one at the start.
        let (mut score, mut best_score, mut best) = (0.0, 0.0, self.controller);
        loop {
            self.search.settings.cancel.check()?;
            let done =
                self.steps * (25 + self.used.len() as u64 / 2) + 6 * self.walker.clock + self.solver.work / 2;
            if done >= work {
                return Ok(best);
            }
            let acceptance =
                first_acceptance * libm::pow(LAST_ACCEPTANCE / first_acceptance, done as f64 / work as f64);
            for _ in 0..if self.search.random.is_empty() { 512 } else { 8 } {
                let (place, node, changed) = self.propose(rng);
                match self.try_change(place, node, changed, temperature * losses[below(losses.len(), rng)]) {
                    None => temperature *= 1.0 + ADAPTATION * acceptance,
                    Some(gain) if gain < -0.1 * temperature => {
                        (score, temperature) = (score + gain, temperature * (1.0 - ADAPTATION));
                    }
                    Some(gain) => score += gain,
                }
                if score > best_score + 1e-9 {
                    (best_score, best) = (score, self.controller);
                }
            }
        }
    }

    /// A place, a node to put there, and the transitions that this changes. The controller must have two nodes or more.
    fn propose(&self, rng: &mut Stream) -> (usize, Node, u64) {
        let Controller { nodes, size, slots } = &self.controller;
        let place = below(*size, rng);
        let mut node = nodes[place];
        let other_than = |old: usize, rng: &mut Stream| {
            let drawn = below(size - 1, rng);
            drawn + usize::from(drawn >= old)
        };
        match below(16, rng) {
            0..12 => {
                // What follows a slip is seldom used, so most changes are to what follows the move that is meant.
                let theirs = below(3, rng);
                let own = if *slots == 9 && below(2, rng) == 0 { below(3, rng) } else { node.throw.into() };
                let next = &mut node.next[self.controller.slot(own, theirs)];
                *next = other_than((*next).into(), rng) as u8;
                return (place, node, transitions(place, Some(theirs)));
            }
            // A copy lets one node's work be split in two by later changes.
            12 => node = nodes[other_than(place, rng)],
            _ => {
                node.throw = (node.throw + 1 + below(2, rng) as u8) % 3;
                if !self.search.random.is_empty() && below(2, rng) == 0 {
                    // Another throw sends the opponents elsewhere, so it often needs other transitions to pay.
                    for theirs in 0..3 {
                        let onward = self.gradients[0].onward(*size, place, node.throw.into(), theirs);
                        let best = (0..*size).max_by(|&a, &b| onward[a].total_cmp(&onward[b]));
                        node.next[self.controller.slot(node.throw.into(), theirs)] = best.unwrap_or(0) as u8;
                    }
                }
            }
        }
        (place, node, transitions(place, None))
    }

    /// Makes the change and gives its gain, unless it would lose more than `allowed_loss`.
    fn try_change(&mut self, place: usize, node: Node, changed: u64, allowed_loss: f64) -> Option<f64> {
        self.steps += 1;
        let old = std::mem::replace(&mut self.controller.nodes[place], node);
        let gain = self.gain(place, &old, changed, allowed_loss);
        match gain {
            Some(_) => {
                for &(path, used, shortfall) in &self.touched {
                    (self.used[path], self.shortfalls[path]) = (used, shortfall);
                }
            }
            None => self.controller.nodes[place] = old,
        }
        gain
    }

    fn gain(&mut self, place: usize, old: &Node, changed: u64, allowed_loss: f64) -> Option<f64> {
        let (search, controller) = (self.search, &self.controller);
        let rounds = search.settings.match_length();
        let worth = |node| self.gradients[0].worth(controller, place, node);
        let hoped = if search.random.is_empty() { 0.0 } else { worth(&controller.nodes[place]) - worth(old) };
        // At best, every path that is touched becomes perfect. Each one that is followed takes some of that hope away.
        let mut on_paths = 0.0;
        self.touched.clear();
        for (first, chunk) in (0..).step_by(64).zip(self.used.chunks(64)) {
            let bits = chunk.iter().rev().fold(0u64, |bits, used| bits << 1 | u64::from(used & changed != 0));
            let each_bit = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            for path in
                each_bit.take_while(|&bits| bits != 0).map(|bits| first + bits.trailing_zeros() as usize)
            {
                on_paths += self.shortfalls[path];
                self.touched.push((path, 0, 0.0));
            }
        }
        for (path, used, shortfall) in &mut self.touched {
            let (score, now_used) = self.walker.walk(controller, &search.paths[*path]);
            (*used, *shortfall) = (now_used, search.paths[*path].weight * (rounds as f64 - f64::from(score)));
            on_paths -= *shortfall;
            if on_paths + hoped < -allowed_loss {
                return None;
            }
        }
        if search.random.is_empty() {
            return Some(on_paths);
        }
        if on_paths + hoped < -allowed_loss {
            return None;
        }
        let against_random = self.solver.score(controller, &search.random, rounds, &mut self.gradients[1]);
        let gain =
            Some(on_paths + against_random - self.against_random).filter(|&gain| gain >= -allowed_loss)?;
        self.against_random = against_random;
        self.gradients.swap(0, 1);
        Some(gain)
    }
}
