//! Figures and sentences that several reports share.

use rps_lab_core::conditions::Conditions;
use rps_lab_core::engine::{Forfeit, ForfeitSummary};
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::{counted, grouped, listed};

use crate::commands::{
    Evaluation, MatchResult, Missing, OpponentResult, Standing, TRUSTED_MATCHES, TournamentResult, Tuning,
};

pub const PAPER: &str = "Lanctot et al., \"Population-based Evaluation in Repeated Rock-Paper-Scissors as a Benchmark for \
                         Multiagent Reinforcement Learning\" (TMLR 2023)";

/// With its sign, unless it rounds to zero.
pub fn signed(number: f64, decimals: usize) -> String {
    let text = format!("{number:+.decimals$}");
    if text.contains(|c| ('1'..='9').contains(&c)) { text } else { text[1..].into() }
}

pub fn mean(mean: Option<f64>) -> String {
    mean.map_or("-".into(), |mean| signed(mean, 1))
}

pub fn margin(ci95: Option<[f64; 2]>) -> String {
    // ± 0.0 is kept for an interval that has no width at all.
    let radius = |[low, high]: [f64; 2]| if low == high { 0.0 } else { f64::max((high - low) / 2.0, 0.1) };
    ci95.map_or(String::new(), |ci95| format!("± {:.1}", radius(ci95)))
}

pub fn with_margin(value: f64, ci95: Option<[f64; 2]>) -> String {
    format!("{} {}", signed(value, 1), margin(ci95)).trim_end().into()
}

/// The mean of 1, ½ and 0.
pub fn points(points: Option<f64>) -> String {
    points.map_or("-".into(), |points| format!("{points:.3}"))
}

pub fn points_range(ci95: Option<[f64; 2]>) -> String {
    ci95.map_or(String::new(), |[low, high]| format!("{low:.2}-{high:.2}"))
}

pub const KAGGLES_POINTS: &str =
    "Kaggle gives 1 point for a win and ½ for a draw, and a win needs a lead of 20.";

/// For a comparison that went by points.
pub fn points_difference(difference: Option<Estimate>) -> Option<String> {
    let Estimate { mean, ci95 } = difference?;
    let margin = ci95.map_or(String::new(), |[low, high]| format!(" ± {:.3}", (high - low) / 2.0));
    Some(format!("The verdict goes by Kaggle's points, which change by {}{margin} a match.", signed(mean, 3)))
}

/// The largest difference that counts as equivalent, with its unit.
pub fn equivalence_margin(margin: f64, conditions: &Conditions) -> String {
    match conditions.rules.is_standard() {
        true => format!("{margin} points a match"),
        false => format!("{} of Kaggle's points a match", margin / 100.0),
    }
}

/// How a run was played, as in "1,000 rounds a match, seed 1, noise 0.05".
pub fn conditions(conditions: &Conditions) -> String {
    format!(
        "{} a match, seed {}{}",
        counted(conditions.rounds, "round"),
        conditions.seed,
        rules_and_noise(conditions)
    )
}

/// The conditions that are mentioned only if they were set, each after a comma.
pub fn rules_and_noise<Seed>(&Conditions { rules, noise, .. }: &Conditions<Seed>) -> String {
    let rules = if rules.is_standard() { "" } else { ", Kaggle's rules" };
    if noise == 0.0 { rules.into() } else { format!("{rules}, noise {}", significant(noise)) }
}

/// For exact answers, which have no line that says how they were played.
pub fn slips(noise: f64) -> Option<String> {
    (noise > 0.0).then(|| {
        format!(
            "With chance {}, any move of any player is replaced by one of the other two.",
            significant(noise)
        )
    })
}

/// To one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// To three significant digits.
pub fn significant(number: f64) -> String {
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    if rounded != 0.0 && rounded.abs() < 1e-4 { format!("{rounded:e}") } else { (rounded + 0.0).to_string() }
}

