//! Steps through a match, in its report and in the page. `viewer.js` brings this markup to life.

use maud::{Markup, PreEscaped, html};
use rps_lab_core::game::{Outcome, Round};
use rps_lab_core::text::{grouped, printable};

use super::line_chart;
use crate::report::document::Replay;

/// The viewer marks the round that it shows on the chart of the running score.
pub fn draw(replay: &Replay) -> Markup {
    let (shown, rounds) = (replay.rounds_shown, replay.rounds_played);
    html! {
        rps-viewer data-match=(replay.data) data-rounds=(rounds) {
            div.stepper hidden {
                div.sides {
                    @for name in &replay.players {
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
                ol.strip aria-hidden="true" {}
                div.steps {
                    button type="button" value="-1" { "Back" }
                    button.autoplay type="button" { "Play" }
                    button type="button" value="1" { "Next" }
                    button type="button" value=(shown) { "End" }
                    select aria-label="Speed" {
                        option value="rising" { "Slow, then fast" }
                        option value="1" { "1 round a second" }
                        option value="5" { "5 rounds a second" }
                        option value="100" { "100 rounds a second" }
                    }
                    input type="range" min="1" max=(shown) aria-label="Round";
                }
                output {}
                p.loop {}
                @if shown < rounds { p.muted { "You can step through the first " (grouped(shown)) " rounds." } }
                @if replay.has_noise { p.muted { "A move that differs from its rule has slipped." } }
            }
            div.running {
                h2 { "Running score" }
                p.muted { "Above zero, " (printable(&replay.players[0])) " is ahead." }
                (line_chart::running_score(&replay.running_score))
            }
        }
        (PreEscaped(include_str!("hands.svg")))
        script { (PreEscaped(include_str!("viewer.js"))) }
    }
}

/// The moves in blocks, with the first player's above, and each winning move highlighted.
pub fn moves(rounds: &[Round]) -> Markup {
    // A block has to fit a phone's screen.
    const ROUNDS_A_BLOCK: usize = 20;
    html! {
        div.moves {
            @for (block, rounds) in rounds.chunks(ROUNDS_A_BLOCK).enumerate() {
                div {
                    small.muted { (block * ROUNDS_A_BLOCK + 1) }
                    div.first { (letters(rounds.iter().copied())) }
                    div.second { (letters(rounds.iter().map(|round| round.flipped()))) }
                }
            }
        }
    }
}

fn letters(rounds: impl Iterator<Item = Round>) -> Markup {
    html! {
        @for round in rounds {
            @if round.outcome() == Outcome::Win { b { (round.own.letter()) } } @else { (round.own.letter()) }
        }
    }
}
