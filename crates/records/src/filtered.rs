//! The rows that the filters left out. They are not examined, but they still show which rounds were played, and
//! what the opponents threw: a filter may keep the rows of people and drop those of the bots that they played.

use std::collections::{BTreeMap, HashMap, HashSet};

use rps_lab_core::game::Move;

use super::record::Record;
use super::spelling::key;

/// By the [`key`] of the game, and then by that of the player. Each player's rows are in the file's order.
#[derive(Default)]
pub struct FilteredRows(HashMap<String, BTreeMap<String, Vec<FilteredRow>>>);

pub struct FilteredRow {
    pub line: u32,
    /// In a table with no column of rounds, [`FilteredRows::number_rounds`] sets it.
    pub round: u32,
    pub failed_filters: usize,
    /// Whether the cell for the move holds a move or a missed move. A row from another kind of game may not.
    pub is_readable: bool,
    pub thrown: Option<Move>,
}

impl FilteredRows {
    pub fn add(&mut self, game: &str, player: &str, row: FilteredRow) {
        self.0.entry(key(game).into()).or_default().entry(key(player).into()).or_default().push(row);
    }

    /// For a table with no column of rounds: numbers each player's rows, kept or not, in the file's order. So
    /// the moves on either side of a round that was filtered out are not taken as neighbours.
    ///
    /// `lines` has the line of each throw of each record.
    pub fn number_rounds(&mut self, records: &mut [Record], lines: &[Vec<u32>]) {
        // A row with no move may be a missed round, or something else, such as a summary. It is a round only if
        // it passes as many filters as any row of that player.
        for rows in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            let fewest = rows.iter().map(|row| row.failed_filters).min();
            rows.retain(|row| row.thrown.is_some() || row.is_readable && Some(row.failed_filters) == fewest);
            rows.iter_mut().zip(1..).for_each(|(row, round)| row.round = round);
        }
        for (record, lines) in records.iter_mut().zip(lines) {
            let players = self.0.get_mut(&*key(&record.game));
            let Some(rows) = players.and_then(|players| players.get_mut(&*key(&record.player))) else {
                continue;
            };
            rows.retain(|row| row.thrown.is_some());
            for (throw, &line) in record.throws.iter_mut().zip(lines) {
                throw.round += rows.partition_point(|row| row.line < line) as u32;
            }
            for (row, place) in rows.iter_mut().zip(1..) {
                row.round = place + lines.partition_point(|&line| line < row.line) as u32;
            }
        }
    }

    /// The players of a game who have rows that were left out, by their keys, each with those rows.
    pub fn players_in<'a>(
        &'a self,
        game: &str,
    ) -> impl Iterator<Item = (&'a str, &'a [FilteredRow])> + use<'a> {
        let players = self.0.get(&*key(game)).into_iter().flatten();
        players.filter(|(_, rows)| !rows.is_empty()).map(|(player, rows)| (player.as_str(), rows.as_slice()))
    }

    /// How many of the rounds from 1 to the record's last have only rows that were left out.
    pub fn rounds_of(&self, record: &Record) -> u64 {
        let rows = self.0.get(&*key(&record.game)).and_then(|players| players.get(&*key(&record.player)));
        let last = record.throws.last().map_or(0, |throw| throw.round);
        let is_gap = |round: &u32| {
            (1..last).contains(round)
                && record.throws.binary_search_by_key(round, |throw| throw.round).is_err()
        };
        HashSet::<u32>::from_iter(rows.into_iter().flatten().map(|row| row.round).filter(is_gap)).len() as u64
    }
}
