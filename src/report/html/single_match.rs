use maud::{Markup, PreEscaped, html};
use rps_lab_core::game::{Outcome, Round};
use rps_lab_core::text::{grouped, printable};

use super::chart::Chart;
use super::{page, viewer, with_detail};
use crate::commands::MatchResult;
use crate::report::{ToHtml, words};

const ROUNDS_A_BLOCK: usize = 25;
const MOST_LISTED: usize = 2_000;

impl ToHtml for MatchResult {
    fn to_html(&self) -> String {
        let [first, second] = self.players.each_ref().map(|name| printable(name));
        let listed = &self.first_rounds[..self.first_rounds.len().min(MOST_LISTED)];
        let (shown, played) = (listed.len() as u64, self.wins[0] + self.wins[1] + self.ties);
        let body = html! {
            p.lead { (printable(&words::match_verdict(self))) }
            p { (printable(&words::match_tally(self))) }
            @for one in &self.forfeits { (with_detail(&words::forfeit(one), &one.detail)) }
            @if played > 0 {
                (viewer::draw(self, html! {
                    h2 { "Running score" }
                    p.muted { "Above zero, " (first) " is ahead." }
                    (running_score(&self.running_score))
                }))
                (PreEscaped(include_str!("hands.svg")))
                script { (PreEscaped(include_str!("viewer.js"))) }
                h2 { "Moves" }
                p.muted {
                    (first) " above, " (second) " below; the winning move is highlighted."
                    @if shown < played { " These are the first " (grouped(shown)) " rounds." }
                }
                div.moves {
                    @for (block, rounds) in listed.chunks(ROUNDS_A_BLOCK).enumerate() {
                        div {
                            small.muted { (block * ROUNDS_A_BLOCK + 1) }
                            div.first { (letters(rounds.iter().copied())) }
                            div.second { (letters(rounds.iter().map(|round| round.flipped()))) }
                        }
                    }
                }
            }
        };
        page(&self.players.join(" v "), &words::match_setup(self), body, self.command.as_deref())
    }
}

fn letters(rounds: impl Iterator<Item = Round>) -> Markup {
    html! {
        @for round in rounds {
            @if round.outcome() == Outcome::Win { b { (round.own.letter()) } } @else { (round.own.letter()) }
        }
    }
}

fn running_score(points: &[(u64, i64)]) -> Markup {
    let (low, high) = points.iter().fold((0, 1), |(low, high), point| (point.1.min(low), point.1.max(high)));
    let last_round = points.last().map_or(1, |point| point.0);
    // An end that is close to zero gets no label, which would overlap zero's.
    let ticks =
        [high, 0, low].into_iter().enumerate().filter(|&(i, score)| i == 1 || score.abs() * 10 > high - low);
    let chart = Chart {
        description: "The first player's score after each round".into(),
        x_end: last_round as f64,
        y_range: [low as f64, high as f64],
        y_ticks: ticks.map(|(_, score)| (score as f64, words::signed(score as f64, 0))).collect(),
        x_labels: ["start".into(), format!("round {}", grouped(last_round))],
        lines: vec![(0, points.iter().map(|&(round, score)| (round as f64, score as f64)).collect())],
    };
    chart.draw()
}
