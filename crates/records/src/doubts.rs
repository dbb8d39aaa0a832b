//! Signs that a table may not have been read as it was meant.
//!
//! It is an error if the rows themselves speak against the reading. A warning only states what was assumed where
//! nothing speaks against it.

use std::collections::{BTreeMap, HashSet};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{counted, excerpt, listed};

use super::header::Header;
use super::layout::{COLUMNS, GAME, PLAYER, ROUND, THEIR};
use super::record::Record;

/// Returns the warnings. `records` are sorted by game.
pub fn check_table(records: &[Record], header: &Header) -> Result<Vec<String>> {
    let mut warnings = Vec::from_iter(missing_columns(records, header));
    if header.columns[THEIR].exists() {
        let games = records.chunk_by(|a, b| a.game == b.game);
        let pairs = games.filter_map(|players| <&[Record; 2]>::try_from(players).ok());
        let about_pairs = pairs.map(check_agreement).collect::<Result<Vec<_>>>()?;
        warnings.extend(about_pairs.into_iter().flatten().next());
    }
    Ok(warnings)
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

/// Compares each player's column `their` with the other player's moves. If they mostly agree, the two played
/// each other, and a round in which they do not agree is a mistake. If not, each had an opponent with no rows.
fn check_agreement([first, second]: &[Record; 2]) -> Result<Option<String>> {
    /// Unrelated rounds agree one time in nine, so fewer than this may agree by chance.
    const ENOUGH_AGREEING: usize = 4;
    let seconds =
        BTreeMap::from_iter(second.throws.iter().filter_map(|throw| Some((throw.round, throw.both()?))));
    let (mut agreeing, mut differing) = (0, Vec::new());
    for throw in &first.throws {
        match throw.both().zip(seconds.get(&throw.round)) {
            Some((own, theirs)) if own == theirs.flipped() => agreeing += 1,
            Some(_) => differing.push(throw.round),
            None => {}
        }
    }
    let Some(round) = differing.first() else { return Ok(None) };
    let [game, one, other] = [&first.game, &first.player, &second.player].map(|name| excerpt(name));
    if agreeing >= ENOUGH_AGREEING && agreeing > differing.len() {
        return Err(Error::input(format!(
            "in round {round} of game {game}, the rows of {one} and {other} disagree about what was thrown. \
             Correct one of them, or remove the column of the opponent's moves"
        )));
    }
    Ok(Some(format!(
        "in game {game}, the column `their` does not match the other player's moves, so {one} and {other} are \
         taken to have had other opponents"
    )))
}

/// For a table that is read with `both`: refuses it if the second players have their own rows too.
pub fn check_counted_once(records: &[Record]) -> Result<()> {
    /// Shorter games may be alike by chance.
    const ENOUGH_ROUNDS: usize = 10;
    let mut seen = HashSet::new();
    let is_varied = |record: &&Record| record.throws.iter().any(|throw| throw.own != throw.theirs);
    let mut long = records.iter().filter(|record| record.throws.len() >= ENOUGH_ROUNDS).filter(is_varied);
    let Some(twin) = long.find(|record| !seen.insert((&record.game, &record.throws))) else { return Ok(()) };
    let game = excerpt(&twin.game);
    let message = format!(
        "in game {game}, each player has rows of their own, so `both` would count them twice; leave it out"
    );
    Err(Error::input(message).about("both"))
}
