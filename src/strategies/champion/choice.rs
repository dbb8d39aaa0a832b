//! Stage 4: bet on the forecast, but never more than is left of a fixed allowance.
//!
//! The balance is kept in expected points: what our probabilities earn against the move thrown,
//! whichever move we happened to draw. No round stakes more than the balance holds, so no opponent,
//! however well it knows those probabilities, can expect to take more than the allowance in a match
//! of any length.

use super::complex::softmax;
use super::mixing::Forecast;
use super::steering::Steering;
use crate::game::{Move, Round};

/// The allowance is paid in two parts: this at the start,
const DEPOSIT: f64 = 45.0;
/// and this in ever smaller instalments, so that a balance emptied by bad luck can grow again.
const RESERVE: f64 = 3.0;
/// Half of the reserve is paid by this round.
const HALF_PAID: f64 = 1000.0;
/// With less than this in the balance, the stakes shrink in proportion. At least 1.
const FULL_STAKE_FROM: f64 = 6.0;
/// Moves whose expected payoffs lie this close are played about as often.
const TEMPERATURE: f32 = 0.002;
/// Added to that as far as the opponent seems to play uniformly. A bet on no evidence gains nothing, and can be read.
const CAUTION: f32 = 0.025;
const UNIFORM: f64 = 1.0 / 3.0;

pub struct Choice {
    pub probabilities: [f64; 3],
    balance: f64,
    steering: Steering,
}

impl Choice {
    pub fn new() -> Self {
        Self { probabilities: [UNIFORM; 3], balance: DEPOSIT, steering: Steering::default() }
    }

    /// Settles the bet on `last`, which is round number `played`, and places the next.
    pub fn advance(&mut self, last: Round, played: usize, forecast: &Forecast) {
        let age = HALF_PAID + played as f64;
        let instalment = RESERVE * HALF_PAID / (age * age);
        let earned = -last.theirs.payoff(self.probabilities);
        self.balance += instalment + earned;
        let bonuses = self.steering.advance(earned as f32, forecast);
        let temperature = TEMPERATURE + CAUTION * forecast.uniform_weight * (1.0 - self.steering.strength);
        let theirs = forecast.expected.probabilities();
        let greedy = softmax(Move::ALL.map(|own| (own.payoff(theirs) + bonuses[own.index()]) / temperature));
        let stake = (self.balance / FULL_STAKE_FROM).clamp(0.0, 1.0);
        // Summed again in double precision, so that the balance is kept in true probabilities.
        let total: f64 = greedy.map(f64::from).iter().sum();
        self.probabilities = greedy.map(|greedy| UNIFORM + stake * (f64::from(greedy) / total - UNIFORM));
    }
}
