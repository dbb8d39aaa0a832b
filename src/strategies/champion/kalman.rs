//! A softmax regression on a few inputs, trained by an extended Kalman filter.
//!
//! It finds opponents that add up several counts, which no single guess can match.

use super::arrow::{Arrow, Arrows, softmax};
use super::lanes::{Lanes, WIDTH};

/// `N` rows of inputs. Each has a complex weight, which the filter treats as two real ones.
pub struct Kalman<const N: usize> {
    weights: [Arrows; N],
    /// For each weight's `x` and `y`, its covariance with all of them.
    covariance: Vec<[[Arrows; N]; 2]>,
    /// How much each weight's variance grows in a round.
    drift: f32,
    most: f32,
    inputs: [Arrows; N],
    probabilities: [f32; 3],
    pub logit: Arrow,
}

impl<const N: usize> Kalman<N> {
    pub fn new(variance: f32, drift: f32) -> Self {
        let zeros = [Arrows::default(); N];
        let mut filter = Self {
            weights: zeros,
            covariance: vec![[zeros; 2]; N * WIDTH],
            drift,
            most: variance * CAP,
            inputs: zeros,
            probabilities: [1.0 / 3.0; 3],
            logit: Arrow::default(),
        };
        filter.add_variance(variance);
        filter
    }

    pub fn shaped(mut self, across: f32, common: f32) -> Self {
        let v = self.covariance[0][0][0].x.0[0];
        for (i, [of_x, of_y]) in self.covariance.iter_mut().enumerate() {
            of_y[i / WIDTH].y.0[i % WIDTH] *= across;
            for row in 0..N { of_x[row].x = of_x[row].x + v * common; of_y[row].y = of_y[row].y + v * common; }
        }
        self
    }

    pub fn starting(mut self, w: &[(usize, f32)]) -> Self { for &(l, x) in w { self.weights[0].x.0[l] = x; } self }
    pub fn forecast(&self) -> Arrow {
        Arrow::weighted(self.probabilities)
    }

    #[inline(always)]
    fn add_variance(&mut self, variance: f32) {
        for (i, [of_x, of_y]) in self.covariance.iter_mut().enumerate() {
            for entry in [&mut of_x[i / WIDTH].x.0[i % WIDTH], &mut of_y[i / WIDTH].y.0[i % WIDTH]] {
                *entry += if *entry < self.most { variance } else { 0.0 };
            }
        }
    }

    /// Learns that `thrown` followed the last inputs, and forecasts from the new ones.
    #[inline(always)]
    pub fn advance(&mut self, thrown: Arrow, inputs: [Arrows; N]) {
        // The covariance of every weight with the logit's x, and with its y.
        let (mut with_x, mut with_y) = ([Arrows::default(); N], [Arrows::default(); N]);
        for (i, [of_x, of_y]) in self.covariance.iter().enumerate() {
            let input = self.inputs[i / WIDTH].lane(i % WIDTH);
            for row in 0..N {
                with_x[row] = with_x[row] + (of_x[row] * input.x - of_y[row] * input.y);
                with_y[row] = with_y[row] + (of_x[row] * input.y + of_y[row] * input.x);
            }
        }
        let (a, b) = (apply(&with_x, &self.inputs), apply(&with_y, &self.inputs));
        let spread = [[a.x, a.y], [a.y, b.y]];
        let z = self.forecast();
        let [_, paper, scissors] = self.probabilities;
        let yy = 0.75 * (paper + scissors);
        let xy = -0.5 * z.y - z.x * z.y;
        let noise = [[1.0 - yy - z.x * z.x + JITTER, xy], [xy, yy - z.y * z.y + JITTER]];
        let mut m = product(noise, spread);
        m[0][0] += 1.0;
        m[1][1] += 1.0;
        let det = m[0][0] * m[1][1] - m[0][1] * m[1][0];
        let inverse = [[m[1][1] / det, -m[0][1] / det], [-m[1][0] / det, m[0][0] / det]];
        let error = thrown - z;
        let step = [inverse[0][0] * error.x + inverse[0][1] * error.y, inverse[1][0] * error.x + inverse[1][1] * error.y];
        // A square root of the gain, so that the covariance stays exactly symmetric.
        let gain = product(inverse, noise);
        let l0 = gain[0][0].max(1e-12).sqrt();
        let l1 = gain[0][1] / l0;
        let l2 = (gain[1][1] - l1 * l1).max(0.0).sqrt();
        let (mut first, mut second) = (with_x, with_y);
        for row in 0..N {
            self.weights[row] = self.weights[row] + with_x[row] * step[0] + with_y[row] * step[1];
            first[row] = with_x[row] * l0 + with_y[row] * l1;
            second[row] = with_y[row] * l2;
        }
        for (i, [of_x, of_y]) in self.covariance.iter_mut().enumerate() {
            std::hint::black_box(());
            let (f, s) = (first[i / WIDTH].lane(i % WIDTH), second[i / WIDTH].lane(i % WIDTH));
            for row in 0..N {
                of_x[row] = of_x[row] - (first[row] * f.x + second[row] * s.x);
                of_y[row] = of_y[row] - (first[row] * f.y + second[row] * s.y);
            }
        }
        self.add_variance(self.drift);
        self.inputs = inputs;
        self.logit = apply(&self.weights, &inputs) * (1.0 / (1.0 + SHRINK * (a.x + b.y).max(0.0)).sqrt());
        self.probabilities = softmax(self.logit.leanings());
    }
}

const JITTER: f32 = 0.001;
const SHRINK: f32 = 0.02;
const CAP: f32 = 4.0;

fn product(a: [[f32; 2]; 2], b: [[f32; 2]; 2]) -> [[f32; 2]; 2] {
    a.map(|row| [row[0] * b[0][0] + row[1] * b[1][0], row[0] * b[0][1] + row[1] * b[1][1]])
}

#[inline(always)]
fn apply<const N: usize>(weights: &[Arrows; N], inputs: &[Arrows; N]) -> Arrow {
    let mut sum = Arrows::default();
    for row in 0..N {
        sum = sum + weights[row].turned(inputs[row]);
    }
    sum.sum()
}
#[allow(unused)]
type L = Lanes;
