//! Stage 4: a small neural network corrects the mixture's forecast. It was trained beforehand, and is fixed in play.
//!
//! It is shown 32 forecasts, but only through numbers that stay the same when rock, paper and scissors are rotated,
//! such as how well each has done of late. Its outputs are weights for adding those forecasts to the mixture's.

use super::complex::{Complex, ComplexLanes, softmax};
use super::lanes::{Lanes, WIDTH};
use super::sizes::{FACTS, FORECASTS, HIDDEN, INPUTS, TERMS};
use super::weights::Weights;

/// What is left after a round of a forecast's record of hits, and of its two records of what the mixture missed.
const HIT_DECAY: f32 = 0.7;
const ERROR_DECAYS: [f32; 2] = [0.94, 0.998];
/// No input is larger than this, so that a long match shows the network nothing new.
const LARGEST: f32 = 3.0;
/// Keeps the record of a silent forecast out of the subnormal numbers, which are slow.
const FLOOR: f32 = 1e-9;

#[derive(Default)]
pub struct Network {
    mixture: Complex,
    rows: [Records; FORECASTS],
    pub inputs: [Lanes; INPUTS],
    /// The new logit is `base`, plus each output times its term.
    pub base: Complex,
    pub terms: [ComplexLanes; TERMS],
}

/// Of sixteen forecasts.
#[derive(Default)]
struct Records {
    forecasts: ComplexLanes,
    hits: ComplexLanes,
    /// How far the mixture's errors have pointed along each forecast, and the variance that chance would give that sum.
    errors: [(ComplexLanes, Lanes); ERROR_DECAYS.len()],
}

impl Network {
    /// Notes that `thrown` followed the last forecasts, and corrects the new `mixture`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        weights: &Weights,
        thrown: Complex,
        [mixture, base]: [Complex; 2],
        forecasts: [ComplexLanes; FORECASTS],
        facts: [Lanes; FACTS],
    ) -> Complex {
        let (error, doubt) =
            ((thrown - self.mixture).broadcast(), 1.0 - self.mixture.dot(self.mixture).min(0.9));
        (self.mixture, self.base) = (mixture, base);
        let outputs = self.inputs.as_chunks_mut().0.iter_mut().zip(self.terms.as_chunks_mut().0);
        for ((records, new), (inputs, terms)) in self.rows.iter_mut().zip(forecasts).zip(outputs) {
            let new = new.within(LARGEST).flushed_to_zero();
            let (old, floor) = (std::mem::replace(&mut records.forecasts, new), ComplexLanes::splat(FLOOR));
            records.hits = records.hits * HIT_DECAY + thrown.broadcast().times_conjugate(old) * 0.5 + floor;
            let mut evidence = [ComplexLanes::default(); ERROR_DECAYS.len()];
            for (((sum, variance), decay), evidence) in
                records.errors.iter_mut().zip(ERROR_DECAYS).zip(&mut evidence)
            {
                *sum = *sum * decay + error.times_conjugate(old) + floor;
                *variance = *variance * (decay * decay) + old.dot(old) * doubt + FLOOR;
                *evidence = (*sum * (Lanes::splat(0.5) / (*variance + 0.1).sqrt())).within(LARGEST);
            }
            let ([recent, lasting], hits) = (evidence, records.hits.within(LARGEST));
            let agreement = mixture.broadcast().times_conjugate(new) * 2.0;
            let length = new.dot(new).sqrt();
            *inputs = [
                hits.re,
                hits.im,
                recent.re,
                recent.im,
                lasting.re,
                lasting.im,
                agreement.re,
                agreement.im,
                length,
            ];
            let turned = Complex { re: new.im * -1.0, im: new.re };
            *terms = [new, turned, new.times(hits), new.times(recent), new.times(lasting)];
        }
        self.inputs[INPUTS - FACTS..].copy_from_slice(&facts);

        let [first, second, last] = &weights.layers;
        let hidden = rectified(layer::<HIDDEN>(first, &self.inputs));
        let outputs = layer::<TERMS>(last, &rectified(layer::<HIDDEN>(second, &hidden)));
        let mut correction = ComplexLanes::default();
        for (&term, output) in self.terms.iter().zip(outputs) {
            correction = correction + term * output;
        }
        Complex::weighted(softmax((base + correction.sum()).projections()))
    }
}

#[inline(always)]
fn layer<const OUTPUTS: usize>(weights: &[Lanes], inputs: &[Lanes]) -> [Lanes; OUTPUTS] {
    let (by_input, biases) = weights.as_chunks::<OUTPUTS>().0.split_at(inputs.len() * WIDTH);
    let mut sums = biases[0];
    for (weights, inputs) in by_input.chunks_exact(WIDTH).zip(inputs) {
        for (weights, &input) in weights.iter().zip(&inputs.0) {
            for output in 0..OUTPUTS {
                sums[output] = sums[output] + weights[output] * input;
            }
        }
    }
    sums
}

#[inline(always)]
fn rectified(mut values: [Lanes; HIDDEN]) -> [Lanes; HIDDEN] {
    for value in &mut values {
        *value = value.max(Lanes::default());
    }
    values
}
