//! What each player of a population earns a round against each other.

use rps_lab_core::stats::Estimate;

/// What a round pays for a win, a tie and a loss, unless the user says otherwise.
pub const USUAL_STAKES: [f64; 3] = [1.0, 0.0, -1.0];

pub struct Payoffs {
    /// The payoff of the row's player against the column's player.
    pub table: Vec<Vec<f64>>,
    /// The margin of error of each payoff, which is 0 if the payoff is exact.
    pub margins: Vec<Vec<f64>>,
    stakes: [f64; 3],
    rounds: f64,
}

/// Whether the two sides' payoffs always add up to the same, so that the score alone gives them.
pub fn is_constant_sum([win, tie, loss]: [f64; 3]) -> bool {
    win + loss == 2.0 * tie
}

impl Payoffs {
    /// For `count` players, who tie every round until their pair is set.
    pub fn new(count: usize, stakes: [f64; 3], rounds: u64) -> Self {
        let filled = |value| vec![vec![value; count]; count];
        Self { table: filled(stakes[1]), margins: filled(0.0), stakes, rounds: rounds as f64 }
    }

    /// Sets both payoffs of a pair, from the first player's score in a match and the share of tied rounds.
    pub fn set_exact(&mut self, [i, j]: [usize; 2], score: f64, tied_share: f64) {
        let [win, tie, loss] = self.stakes;
        let both_get = tie + (1.0 - tied_share) * ((win + loss) / 2.0 - tie);
        let edge = if i == j { 0.0 } else { score / self.rounds * (win - loss) / 2.0 };
        (self.table[i][j], self.table[j][i]) = (both_get + edge, both_get - edge);
    }

    /// The same, for a score that was measured in matches.
    pub fn set_sampled(&mut self, [i, j]: [usize; 2], score: Estimate, tied_share: f64) {
        self.set_exact([i, j], score.mean, tied_share);
        // A single match has no interval, so the score a round could be anything from -1 to 1.
        let radius = score.ci95.map_or(1.0, |[low, high]| (high - low) / 2.0 / self.rounds);
        let margin = radius * (self.stakes[0] - self.stakes[2]).abs() / 2.0;
        (self.margins[i][j], self.margins[j][i]) = (margin, margin);
    }
}
