//! A softmax regression on sixteen inputs, trained by an extended Kalman filter.
//!
//! Each input has a complex weight, which the filter treats as two real ones: `x` scales the
//! input, and `y` turns it aside.

use super::complex::{Complex, ComplexLanes, softmax};
use super::lanes::{Lanes, WIDTH};
use crate::game::Move;

/// Keeps the filter learning a little from a forecast that was certain.
const JITTER: f32 = 0.001;
/// How far doubt about the weights pulls a forecast towards "no idea".
const SHRINK: f32 = 0.02;
/// Drift raises a variance to at most this many times the prior's.
const MOST_VARIANCE: f32 = 4.0;

type Matrix = [[f32; 2]; 2];

/// What a filter believes of its weights before any evidence.
#[derive(Clone, Copy)]
struct Prior {
    /// The variance of each `x`.
    variance: f32,
    /// That of each `y`, as a part of `variance`.
    imaginary: f32,
    /// The covariance of any two weights, as a part of `variance`.
    common: f32,
    /// How much each variance grows in a round.
    drift: f32,
}

pub struct Kalman {
    prior: Prior,
    weights: ComplexLanes,
    /// For each weight's `x` and `y`, its covariance with all of them.
    covariance: [[ComplexLanes; 2]; WIDTH],
    inputs: ComplexLanes,
    pub logit: Complex,
    pub forecast: Complex,
}

impl Kalman {
    pub fn new([variance, imaginary, common, drift]: [f32; 4], weights: ComplexLanes) -> Self {
        Self::believing(Prior { variance, imaginary, common, drift }, weights)
    }

    fn believing(prior: Prior, weights: ComplexLanes) -> Self {
        let (common, zero) = (Lanes::splat(prior.variance * prior.common), Lanes::default());
        let covariance = std::array::from_fn(|lane| {
            let (mut of_x, mut of_y) = (Complex { re: common, im: zero }, Complex { re: zero, im: common });
            of_x.re.0[lane] += prior.variance;
            of_y.im.0[lane] += prior.variance * prior.imaginary;
            [of_x, of_y]
        });
        let nothing = Complex::default();
        Self {
            prior,
            weights,
            covariance,
            inputs: ComplexLanes::default(),
            logit: nothing,
            forecast: nothing,
        }
    }

    /// Learns that `thrown` followed the last inputs, and forecasts from the new ones.
    #[inline(always)]
    pub fn advance(&mut self, thrown: Complex, inputs: ComplexLanes) {
        // The covariance of every weight with the logit's x, and with its y.
        let (mut with_x, mut with_y) = (ComplexLanes::default(), ComplexLanes::default());
        for (lane, &[of_x, of_y]) in self.covariance.iter().enumerate() {
            let input = self.inputs.lane(lane);
            with_x = with_x + (of_x * input.re - of_y * input.im);
            with_y = with_y + (of_x * input.im + of_y * input.re);
        }
        let (a, b) = (with_x.times(self.inputs).sum(), with_y.times(self.inputs).sum());
        let noise = spread_of_moves(self.forecast);
        let Some(inverse) = inverse_of_one_plus(product(noise, [[a.re, a.im], [a.im, b.im]])) else {
            return self.start_over();
        };
        let error = thrown - self.forecast;
        let [step_x, step_y] = inverse.map(|[x, y]| x * error.re + y * error.im);
        self.weights = self.weights + with_x * step_x + with_y * step_y;

        // A square root of the gain, so that the covariance stays exactly symmetric.
        let [xx, xy, yy] = cholesky(product(inverse, noise));
        self.update_covariance(
            (with_x * xx + with_y * xy).flushed_to_zero(),
            (with_y * yy).flushed_to_zero(),
        );

        self.inputs = inputs.flushed_to_zero();
        let shrinkage = (1.0 + SHRINK * (a.re + b.im).max(0.0)).sqrt();
        self.logit = self.weights.times(self.inputs).sum() * (1.0 / shrinkage);
        self.forecast = Complex::weighted(softmax(self.logit.projections()));
    }

    /// Takes away the outer products of `first` and of `second`, and adds the drift.
    #[inline(always)]
    fn update_covariance(&mut self, first: ComplexLanes, second: ComplexLanes) {
        for (lane, [of_x, of_y]) in self.covariance.iter_mut().enumerate() {
            // Stops the compiler from vectorising across the rows, with slow gathers.
            std::hint::black_box(());
            let (f, s) = (first.lane(lane), second.lane(lane));
            *of_x = *of_x - (first * f.re + second * s.re);
            *of_y = *of_y - (first * f.im + second * s.im);
        }
        let Prior { variance, drift, .. } = self.prior;
        for (lane, [of_x, of_y]) in self.covariance.iter_mut().enumerate() {
            for entry in [&mut of_x.re.0[lane], &mut of_y.im.0[lane]] {
                *entry += if *entry < variance * MOST_VARIANCE { drift } else { 0.0 };
            }
        }
    }

    /// In a long match, rounding can leave a variance below zero. The weights are kept.
    #[cold]
    fn start_over(&mut self) {
        *self = Self::believing(self.prior, self.weights);
    }
}

/// The covariance of a move drawn from `forecast`.
#[inline(always)]
fn spread_of_moves(forecast: Complex) -> Matrix {
    let Complex { re: x, im: y } = forecast;
    let yy = 0.75 * (1.0 - forecast.probabilities()[Move::Rock.index()]);
    let xy = -0.5 * y - x * y;
    [[1.0 - yy - x * x + JITTER, xy], [xy, yy - y * y + JITTER]]
}

#[inline(always)]
fn product(a: Matrix, b: Matrix) -> Matrix {
    a.map(|[x, y]| [x * b[0][0] + y * b[1][0], x * b[0][1] + y * b[1][1]])
}

/// `None` unless the matrix is near a product of covariances, for which the determinant is at least 1.
#[inline(always)]
fn inverse_of_one_plus([[a, b], [c, d]]: Matrix) -> Option<Matrix> {
    let (a, d) = (a + 1.0, d + 1.0);
    let determinant = a * d - b * c;
    (determinant > 0.5 && a + d > 0.0).then(|| [[d, -b], [-c, a]].map(|row| row.map(|x| x / determinant)))
}

/// The three entries of the triangular square root.
#[inline(always)]
fn cholesky([[xx, xy], [_, yy]]: Matrix) -> [f32; 3] {
    let first = xx.max(JITTER * JITTER * JITTER).sqrt();
    let between = xy / first;
    [first, between, (yy - between * between).max(0.0).sqrt()]
}
