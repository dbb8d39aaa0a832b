//! The count, sum and sum of squares of a sample of scores. They are integers, so the result does not depend
//! on the order in which scores are added.

use std::ops::{AddAssign, Sub};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sums {
    pub count: u64,
    pub sum: i64,
    pub squares: u128,
}

impl Sums {
    pub fn record(&mut self, score: i64, times: u64) {
        self.count += times;
        self.sum += score * times as i64;
        self.squares += u128::from(score.unsigned_abs()).pow(2) * u128::from(times);
    }

    /// The same matches from the other side.
    pub fn negated(self) -> Self {
        Self { sum: -self.sum, ..self }
    }

    pub fn mean(self) -> f64 {
        self.sum as f64 / self.count as f64
    }

    /// s²/M, where M is the count. `None` for a single match.
    pub fn variance_of_mean(self) -> Option<f64> {
        let count = self.count as f64;
        let spread = self.spread()? as f64;
        (self.count > 1).then(|| spread / (count * count * (count - 1.0)))
    }

    /// M·Σx² − (Σx)², or `None` if no real sample could have these sums.
    pub fn spread(self) -> Option<u128> {
        self.squares.checked_mul(self.count.into())?.checked_sub(u128::from(self.sum.unsigned_abs()).pow(2))
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

/// Removes `part`, which must be among these scores.
impl Sub for Sums {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self {
            count: self.count - part.count,
            sum: self.sum - part.sum,
            squares: self.squares - part.squares,
        }
    }
}

impl FromIterator<i64> for Sums {
    fn from_iter<I: IntoIterator<Item = i64>>(scores: I) -> Self {
        let mut sums = Sums::default();
        scores.into_iter().for_each(|score| sums.record(score, 1));
        sums
    }
}
