//! From the rows of a table to a record for each player in each game.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use csv::StringRecord;

use super::header::Header;
use super::layout::{COLUMNS, GAME, MOVE, OPPONENT, PLAYER, ROUND, RecordLayout, THEIR, whole_number};
use super::pairing::{FilteredRows, pair_up};
use super::record::{Record, Throw};
use super::warnings;
use crate::error::{Error, Result};
use crate::sort::Sort;
use crate::text::{excerpt, listed};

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
    /// Places in `records`, by game and then by player.
    numbers: HashMap<String, HashMap<String, usize>>,
    /// The line of each throw of each record.
    lines: Vec<Vec<u32>>,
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
        let failed_filters = self.header.failed_filters(row);
        if failed_filters > 0 {
            for ((column, _), seen) in self.header.filters.iter().zip(&mut self.seen) {
                seen.extend(
                    column.cell(row).filter(|_| seen.len() < VALUES_LISTED).map(|cell| excerpt(&cell)),
                );
            }
            if let (Some(player), None, Ok(round), Ok(own)) = (cells[PLAYER], cells[THEIR], round, own) {
                self.filtered.add(game, round, player, failed_filters, own);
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
        let (own, theirs, round) = (own?, self.layout.read_move(cells[THEIR].unwrap_or(""))?, round?);
        let group = self.header.group.cell(row).map(|name| {
            let known = self.groups.get(&*name).cloned().unwrap_or_else(|| name.into());
            self.groups.insert(known.clone());
            known
        });
        let player = cells[PLAYER].unwrap_or(if self.layout.has_both { "player 1" } else { "player" });
        let opponent = self.layout.has_both.then(|| match (cells[OPPONENT], cells[PLAYER]) {
            (Some(name), _) => name.into(),
            (None, Some(name)) => format!("opponent of {name}"),
            (None, None) => "player 2".to_owned(),
        });
        let other_side = opponent.as_deref().map(|name| (name, theirs, own));
        for (name, own, theirs) in [(player, own, theirs)].into_iter().chain(other_side) {
            let number = self.number_of(game, name);
            let record = &mut self.records[number];
            record.throws.push(Throw { round: round.unwrap_or(record.throws.len() as u32 + 1), own, theirs });
            record.groups.extend(group.clone());
            self.lines[number].push(line);
        }
        Ok(())
    }

    fn number_of(&mut self, game: &str, player: &str) -> usize {
        let [game_key, player_key] = [game, player].map(with_plain_spaces);
        if let Some(&number) = self.numbers.get(&*game_key).and_then(|players| players.get(&*player_key)) {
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
        for (record, lines) in self.records.iter_mut().zip(&self.lines) {
            sort_rounds(record, lines, self.unit)?;
        }
        // So that the order of the rows changes nothing.
        self.records.order_by_key(|record| [&record.game, &record.player].map(|name| natural_order(name)));
        if !self.header.columns[THEIR].exists() {
            let mut games = self.records.chunk_by_mut(|a, b| a.game == b.game);
            games.try_for_each(|players| pair_up(players, &self.filtered))?;
        }
        let mut warnings = warnings::about_table(&self.records, &self.header);
        warnings.extend(warnings::counted_twice(&self.records).filter(|_| self.layout.has_both));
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

/// A no-break space looks like any other, so a name that was pasted with one is still the same name.
fn with_plain_spaces(name: &str) -> Cow<'_, str> {
    if name.contains('\u{a0}') { name.replace('\u{a0}', " ").into() } else { name.into() }
}
