//! Stage 4: bet on the forecast, but never more than is left of a fixed allowance.
//!
//! The account is kept in expected points: what our probabilities earn against the move thrown,
//! whatever our dice did. No round stakes more than the account holds, so no opponent, however well
//! it knows those probabilities, can expect to take more than the allowance in a match of any length.

use super::arrow::{Arrow, softmax};
use crate::game::Move;

/// The most that any opponent can expect to win.
pub const ALLOWANCE: f64 = 45.0;
/// With less than this in the account, the stakes shrink in proportion. At least 1.
const FULL_STAKE_FROM: f64 = 6.0;
/// Moves whose expected payoffs lie this close are played about as often.
const TEMPERATURE: f32 = 0.002;
const FORM_RATE: f32 = 0.02;
const LEAD: f32 = -1000.0;
const LOW: f32 = 0.0;
const HIGH: f32 = 1000.0;
const FORM_MAX: f32 = 1.0;
const PERIOD: f32 = 100000.0;
const DUTY: f32 = 36.0;
const STICK: f32 = 0.24;
const UNIFORM: f64 = 1.0 / 3.0;

pub struct Choice {
    pub probabilities: [f64; 3],
    account: f64, rounds: f32, form: f32,
}

impl Choice {
    pub fn new() -> Self {
        Self { probabilities: [UNIFORM; 3], account: ALLOWANCE, rounds: 0.0, form: 0.0 }
    }

    /// Settles the bet on the round in which the opponent threw `thrown`, and places the next.
    pub fn advance(&mut self, round: crate::game::Round, forecast: Arrow) {
        self.account -= round.theirs.payoff(self.probabilities);
        self.rounds += 1.0;
        self.form += (-round.theirs.payoff(self.probabilities) as f32 - self.form) * FORM_RATE;
        let lead = (self.account - ALLOWANCE) as f32;
        let on = lead > LEAD + LOW * self.rounds && lead < HIGH * self.rounds && self.form < FORM_MAX && self.rounds % PERIOD < DUTY;
        let bias = Arrow::of(round.own) * if on { STICK } else { 0.0 };
        let theirs = forecast.leanings().map(|leaning| (1.0 + 2.0 * leaning) / 3.0);
        let greedy = softmax(Move::ALL.map(|own| (own.payoff(theirs) + bias.dot(Arrow::of(own))) / TEMPERATURE));
        let stake = (self.account / FULL_STAKE_FROM).clamp(0.0, 1.0);
        self.probabilities = greedy.map(|greedy| UNIFORM + stake * (f64::from(greedy) - UNIFORM));
    }
}
