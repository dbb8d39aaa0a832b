//! What a built-in learner expected in each round of a match that is being watched.

use std::sync::Arc;

use parking_lot::Mutex;
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::rng::Stream;
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::{Builtin, Factory, Strategy};
use rps_lab_runs::players::Player;

use crate::commands::{Command, Match, MatchResult, Output};

/// The viewer shows no more rounds than this.
const MOST_REASONS: usize = 100_000;
/// A forecast whose likeliest move is below this is hardly better than a guess.
const LEAST_CHANCE: f64 = 0.4;

type Reasons = Arc<Mutex<Vec<String>>>;

/// It plays as `learner` does, and notes a reason for each move.
struct Explaining {
    learner: Box<dyn Strategy>,
    summary: &'static str,
    reasons: Reasons,
}

impl Strategy for Explaining {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        let (chosen, mut reasons) = (self.learner.choose(rng), self.reasons.lock());
        if reasons.len() < MOST_REASONS {
            let forecast = self.learner.forecast(chosen);
            reasons.push(
                forecast.map_or_else(|| format!("{}.", self.summary), |weights| reason(weights, chosen)),
            );
        }
        chosen
    }

    fn observe(&mut self, round: Round) {
        self.learner.observe(round);
    }
}

fn reason(weights: [f64; 3], chosen: Move) -> String {
    // Of equally likely moves, the one that it has answered is the one that it picked.
    let mut expected = chosen.down();
    for other in Move::ALL {
        if weights[other.index()] > weights[expected.index()] {
            expected = other;
        }
    }
    let chance = weights[expected.index()] / weights.iter().sum::<f64>();
    if chance.is_nan() || chance < LEAST_CHANCE {
        return "It could not tell what would come, so it guessed.".into();
    }
    let how_sure =
        if chance < 1.0 { format!(" ({:.0}% likely)", (100.0 * chance).min(99.0)) } else { String::new() };
    match chosen == expected.up() {
        true => format!("It expected {expected}{how_sure}, and {chosen} beats that."),
        false => format!("It expected {expected}{how_sure}, but threw {chosen} to stay hard to predict."),
    }
}

fn explaining(player: Player) -> Result<(Player, Option<Reasons>)> {
    let Some(builtin) = Builtin::named(player.form()) else { return Ok((player, None)) };
    let factory @ Factory::Learner(_) = builtin.factory("")? else { return Ok((player, None)) };
    let reasons = Reasons::default();
    let noted = reasons.clone();
    let build = move || {
        noted.lock().clear();
        Explaining { learner: factory.build(), summary: builtin.summary, reasons: noted.clone() }
    };
    // The name decides its random numbers, so it plays the same moves.
    Ok((Player::new(player.name(), build), Some(reasons)))
}

/// Plays match number `index` of a pair, whose report then has a reason for each move of a built-in learner.
pub fn watch(pair: [Player; 2], index: u64, output: &Output, settings: &Settings) -> Result<MatchResult> {
    let [first, second] = pair.map(explaining);
    let ((first, first_reasons), (second, second_reasons)) = (first?, second?);
    let mut played = Match::new(first, second).index(index).run(output, settings)?;
    played.reasons = [first_reasons, second_reasons].map(|reasons| reasons.map(|noted| noted.lock().clone()));
    Ok(played)
}
