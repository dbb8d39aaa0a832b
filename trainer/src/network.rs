//! Fits the network to the opponents' next moves, by their log-loss, with AdamW (Loshchilov and Hutter, 2019).

use std::sync::Arc;

use ndarray::{Array2, Axis, Zip, s};
use rps_lab::{Move, Stream};

use crate::recording::Recording;
use crate::replay::{is_resting, replay};
use crate::strategies::champion::complex::Complex;
use crate::strategies::champion::lanes::{Lanes, WIDTH};
use crate::strategies::champion::sizes::{INPUTS, LAYERS, TERMS};
use crate::strategies::champion::weights::Weights;
use crate::{below, parallel};

const EPOCHS: usize = 6;
/// A batch has two halves, which are worked on at once.
const HALF_BATCH: usize = 384;
const LEARNING_RATE: f32 = 0.002;
const WEIGHT_DECAY: f32 = 0.1;
/// Examples are kept as 16-bit multiples of this, so that millions of them fit in memory.
const UNIT: f32 = 1.0 / 1024.0;

/// One round.
struct Example {
    inputs: [i16; INPUTS * WIDTH],
    /// Their real parts, and their imaginary parts.
    terms: [[i16; TERMS * WIDTH]; 2],
    base: Complex,
    theirs: Move,
}

/// A matrix for each layer, with a row for each input and a last one for the biases.
type Layers = Vec<Array2<f32>>;

pub fn fit(weights: &Weights, recordings: &[Recording]) -> Weights {
    let shared = Arc::new(weights.clone());
    let by_match = parallel::map(recordings, |recording| examples(&shared, recording));
    let (mut order, rng) = (Vec::from_iter(by_match.iter().flatten()), &mut Stream::new(1));
    // The last layer starts at zero, so the network starts as the mixture.
    let random = |(layer, [inputs, outputs]): (usize, [usize; 2])| {
        let size = if layer + 1 < LAYERS.len() { (6.0 / (inputs * WIDTH) as f32).sqrt() } else { 0.0 };
        Array2::from_shape_simple_fn((inputs * WIDTH + 1, outputs * WIDTH), || {
            size * (2.0 * rng.unit() as f32 - 1.0)
        })
    };
    let mut layers = Layers::from_iter(LAYERS.into_iter().enumerate().map(random));
    let mut moments = Vec::from_iter(layers.iter().map(|layer| [layer * 0.0, layer * 0.0]));
    let (steps, mut step) = ((EPOCHS * (order.len() / (2 * HALF_BATCH))) as f32, 0.0f32);
    for _ in 0..EPOCHS {
        (1..order.len()).rev().for_each(|last| order.swap(last, below(last + 1, rng)));
        for batch in order.chunks_exact(2 * HALF_BATCH) {
            let halves =
                parallel::map(&Vec::from_iter(batch.chunks(HALF_BATCH)), |half| gradients(&layers, half));
            step += 1.0;
            let rate = LEARNING_RATE * (step / 200.0).min(1.0) * (1.0 - step / steps);
            let unbiased = 1.0 - 0.99f32.powf(step);
            for (place, (layer, [mean, square])) in layers.iter_mut().zip(&mut moments).enumerate() {
                let gradient = &halves[0][place] + &halves[1][place];
                Zip::from(layer).and(mean).and(square).and(&gradient).for_each(
                    |weight, mean, square, &gradient| {
                        (*mean, *square) = (
                            0.9 * *mean + 0.1 * gradient + 1e-20,
                            0.99 * *square + 0.01 * gradient * gradient + 1e-20,
                        );
                        *weight -=
                            rate * (*mean / ((*square / unbiased).sqrt() + 1e-4) + WEIGHT_DECAY * *weight);
                    },
                );
            }
        }
    }
    let mut fitted = weights.clone();
    for (rows, layer) in fitted.layers.iter_mut().zip(layers) {
        let numbers = Vec::from_iter(layer);
        *rows = numbers.as_chunks().0.iter().map(|&row| Lanes(row)).collect();
    }
    fitted
}

fn examples(weights: &Arc<Weights>, recording: &Recording) -> Vec<Example> {
    fn packed<const N: usize>(rows: impl IntoIterator<Item = Lanes>) -> [i16; N] {
        let mut numbers = [0; N];
        for (chunk, row) in numbers.as_chunks_mut().0.iter_mut().zip(rows) {
            *chunk = row.0.map(|number| (number / UNIT + 0.5f32.copysign(number)) as i16);
        }
        numbers
    }
    let mut all = Vec::with_capacity(recording.rounds.len());
    replay(weights, recording, |champion, theirs| {
        let network = &champion.mixer.network;
        all.extend((!is_resting(champion)).then(|| Example {
            inputs: packed(network.inputs),
            terms: [packed(network.terms.map(|term| term.re)), packed(network.terms.map(|term| term.im))],
            base: network.base,
            theirs,
        }));
    });
    all.shrink_to_fit();
    all
}

/// Of the summed log-loss, by backpropagation.
fn gradients(layers: &Layers, batch: &[&Example]) -> Layers {
    let mut inputs = Vec::with_capacity(batch.len() * INPUTS * WIDTH);
    batch.iter().for_each(|example| inputs.extend(example.inputs.map(|number| f32::from(number) * UNIT)));
    let mut values =
        vec![Array2::from_shape_vec((batch.len(), INPUTS * WIDTH), inputs).expect("the rows are alike")];
    for (place, layer) in layers.iter().enumerate() {
        let sums = values[place].dot(&layer.slice(s![..-1, ..])) + layer.row(layer.nrows() - 1);
        values.push(if place + 1 < layers.len() { sums.mapv_into(|sum| sum.max(0.0)) } else { sums });
    }
    let mut slopes = values.pop().expect("there is a last layer");
    for (mut outputs, example) in slopes.rows_mut().into_iter().zip(batch) {
        let outputs = outputs.as_slice_mut().expect("a row is contiguous");
        let [re, im] = example.terms.each_ref().map(|terms| {
            UNIT * outputs.iter().zip(terms).map(|(output, &term)| output * f32::from(term)).sum::<f32>()
        });
        let logits = (example.base + Complex { re, im }).projections();
        let odds = logits.map(|logit| (logit - logits[0].max(logits[1]).max(logits[2])).max(-20.0).exp());
        let error =
            (Complex::weighted(odds) * odds.iter().sum::<f32>().recip() - Complex::of(example.theirs)) * UNIT;
        for ((slope, &re), &im) in outputs.iter_mut().zip(&example.terms[0]).zip(&example.terms[1]) {
            *slope = error.re * f32::from(re) + error.im * f32::from(im);
        }
    }
    let mut found = Layers::new();
    for (place, (layer, inputs)) in layers.iter().zip(&values).enumerate().rev() {
        let mut gradient = inputs.t().dot(&slopes);
        gradient.push_row(slopes.sum_axis(Axis(0)).view()).expect("it has as many columns");
        found.insert(0, gradient);
        if place > 0 {
            slopes = slopes.dot(&layer.slice(s![..-1, ..]).t());
            slopes.zip_mut_with(inputs, |slope, &input| *slope *= f32::from(input > 0.0));
        }
    }
    found
}
