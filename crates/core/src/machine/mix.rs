//! Probabilities of the three moves.

use crate::game::Move;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mix {
    probabilities: [f64; 3],
    thresholds: [i32; 2],
}

impl Mix {
    fn new(probabilities: [f64; 3]) -> Self {
        let threshold = |share: f64| ((share * 2f64.powi(31)).round() - 1.0) as i32;
        let [rock, paper, _] = probabilities;
        Self { probabilities, thresholds: [threshold(rock), threshold(rock + paper)] }
    }

    pub fn pure(only: Move) -> Self {
        Self::new(Move::ALL.map(|thrown| f64::from(thrown == only)))
    }

    pub fn uniform() -> Self {
        Self::new([1.0 / 3.0; 3])
    }

    /// Returns `None` unless the weights are finite, not negative and not all zero.
    pub fn from_weights(weights: [f64; 3]) -> Option<Self> {
        let largest = weights.into_iter().fold(0.0, f64::max);
        if largest == 0.0 || weights.iter().any(|weight| !weight.is_finite() || *weight < 0.0) {
            return None;
        }
        let scaled = weights.map(|weight| weight / largest);
        let total: f64 = scaled.iter().sum();
        Some(Self::new(scaled.map(|weight| weight / total)))
    }

    pub fn with_noise(&self, noise: f64) -> Self {
        Self::new(crate::noise::spread(self.probabilities, noise))
    }

    pub fn probabilities(&self) -> [f64; 3] {
        self.probabilities
    }

    /// The moves that can be thrown, each with its probability.
    pub fn support(&self) -> impl Iterator<Item = (Move, f64)> + use<> {
        Move::ALL.into_iter().zip(self.probabilities).filter(|&(_, probability)| probability > 0.0)
    }

    pub fn as_pure(&self) -> Option<Move> {
        let mut support = self.support();
        support.next().filter(|_| support.next().is_none()).map(|(only, _)| only)
    }

    /// The index of the chosen move is the number of these thresholds that the top 31 bits of a random number
    /// exceed.
    pub fn thresholds(&self) -> [i32; 2] {
        self.thresholds
    }

    #[inline]
    pub fn pick(&self, draw: u32) -> Move {
        let point = (draw >> 1) as i32;
        Move::ALL[usize::from(point > self.thresholds[0]) + usize::from(point > self.thresholds[1])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_without_weight_is_never_picked_even_by_the_extreme_draws() {
        for draw in [0, 1, u32::MAX / 2, u32::MAX] {
            for only in Move::ALL {
                assert_eq!(Mix::pure(only).pick(draw), only);
            }
            assert_ne!(Mix::from_weights([0.1, 0.7, 0.0]).unwrap().pick(draw), Move::Scissors);
        }
    }

    #[test]
    fn huge_weights_do_not_overflow() {
        assert_eq!(Mix::from_weights([f64::MAX; 3]), Some(Mix::uniform()));
    }
}
