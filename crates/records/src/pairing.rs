//! In a table with no column `their`, the opponent's move is in the other row of the same round.

use std::collections::{BTreeMap, HashMap};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Move;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, excerpt};

use super::filtered::{FilteredRow, FilteredRows};
use super::record::Record;
use super::spelling::key;

/// For a table with no column of rounds. If one of a game's two players lacks a row, nothing says which, and
/// every later move would be paired with the wrong one.
pub fn check_equal_lengths(players: &[Record], filtered: &FilteredRows) -> Result<()> {
    let game = &players[0].game;
    let mut lengths = BTreeMap::new();
    for record in players {
        lengths.insert(key(&record.player), (record.player.as_str(), record.throws.len()));
    }
    for (player, rows) in filtered.players_in(game) {
        lengths.entry(player.into()).or_insert((player, 0)).1 += rows.len();
    }
    match Vec::from_iter(lengths.into_values())[..] {
        [(first, own), (second, theirs)] if own != theirs => Err(Error::input(format!(
            "in game {}, {} has {} and {} has {theirs}, so it is not clear which moves were made in the same round. \
             Say which column numbers the rounds, as in `columns` round=HEADER, or add a row for each missed move",
            excerpt(game),
            excerpt(first),
            counted(own as u64, "row"),
            excerpt(second),
        ))
        .about("columns")),
        _ => Ok(()),
    }
}

/// The move in another player's row, among the `rows` of one round that were filtered out. Of several such
/// rows, it uses the one that fails the fewest filters, and returns `None` if there is a tie.
fn filtered_opponent(rows: &[(&str, &FilteredRow)], player: &str) -> Option<Move> {
    let player = key(player);
    let others = || rows.iter().filter(|(name, _)| *name != player).map(|(_, row)| row);
    let fewest = others().map(|row| row.failed_filters).min()?;
    let mut nearest = others().filter(|row| row.failed_filters == fewest);
    nearest.next()?.thrown.filter(|_| nearest.next().is_none())
}

/// `players` are all the records of one game.
pub fn pair_up(players: &mut [Record], filtered: &FilteredRows) -> Result<()> {
    let mut left_out = HashMap::<u32, Vec<_>>::new();
    for (player, rows) in filtered.players_in(&players[0].game) {
        for row in rows.iter().filter(|row| row.is_readable) {
            left_out.entry(row.round).or_default().push((player, row));
        }
    }
    let mut rows = Vec::new();
    for (player, record) in players.iter().enumerate() {
        rows.extend(record.throws.iter().enumerate().map(|(place, throw)| (throw.round, player, place)));
    }
    rows.order_by(Ord::cmp);
    for round in rows.chunk_by(|a, b| a.0 == b.0) {
        match *round {
            [(number, only, place)] => {
                players[only].throws[place].theirs =
                    left_out.get(&number).and_then(|rows| filtered_opponent(rows, &players[only].player))
            }
            [(_, first, i), (_, second, j)] => {
                players[first].throws[i].theirs = players[second].throws[j].own;
                players[second].throws[j].theirs = players[first].throws[i].own;
            }
            _ => {
                return Err(Error::input(format!(
                    "round {} of game {} has {} players, so it is not clear who played against whom. Say \
                     which columns hold the game, or the opponent's move, as in `columns` \
                     game=HEADER+HEADER or their=HEADER",
                    round[0].0,
                    excerpt(&players[0].game),
                    round.len()
                ))
                .about("columns"));
            }
        }
    }
    Ok(())
}
