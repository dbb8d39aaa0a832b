//! The sentences that explain a player.

use rps_lab_core::game::{Move, Outcome};
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::{counted, grouped, listed};
use rps_lab_records::{ALL, Account, Fit, Pattern, PatternRow};

use super::words::{signed, with_margin};
use crate::commands::{Explanation, GameExplanation, Phase};

/// With fewer moves, even a habit followed two times in three usually goes unproven.
const ENOUGH_MOVES: u64 = 40;
const MOST_ROWS: usize = 9;
pub const FORECASTS: &str = "A forecast gets +1 if the best reply to it beats the recorded move, and -1 if that reply loses. \
                             These scores do not say what an opponent would win, because a player can react.";

pub const WORTH: &str = "A pattern's worth is the score of its forecasts in 100 moves, averaged over all the players. \
                         One player's own worth is likely to be too high, since luck helps a pattern to be found.";

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Whoever is explained: "it", or the reader.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Named(&'a str),
    You,
}

impl Subject<'_> {
    fn is(self) -> String {
        match self {
            Subject::Named(name) => format!("{name} is"),
            Subject::You => "You are".into(),
        }
    }
}

pub fn verdict(account: &Account, subject: Subject) -> String {
    let (is, moves) = (subject.is(), counted(account.moves, "move"));
    match (account.predictable, account.table.is_empty()) {
        (true, false) => format!("{is} predictable."),
        (true, true) => format!("{is} predictable, though by no simple pattern."),
        (false, _) if account.moves < ENOUGH_MOVES => {
            let more = counted(ENOUGH_MOVES - account.moves, "more round");
            format!("No habit shows yet in {moves}. It takes about {more} to tell a habit from chance.")
        }
        (false, _) => format!(
            "No habit shows in {moves}. None of our ways of guessing moves does better than chance would."
        ),
    }
}

fn favourite(row: &PatternRow) -> usize {
    (0..3).fold(0, |best, choice| if row.shares[choice] > row.shares[best] { choice } else { best })
}

/// How much a row gives away.
fn weight(row: &PatternRow) -> f64 {
    (row.shares[favourite(row)] - 1.0 / 3.0).powi(2) * row.times as f64
}

/// The rows of a pattern, with those that give most away first.
pub fn strongest_rows(account: &Account) -> Vec<&PatternRow> {
    let mut rows = Vec::from_iter(&account.table);
    rows.order_by(|a, b| weight(b).total_cmp(&weight(a)));
    rows
}

/// The row that gives most away, in real moves: "After a loss, you throw … 71% of the time. For example, …"
pub fn strongest_habit(account: &Account, subject: Subject) -> Option<String> {
    let row = *strongest_rows(account).first()?;
    let choice = favourite(row);
    let (who, s, own) = match subject {
        Subject::Named(name) => (name, "s", format!("{name}'s")),
        Subject::You => ("you", "", "your".into()),
    };
    // "After a tie, Ada always repeats the move", or "… repeats the move 71% of the time".
    let (always, often) = match row.shares[choice] {
        1.0 => ("always ", String::new()),
        share => ("", format!(" {} of the time", percent(share))),
    };
    let round = |round: &[Option<Move>; 2]| match *round {
        [Some(mine), Some(theirs)] => match mine.against(theirs) {
            Outcome::Win => format!("{own} {mine} beats {theirs}"),
            Outcome::Tie => format!("{own} {mine} ties with {theirs}"),
            Outcome::Loss => format!("{own} {mine} loses to {theirs}"),
        },
        [Some(mine), None] => format!("{own} {mine}"),
        [None, theirs] => format!("the opponent's {}", theirs.map_or("move", Move::word)),
    };
    let before = Vec::from_iter(row.example.rounds.iter().map(round)).join(" and then ");
    let throws = format!("throw{s} {}", row.example.moves[choice]);
    let relative = match row.choices[choice] {
        "stick" => Some(format!("repeat{s} the move")),
        "up" => Some(format!("throw{s} the move that beats {own} last move")),
        "down" => Some(format!("throw{s} the move that loses to {own} last move")),
        "copy" => Some(format!("throw{s} the opponent's last move")),
        "beat" => Some(format!("throw{s} the move that beats the opponent's last move")),
        "yield" => Some(format!("throw{s} the move that loses to the opponent's last move")),
        _ => None,
    };
    let habit = |action: &str| format!("{who} {always}{action}{often}");
    let when = row.when[..1].to_uppercase() + &row.when[1..];
    Some(match (account.pattern.name(), row.example.rounds.len(), relative) {
        ("step", ..) if choice > 0 => {
            let order = ["rock, paper, scissors", "rock, scissors, paper"][choice - 1];
            format!("From one round to the next, {}.", habit(&format!("follow{s} the order {order}")))
        }
        (_, 0, _) => format!("{when}, {}.", habit(&throws)),
        (.., None) => format!("After {before}, {}.", habit(&throws)),
        (_, 1, Some(relative)) => {
            format!("{when}, {}. For example, after {before}, {who} {throws}.", habit(&relative))
        }
        _ => format!("After {before}, and in cases like that, {}.", habit(&throws)),
    })
}