pub fn rank_range([best, worst]: [usize; 2]) -> String {
    if best == worst { best.to_string() } else { format!("{best}-{worst}") }
}

pub fn match_setup(played: &MatchResult) -> String {
    let index = if played.index > 0 { format!(", match {}", played.index) } else { String::new() };
    format!(
        "{}, seed {}{index}{}",
        counted(played.conditions.rounds, "round"),
        played.seed,
        rules_and_noise(&played.conditions)
    )
}

pub fn match_verdict(played: &MatchResult) -> String {
    let by_forfeit = if played.forfeits.is_empty() { "" } else { ", after a forfeit" };
    match played.score {
        0 if played.forfeits.len() == 2 => "Both forfeit in the same round, so it is a draw.".into(),
        0 => "It is a draw.".into(),
        _ if played.points == Some(0.5) => "It is a draw: on Kaggle a win needs a lead of 20.".into(),
        score => format!(
            "{} wins by {}{by_forfeit}.",
            played.players[usize::from(score < 0)],
            grouped(score.unsigned_abs())
        ),
    }
}

pub fn match_tally(played: &MatchResult) -> String {
    let ([first, second], [won, lost]) = (&played.players, played.wins);
    let (won, lost, tied) = (counted(won, "round"), grouped(lost), grouped(played.ties));
    format!(
        "Score {}: {first} won {won}, {second} won {lost}, and {tied} tied.",
        signed(played.score as f64, 0)
    )
}

pub fn tournament_setup(results: &TournamentResult) -> String {
    let players = counted(results.standings.len() as u64, "player");
    format!("{players}, {} a pair, {}", counted(results.matches, "match"), conditions(&results.conditions))
}

/// Who won a finished tournament, if it can tell.
pub fn leader(results: &TournamentResult) -> Option<String> {
    let [first, second, ..] = results.standings.as_slice() else { return None };
    let figure = match first.points {
        Some(_) => format!("{} of Kaggle's points a match", points(first.points)),
        None => format!("a mean score of {}", signed(first.mean?, 1)),
    };
    results.missing.is_none().then(|| match first.ahead_of_next {
        Some(true) if first.rank_range == [1, 1] => format!("{} is best, with {figure}.", first.name),
        Some(true) => {
            format!("{} is first, with {figure}, but is not clearly ahead of all the others.", first.name)
        }
        _ => format!("{} is first, with {figure}, but is not clearly ahead of {}.", first.name, second.name),
    })
}

/// For a tournament of one.
pub fn no_opponents(results: &TournamentResult) -> Option<String> {
    let [only] = results.standings.as_slice() else { return None };
    Some(format!(
        "{} has no opponent, so nothing was played. Add opponents after it: other files, a folder or a group, \
         as in `rps tournament PLAYER @classic`. `rps list` shows them all.",
        only.name
    ))
}

/// Names the players that are one strategy.
pub fn same(groups: &[Vec<String>]) -> Option<String> {
    const MOST_GROUPS: usize = 5;
    let sentence =
        |names: &Vec<String>| format!("{} are the same strategy, so they share a rank.", listed(names));
    let mut sentences = Vec::from_iter(groups.iter().take(MOST_GROUPS).map(sentence));
    sentences.extend(
        (groups.len() > MOST_GROUPS).then(|| format!("The JSON lists all {} such groups.", groups.len())),
    );
    (!groups.is_empty()).then(|| sentences.join(" "))
}

/// Which neighbours in the ranking the data cannot separate.
pub fn ranking_caveat(results: &TournamentResult) -> Option<String> {
    if results.standings.len() > 1 && results.matches == 1 {
        return Some("One match for each pair gives no error bars, so it cannot separate any two players. Add --matches 20.".into());
    }
    let are_same =
        |pair: &[Standing]| results.same.iter().any(|names| pair.iter().all(|one| names.contains(&one.name)));
    let close = results
        .standings
        .windows(2)
        .filter(|pair| pair[0].ahead_of_next == Some(false) && pair[1].mean.is_some() && !are_same(pair));
    let pairs: Vec<String> = close.map(|pair| format!("{} from {}", pair[0].name, pair[1].name)).collect();
    (!pairs.is_empty())
        .then(|| format!("These matches cannot separate {}: luck could explain each gap.", listed(&pairs)))
}

