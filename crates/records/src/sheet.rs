//! From the rows of a table to a record for each player in each game.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use csv::StringRecord;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{excerpt, listed};

use super::doubts;
use super::filtered::{FilteredRow, FilteredRows};
use super::header::Header;
use super::layout::{
    COLUMNS, GAME, MOVE, OPPONENT, PLAYER, ROUND, RecordLayout, THEIR, trimmed, whole_number,
};
use super::pairing::{check_equal_lengths, pair_up};
use super::record::{Record, Throw};
use super::spelling::{self, is_preferred, key};

/// When a filter keeps no row, the error lists this many of the values that its column has.
const VALUES_LISTED: usize = 12;

/// What one file holds.
#[derive(Default)]
pub struct FileContents {
    pub records: Vec<Record>,
    pub warnings: Vec<String>,
    /// If the filters kept no row, the error to give unless another file has some.
    pub unmatched: Option<Error>,
}

/// The rows read so far.
pub struct Sheet<'a> {
    layout: &'a RecordLayout,
    header: Header<'a>,
    unnamed_game: &'a str,
    /// What the numbers in `lines` count: a `line` or a `row`.
    unit: &'static str,
    records: Vec<Record>,
    /// Places in `records`, by the [`key`] of the game and then by that of the player.
    numbers: HashMap<String, HashMap<String, usize>>,
    /// The line of each throw of each record.
    lines: Vec<Vec<u32>>,
    /// The latest cell of each record in each unnamed column, by the record's number and the column's place.
    latest: HashMap<[usize; 2], String>,
    groups: HashSet<Arc<str>>,
    filtered: FilteredRows,
    /// For each filter, some of the values that were seen in its column.
    seen: Vec<BTreeSet<String>>,
}

impl<'a> Sheet<'a> {
    pub fn new(
        titles: &[&str],
        layout: &'a RecordLayout,
        unnamed_game: &'a str,
        unit: &'static str,
    ) -> Result<Self> {
        Ok(Self {
            layout,
            header: Header::new(titles, layout)?,
            unnamed_game,
            unit,
            records: Vec::new(),
            numbers: HashMap::new(),
            lines: Vec::new(),
            latest: HashMap::new(),
            groups: HashSet::new(),
            filtered: FilteredRows::default(),
            seen: vec![BTreeSet::new(); layout.filters.len()],
        })
    }

    pub fn add(&mut self, row: &StringRecord, line: usize) -> Result<()> {
        self.add_row(row, line as u32).map_err(|error| error.at(format_args!("{} {line}", self.unit)))
    }

    fn add_row(&mut self, row: &StringRecord, line: u32) -> Result<()> {
        let cells = self.header.columns.each_ref().map(|column| column.cell(row));
        let cells = cells.each_ref().map(|cell| cell.as_deref());
        let game = cells[GAME].unwrap_or(self.unnamed_game);
        let round = cells[ROUND].map(round_number).transpose();
        let own = self.layout.read_move(cells[MOVE].unwrap_or(""));
        let theirs = self.layout.read_move(cells[THEIR].unwrap_or(""));
        let player = cells[PLAYER].unwrap_or(if self.layout.has_both { "player 1" } else { "player" });
        let opponent = self.layout.has_both.then(|| match (cells[OPPONENT], cells[PLAYER]) {
            (Some(name), _) => name.into(),
            (None, Some(name)) => format!("opponent of {name}"),
            (None, None) => "player 2".to_owned(),
        });
        let failed_filters = self.header.failed_filters(row);
        if failed_filters > 0 {
            for ((column, _), seen) in self.header.filters.iter().zip(&mut self.seen) {
                seen.extend(
                    column.cell(row).filter(|_| seen.len() < VALUES_LISTED).map(|cell| excerpt(&cell)),
                );
            }
            let Ok(round) = round else { return Ok(()) };
            for (name, read) in [(player, own)].into_iter().chain(opponent.as_deref().zip(Some(theirs))) {
                let (round, is_readable, thrown) = (round.unwrap_or(0), read.is_ok(), read.ok().flatten());
                self.filtered.add(
                    game,
                    name,
                    FilteredRow { line, round, failed_filters, is_readable, thrown },
                );
            }
            return Ok(());
        }
        if let Some(column) =
            [GAME, ROUND, PLAYER, OPPONENT].into_iter().find(|&column| cells[column] == Some(""))
        {
            return Err(Error::input(format!(
                "its {} is empty; fill it in, or remove the row",
                COLUMNS[column]
            )));
        }
        let (own, theirs, round) = (own?, theirs?, round?);
        let group = self.header.group.cell(row).map(|name| {
            let known = self.groups.get(&*name).cloned().unwrap_or_else(|| name.into());
            self.groups.insert(known.clone());
            known
        });
        let other_side = opponent.as_deref().map(|name| (name, OPPONENT, theirs, own));
        for (name, column, own, theirs) in [(player, PLAYER, own, theirs)].into_iter().chain(other_side) {
            let number = self.number_of(game, name);
            self.check_unnamed_columns(number, row)?;
            let record = &mut self.records[number];
            record.is_named |= cells[column].is_some();
            record.throws.push(Throw { round: round.unwrap_or(record.throws.len() as u32 + 1), own, theirs });
            record.groups.extend(group.clone());
            self.lines[number].push(line);
        }
        Ok(())
    }