/// How well the pattern forecasts moves that were recorded, if there is a pattern. It promises no winnings.
pub fn worth(account: &Account) -> Option<String> {
    (!account.table.is_empty()).then(|| {
        format!(
            "As a forecast of these moves, the habit scores {} points in 100. A new game may go differently.",
            signed(account.worth, 0)
        )
    })
}

/// The verdict on a player whom we can play. A pattern is a weakness only if it won real matches.
pub fn player_verdict(found: &Explanation) -> String {
    if found.account.table.is_empty() || found.in_play.mean > 0.0 && !may_be_luck(found.in_play) {
        return verdict(&found.account, Subject::Named(&found.player));
    }
    format!(
        "{} shows a pattern against these opponents, but it did not prove to be a weakness.",
        found.player
    )
}

fn may_be_luck(score: Estimate) -> bool {
    score.ci95.is_some_and(|[low, high]| low <= 0.0 && 0.0 <= high)
}

/// What the opponent who learned the pattern really won, if there is a pattern.
fn in_play(found: &Explanation) -> Option<String> {
    if found.account.table.is_empty() {
        return None;
    }
    let Estimate { mean, ci95 } = found.in_play;
    let mut sentences = format!(
        "In {}, an opponent who learned this pattern scored {} in 100 rounds (wins minus losses).",
        counted(found.matches, "real match"),
        with_margin(mean, ci95)
    );
    sentences += match ci95 {
        None => " One match cannot show how much of that is luck.",
        Some(_) if may_be_luck(found.in_play) => " Luck alone could explain that score.",
        Some(_) if mean < 0.0 => " So that opponent lost.",
        Some(_) => "",
    };
    if found.in_play_forfeits > 0 {
        let matches = counted(found.in_play_forfeits, "match");
        sentences += &format!(" The score includes {matches} that {} forfeited.", found.player);
    }
    Some(sentences)
}

/// What follows the verdict on a player.
pub fn player_findings(found: &Explanation) -> Vec<String> {
    findings(&found.account, Subject::Named(&found.player), in_play(found))
}

/// What follows the verdict on recorded moves.
pub fn recorded_findings(account: &Account, subject: Subject) -> Vec<String> {
    findings(account, subject, worth(account))
}

/// `value` is the sentence on what the pattern is good for.
fn findings(account: &Account, subject: Subject, value: Option<String>) -> Vec<String> {
    let mut sentences = Vec::from_iter(strongest_habit(account, subject).into_iter().chain(value));
    let (forecaster, has_pattern) = (&account.forecaster, !account.table.is_empty());
    if has_pattern {
        sentences.push(format!(
            "The pattern is called “{}”: {}.",
            account.pattern.name(),
            account.pattern.summary()
        ));
    }
    let champion = "Our strongest player, champion, forecasts these moves";
    sentences.extend(match (forecaster.finds_more, has_pattern) {
        (true, true) => Some(format!("{champion} better than the pattern does, so there is more to find.")),
        (false, true) => Some(format!("{champion} little or no better than the pattern does.")),
        (true, false) => Some(format!("{champion} better than chance would.")),
        (false, false) => None,
    });
    if let Some(taken) = account
        .opponents_score
        .filter(|&taken| account.predictable && taken > account.worth.max(forecaster.worth).max(0.0))
    {
        sentences.push(format!(
            "The real opponent did better than any of these forecasts, and scored {} in 100 rounds.",
            signed(taken, 1)
        ));
    }
    sentences
}

/// The rows of the pattern to show, and a word on any others.
pub fn telling_rows(account: &Account) -> (Vec<&PatternRow>, Option<String>) {
    if account.table.len() <= MOST_ROWS {
        return (account.table.iter().collect(), None);
    }
    let note = format!(
        "Of the pattern's {} situations, these are the most predictable. JSON has them all.",
        account.table.len()
    );
    (strongest_rows(account)[..MOST_ROWS].into(), Some(note))
}

pub fn setup(found: &Explanation) -> String {
    super::words::pool_setup(&found.player, found.opponents.len(), found.matches, &found.conditions)
}

pub fn span(from: u64, to: u64) -> String {
    if from == to { grouped(from) } else { format!("{}-{}", grouped(from), grouped(to)) }
}

