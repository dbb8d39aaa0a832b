//! A test of whether a mean is positive, which assumes only that each sample lies within known bounds.
//!
//! The test is a test martingale, a method also known as testing by betting. A value called the wealth starts
//! at 1. Each difference in score multiplies it by 1 + stake × difference, with the difference scaled so that
//! the wealth stays positive. If the true mean is not positive, then by Ville's inequality the chance that
//! the wealth ever reaches 40 is at most 1 in 40, whenever the test is stopped. A small steady gain takes
//! many matches to confirm, because the test must allow for a rare large loss.

/// The wealth at which the test rejects. It gives a significance level of 2.5% in each direction.
const WINNING_WEALTH: f64 = 40.0;
/// The best stake is unknown, so the test is a mixture of several. Each pair is a stake and its weight.
const STAKES: [(f64, f64); 5] = [(0.99, 0.5), (0.6, 0.2), (0.25, 0.1), (0.08, 0.1), (0.02, 0.1)];

/// The test that the differences, averaged over the opponents, have a positive mean.
pub struct Bet {
    /// The lowest possible difference against each opponent.
    floors: Vec<i64>,
    /// A forecast of each opponent's difference, from earlier matches only.
    forecasts: Vec<f64>,
    matches: f64,
    log_wealth: [f64; STAKES.len()],
}

impl Bet {
    /// Takes the lowest and the highest possible difference against each opponent.
    pub fn new(ranges: impl Iterator<Item = [i64; 2]>) -> Self {
        let (floors, forecasts) = ranges.map(|[low, high]| (low, (low + high) as f64 / 2.0)).unzip();
        Self { floors, forecasts, matches: 0.0, log_wealth: [0.0; STAKES.len()] }
    }

    /// Takes one more difference for each opponent.
    pub fn record(&mut self, differences: impl Iterator<Item = i64>) {
        // Subtract from each difference its opponent's forecast offset from the average. The offsets sum to
        // zero, so the mean is unchanged, but variation between opponents no longer slows the test.
        let average = self.forecasts.iter().sum::<f64>() / self.forecasts.len() as f64;
        let losses = self
            .forecasts
            .iter()
            .zip(&self.floors)
            .map(|(forecast, &floor)| forecast - average - floor as f64);
        let largest_loss = losses.fold(1.0, f64::max);
        self.matches += 1.0;
        for (forecast, difference) in self.forecasts.iter_mut().zip(differences) {
            let gain = (difference as f64 - (*forecast - average)) / largest_loss;
            for (log_wealth, (stake, _)) in self.log_wealth.iter_mut().zip(STAKES) {
                *log_wealth += libm::log1p(stake * gain);
            }
            *forecast += (difference as f64 - *forecast) / self.matches;
        }
    }

    pub fn is_won(&self) -> bool {
        let parts = self.log_wealth.iter().zip(STAKES).map(|(&log, (_, share))| share * libm::exp(log));
        self.floors.iter().sum::<i64>() > 0 || parts.sum::<f64>() >= WINNING_WEALTH
    }
}
