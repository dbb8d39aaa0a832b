//! A table of games as JSON: an object for each row, either one to a line or all in one array.

use std::collections::{BTreeMap, BTreeSet};

use csv::StringRecord;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::header::is_headed;
use super::layout::{MOVE, RecordLayout};
use super::sheet::{FileContents, Sheet};

pub struct JsonTable<'a> {
    /// Each row, with its number. A row is parsed only when it is used, so that memory use stays near the
    /// size of the text.
    rows: Vec<(usize, &'a RawValue)>,
    /// What the rows' numbers count in messages: `row` or `line`.
    unit: &'static str,
    keys: BTreeSet<String>,
}

impl<'a> JsonTable<'a> {
    /// Returns `None` for text that is not JSON rows, such as the replay of a Kaggle episode.
    pub fn find(text: &'a str, layout: &RecordLayout) -> Result<Option<Self>> {
        let mut table = Self { rows: Vec::new(), unit: "row", keys: BTreeSet::new() };
        let damaged = |cause: serde_json::Error| Error::input(format!("it is damaged JSON ({cause})"));
        if text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{')) {
            table.rows.extend((1..).zip(serde_json::from_str::<Vec<&RawValue>>(text).map_err(damaged)?));
        } else if text.trim_start().starts_with('{') {
            table.unit = "line";
            let (mut values, mut line, mut start) =
                (serde_json::Deserializer::from_str(text).into_iter(), 1, 0);
            while let Some(value) = values.next() {
                if value.is_err() && table.rows.is_empty() {
                    return Ok(None);
                }
                let value = value.map_err(damaged)?;
                line += text[start..values.byte_offset()].matches('\n').count();
                start = values.byte_offset();
                table.rows.push((line, value));
            }
        }
        if !table.rows.first().is_some_and(|row| row.1.get().starts_with('{')) {
            return Ok(None);
        }
        for row in &table.rows {
            let cells = table.cells::<IgnoredAny>(row)?;
            table.keys.extend(cells.into_keys());
            limits::check("the number of different keys", table.keys.len().max(1) as u64, limits::JSON_KEYS)?;
        }
        let is_one_object = table.unit == "line" && table.rows.len() == 1;
        Ok((table.has_moves(layout) || !is_one_object).then_some(table))
    }

    pub fn has_moves(&self, layout: &RecordLayout) -> bool {
        layout.header(MOVE).is_some_and(|header| self.keys.iter().any(|key| is_headed(key, header)))
    }

    fn cells<T: serde::de::DeserializeOwned>(
        &self,
        (number, row): &(usize, &RawValue),
    ) -> Result<BTreeMap<String, T>> {
        let no_object = |_| {
            Error::input(format!("{} {number}: it is not an object with a key for each column", self.unit))
        };
        serde_json::from_str(row.get()).map_err(no_object)
    }

    /// A key that a row lacks is an empty cell, as `null` is.
    pub fn read(&self, layout: &RecordLayout, unnamed_game: &str) -> Result<FileContents> {
        let titles = Vec::from_iter(self.keys.iter().map(String::as_str));
        let mut sheet = Sheet::new(&titles, layout, unnamed_game, self.unit)?;
        for row in &self.rows {
            let mut cells = self.cells::<Box<RawValue>>(row)?;
            let text =
                |title: &&str| cells.remove(*title).map_or_else(String::new, |value| cell_text(&value));
            sheet.add(&StringRecord::from_iter(titles.iter().map(text)), row.0)?;
        }
        sheet.finish()
    }
}

/// A number stays as it was written, since a long id would lose digits as a float.
fn cell_text(value: &RawValue) -> String {
    match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text_or_null) => text_or_null.unwrap_or_default(),
        Err(_) => value.get().into(),
    }
}
