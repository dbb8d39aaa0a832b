//! From the rows of a table to a record for each player in each game.

use std::collections::HashMap;

use csv::StringRecord;

use super::layout::{COLUMNS, GAME, MOVE, PLAYER, ROUND, RecordLayout, THEIR, trimmed, whole_number};
use super::record::{Record, Throw};
use crate::error::{Error, Result};
use crate::sort::Sort;
use crate::text::excerpt;

/// The rows read so far.
pub struct Sheet<'a> {
    layout: &'a RecordLayout,
    places: [Option<usize>; 5],
    unnamed_game: &'a str,
    records: Vec<Record>,
    /// Places in `records`, by game and then by player.
    numbers: HashMap<String, HashMap<String, usize>>,
    /// The line of each throw of each record.
    lines: Vec<Vec<u32>>,
}

impl<'a> Sheet<'a> {
    /// `places` says where each of `COLUMNS` stands, if it does.
    pub fn new(layout: &'a RecordLayout, places: [Option<usize>; 5], unnamed_game: &'a str) -> Self {
        Self { layout, places, unnamed_game, records: Vec::new(), numbers: HashMap::new(), lines: Vec::new() }
    }

    pub fn add(&mut self, row: &StringRecord, line: usize) -> Result<()> {
        let cells = self.places.map(|place| place.map(|place| trimmed(row.get(place).unwrap_or(""))));
        if let Some(column) = [GAME, ROUND, PLAYER].into_iter().find(|&column| cells[column] == Some("")) {
            return Err(Error::input(format!(
                "its {} is empty; fill it in, or remove the row",
                COLUMNS[column]
            )));
        }
        let own = self.layout.read_move(cells[MOVE].unwrap_or(""))?;
        let theirs = self.layout.read_move(cells[THEIR].unwrap_or(""))?;
        let number =
            self.number_of(cells[GAME].unwrap_or(self.unnamed_game), cells[PLAYER].unwrap_or("player"));
        let round = match cells[ROUND] {
            None => self.records[number].throws.len() as u32 + 1,
            Some(cell) => whole_number(cell).and_then(|round| round.try_into().ok()).ok_or_else(|| {
                Error::input(format!(
                    "the round `{}` is not a plain whole number, such as 7 or 1000",
                    excerpt(cell)
                ))
            })?,
        };
        self.records[number].throws.push(Throw { round, own, theirs });
        self.lines[number].push(line as u32);
        Ok(())
    }

    fn number_of(&mut self, game: &str, player: &str) -> usize {
        if let Some(&number) = self.numbers.get(game).and_then(|players| players.get(player)) {
            return number;
        }
        self.numbers.entry(game.into()).or_default().insert(player.into(), self.records.len());
        self.records.push(Record { game: game.into(), player: player.into(), throws: Vec::new() });
        self.lines.push(Vec::new());
        self.records.len() - 1
    }

    pub fn finish(mut self) -> Result<Vec<Record>> {
        for (record, lines) in self.records.iter_mut().zip(&self.lines) {
            sort_rounds(record, lines)?;
        }
        if self.places[THEIR].is_none() {
            let mut games = Vec::from_iter(
                self.numbers.values().map(|players| Vec::from_iter(players.values().copied())),
            );
            games.order_by_key(|players| players.iter().min().copied());
            games.iter().try_for_each(|players| pair_up(&mut self.records, players))?;
        }
        // So that the order of the rows changes nothing.
        self.records.order_by_key(|record| [&record.game, &record.player].map(|name| natural_order(name)));
        Ok(self.records)
    }
}

fn sort_rounds(record: &mut Record, lines: &[u32]) -> Result<()> {
    let mut order = Vec::from_iter(0..record.throws.len());
    order.order_by_key(|&index| record.throws[index].round);
    if let Some(twins) =
        order.windows(2).find(|pair| record.throws[pair[0]].round == record.throws[pair[1]].round)
    {
        return Err(Error::input(format!(
            "lines {} and {} are both round {} for {} in game {}. If they are of different games or players, \
             say which columns tell them apart, as in `columns` game=HEADER,player=HEADER",
            lines[twins[0]],
            lines[twins[1]],
            record.throws[twins[0]].round,
            excerpt(&record.player),
            excerpt(&record.game)
        ))
        .about("columns"));
    }
    record.throws = order.into_iter().map(|index| record.throws[index]).collect();
    Ok(())
}

/// Takes each opponent's move from the other row of the same round.
fn pair_up(records: &mut [Record], players: &[usize]) -> Result<()> {
    let places = |&player: &usize| {
        (0..).zip(&records[player].throws).map(move |(place, throw)| (throw.round, player, place))
    };
    let mut rows: Vec<(u32, usize, usize)> = players.iter().flat_map(places).collect();
    rows.order_by(Ord::cmp);
    for round in rows.chunk_by(|a, b| a.0 == b.0) {
        match *round {
            [_] => {}
            [(_, first, i), (_, second, j)] => {
                records[first].throws[i].theirs = records[second].throws[j].own;
                records[second].throws[j].theirs = records[first].throws[i].own;
            }
            _ => {
                return Err(Error::input(format!(
                    "round {} of game {} has {} players, so who met whom is unknown. Say which column holds the game, \
                     or the opponent's move, as in `columns` game=HEADER or their=HEADER",
                    round[0].0,
                    excerpt(&records[round[0].1].game),
                    round.len()
                ))
                .about("columns"));
            }
        }
    }
    Ok(())
}

/// A key by which `game-2` comes before `game-10`.
fn natural_order(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.into(), name.len(), name.into())
}
