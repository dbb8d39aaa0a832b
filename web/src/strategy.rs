//! The exact answers about one strategy, beside some opponents, and changes to one line of its file.

use std::collections::BTreeMap;

use rps_lab::{Edit, Machine, Move, Player, Round, Settings, page};
use toml_edit::{DocumentMut, Item, TableLike};

use crate::Result;
use crate::protocol::{Entry, ExactAnswers, Examination, FieldAnswers, FieldStanding, Menus, RuleChange};

/// Used instead of the strategy's own name, which could clash with the name of a classic strategy.
const NAME: &str = "your strategy";
const MOST_CIRCLES: usize = 8;

/// Returns an error if the strategy has a mistake. If it is valid but too large to solve, the result has
/// `limit` in place of `answers`.
pub fn examine(entry: &Entry, opponents: Option<&Entry>) -> Result<Examination> {
    let (machine, text) = match entry {
        Entry::Text { text, .. } => (Machine::from_toml(text)?, Some(text.as_str())),
        _ => (entry.player()?.machine()?.clone(), None),
    };
    let diagram = machine.diagram();
    let fits = diagram.circles.len() <= MOST_CIRCLES;
    let opponents = opponents.map_or_else(|| Ok(Player::parse_all(["@classic"])?), Entry::players)?;
    let answers = answers(machine, text, &opponents);
    Ok(Examination {
        diagram: fits.then_some(diagram),
        menus: text.and_then(menus),
        limit: answers.as_ref().err().map(ToString::to_string),
        answers: answers.ok(),
    })
}

pub fn compare(entries: &[Entry]) -> Result<FieldAnswers> {
    let players = Result::<Vec<_>>::from_iter(entries.iter().map(Entry::player))?;
    let analysis = rps_lab::analyze(players, &Settings::new().jobs(1))?;
    let standings = analysis.standings.into_iter().map(|standing| FieldStanding {
        name: standing.name,
        average: standing.expected.unwrap_or_default(),
        worst_case: standing.best_response,
    });
    Ok(FieldAnswers { standings: standings.collect(), pairs: analysis.pairs })
}

fn answers(machine: Machine, text: Option<&str>, opponents: &[Player]) -> Result<ExactAnswers> {
    let (player, settings) = (Player::from_machine(NAME, machine), Settings::new().jobs(1));
    let analysis = rps_lab::analyze([std::slice::from_ref(&player), opponents].concat(), &settings)?;
    let own =
        analysis.standings.iter().find(|standing| standing.name == NAME).ok_or("it was not analysed")?;
    // Only a strategy that looks at the last round alone has rules to change.
    let edits = page::edits(&player, opponents, &settings).ok();
    Ok(ExactAnswers {
        average: own.expected.unwrap_or_default(),
        pairs: analysis.pairs[..opponents.len()].into(),
        worst_case: own.best_response,
        counter: own.counter.as_ref().map(|counter| (counter.expected, counter.warning.clone())),
        changes: edits.map(|edits| Vec::from_iter(edits.iter().map(|edit| describe(edit, text)))),
    })
}

fn describe(edit: &Edit, text: Option<&str>) -> RuleChange {
    // A file of states has no rule to change.
    let does_it =
        |changed: &String| Machine::from_toml(changed).is_ok_and(|machine| machine == *edit.machine());
    let changed = text.and_then(|text| with_rule(text, &edit.after, &edit.play).ok().filter(does_it));
    RuleChange {
        after: edit.after.clone(),
        play: edit.play.clone(),
        advice: edit.advice.clone(),
        gain: edit.gain,
        helps: edit.helps,
        text: changed,
    }
}

/// Keys may be written in any letter case.
fn key_in(table: &dyn TableLike, wanted: &str) -> String {
    table
        .iter()
        .map(|(key, _)| key)
        .find(|key| key.trim().eq_ignore_ascii_case(wanted))
        .unwrap_or(wanted)
        .into()
}

fn item<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.get(&key_in(table, key))
}

/// `None` for a file of states.
fn menus(text: &str) -> Option<Menus> {
    let document: DocumentMut = page::with_plain_marks(text).parse().ok()?;
    let after = item(document.as_table(), "after")?.as_table_like()?;
    let word = |item: &Item| {
        let word = item.as_str()?.trim().to_lowercase();
        Some(word.parse::<Move>().map_or(word, |thrown| thrown.to_string()))
    };
    let mut words = BTreeMap::new();
    words.insert("open", item(document.as_table(), "open").map_or(Some("random".into()), word));
    for outcome in ["win", "tie", "loss"] {
        let rule = item(after, outcome).or(item(after, "else"));
        let is_overridden = pairs_of(outcome).any(|pair| item(after, &pair).is_some());
        words.insert(outcome, rule.filter(|_| !is_overridden).and_then(word));
    }
    // Only a pair of moves, such as `RS`, has a key of two letters.
    Some(Menus { words, has_pairs: after.iter().any(|(key, _)| key.trim().len() == 2) })
}

/// The pairs of moves, such as `RS`, that have this `outcome`.
fn pairs_of(outcome: &str) -> impl Iterator<Item = String> {
    Round::all()
        .into_iter()
        .filter(move |round| round.outcome().to_string() == outcome)
        .map(|round| round.letters())
}

/// `text` with one line changed or added, so that `rule` throws `word`. The lines for the pairs of moves that would
/// override it are removed, and every other line keeps its comment.
pub fn with_rule(text: &str, rule: &str, word: &str) -> Result<String> {
    let parse = |text: &str| text.parse::<DocumentMut>();
    let mut document = parse(text).or_else(|_| parse(&page::with_plain_marks(text)))?;
    let after = key_in(document.as_table(), "after");
    let table: &mut dyn TableLike = match rule {
        "open" => document.as_table_mut(),
        _ => document
            .get_mut(&after)
            .and_then(Item::as_table_like_mut)
            .ok_or("The file has no [after] section.")?,
    };
    for pair in pairs_of(rule) {
        table.remove(&key_in(table, &pair));
    }
    let key = key_in(table, rule);
    match table.get_mut(&key).and_then(Item::as_value_mut) {
        Some(value) => {
            let comments = value.decor().clone();
            *value = word.into();
            *value.decor_mut() = comments;
        }
        None => drop(table.insert(&key, toml_edit::value(word))),
    }
    Ok(document.to_string())
}