    fn check_unnamed_columns(&mut self, record: usize, row: &StringRecord) -> Result<()> {
        for column in &self.header.unnamed {
            let cell = trimmed(row.get(column.place).unwrap_or(""));
            if !cell.is_empty()
                && let Some(before) = self.latest.insert([record, column.place], cell.into())
            {
                column.check(&before, cell)?;
            }
        }
        Ok(())
    }

    fn number_of(&mut self, game: &str, player: &str) -> usize {
        let [game_key, player_key] = [game, player].map(key);
        if let Some(&number) = self.numbers.get(&*game_key).and_then(|players| players.get(&*player_key)) {
            let record = &mut self.records[number];
            for (shown, spelling) in [(&mut record.game, game), (&mut record.player, player)] {
                if is_preferred(spelling, shown) {
                    *shown = spelling.into();
                }
            }
            return number;
        }
        self.numbers.entry(game_key.into()).or_default().insert(player_key.into(), self.records.len());
        self.records.push(Record::new(game, player, &[]));
        self.lines.push(Vec::new());
        self.records.len() - 1
    }

    pub fn finish(mut self) -> Result<FileContents> {
        if self.records.is_empty() && self.seen.iter().any(|values| !values.is_empty()) {
            return Ok(FileContents { unmatched: Some(self.nothing_kept()), ..FileContents::default() });
        }
        let has_rounds = self.header.columns[ROUND].exists();
        if !has_rounds {
            self.filtered.number_rounds(&mut self.records, &self.lines);
        }
        for (record, lines) in self.records.iter_mut().zip(&self.lines) {
            sort_rounds(record, lines, self.unit)?;
            record.filtered_out = self.filtered.rounds_of(record);
        }
        spelling::unify(self.records.iter_mut().map(|record| &mut record.game));
        // So that the order of the rows changes nothing.
        self.records.order_by_key(|record| [&record.game, &record.player].map(|name| natural_order(name)));
        if !self.header.columns[THEIR].exists() {
            for players in self.records.chunk_by_mut(|a, b| a.game == b.game) {
                if !has_rounds {
                    check_equal_lengths(players, &self.filtered)?;
                }
                pair_up(players, &self.filtered)?;
            }
        }
        if self.layout.has_both {
            doubts::check_counted_once(&self.records)?;
        }
        let warnings = doubts::check_table(&self.records, &self.header)?;
        Ok(FileContents { records: self.records, warnings, unmatched: None })
    }

    fn nothing_kept(&self) -> Error {
        let values = |((header, _), seen): (&(String, _), &BTreeSet<String>)| {
            format!("Among the values of {} are {}", excerpt(header), listed(&Vec::from_iter(seen)))
        };
        let sentences = Vec::from_iter(self.layout.filters.iter().zip(&self.seen).map(values));
        Error::input(format!("`where` keeps no row. {}", sentences.join(". "))).about("where")
    }
}

fn round_number(cell: &str) -> Result<u32> {
    whole_number(cell).and_then(|round| round.try_into().ok()).ok_or_else(|| {
        Error::input(format!("the round `{}` is not a plain whole number, such as 7 or 1000", excerpt(cell)))
    })
}

fn sort_rounds(record: &mut Record, lines: &[u32], unit: &str) -> Result<()> {
    let mut order = Vec::from_iter(0..record.throws.len());
    order.order_by_key(|&index| record.throws[index].round);
    if let Some(twins) =
        order.windows(2).find(|pair| record.throws[pair[0]].round == record.throws[pair[1]].round)
    {
        return Err(Error::input(format!(
            "{unit}s {} and {} are both round {} for {} in game {}. If they are of different games or players, \
             say which columns tell them apart, as in `columns` game=HEADER+HEADER,player=HEADER",
            lines[twins[0]],
            lines[twins[1]],
            record.throws[twins[0]].round,
            excerpt(&record.player),
            excerpt(&record.game)
        ))
        .about("columns"));
    }
    record.groups = order.iter().filter_map(|&index| record.groups.get(index).cloned()).collect();
    record.throws = order.into_iter().map(|index| record.throws[index]).collect();
    Ok(())
}

/// A key by which `game-2` comes before `game-10`.
pub fn natural_order(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.into(), name.len(), name.into())
}
