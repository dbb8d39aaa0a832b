//! A teacher's table, as a spreadsheet or a course platform saves it.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::text::{check_no_nul, excerpt, is_blank};
use rps_lab_files::{read_file, to_utf8};
use unicode_normalization::UnicodeNormalization;

/// How many lines are searched for the header.
const LATEST_HEADER: usize = 20;
/// Thousands may be set apart by the mark that is not the decimal one.
static WITH_POINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)$").expect("a valid pattern")
});

pub struct Spreadsheet {
    /// The header comes first.
    rows: Vec<Row>,
    delimiter: u8,
    has_byte_order_mark: bool,
    has_carriage_returns: bool,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

/// A number, and how its cell writes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Number {
    pub value: f64,
    pub has_decimal_comma: bool,
}

impl Spreadsheet {
    /// Has `interpret` read the file at `path`. Each error then names the file.
    ///
    /// `titles` are some that its header may have, which tell the header from a heading above it.
    pub fn read<T>(path: &Path, titles: &[&str], interpret: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let bytes = read_file(path, limits::SOURCE_BYTES)?;
        Self::parse(&bytes, titles).and_then(interpret).map_err(|error| error.at(path.display()))
    }

    pub fn parse(bytes: &[u8], titles: &[&str]) -> Result<Self> {
        // This leaves the line breaks as they are, in the cells too.
        let text = to_utf8(bytes);
        check_no_nul(&text).map_err(|error| error.followed_by("; save the table as CSV"))?;
        let start = start_of_header(&text, titles);
        let header = text[start..].split(['\r', '\n']).next().unwrap_or_default();
        let delimiter =
            *b"\t;,".iter().max_by_key(|&&mark| header.matches(char::from(mark)).count()).unwrap_or(&b',');
        Ok(Self {
            rows: rows_of(&text, start, delimiter)?,
            delimiter,
            // Without a byte-order mark, a spreadsheet would not know that the file is now in UTF-8.
            has_byte_order_mark: bytes != text.as_bytes(),
            has_carriage_returns: text.contains("\r\n"),
        })
    }

    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().take(1).flat_map(|header| &header.cells).map(|title| title.trim_matches(is_blank))
    }

    /// The column of the first of `titles` that the table has. Case, spaces and punctuation do not matter.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|wanted| self.titles().position(|title| plain(title) == plain(wanted)))
    }

    /// The rows below the header that hold anything.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (1..self.rows.len()).filter(|&row| self.cells(row).any(|cell| !cell.is_empty()))
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows[row].cells.iter().map(|cell| cell.trim_matches(is_blank))
    }

    /// Empty if there is no such column.
    pub fn cell(&self, row: usize, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.rows[row].cells.get(column));
        cell.map_or("", |cell| cell.trim_matches(is_blank))
    }

    pub fn set(&mut self, row: usize, column: usize, text: String) {
        let cells = &mut self.rows[row].cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }

    pub fn line_of(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// Refuses a row whose cells may have slipped into the wrong columns.
    pub fn check_widths(&self) -> Result<()> {
        let width = self.titles().count();
        match self.rows().find(|&row| self.cells(row).skip(width).any(|cell| !cell.is_empty())) {
            Some(row) => Err(Error::input(format!(
                "line {}: it has more cells than the header; put quotes around any cell that holds a `{}`",
                self.line_of(row),
                char::from(self.delimiter).escape_default()
            ))),
            None => Ok(()),
        }
    }

    /// Reads a number with a decimal point or a decimal comma. One that could have either is an error.
    pub fn number(&self, cell: &str) -> Result<Number> {
        let text =
            String::from_iter(cell.nfkc()).replace(is_blank, "").replace(['\u{2212}', '\u{2013}'], "-");
        let swapped = text.replace(',', ";").replace('.', ",").replace(';', ".");
        let [with_point, with_comma] = [&text, &swapped].map(|text| {
            WITH_POINT.is_match(text).then(|| text.replace(',', "").parse::<f64>().ok()).flatten()
        });
        let (value, has_decimal_comma) = match (with_point, with_comma) {
            // A spreadsheet puts semicolons between cells where numbers have decimal commas.
            (Some(point), Some(comma)) if point == comma => {
                (point, text.contains(',') || self.delimiter == b';' && !text.contains('.'))
            }
            (Some(point), Some(_)) if self.delimiter == b',' && !text.contains(',') => (point, false),
            (Some(point), Some(comma)) => {
                return Err(Error::input(format!(
                    "`{}` could mean {point} or {comma}; write it with no mark between thousands, and with at most two decimals",
                    excerpt(cell)
                )));
            }
            (Some(point), None) => (point, false),
            (None, Some(comma)) => (comma, true),
            (None, None) => return Err(Error::input(format!("`{}` is not a number", excerpt(cell)))),
        };
        Ok(Number { value, has_decimal_comma })
    }

    /// The table in UTF-8, with the delimiter and the line ends that it came with.
    pub fn to_csv(&self) -> String {
        const IN_MEMORY: &str = "writing to memory cannot fail";
        let ending =
            if self.has_carriage_returns { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(ending)
            .from_writer(Vec::from(start));
        self.rows.iter().for_each(|row| writer.write_record(&row.cells).expect(IN_MEMORY));
        String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("every cell is text")
    }
}

fn plain(title: &str) -> String {
    title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The place of the first line with two of `titles`, or else of the first line with any text.
fn start_of_header(text: &str, titles: &[&str]) -> usize {
    let starts = [0].into_iter().chain(text.match_indices(['\r', '\n']).map(|(end, _)| end + 1));
    let lines = starts.map(|start| (start, text[start..].split(['\r', '\n']).next().unwrap_or_default()));
    // Excel reads a first line such as `sep=;` as the delimiter.
    let lines = lines.filter(|(_, line)| line.contains(char::is_alphanumeric) && !line.starts_with("sep="));
    let lines = Vec::from_iter(lines.take(LATEST_HEADER));
    let is_title = |cell: &&str| titles.iter().any(|title| plain(title) == plain(cell));
    let header = lines.iter().find(|(_, line)| line.split([',', ';', '\t']).filter(is_title).count() >= 2);
    header.or(lines.first()).map_or(0, |(start, _)| *start)
}

/// The rows of `text` from the byte `start` on.
fn rows_of(text: &str, start: usize, delimiter: u8) -> Result<Vec<Row>> {
    let line_breaks = |text: &str| text.replace("\r\n", "\n").matches(['\r', '\n']).count();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(&text.as_bytes()[start..]);
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut read_to, mut counted_to, mut line) = (start, 0, 1);
    while reader.read_record(&mut record).map_err(|cause| Error::input(cause.to_string()))? {
        let end = start + reader.position().byte() as usize;
        let typed = text[read_to..end].trim_start_matches(['\r', '\n']);
        line += line_breaks(&text[counted_to..end - typed.len()]);
        (read_to, counted_to) = (end, end - typed.len());
        // Such a cell would swallow the rows below it.
        if line_breaks(typed.trim_end()) > 0 && typed.matches('"').count() % 2 == 1 {
            return Err(Error::input(format!("line {line}: a quotation mark is never closed")));
        }
        rows.push(Row { line, cells: record.iter().map(String::from).collect() });
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(text: &str) -> Spreadsheet {
        Spreadsheet::parse(text.as_bytes(), &["name", "note"]).unwrap()
    }

    #[test]
    fn a_number_is_read_in_either_style_and_never_guessed() {
        let (commas, semicolons) = (table("a,b"), table("a;b"));
        for (cell, value) in [
            ("1,000.00", 1000.0),
            ("1.000,00", 1000.0),
            ("1\u{a0}000", 1000.0),
            ("1,000,000", 1e6),
            ("7,5", 7.5),
            ("0,125", 0.125),
            ("+.5", 0.5),
            ("\u{2212}2", -2.0),
        ] {
            assert_eq!([&commas, &semicolons].map(|table| table.number(cell).unwrap().value), [value; 2]);
        }
        assert_eq!(commas.number("1.125").unwrap().value, 1.125);
        for cell in ["1,000", "1.000", "", "5/10", "50%", "1e3", "NaN", "1,2,3"] {
            assert!(semicolons.number(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_row_knows_its_line_whatever_stands_above_it() {
        for ending in ["\n", "\r\n", "\r"] {
            let table =
                table(&"sep=;\nName: Week 3;\nname;note\n\nAnn;\"two\nlines\"\n;\nBo;".replace('\n', ending));
            let rows = Vec::from_iter(table.rows().map(|row| (table.cell(row, 0), table.line_of(row))));
            assert_eq!(rows, [("Ann", 5), ("Bo", 8)]);
        }
        assert!(Spreadsheet::parse(b"name,note\nAnn,\"open\nBo,\n", &[]).is_err());
    }
}