/// The score, whom it comes from, and when.
pub fn where_points_go(found: &Explanation) -> Vec<String> {
    let mut sentences =
        vec![format!("It scores {} a match.", with_margin(found.score.mean, found.score.ci95))];
    if let [worst, .., best] = found.opponents.as_slice() {
        let [low, high] = [worst, best].map(|one| signed(one.score.mean, 1));
        sentences.push(format!(
            "It does worst against {} ({low}), and best against {} ({high}).",
            worst.name, best.name
        ));
    }
    let forfeits = found.forfeits.iter().filter(|forfeit| forfeit.first.player == found.player);
    let forfeited: u64 = forfeits.map(|forfeit| forfeit.matches).sum();
    if forfeited > 0 {
        sentences
            .push(format!("It forfeits {}, and loses all their later rounds.", counted(forfeited, "match")));
    } else if let [first, .., last] = found.phases.as_slice()
        && let (Some(early), Some(late)) = (first.ci95, last.ci95)
    {
        let rate = |phase: &Phase, points: f64| 100.0 * points / (phase.to - phase.from + 1) as f64;
        let trend = match () {
            _ if rate(last, late[0]) > rate(first, early[1]) => "It does better as the match goes on",
            _ if rate(last, late[1]) < rate(first, early[0]) => "It does worse as the match goes on",
            _ => "It ends a match much as it starts",
        };
        let [early, late] = [first, last].map(|phase| signed(phase.mean, 1));
        sentences.push(format!(
            "{trend}: {early} in rounds {}, and {late} in rounds {}.",
            span(first.from, first.to),
            span(last.from, last.to)
        ));
    }
    let is_flat = found.score.ci95.is_some_and(|[low, high]| low == high);
    sentences.extend(is_flat.then(|| {
        "The score never varied. If chance has a part in it, a rare outcome may have been missed.".into()
    }));
    sentences
}

pub fn name_in_game(one: &GameExplanation) -> String {
    if one.game == ALL { one.player.clone() } else { format!("{} (game “{}”)", one.player, one.game) }
}

pub fn gaps(missed: u64, absent: u64) -> Option<String> {
    let missed = (missed > 0).then(|| counted(missed, "missed move"));
    let absent = (absent > 0).then(|| counted(absent, "round") + " with no row");
    let gaps = Vec::from_iter(missed.into_iter().chain(absent)).join(" and ");
    (!gaps.is_empty())
        .then(|| format!("The record has {gaps}. The move after such a gap is not counted as a reaction."))
}

pub fn games_summary(all: &[GameExplanation]) -> Vec<String> {
    let games = std::collections::HashSet::<&str>::from_iter(all.iter().map(|one| one.game.as_str()));
    let is_by_person = games.contains(ALL);
    let place = match games.len() {
        1 if !is_by_person => "this game".into(),
        _ if is_by_person => "these games".into(),
        count => format!("these {}", counted(count as u64, "game")),
    };
    let players = counted(all.len() as u64, "player");
    let summary = match (all.iter().filter(|one| one.account.predictable).count() as u64, all.len()) {
        (0, 1) => format!("No habit shows in {place}."),
        (0, _) => format!("No habit shows for any of the {players} in {place}."),
        (_, 1) => format!("A habit shows in {place}."),
        (predictable, _) => format!(
            "A habit shows for {} of the {players} in {place}. By chance alone, at most one player in twenty \
             would seem to have one.",
            grouped(predictable)
        ),
    };
    let gaps = gaps(all.iter().map(|one| one.missed).sum(), all.iter().map(|one| one.absent).sum());
    [summary].into_iter().chain(gaps).collect()
}

pub struct FoundPattern {
    pub pattern: Pattern,
    /// How many players it was found in.
    pub players: u64,
    /// Its mean worth over everyone. It is found in those who followed it most, partly by luck, so a mean over them
    /// alone would be too high.
    pub worth: f64,
}

/// The patterns that were found, commonest first.
pub fn patterns_found(all: &[GameExplanation]) -> Vec<FoundPattern> {
    let mut accounts = Vec::from_iter(all.iter().map(|one| &one.account));
    accounts.order_by_key(|account| account.pattern.name());
    let row = |group: &[&Account]| {
        let worth =
            all.iter().map(|one| one.account.worth_of(group[0].pattern)).sum::<f64>() / all.len() as f64;
        FoundPattern { pattern: group[0].pattern, players: group.len() as u64, worth }
    };
    let mut rows = Vec::from_iter(accounts.chunk_by(|a, b| a.pattern == b.pattern).map(row));
    rows.order_by_key(|row| std::cmp::Reverse(row.players));
    rows
}

/// A tremble of two thirds makes any strategy uniformly random, and one of a half is already most of the way there.
pub fn no_candidate_fits(fit: &Fit) -> Option<String> {
    let [least, _] = fit.tremble_ci95;
    let finding = match fit.tremble {
        _ if least == 0.0 => return None,
        tremble if tremble > 2.0 / 3.0 && least > 2.0 / 3.0 => "The players avoid these candidates' moves",
        0.5.. => "The players throw another move than their candidate's more often than not",
        _ => return None,
    };
    Some(format!(
        "No candidate fits these games well. {finding}: the tremble is {}, and random play would give 67%. So the shares \
         mean little. Try other candidates, or `rps explain --games`.",
        percent(fit.tremble)
    ))
}

/// What makes a fit's shares mean less than they seem to.
pub fn fit_caveats(fit: &Fit) -> Vec<String> {
    let pairs = Vec::from_iter(fit.indistinguishable.iter().map(|[a, b]| format!("{a} from {b}")));
    let alike = (!pairs.is_empty()).then(|| {
        format!("These games cannot tell {}: only the sum of such shares means anything.", listed(&pairs))
    });
    let gaps = (fit.missed > 0).then(|| {
        format!("{} missed or absent. A move after such a gap counts only if the strategy's state is still known.", counted(fit.missed, "move"))
    });
    [alike, gaps].into_iter().flatten().collect()
}
