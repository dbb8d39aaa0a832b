//! Signs that a table which reads without error may not have been read as it was meant.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::header::Header;
use super::layout::{COLUMNS, GAME, PLAYER, ROUND, THEIR, whole_number};
use super::record::Record;
use crate::text::{counted, excerpt, listed};

/// `records` are sorted by game.
pub fn about_table(records: &[Record], header: &Header) -> Vec<String> {
    let has = |column: usize| header.columns[column].exists();
    let pairs = || {
        let games = records.chunk_by(|a, b| a.game == b.game);
        games.filter_map(|players| <&[Record; 2]>::try_from(players).ok())
    };
    let warnings = [
        missing_columns(records, header),
        alike_names(records.iter().map(|record| ("", record.game.as_str())), "games"),
        alike_names(records.iter().map(|record| (record.game.as_str(), record.player.as_str())), "players"),
        pairs().filter(|_| !has(ROUND) && !has(THEIR)).find_map(unequal_lengths),
        pairs().filter(|_| has(THEIR)).find_map(contradiction),
    ];
    warnings.into_iter().flatten().collect()
}

fn missing_columns(records: &[Record], header: &Header) -> Option<String> {
    let (has, unused) = (|column: usize| header.columns[column].exists(), header.unused.as_slice());
    let is_alone = |record: &&Record| record.throws.iter().all(|throw| throw.theirs.is_none());
    let alone = records.iter().filter(is_alone).count() as u64;
    let no_opponent = format!(
        "the opponent's moves are unknown for {}, so no reaction to them or to the outcome can be found",
        counted(alone, "player")
    );
    let assumptions =
        [(GAME, "it is all one game"), (ROUND, "the rows are in order"), (PLAYER, "a game has one player")];
    let mut missing =
        Vec::from_iter(assumptions.into_iter().filter(|&(column, _)| !has(column) && !unused.is_empty()));
    missing.extend((alone > 0).then_some((THEIR, no_opponent.as_str())));
    let [(first, _), ..] = missing[..] else { return None };
    let sentences = missing.iter().map(|&(column, assumed)| match has(column) {
        false => format!("with no column `{}`, {assumed}", COLUMNS[column]),
        true => assumed.into(),
    });
    let remedy = match unused {
        [] => String::new(),
        _ => format!(
            ". Not used: {}. To use one of these columns, name it, as in --columns {}=HEADER",
            listed(unused),
            COLUMNS[first]
        ),
    };
    Some(Vec::from_iter(sentences).join("; ") + &remedy)
}

/// Each name comes with the group within which it is compared.
fn alike_names<'a>(names: impl Iterator<Item = (&'a str, &'a str)>, what: &str) -> Option<String> {
    let mut seen = HashMap::new();
    for (group, name) in names {
        // pandas writes 1 as `1.0` once a column has a gap.
        let plain = whole_number(name).map_or_else(|| name.to_lowercase(), |number| number.to_string());
        let first = *seen.entry((group, plain)).or_insert(name);
        if first != name {
            return Some(format!("`{}` and `{}` are taken as two {what}", excerpt(first), excerpt(name)));
        }
    }
    None
}

fn unequal_lengths([first, second]: &[Record; 2]) -> Option<String> {
    (first.throws.len() != second.throws.len()).then(|| {
        format!(
            "in game {}, {} has {} and {} has {}; with no column `round`, moves after a missing row are paired wrongly",
            excerpt(&first.game),
            excerpt(&first.player),
            counted(first.throws.len() as u64, "row"),
            excerpt(&second.player),
            second.throws.len()
        )
    })
}

fn contradiction([first, second]: &[Record; 2]) -> Option<String> {
    let seconds =
        BTreeMap::from_iter(second.throws.iter().filter_map(|throw| Some((throw.round, throw.both()?))));
    let differing = first.throws.iter().find(|throw| {
        throw.both().zip(seconds.get(&throw.round)).is_some_and(|(own, theirs)| own != theirs.flipped())
    })?;
    Some(format!(
        "in round {} of game {}, the column `their` contradicts the other player's row; the move in \
         `their` is the one that is used",
        differing.round,
        excerpt(&first.game)
    ))
}

/// For a table that is read with `both`: warns if the second players seem to have their own rows too, in
/// which case they are counted twice.
pub fn counted_twice(records: &[Record]) -> Option<String> {
    /// Shorter games may be alike by chance.
    const ENOUGH_ROUNDS: usize = 10;
    let mut seen = HashSet::new();
    let is_varied = |record: &&Record| record.throws.iter().any(|throw| throw.own != throw.theirs);
    let mut long = records.iter().filter(|record| record.throws.len() >= ENOUGH_ROUNDS).filter(is_varied);
    let twin = long.find(|record| !seen.insert((&record.game, &record.throws)))?;
    Some(format!(
        "in game {}, each player seems to have rows of their own, so --both counts them twice; \
         leave out --both",
        excerpt(&twin.game)
    ))
}
