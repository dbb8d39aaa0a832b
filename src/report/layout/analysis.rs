use rps_lab_core::analysis::{Analysis, Cycle, ExactPair, ExactStanding, OpeningEffect, TOLERANCE};
use rps_lab_core::game::Move;
use rps_lab_core::text::{counted, excerpt, listed};

use super::{amount, exact, in_points};
use crate::report::document::{Detail, Document, Layout, Table};
use crate::report::words;

/// With more pairs than this, each gets a line rather than a table.
const MOST_PAIRS_IN_DETAIL: usize = 10;
/// Without `--all`, it says how to beat only so many of the best players.
const MOST_COUNTERS: usize = 3;
const FIXED_OPENINGS: &str = "Each player has a fixed first move, so no other first move was tried.";
const SAME_FOR_THEIR_OPENINGS: &str = "All the first moves that these players make give the same score.";

impl Layout for Analysis {
    fn lay_out(&self, document: &mut Document) {
        // A student does not need the words of game theory, so only --all has them.
        let has_terms = document.shows(Detail::All);
        if !self.pairs.is_empty() {
            document.answer(best(self)).say(equilibrium(self));
            if let [first, ..] = self.circle.as_slice() {
                document.say(format!("There is a circle: {} beats {first}.", self.circle.join(" beats ")));
            }
            document.say(openings(self));
        }
        document.say(exploitability(self));
        let beatable: Vec<_> = self.standings.iter().filter(|s| s.best_response > TOLERANCE).collect();
        if let ([only], []) = (beatable.as_slice(), self.pairs.as_slice()) {
            document.say(what_beats(only));
        }
        document.note(words::same(&self.same)).note(words::slips(self.conditions.noise));
        document.gap().table(
            Table::of(&self.standings)
                .number("#", |one| one.rank)
                .text("player", |one| &one.name)
                .number("expected", |one| one.expected.map_or("-".into(), exact))
                .number(if has_terms { "exploitability" } else { "can be beaten by" }, |one| {
                    amount(one.best_response)
                })
                .number(if has_terms { "equilibrium" } else { "safest mix" }, |one| {
                    words::percent(self.equilibrium[&one.name])
                }),
        );
        if !self.pairs.is_empty() {
            document.say("A score is the rounds won less the rounds lost. The last column is how often to pick each player.");
            document.gap();
            for standing in beatable.into_iter().take(if document.shows(Detail::All) {
                usize::MAX
            } else {
                MOST_COUNTERS
            }) {
                document.say(what_beats(standing));
            }
        }
        if self.pairs.len() > 1 && !document.wants("each pair's scores, and what each first move leads to") {
            document.left_out(&self.left_out);
            return;
        }
        if self.pairs.len() <= MOST_PAIRS_IN_DETAIL {
            self.pairs.iter().for_each(|pair| pair_in_detail(document, pair));
        } else {
            document.gap().table(
                Table::of(&self.pairs)
                    .text("player", |pair| &pair.players[0])
                    .text("against", |pair| &pair.players[1])
                    .number("expected", |pair| exact(pair.expected))
                    .number("long run", |pair| words::signed(pair.long_run, 4))
                    .text("opening decides", |pair| {
                        ["nothing", "the margin", "the winner"][pair.opening_effect as usize]
                    }),
            );
            document.gap().say("Analyze up to five players to see each pair's table of first moves. --format json has them all.");
        }
        document.left_out(&self.left_out);
    }
}

fn best(analysis: &Analysis) -> String {
    let top = analysis.standings[0].expected.unwrap_or(0.0);
    let level = analysis.standings.iter().take_while(|s| top - s.expected.unwrap_or(0.0) < TOLERANCE);
    let (names, rounds): (Vec<&str>, _) =
        (level.map(|s| s.name.as_str()).collect(), counted(analysis.conditions.rounds, "round"));
    match names.len() {
        1 => format!(
            "{} is best. On average it scores {} against the others, in a match of {rounds}.",
            names[0],
            exact(top)
        ),
        all if all == analysis.standings.len() => {
            "None is best. On average, each scores 0 against the others.".into()
        }
        _ => format!(
            "{} are jointly best. On average each scores {} against the others, in a match of {rounds}.",
            listed(&names),
            exact(top)
        ),
    }
}

/// How many of the nine first rounds the two players can bring about. Nothing is known of the others.
fn possible_openings(pair: &ExactPair) -> usize {
    pair.by_opening.iter().flatten().flatten().count()
}

