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
pub struct Arrow<T = f32> {
    pub x: T,
    pub y: T,
}

pub type Arrows = Arrow<Lanes>;

impl<T: Number> Arrow<T> {
    /// The sum of the three moves, with these weights.
    #[inline(always)]
    pub fn weighted([rock, paper, scissors]: [T; 3]) -> Self {
        Self { x: rock - (paper + scissors) * 0.5, y: (paper - scissors) * SINE }
    }

    /// How far it points towards rock, paper and scissors.
    #[inline(always)]
    pub fn leanings(self) -> [T; 3] {
        let (back, side) = (self.x * -0.5, self.y * SINE);
        [self.x, back + side, back - side]
    }

    /// The sum of two moves.
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    /// The difference of two moves.
    #[inline(always)]
    pub fn turned_back(self, by: Self) -> Self {
        Self { x: self.x * by.x + self.y * by.y, y: self.y * by.x - self.x * by.y }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }
}

impl Arrow {
    #[inline(always)]
    pub fn of(thrown: Move) -> Self {
        [Self { x: 1.0, y: 0.0 }, Self { x: -0.5, y: SINE }, Self { x: -0.5, y: -SINE }][thrown.index()]
    }

    /// The probability that this forecast gave to `thrown`, over that of a blind guess.
    #[inline(always)]
    pub fn likelihood(self, thrown: Self) -> f32 {
        (1.0 + 2.0 * self.dot(thrown)).max(LEAST_LIKELIHOOD)
    }

    #[inline(always)]
    pub fn probabilities(self) -> [f32; 3] {
        let [rock, paper, scissors] = (self * (2.0 / 3.0)).leanings();
        [rock + 1.0 / 3.0, paper + 1.0 / 3.0, scissors + 1.0 / 3.0]
    }

    /// The arrow whose leanings have this forecast as their softmax, short of near-certainty.
    #[inline(always)]
    pub fn logit(self) -> Self {
        const LEAST: f32 = 0.003;
        Self::weighted(self.probabilities().map(|probability| libm::logf(probability.max(LEAST))))
            * (2.0 / 3.0)
    }

    #[inline(always)]
    pub fn in_every_lane(self) -> Arrows {
        Arrow { x: Lanes::all(self.x), y: Lanes::all(self.y) }
    }
}

impl Arrows {
    /// These in the first lanes, and nothing in the rest.
    #[inline(always)]
    pub fn of_lanes(arrows: impl Iterator<Item = Arrow>) -> Self {
        let mut row = Self::default();
        arrows.enumerate().for_each(|(lane, arrow)| row.set_lane(lane, arrow));
        row
    }

    #[inline(always)]
    pub fn all(value: f32) -> Self {
        Arrow { x: value, y: value }.in_every_lane()
    }

    /// Zero for whatever is so small that products of it could become subnormal, which is slow.
    #[inline(always)]
    pub fn without_specks(self) -> Self {
        let least = Lanes::all(1e-9);
        Arrow { x: self.x * self.x.abs().reaches(least), y: self.y * self.y.abs().reaches(least) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Arrow {
        Arrow { x: self.x.0[lane], y: self.y.0[lane] }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, arrow: Arrow) {
        (self.x.0[lane], self.y.0[lane]) = (arrow.x, arrow.y);
    }

    #[inline(always)]
    pub fn sum(self) -> Arrow {
        Arrow { x: self.x.sum(), y: self.y.sum() }
    }
}

impl<T: Number> Add for Arrow<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<T: Number> Sub for Arrow<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<T: Mul<Scale, Output = T>, Scale: Copy> Mul<Scale> for Arrow<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Scale) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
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