/// For the places where chance may have had a part, and yet the scores never varied.
pub fn rare_outcome(preposition: &str, places: &[impl AsRef<str>]) -> Option<String> {
    (!places.is_empty()).then(|| {
        format!(
            "Every match ended with the same score {preposition} {}. Chance plays a part there, so a rare outcome may have \
             been missed. The margin of error covers only the outcomes that were seen.",
            listed(places)
        )
    })
}

pub fn rare_in_tournament(results: &TournamentResult) -> Option<String> {
    let unvaried = results.pairs.iter().filter(|pair| pair.may_miss_rare_outcome);
    rare_outcome("in", &unvaried.map(|pair| pair.players.join(" v ")).collect::<Vec<_>>())
}

pub fn rare_in_evaluation(found: &Evaluation) -> Option<String> {
    let unvaried = found.opponents.iter().filter(|opponent| opponent.may_miss_rare_outcome);
    let mut names: Vec<String> = unvaried.map(|opponent| opponent.name.clone()).collect();
    let exploitability = &found.exploitability;
    let held_out = exploitability.held_out_opponent.as_ref().filter(|_| exploitability.may_miss_rare_outcome);
    if let Some(name) = held_out.filter(|name| !names.contains(name)) {
        names.push(format!("{name} in the held-out matches"));
    }
    rare_outcome("against", &names)
}

pub fn rare_in_tuning(found: &Tuning) -> Option<String> {
    let unvaried = found.confirmed.opponents.iter().filter(|opponent| opponent.may_miss_rare_outcome);
    rare_outcome("against", &unvaried.map(|opponent| &opponent.name).collect::<Vec<_>>())
}

pub fn unfinished(missing: &Missing) -> String {
    let pairs: Vec<String> = missing
        .pairs
        .iter()
        .map(|p| format!("{} v {} ({})", p.players[0], p.players[1], p.matches))
        .collect();
    let shards = if missing.shards.is_empty() {
        String::new()
    } else {
        format!(" of shard {}", listed(&missing.shards))
    };
    let matches = counted(missing.matches, "match");
    format!(
        "Unfinished: missing {matches}{shards}, in {}. Means cover only the opponents met so far.",
        listed(&pairs)
    )
}

pub fn forfeit(forfeit: &Forfeit) -> String {
    format!("{} forfeits in round {} ({}):", forfeit.player, grouped(forfeit.round), forfeit.cause)
}

/// For each bot and cause: a sentence, and the detail of one case.
pub fn forfeits(all: &[ForfeitSummary]) -> Vec<(String, &str)> {
    let mut sorted: Vec<&ForfeitSummary> = all.iter().collect();
    sorted.order_by_key(|one| (&one.first.player, one.first.cause as u8, one.index, &one.opponent));
    let groups = sorted.chunk_by(|a, b| (&a.first.player, a.first.cause) == (&b.first.player, b.first.cause));
    let described = groups.map(|group| {
        let (ForfeitSummary { first, index, opponent, .. }, matches) =
            (group[0], group.iter().map(|one| one.matches).sum());
        let (player, matches, round) = (&first.player, counted(matches, "match"), grouped(first.round));
        let sentence = format!(
            "{player} forfeited {matches} ({}), as in round {round} of match {index} against {opponent}:",
            first.cause
        );
        (sentence, first.detail.as_str())
    });
    described.collect()
}

pub fn evaluation_headline(found: &Evaluation) -> String {
    let score = with_margin(found.population_return.mean, found.population_return.ci95);
    let Some(Estimate { mean, ci95 }) = found.points else {
        return format!("{} scores {score} a match.", found.player);
    };
    let range = ci95.map_or(String::new(), |_| format!(" (95%: {})", points_range(ci95)));
    format!(
        "{} earns {} of Kaggle's points a match{range}. Its mean score is {score}.",
        found.player,
        points(Some(mean))
    )
}

