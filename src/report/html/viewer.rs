//! Steps through a match, in its report and in the page. `viewer.js` brings this markup to life.

use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};
use rps_lab_core::game::Round;
use rps_lab_core::text::{grouped, printable};
use serde_json::json;

use crate::commands::MatchResult;

/// `chart` is the running score, on which the viewer marks the round that it shows.
pub fn draw(played: &MatchResult, chart: Markup) -> Markup {
    let (shown, rounds) = (played.first_rounds.len() as u64, played.wins[0] + played.wins[1] + played.ties);
    html! {
        rps-viewer data-match=(data(played)) data-rounds=(rounds) {
            div.stepper hidden {
                div.sides {
                    @for name in &played.players {
                        div.side {
                            strong { (printable(name)) }
                            span { span.points {} span.muted { " won" } }
                            svg.hand aria-hidden="true" { use {} }
                            span.thrown {}
                            p.rule.muted {}
                            pre tabindex="0" title="What it printed in this round" {}
                        }
                    }
                }
                div.steps {
                    button type="button" value="-1" { "Back" }
                    button.autoplay type="button" { "Play" }
                    button type="button" value="1" { "Next" }
                    input type="range" min="1" max=(shown) aria-label="Round";
                }
                output {}
                @if shown < rounds { p.muted { "You can step through the first " (grouped(shown)) " rounds." } }
                @if played.conditions.noise > 0.0 { p.muted { "A move that differs from its rule has slipped." } }
            }
            (chart)
        }
    }
}

fn data(played: &MatchResult) -> String {
    // A rule fires many times, so each round holds only the number of its sentence.
    let (mut numbers, mut sentences) = (HashMap::new(), Vec::new());
    let sides = [0, 1].map(|side| {
        let own_side = |&round: &Round| if side == 0 { round } else { round.flipped() };
        let rounds = Vec::from_iter(played.first_rounds.iter().map(own_side));
        let mut number_of = |rule: String| {
            *numbers.entry(rule).or_insert_with_key(|rule| {
                sentences.push(rule.clone());
                sentences.len() - 1
            })
        };
        let rules = (played.machines[side].as_ref()).map(|machine| {
            Vec::from_iter(
                machine.rules_fired(&rounds, played.conditions.noise).into_iter().map(&mut number_of),
            )
        });
        let mut prints: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (_, round, line) in played.prints.iter().filter(|print| print.0 == played.players[side]) {
            prints.entry(round.to_string()).or_default().push(line);
        }
        let moves = String::from_iter(rounds.iter().map(|round| round.own.letter()));
        json!({ "name": printable(&played.players[side]), "moves": moves, "rules": rules, "prints": prints })
    });
    json!({ "sides": sides, "sentences": sentences }).to_string()
}
