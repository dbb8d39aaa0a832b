//! Moves as the three cube roots of unity.
//!
//! A forecast is then the average of the moves, two numbers in all: 0 for "no idea", the move itself
//! for "certain". Adding two moves modulo 3 is a complex product.

use std::ops::{Add, Mul, Sub};

use super::lanes::Lanes;
use crate::game::Move;

const SINE: f32 = 0.866_025_4;
/// One surprise costs a forecaster no more than this factor.
const LEAST_LIKELIHOOD: f32 = 1e-3;

/// One number or a vector of them.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Mul<f32, Output = Self>
{
}

impl Number for f32 {}
impl Number for Lanes {}

#[derive(Debug, Clone, Copy, Default)]
pub struct Complex<T = f32> {
    pub re: T,
    pub im: T,
}

pub type ComplexLanes = Complex<Lanes>;

impl<T: Number> Complex<T> {
    /// The sum of the three moves, with these weights.
    #[inline(always)]
    pub fn weighted([rock, paper, scissors]: [T; 3]) -> Self {
        Self { re: rock - (paper + scissors) * 0.5, im: (paper - scissors) * SINE }
    }

    /// How far it points towards rock, paper and scissors.
    #[inline(always)]
    pub fn projections(self) -> [T; 3] {
        let (back, side) = (self.re * -0.5, self.im * SINE);
        [self.re, back + side, back - side]
    }

    /// The sum of two moves.
    #[inline(always)]
    pub fn times(self, by: Self) -> Self {
        Self { re: self.re * by.re - self.im * by.im, im: self.re * by.im + self.im * by.re }
    }

    /// The difference of two moves.
    #[inline(always)]
    pub fn times_conjugate(self, by: Self) -> Self {
        Self { re: self.re * by.re + self.im * by.im, im: self.im * by.re - self.re * by.im }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.re * other.re + self.im * other.im
    }
}

impl Complex {
    #[inline(always)]
    pub fn of(thrown: Move) -> Self {
        [Self { re: 1.0, im: 0.0 }, Self { re: -0.5, im: SINE }, Self { re: -0.5, im: -SINE }][thrown.index()]
    }

    /// The probability that this forecast gave to `thrown`, over that of a blind guess.
    #[inline(always)]
    pub fn likelihood(self, thrown: Self) -> f32 {
        (1.0 + 2.0 * self.dot(thrown)).max(LEAST_LIKELIHOOD)
    }

    #[inline(always)]
    pub fn probabilities(self) -> [f32; 3] {
        let [rock, paper, scissors] = (self * (2.0 / 3.0)).projections();
        [rock + 1.0 / 3.0, paper + 1.0 / 3.0, scissors + 1.0 / 3.0]
    }

    /// The number whose projections have this forecast as their softmax, short of near-certainty.
    #[inline(always)]
    pub fn logit(self) -> Self {
        const LEAST: f32 = 0.003;
        Self::weighted(self.probabilities().map(|probability| libm::logf(probability.max(LEAST))))
            * (2.0 / 3.0)
    }

    #[inline(always)]
    pub fn broadcast(self) -> ComplexLanes {
        Complex { re: Lanes::splat(self.re), im: Lanes::splat(self.im) }
    }
}

impl ComplexLanes {
    /// These in the first lanes, and nothing in the rest.
    #[inline(always)]
    pub fn of_lanes(numbers: impl Iterator<Item = Complex>) -> Self {
        let mut row = Self::default();
        numbers.enumerate().for_each(|(lane, number)| row.set_lane(lane, number));
        row
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Complex { re: value, im: value }.broadcast()
    }

    /// With neither part further from 0 than `largest`.
    #[inline(always)]
    pub fn within(self, largest: f32) -> Self {
        Complex { re: self.re.within(-largest, largest), im: self.im.within(-largest, largest) }
    }

    /// Zero for whatever is so small that products of it could become subnormal, which is slow.
    #[inline(always)]
    pub fn flushed_to_zero(self) -> Self {
        let least = Lanes::splat(1e-9);
        Complex { re: self.re * self.re.abs().reaches(least), im: self.im * self.im.abs().reaches(least) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Complex {
        Complex { re: self.re.0[lane], im: self.im.0[lane] }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, number: Complex) {
        (self.re.0[lane], self.im.0[lane]) = (number.re, number.im);
    }

    #[inline(always)]
    pub fn sum(self) -> Complex {
        Complex { re: self.re.sum(), im: self.im.sum() }
    }
}

impl<T: Number> Add for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<T: Number> Sub for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<T: Mul<Scale, Output = T>, Scale: Copy> Mul<Scale> for Complex<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Scale) -> Self {
        Self { re: self.re * scale, im: self.im * scale }
    }
}

/// Probabilities in proportion to the exponentials of `scores`; none so small that it could underflow.
#[inline(always)]
pub fn softmax([rock, paper, scissors]: [f32; 3]) -> [f32; 3] {
    let top = rock.max(paper).max(scissors);
    let [rock, paper, scissors] = [rough_exp(rock - top), rough_exp(paper - top), rough_exp(scissors - top)];
    let scale = 1.0 / (rock + paper + scissors);
    [rock * scale, paper * scale, scissors * scale]
}

/// Within 1% from -3 to 0, and rising all the way. The platform's own `exp` is slower, and may
/// round otherwise on another machine.
#[inline(always)]
fn rough_exp(exponent: f32) -> f32 {
    const LOWEST: f32 = -12.0;
    const SQUARINGS: u32 = 5;
    let small = exponent.max(LOWEST) / (1 << SQUARINGS) as f32;
    (0..SQUARINGS).fold(1.0 + small + 0.5 * small * small, |power, _| power * power)
}