pub fn evaluation_setup(found: &Evaluation) -> String {
    pool_setup(&found.player, found.opponents.len(), found.matches, &found.conditions)
}

pub fn pool_setup(player: &str, opponents: usize, matches: u64, played: &Conditions) -> String {
    let (opponents, matches) = (counted(opponents as u64, "opponent"), counted(matches, "match"));
    format!("{player} against {opponents}, {matches} each, {}", conditions(played))
}

pub fn forfeit_caveat(found: &Evaluation) -> Option<String> {
    let sum = |count: fn(&OpponentResult) -> u64| found.opponents.iter().map(count).sum::<u64>();
    let all = counted(found.matches * found.opponents.len() as u64, "match");
    let who = match (sum(|opponent| opponent.opponent_forfeits), sum(|opponent| opponent.forfeits)) {
        (0, 0) => return None,
        (theirs, 0) => format!("opponents forfeited {} of {all}", grouped(theirs)),
        (0, own) => format!("it forfeited {} of {all}", grouped(own)),
        (theirs, own) => {
            format!("it forfeited {}, and opponents {}, of {all}", grouped(own), grouped(theirs))
        }
    };
    Some(format!(
        "These figures include forfeits: {who}. A forfeit gives all the remaining rounds to the other side, so \
         it says little about how well anyone plays."
    ))
}

/// The name and the value of each of the benchmark's figures.
pub fn evaluation_figures(found: &Evaluation) -> [(&'static str, String); 4] {
    let (population_return, exploitability) = (found.population_return, &found.exploitability);
    let held_out = exploitability.held_out.map(|loss| with_margin(loss, exploitability.held_out_ci95));
    [
        ("population return", with_margin(population_return.mean, population_return.ci95)),
        ("exploitability, max of means", signed(exploitability.max_of_means, 1)),
        ("exploitability, held out", held_out.unwrap_or_else(|| "-".into())),
        ("aggregate", super::groups::points(found.aggregate, found.aggregate_ci95)),
    ]
}

/// What [`evaluation_figures`] say about this player.
pub fn evaluation_meaning(found: &Evaluation) -> String {
    let (player, exploitability) = (&found.player, &found.exploitability);
    let mut sentences = vec![format!(
        "The population return is the mean score of {player}, the exploitability is its mean loss to its \
         worst opponent, and the aggregate is the first less the second."
    )];
    sentences.extend(found.opponents.first().map(|worst| {
        let name = &worst.name;
        match worst.ci95 {
            _ if worst.mean == 0.0 => format!("Its worst opponent is {name}, with which it is level."),
            Some([low, high]) if low <= 0.0 && 0.0 <= high => {
                format!("Its worst opponent is {name}, and that result is too close to call.")
            }
            _ if worst.mean < 0.0 => format!("Its worst opponent is {name}, to which it loses."),
            _ => format!("It beats even its worst opponent, {name}, so the exploitability is below 0."),
        }
    }));
    // The bias comes from picking the largest of several means that vary.
    if found.opponents.len() > 1 && found.population_return.ci95.is_none_or(|[low, high]| low < high) {
        sentences.push("Luck tends to make “max of means” too high.".into());
    }
    sentences.push(match &exploitability.held_out_opponent {
        Some(name) => format!("“Held out” is the loss to {name} in matches that had no part in choosing it."),
        None => "“Held out” needs at least two matches.".into(),
    });
    sentences.join(" ")
}

pub fn evaluation_caveat(found: &Evaluation) -> Option<String> {
    found.too_few_matches.then(|| {
        format!("Too few matches to trust: noise alone can inflate the exploitability by tens of points. Use --matches {TRUSTED_MATCHES} or more.")
    })
}
