//! In a table with no column `their`, the opponent's move is in the other row of the same round.

use std::collections::HashMap;

use super::record::Record;
use crate::error::{Error, Result};
use crate::game::Move;
use crate::sort::Sort;
use crate::text::excerpt;

/// The rows that the filters left out. They are still needed for the opponents' moves, for example when a
/// filter keeps the rows of people and drops those of the bots that they played.
#[derive(Default)]
pub struct FilteredRows {
    /// By game and round.
    rows: HashMap<String, HashMap<u32, Vec<FilteredRow>>>,
    /// By game and player, for a table with no column of rounds.
    counts: HashMap<[String; 2], u32>,
}

struct FilteredRow {
    player: String,
    failed_filters: usize,
    thrown: Option<Move>,
}

impl FilteredRows {
    pub fn add(
        &mut self,
        game: &str,
        round: Option<u32>,
        player: &str,
        failed_filters: usize,
        thrown: Option<Move>,
    ) {
        let next_round =
            || *self.counts.entry([game.into(), player.into()]).and_modify(|count| *count += 1).or_insert(1);
        let (round, row) =
            (round.unwrap_or_else(next_round), FilteredRow { player: player.into(), failed_filters, thrown });
        self.rows.entry(game.into()).or_default().entry(round).or_default().push(row);
    }

    /// The move in another player's row for this round. Of several such rows, it uses the one that fails the
    /// fewest filters, and returns `None` if there is a tie.
    fn opponent(&self, record: &Record, round: u32) -> Option<Move> {
        let rows = self.rows.get(&record.game)?.get(&round)?;
        let others = || rows.iter().filter(|row| row.player != record.player);
        let fewest = others().map(|row| row.failed_filters).min()?;
        let mut nearest = others().filter(|row| row.failed_filters == fewest);
        nearest.next()?.thrown.filter(|_| nearest.next().is_none())
    }
}

/// `players` are all the records of one game.
pub fn pair_up(players: &mut [Record], filtered: &FilteredRows) -> Result<()> {
    let mut rows = Vec::new();
    for (player, record) in players.iter().enumerate() {
        rows.extend(record.throws.iter().enumerate().map(|(place, throw)| (throw.round, player, place)));
    }
    rows.order_by(Ord::cmp);
    for round in rows.chunk_by(|a, b| a.0 == b.0) {
        match *round {
            [(number, only, place)] => {
                players[only].throws[place].theirs = filtered.opponent(&players[only], number)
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
