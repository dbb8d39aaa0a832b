//! A CSV file, built a column at a time so that a title stands beside the code for its cells.

use rps_lab_core::stats::Estimate;
use rps_lab_core::text::spreadsheet_text;
use rps_lab_runs::players::LeftOut;

pub const IN_MEMORY: &str = "writing to memory cannot fail";

pub struct Sheet<Row> {
    rows: Vec<Row>,
    /// Each column's title, and then its cells.
    columns: Vec<Vec<String>>,
}

impl<Row> Sheet<Row> {
    pub fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        Self { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    /// A column of numbers, or of our own words.
    pub fn plain<T: ToString>(mut self, title: &str, cell: impl Fn(&Row) -> T) -> Self {
        let cells = self.rows.iter().map(|row| cell(row).to_string());
        self.columns.push([spreadsheet_text(title)].into_iter().chain(cells).collect());
        self
    }

    /// The same, with an empty cell for `None`.
    pub fn optional<T: ToString>(self, title: &str, cell: impl Fn(&Row) -> Option<T>) -> Self {
        self.plain(title, |row| cell(row).map_or(String::new(), |value| value.to_string()))
    }

    /// A column of numbers that may be tiny, and so are written with an exponent where that is shorter.
    pub fn scientific(self, title: &str, cell: impl Fn(&Row) -> f64) -> Self {
        self.plain(title, |row| format!("{:?}", cell(row)))
    }

    /// A column of users' text, which a spreadsheet must not take for formulas.
    pub fn text<T: AsRef<str>>(self, title: &str, cell: impl Fn(&Row) -> T) -> Self {
        self.plain(title, |row| spreadsheet_text(cell(row).as_ref()))
    }

    /// A column of users' values. A negative number is no formula, and must stay a number.
    pub fn value<T: AsRef<str>>(self, title: &str, cell: impl Fn(&Row) -> T) -> Self {
        self.plain(title, |row| match cell(row).as_ref() {
            number if number.parse().is_ok_and(f64::is_finite) => number.into(),
            text => spreadsheet_text(text),
        })
    }

    /// Three columns: `title`, and then `prefix` before `ci95_low` and `ci95_high`.
    pub fn estimate(self, title: &str, prefix: &str, cell: impl Fn(&Row) -> Option<Estimate>) -> Self {
        self.optional(title, |row| Some(cell(row)?.mean))
            .optional(&format!("{prefix}ci95_low"), |row| Some(cell(row)?.ci95?[0]))
            .optional(&format!("{prefix}ci95_high"), |row| Some(cell(row)?.ci95?[1]))
    }

    /// Adds columns only if `is_wanted`.
    pub fn when(self, is_wanted: bool, add_columns: impl FnOnce(Self) -> Self) -> Self {
        if is_wanted { add_columns(self) } else { self }
    }

    /// Those left out follow the other rows, with their reasons in a last column that is otherwise absent.
    pub fn finish_with(self, left_out: &[LeftOut]) -> String {
        let mut sheet = self.when(!left_out.is_empty(), |sheet| sheet.plain("left_out", |_| ""));
        for column in &mut sheet.columns {
            for one in left_out {
                column.push(match column[0].as_str() {
                    "name" => spreadsheet_text(&one.name),
                    "left_out" => spreadsheet_text(&one.reason.replace('\n', " ")),
                    _ => String::new(),
                });
            }
        }
        sheet.finish()
    }

    pub fn finish(self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in 0..self.columns[0].len() {
            writer.write_record(self.columns.iter().map(|column| &column[row])).expect(IN_MEMORY);
        }
        text_of(writer)
    }
}

pub fn text_of(writer: csv::Writer<Vec<u8>>) -> String {
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("only text was written")
}
