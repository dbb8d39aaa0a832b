use std::collections::{BTreeMap, HashMap};

use rps_lab_core::game::Round;
use rps_lab_core::text::{grouped, printable};
use serde_json::json;

use crate::commands::MatchResult;
use crate::report::document::{Detail, Document, Figure, Layout, Replay};
use crate::report::words;

const MOST_MOVES_IN_A_BROWSER: usize = 2_000;

impl Layout for MatchResult {
    fn lay_out(&self, document: &mut Document) {
        (document.title, document.command) = (self.players.join(" v "), self.command.clone());
        let [first, second] = &self.players;
        document.aside(format!("{first} v {second}, {}", words::match_setup(self)));
        document.answer(words::match_verdict(self)).say(words::match_tally(self));

        let played = self.wins[0] + self.wins[1] + self.ties;
        let has_replay = document.shows(Detail::Illustrated) && played > 0;
        if has_replay {
            document.figure(Figure::Replay(replay(self, played)));
        } else if self.running_score.len() > 1 {
            document.gap().say(format!("The score of {first} as the match went on:"));
            document.figure(Figure::RunningScore(self.running_score.clone()));
        }
        for forfeit in &self.forfeits {
            document.gap().say(words::forfeit(forfeit)).quote(&forfeit.detail);
        }
        if has_replay {
            let rounds = &self.first_rounds[..self.first_rounds.len().min(MOST_MOVES_IN_A_BROWSER)];
            let mut key = format!("{first} above, {second} below; the winning move is highlighted.");
            if (rounds.len() as u64) < played {
                key += &format!(" These are the first {} rounds.", grouped(rounds.len() as u64));
            }
            document.heading("Moves").aside(key).figure(Figure::Moves(rounds.into()));
        } else if self.moves.is_some() {
            document.heading("Moves").figure(Figure::Moves(self.known_rounds()));
        }
    }
}

fn replay(played: &MatchResult, rounds_played: u64) -> Replay {
    Replay {
        players: played.players.clone(),
        data: viewer_data(played),
        rounds_shown: played.first_rounds.len() as u64,
        rounds_played,
        has_noise: played.conditions.noise > 0.0,
        running_score: played.running_score.clone(),
    }
}

fn viewer_data(played: &MatchResult) -> String {
    // A rule fires many times, so each round holds only the number of its sentence.
    let (mut numbers, mut sentences) = (HashMap::new(), Vec::new());
    let sides = [0, 1].map(|side| {
        let own_side = |&round: &Round| if side == 0 { round } else { round.flipped() };
        let rounds = Vec::from_iter(played.first_rounds.iter().map(own_side));
        let number_of = |rule: String| {
            *numbers.entry(rule).or_insert_with_key(|rule| {
                sentences.push(rule.clone());
                sentences.len() - 1
            })
        };
        let fired =
            played.machines[side].as_ref().map(|one| one.rules_fired(&rounds, played.conditions.noise));
        let rules =
            fired.or(played.reasons[side].clone()).map(|all| Vec::from_iter(all.into_iter().map(number_of)));
        let mut prints: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (_, round, line) in played.prints.iter().filter(|print| print.0 == played.players[side]) {
            prints.entry(round.to_string()).or_default().push(line);
        }
        let moves = String::from_iter(rounds.iter().map(|round| round.own.letter()));
        json!({ "name": printable(&played.players[side]), "moves": moves, "rules": rules, "prints": prints })
    });
    json!({ "sides": sides, "sentences": sentences }).to_string()
}
