use super::{Page, amount, exact};
use crate::analysis::{Analysis, Cycle, ExactPair, ExactStanding, OpeningEffect, TOLERANCE};
use crate::game::Move;
use crate::report::{Style, ToTable, words};
use crate::text::{counted, excerpt, listed};

/// With more pairs than this, each gets a line rather than a table.
const MOST_PAIRS_IN_DETAIL: usize = 10;

impl ToTable for Analysis {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        if !self.pairs.is_empty() {
            page.heading(&best(self)).say(&openings(self));
            if let [first, ..] = self.circle.as_slice() {
                page.say(&format!("There is a circle: {} beats {first}.", self.circle.join(" beats ")));
            }
            page.say(&equilibrium(self));
        }
        page.say(&exploitability(self));
        let beatable: Vec<_> = self.standings.iter().filter(|s| s.best_response > TOLERANCE).collect();
        if let ([only], []) = (beatable.as_slice(), self.pairs.as_slice()) {
            page.say(&what_beats(only));
        }
        page.note(words::same(&self.same)).note(words::slips(self.noise));
        let rows = self.standings.iter().map(|s| {
            let share = words::percent(self.equilibrium[&s.name]);
            [
                s.rank.to_string(),
                s.name.clone(),
                s.expected.map_or("-".into(), exact),
                amount(s.best_response),
                share,
            ]
        });
        page.gap().table(&["#", "<player", "expected", "exploitability", "equilibrium"], rows);
        if !self.pairs.is_empty() {
            page.gap();
            for standing in beatable {
                page.say(&what_beats(standing));
            }
        }
        if self.pairs.len() <= MOST_PAIRS_IN_DETAIL {
            self.pairs.iter().for_each(|pair| pair_in_detail(&mut page, pair));
        } else {
            let rows = self.pairs.iter().map(|pair| {
                let effect = ["nothing", "the margin", "the winner"][pair.opening_effect as usize];
                [
                    pair.players[0].clone(),
                    pair.players[1].clone(),
                    exact(pair.expected),
                    words::signed(pair.long_run, 4),
                    effect.into(),
                ]
            });
            page.gap().table(&["<player", "<against", "expected", "long run", "<opening decides"], rows);
            page.gap().say("Analyse up to five players to see each pair's table of openings; --format json has them all.");
        }
        page.left_out(&self.left_out);
        page.text
    }
}

fn best(analysis: &Analysis) -> String {
    let top = analysis.standings[0].expected.unwrap_or(0.0);
    let level = analysis.standings.iter().take_while(|s| top - s.expected.unwrap_or(0.0) < TOLERANCE);
    let (names, rounds): (Vec<&str>, _) =
        (level.map(|s| s.name.as_str()).collect(), counted(analysis.rounds, "round"));
    match names.len() {
        1 => format!(
            "{} is best: it expects {} in a match of {rounds}, averaged over the others.",
            names[0],
            exact(top)
        ),
        all if all == analysis.standings.len() => {
            "None is best: averaged over the others, each expects 0.".into()
        }
        _ => format!(
            "{} are jointly best: each expects {} in a match of {rounds}, averaged over the others.",
            listed(&names),
            exact(top)
        ),
    }
}

fn openings(analysis: &Analysis) -> String {
    let with = |effect| analysis.pairs.iter().filter(move |pair| pair.opening_effect == effect);
    let swing =
        |effect| amount(with(effect).map(|pair| pair.range()[1] - pair.range()[0]).fold(0.0, f64::max));
    let decided: Vec<String> = with(OpeningEffect::Winner).map(|pair| pair.players.join(" v ")).collect();
    let (has_margins, margin) = (with(OpeningEffect::Margin).next().is_some(), swing(OpeningEffect::Margin));
    let which = if decided.len() <= 3 {
        listed(&decided)
    } else {
        format!("{} of the {} pairs", decided.len(), analysis.pairs.len())
    };
    let winner = format!(
        "The opening changes who wins in {which}, moving the score by up to {}.",
        swing(OpeningEffect::Winner)
    );
    match (decided.is_empty(), has_margins) {
        (true, false) => "The opening changes nothing.".into(),
        (true, true) => format!("The opening never changes who wins, only by how much: by up to {margin}."),
        (false, false) => winner,
        (false, true) => format!("{winner} Elsewhere it changes only by how much: by up to {margin}."),
    }
}

fn equilibrium(analysis: &Analysis) -> String {
    let weights = analysis
        .standings
        .iter()
        .map(|s| (&s.name, analysis.equilibrium[&s.name]))
        .filter(|entry| entry.1 > 0.0);
    match weights.collect::<Vec<_>>().as_slice() {
        [(only, _)] => format!("None of these beats {only}, so playing it is an equilibrium."),
        mix => {
            let shares: Vec<String> =
                mix.iter().map(|(name, weight)| format!("{name} {}", words::percent(*weight))).collect();
            format!(
                "None of these beats a player who picks one before each match: {} (an equilibrium).",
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
    let figure = format!("the most that any opponent can expect to score, is {} a match", amount(least));
    match (safest.len(), analysis.standings.len()) {
        _ if least < TOLERANCE => {
            format!(
                "No opponent can expect to take anything from {}: an exploitability of 0.",
                listed(&safest)
            )
        }
        (1, 1) => format!("{} is not safe: its exploitability, {figure}.", safest[0]),
        (some, all) if some == all => format!("None is safe: the exploitability of each, {figure}."),
        _ => format!("None is safe: even for {}, the exploitability, {figure}.", listed(&safest)),
    }
}

fn what_beats(standing: &ExactStanding) -> String {
    let name = &standing.name;
    match &standing.counter {
        Some(counter) => {
            format!("To beat {name} by {} a match: {}.", amount(counter.expected), counter.advice)
        }
        None => format!(
            "To beat {name} by up to {} a match: follow its state, which the moves so far give away, and answer what \
             it throws there. With one player, --counter FILE writes those rules.",
            amount(standing.best_response)
        ),
    }
}

fn pair_in_detail(page: &mut Page, pair: &ExactPair) {
    let [first, second] = &pair.players;
    page.heading(&format!(
        "{first} v {second}: {} a match, {} a round in the long run",
        exact(pair.expected),
        exact(pair.long_run)
    ));
    let rows = Move::ALL.into_iter().zip(pair.by_opening).map(|(own, scores)| {
        [format!("  opens {own}")]
            .into_iter()
            .chain(scores.map(|score| score.map_or("-".into(), exact)))
            .collect::<Vec<_>>()
    });
    page.table(&["<", "v rock", "v paper", "v scissors"], rows);
    page.bullet(match pair.opening_effect {
        OpeningEffect::None => "The opening changes nothing.",
        OpeningEffect::Margin => "The opening changes only by how much, not who wins.",
        OpeningEffect::Winner => "The opening changes who wins.",
    });
    for Cycle { openings, moves: [own, theirs], score } in &pair.cycles {
        let after =
            if pair.cycles.len() == 1 { "They".into() } else { format!("After {} they", listed(openings)) };
        let (own, theirs, length) = (excerpt(own), excerpt(theirs), counted(own.len() as u64, "round"));
        page.bullet(&format!(
            "{after} fall into the cycle {own} v {theirs}: {} in {length}.",
            exact(*score as f64)
        ));
    }
}
