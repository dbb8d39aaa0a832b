//! Small regressions on the counts, for opponents that add several up: no single guess matches those.
//!
//! Three filters of sixteen inputs learn faster, and cost less, than one of 48.

use super::complex::{Complex, ComplexLanes};
use super::contexts::lane::{OWN, THEIRS};
use super::contexts::{self, Counts, shares};
use super::kalman::Kalman;
use super::lanes::WIDTH;
use super::situations::Context::{self, Lag, Last, Steps};
use crate::game::Move;

pub struct Features {
    /// The row and the lane of each input.
    inputs: [(usize, usize); WIDTH],
    /// Pseudo-counts. With many, an input grows with its count; with few, it is a share.
    pseudo_count: f32,
}

const SHORT: &[Context] = &[Last(0, 0), Last(1, 0), Last(0, 1), Last(1, 1)];

#[rustfmt::skip]
pub static FEATURES: [Features; 3] = [
    // The shares of our moves.
    Features {
        inputs: inputs(&[(OWN, SHORT), (OWN, &[
            Last(2, 0), Last(3, 0), Last(4, 0), Last(5, 0), Last(0, 2), Last(0, 3),
            Last(2, 2), Last(3, 3), Last(4, 4), Last(2, 1), Steps(1, 1), Steps(1, 0),
        ])]),
        pseudo_count: 1.0,
    },
    // Plain counts of both sides' moves.
    Features {
        inputs: inputs(&[(OWN, SHORT), (THEIRS, SHORT), (OWN, &[
            Last(2, 0), Last(3, 0), Last(0, 2), Last(0, 3), Last(2, 2), Last(3, 3), Last(2, 1), Last(1, 2),
        ])]),
        pseudo_count: 1000.0,
    },
    // Plain counts of ours, by the single rounds further back.
    Features {
        inputs: inputs(&[(OWN, SHORT), (OWN, &[
            Last(2, 2), Lag(2), Lag(3), Lag(4), Lag(5), Lag(6), Lag(7), Lag(8), Lag(9), Lag(10), Lag(11), Lag(12),
        ])]),
        pseudo_count: 1000.0,
    },
];

const fn inputs(groups: &[(usize, &[Context])]) -> [(usize, usize); WIDTH] {
    let (mut places, mut filled, mut group) = ([(0, 0); WIDTH], 0, 0);
    while group < groups.len() {
        let ((lane, contexts), mut i) = (groups[group], 0);
        while i < contexts.len() {
            places[filled + i] = (contexts[i].row(), lane);
            i += 1;
        }
        (filled, group) = (filled + i, group + 1);
    }
    assert!(filled == WIDTH);
    places
}

pub struct Sum {
    features: &'static Features,
    pub filter: Kalman,
}

impl Sum {
    pub fn new(features: &'static Features, prior: [f32; 4]) -> Self {
        Self { features, filter: Kalman::new(prior, ComplexLanes::default()) }
    }

    #[inline(always)]
    pub fn advance(&mut self, thrown: Complex, counts: &[Counts; contexts::ROWS]) {
        let mut picked = Counts::default();
        for (input, &(row, lane)) in self.features.inputs.iter().enumerate() {
            for (picked, count) in picked.iter_mut().zip(&counts[row]) {
                picked.0[input] = count.0[lane];
            }
        }
        // One step up, so that the likeliest weights say "it beats the move that it counted most".
        let step_up = Complex::of(Move::Paper).broadcast();
        // Finished here, or the compiler holds the 48 counts in the registers that the filter needs.
        let inputs = std::hint::black_box(shares(&picked, self.features.pseudo_count).times(step_up));
        self.filter.advance(thrown, inputs);
    }
}
