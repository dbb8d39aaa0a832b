//! A machine as circles and arrows, which the page draws.

use serde::Serialize;

use super::description::in_words;
use super::{Machine, Mix};
use crate::game::{Move, Outcome, Round};

/// Circles for what a strategy throws, and arrows for what leads from one to the next.
#[derive(Debug, Serialize)]
pub struct Diagram {
    pub circles: Vec<Circle>,
    arrows: Vec<Arrow>,
    /// How play starts, as a sentence.
    start: String,
}

#[derive(Debug, Serialize)]
pub struct Circle {
    name: String,
    /// The move, if it is certain.
    thrown: Option<Move>,
    /// What is thrown, in words.
    play: String,
}

#[derive(Debug, Serialize)]
struct Arrow {
    from: usize,
    to: usize,
    when: String,
}

impl Machine {
    /// A table of rules gets a circle for each move, and any other machine a circle for each state.
    #[doc(hidden)]
    pub fn diagram(&self) -> Diagram {
        let circle = |name: String, play: Mix| Circle { name, thrown: play.as_pure(), play: in_words(play) };
        let Some(table) = self.as_rules(0.0) else {
            let states = || self.states.iter().enumerate();
            let steps = |(from, state): (usize, &super::State)| {
                arrows_from(
                    from,
                    Vec::from_iter(state.rounds().map(|round| (round, state.after(round), 1.0))),
                )
            };
            return Diagram {
                circles: states()
                    .map(|(number, state)| circle(self.state_name(number), state.play))
                    .collect(),
                arrows: states().flat_map(steps).collect(),
                start: format!("It starts in state {}.", self.state_name(0)),
            };
        };
        let reached = self.later_states().into_iter().chain([&self.states[0]]);
        let thrown = Vec::from_iter(reached.flat_map(|state| state.play.support()).map(|(thrown, _)| thrown));
        let moves = Vec::from_iter(Move::ALL.into_iter().filter(|one| thrown.contains(one)));
        let steps = |(from, &own): (usize, &Move)| {
            let mut steps = Vec::new();
            for round in Move::ALL.map(|theirs| Round::new(own, theirs)) {
                for (next, chance) in table.after[round.index()].support() {
                    steps.extend(moves.iter().position(|&one| one == next).map(|to| (round, to, chance)));
                }
            }
            arrows_from(from, steps)
        };
        Diagram {
            circles: moves.iter().map(|&one| circle(one.word().into(), Mix::pure(one))).collect(),
            arrows: moves.iter().enumerate().flat_map(steps).collect(),
            start: format!("It starts with {}.", in_words(table.open)),
        }
    }
}

/// One arrow for each circle that is reached. A step is a round, the circle that it leads to, and the chance of that.
fn arrows_from(from: usize, steps: Vec<(Round, usize, f64)>) -> Vec<Arrow> {
    let targets = std::collections::BTreeSet::from_iter(steps.iter().map(|step| step.1));
    let arrow = |to: usize| {
        let chance_after =
            |round: Round| steps.iter().find(|step| (step.0, step.1) == (round, to)).map(|step| step.2);
        let mut labels: Vec<(String, f64)> = Vec::new();
        for outcome in Outcome::ALL {
            let possible =
                |round: &Round| round.outcome() == outcome && steps.iter().any(|step| step.0 == *round);
            let rounds = Vec::from_iter(Round::all().into_iter().filter(possible));
            match rounds.first().and_then(|&round| chance_after(round)) {
                Some(chance) if rounds.iter().all(|&round| chance_after(round) == Some(chance)) => {
                    labels.push((outcome.to_string(), chance));
                }
                _ => labels.extend(rounds.iter().filter_map(|&round| {
                    Some((format!("{outcome} with {}", round.own), chance_after(round)?))
                })),
            }
        }
        let is_always =
            labels.len() == 3 && labels.iter().all(|label| !label.0.contains(' ') && label.1 == labels[0].1);
        if is_always {
            labels = vec![("any result".into(), labels[0].1)];
        }
        let shown = |(when, chance): (String, f64)| {
            if chance < 1.0 { format!("{when} {:.0}%", 100.0 * chance) } else { when }
        };
        Arrow { from, to, when: Vec::from_iter(labels.into_iter().map(shown)).join(", ") }
    };
    targets.into_iter().map(arrow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATES: &str = "start = 'calm'\n[states.angry]\nplay = 'paper'\nnext = 'calm'\n\
                          [states.calm]\nplay = 'rock'\nnext = { loss = 'angry', else = 'calm' }";

    fn arrows(text: &str) -> Vec<String> {
        let Diagram { circles, arrows, .. } = Machine::from_toml(text).unwrap().diagram();
        let line = |arrow: &Arrow| {
            format!("{} > {}: {}", circles[arrow.from].name, circles[arrow.to].name, arrow.when)
        };
        arrows.iter().map(line).collect()
    }

    #[test]
    fn a_diagram_has_an_arrow_for_each_way_on() {
        assert_eq!(
            arrows(STATES),
            ["calm > calm: win, tie", "calm > angry: loss", "angry > calm: any result"]
        );
        assert_eq!(arrows("open = 'rock'\n[after]\nelse = 'stick'"), ["rock > rock: any result"]);
        let restless = arrows("[after]\nloss = { up = 1, down = 1 }\nelse = 'stick'");
        assert_eq!(
            restless[..3],
            ["rock > rock: win, tie", "rock > paper: loss 50%", "rock > scissors: loss 50%"]
        );
    }
}