fn openings(analysis: &Analysis) -> String {
    let with = |effect| analysis.pairs.iter().filter(move |pair| pair.opening_effect == effect);
    let swing =
        |effect| in_points(with(effect).map(|pair| pair.range()[1] - pair.range()[0]).fold(0.0, f64::max));
    let decided: Vec<String> = with(OpeningEffect::Winner).map(|pair| pair.players.join(" v ")).collect();
    let (has_margins, margin) = (with(OpeningEffect::Margin).next().is_some(), swing(OpeningEffect::Margin));
    let which = if decided.len() <= 3 {
        listed(&decided)
    } else {
        format!("{} of the {} pairs", decided.len(), analysis.pairs.len())
    };
    let winner = format!(
        "The first move changes who wins in {which}, moving the score by up to {}.",
        swing(OpeningEffect::Winner)
    );
    let has_all_openings = analysis.pairs.iter().all(|pair| possible_openings(pair) == 9);
    match (decided.is_empty(), has_margins) {
        _ if analysis.pairs.iter().all(|pair| possible_openings(pair) == 1) => FIXED_OPENINGS.into(),
        (true, false) if has_all_openings => "The first move changes nothing.".into(),
        (true, false) => SAME_FOR_THEIR_OPENINGS.into(),
        (true, true) if !has_all_openings => format!(
            "The first moves that these players make never change who wins, and move the score by up to {margin}."
        ),
        (true, true) => {
            format!("The first move never changes who wins, and moves the score by up to {margin}.")
        }
        (false, false) => winner,
        (false, true) => format!(
            "{winner} In the other pairs it moves the score by up to {margin}, and the winner stays the same."
        ),
    }
}

fn equilibrium(analysis: &Analysis) -> String {
    let weights = analysis
        .standings
        .iter()
        .map(|s| (&s.name, analysis.equilibrium[&s.name]))
        .filter(|entry| entry.1 > 0.0);
    match weights.collect::<Vec<_>>().as_slice() {
        [(only, _)] if **only == analysis.standings[0].name => {
            format!(
                "None of the others beats {only}, so it is also the safest choice if you do not know which of these you will meet."
            )
        }
        [(only, _)] => format!(
            "But none of the others beats {only}, so {only} is the safer choice if you do not know which of these you \
             will meet."
        ),
        mix => {
            let shares = Vec::from_iter(
                mix.iter().map(|(name, weight)| format!("{name} {}", words::percent(*weight))),
            );
            format!(
                "If you do not know which of these you will meet, it is safest to pick one at random before the match: \
                 {}. None of these beats that mixture.",
                listed(&shares)
            )
        }
    }
}

fn exploitability(analysis: &Analysis) -> String {
    let least = analysis.standings.iter().map(|s| s.best_response).fold(f64::MAX, f64::min);
    let safest: Vec<&str> = analysis
        .standings
        .iter()
        .filter(|s| s.best_response - least < TOLERANCE)
        .map(|s| s.name.as_str())
        .collect();
    let (least, names) = (in_points(least), listed(&safest));
    match (safest.len(), analysis.standings.len()) {
        _ if least == "0 points" => {
            format!("On average, no opponent can score anything against {names}.")
        }
        (1, 1) => {
            format!("An opponent who knows the rules of {names} can beat it by {least} a match.")
        }
        (some, all) if some == all => {
            format!("An opponent who knows the rules of any one of these can beat it by {least} a match.")
        }
        _ => format!(
            "None is harder to beat than {names}. An opponent who knows the rules can still win by {least} a match."
        ),
    }
}

fn what_beats(standing: &ExactStanding) -> String {
    let name = &standing.name;
    match &standing.counter {
        Some(counter) => {
            format!("To beat {name} by {} a match: {}.", in_points(counter.expected), counter.advice)
        }
        None => format!(
            "To beat {name} by up to {} a match: work out from the moves so far which state it is in, and beat \
             what it throws in that state. `rps analyze PLAYER --counter FILE` writes such a strategy.",
            in_points(standing.best_response)
        ),
    }
}

fn pair_in_detail(document: &mut Document, pair: &ExactPair) {
    let [first, second] = &pair.players;
    document.heading(format!(
        "{first} v {second}: {} a match, {} a round in the long run",
        exact(pair.expected),
        exact(pair.long_run)
    ));
    let mut table = Table::of(Move::ALL).text("", |own| format!("  opens {own}"));
    for theirs in Move::ALL {
        let score = |own: &Move| pair.by_opening[own.index()][theirs.index()].map_or("-".into(), exact);
        table = table.number(&format!("v {theirs}"), score);
    }
    document.table(table);
    document.bullet(match pair.opening_effect {
        OpeningEffect::None if possible_openings(pair) == 1 => FIXED_OPENINGS,
        OpeningEffect::None if possible_openings(pair) < 9 => SAME_FOR_THEIR_OPENINGS,
        OpeningEffect::None => "The first move changes nothing.",
        OpeningEffect::Margin => "The first move changes the score, but not who wins.",
        OpeningEffect::Winner => "The first move changes who wins.",
    });
    for Cycle { openings, moves: [own, theirs], score, .. } in &pair.cycles {
        let after =
            if pair.cycles.len() == 1 { "They".into() } else { format!("After {} they", listed(openings)) };
        let (own, theirs, length) = (excerpt(own), excerpt(theirs), counted(own.len() as u64, "round"));
        document.bullet(format!(
            "{after} fall into the cycle {own} v {theirs}: {} in {length}.",
            exact(*score as f64)
        ));
    }
}
