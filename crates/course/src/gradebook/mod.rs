//! The table of marks that Canvas, Moodle or D2L exports, filled in for its import.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{check_no_nul, counted, excerpt, listed, printable};
use rps_lab_files::class::Platform;
use rps_lab_files::class::Platform::{Canvas, D2l, Moodle};
use rps_lab_files::{read_file, to_utf8};
use unicode_normalization::UnicodeNormalization;

use super::grade::{Grade, Solution};

/// Canvas puts an assignment's number after its name.
static CANVAS_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?)\s*\(\d+\)$").expect("a valid pattern"));
static D2L_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?) Points Grade(?:.*MaxPoints:([\d.,]+))?").expect("a valid pattern"));

pub struct Gradebook {
    platform: Platform,
    /// All rows, including the header.
    rows: Vec<Vec<String>>,
    /// The column that the marks go in.
    column: usize,
    delimiter: u8,
    has_byte_order_mark: bool,
    has_carriage_returns: bool,
    /// For each solution, its row and the points that a full mark is worth in that row.
    places: Vec<Option<(usize, f64)>>,
}

impl Gradebook {
    /// Finds each solution's row, and warns of everyone who is only in the table or only among the solutions.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        solutions: &[Solution],
        settings: &Settings,
    ) -> Result<Self> {
        let bytes = read_file(path, rps_lab_core::limits::SOURCE_BYTES)?;
        let in_file = |error: Error| error.at(path.display());
        let mut book = Self::parse(&bytes).map_err(in_file)?;
        book.column = book.choose_column(column).map_err(in_file)?;
        book.place(solutions, settings).map_err(in_file)?;
        Ok(book)
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        // This leaves the line breaks as they are, in the cells too.
        let text = to_utf8(bytes);
        check_no_nul(&text).map_err(|error| error.followed_by("; a gradebook has to be exported as CSV"))?;
        let header = text.split(['\r', '\n']).next().unwrap_or_default();
        let delimiter =
            *b"\t;,".iter().max_by_key(|&&mark| header.matches(char::from(mark)).count()).unwrap_or(&b',');
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows = reader.records().map(|row| row.map(|row| row.iter().map(String::from).collect()));
        let mut book = Self {
            platform: Canvas,
            rows: rows.collect::<csv::Result<_>>().map_err(|cause| Error::input(cause.to_string()))?,
            column: 0,
            delimiter,
            // Without a byte-order mark, a spreadsheet would not know that the file is now in UTF-8.
            has_byte_order_mark: bytes != text.as_bytes(),
            has_carriage_returns: text.contains("\r\n"),
            places: Vec::new(),
        };
        let has = |title| book.find(title).is_some();
        book.platform = match () {
            _ if has("Identifier") && has("Grade") => Moodle,
            _ if has("ID") && (has("Student") || has("LastName")) => Canvas,
            _ if has("Username") || has("OrgDefinedId") => D2l,
            _ => {
                return Err(Error::input(
                    "this is no gradebook that rps knows. Canvas's has the columns Student and ID, Moodle's grading \
                     worksheet has Identifier and Grade, and D2L's has Username or OrgDefinedId. Export it in English",
                ));
            }
        };
        Ok(book)
    }

    fn find(&self, title: &str) -> Option<usize> {
        self.rows.first()?.iter().position(|cell| cell.trim().eq_ignore_ascii_case(title))
    }

    fn cell(&self, row: usize, column: Option<usize>) -> &str {
        column.and_then(|column| self.rows[row].get(column)).map_or("", |cell| cell.trim())
    }

    /// The cells of `row` under these titles, where they are not empty.
    fn cells<'a>(&'a self, row: usize, titles: &'a [&str]) -> impl Iterator<Item = &'a str> {
        titles.iter().map(move |title| self.cell(row, self.find(title))).filter(|cell| !cell.is_empty())
    }

    /// Canvas gives each assignment's points in a row of their own.
    fn points_row(&self) -> Option<usize> {
        let says_so = |cell: &String| cell.to_lowercase().split_whitespace().eq(["points", "possible"]);
        self.rows.iter().position(|row| row.iter().any(says_so))
    }

    fn choose_column(&self, wanted: Option<&str>) -> Result<usize> {
        let titles = || self.rows[0].iter().map(|title| title.trim()).enumerate();
        let has_points =
            |column| self.points_row().is_some_and(|row| number(self.cell(row, Some(column))).is_some());
        let items = Vec::from_iter(titles().filter_map(|(column, title)| {
            let name = |pattern: &Regex| {
                pattern.captures(title).and_then(|found| found.get(1)).map(|name| name.as_str())
            };
            let name = match self.platform {
                Moodle => title.eq_ignore_ascii_case("Grade").then_some(title),
                D2l => name(&D2L_ITEM),
                _ => name(&CANVAS_ITEM).or(has_points(column).then_some(title)),
            };
            Some((column, title, name?))
        }));
        let is_wanted =
            |text: &str| wanted.is_none_or(|wanted| text.to_lowercase() == wanted.trim().to_lowercase());
        let chosen =
            Vec::from_iter(items.iter().filter(|(_, title, name)| is_wanted(title) || is_wanted(name)));
        let choices = listed(&Vec::from_iter(items.iter().map(|item| format!("`{}`", printable(item.1)))));
        let message = match (chosen.as_slice(), wanted) {
            ([only], _) => return Ok(only.0),
            _ if items.is_empty() => {
                "it has no column for marks; make the assignment first, and export it again".into()
            }
            ([], Some(wanted)) => {
                format!("it has no column of marks called `{}`, only {choices}", excerpt(wanted))
            }
            _ => format!("it has several columns of marks; choose one of {choices} with `column`"),
        };
        Err(Error::input(message).about("column"))
    }

    fn name(&self, row: usize) -> String {
        let titles = ["Student", "Full name", "First Name", "FirstName", "Last Name", "LastName"];
        Vec::from_iter(self.cells(row, &titles)).join(" ")
    }

    fn ids(&self, row: usize) -> Vec<String> {
        let titles =
            ["ID", "Identifier", "SIS User ID", "SIS Login ID", "ID number", "OrgDefinedId", "Username"];
        // D2L writes `#alee`, Moodle writes `Participant 1002`, and pandas turns 101 into `101.0`.
        let bare = |id: &str| {
            id.trim_start_matches('#')
                .trim_end_matches(".0")
                .rsplit(char::is_whitespace)
                .next()
                .unwrap_or(id)
                .to_lowercase()
        };
        self.cells(row, &titles).map(bare).collect()
    }

    /// Full marks for the student of this row, as the table writes them. Empty if it does not say.
    fn written_points(&self, row: usize) -> &str {
        match self.platform {
            Moodle => self.cell(row, self.find("Maximum Grade")),
            D2l => D2L_ITEM
                .captures(&self.rows[0][self.column])
                .and_then(|found| found.get(2))
                .map_or("", |points| points.as_str()),
            _ => self.points_row().map_or("", |row| self.cell(row, Some(self.column))),
        }
    }

    fn full_marks(&self, row: usize) -> Result<f64> {
        if self.platform == Moodle && self.find("Scale").is_some() {
            return Err(Error::input(
                "the assignment is graded on a scale; change its grade type to points in Moodle",
            ));
        }
        let (title, written) = (&self.rows[0][self.column], self.written_points(row));
        let points =
            if written.is_empty() { Some(100.0) } else { number(written).filter(|&points| points > 0.0) };
        points.ok_or_else(|| {
            Error::input(format!(
                "`{}` is worth `{}`, which is not a number of points above 0",
                excerpt(title),
                excerpt(written)
            ))
        })
    }

    fn place(&mut self, solutions: &[Solution], settings: &Settings) -> Result<()> {
        let points_row = self.points_row();
        let rows = (1..self.rows.len()).filter(|&row| Some(row) != points_row);
        let roster =
            rows.map(|row| Listed { row, ids: self.ids(row), spellings: spellings(&self.name(row)) });
        let roster = Vec::from_iter(roster.filter(|one| !one.ids.is_empty() || !one.spellings.is_empty()));
        let candidates = Vec::from_iter(solutions.iter().map(|solution| self.rows_for(solution, &roster)));
        let mut warnings = Vec::new();
        for (solution, rows) in solutions.iter().zip(&candidates) {
            let student = printable(solution.student());
            let rivals = candidates.iter().filter(|others| *others == rows).count();
            let cause = match rows.len() {
                1 if rivals == 1 => {
                    self.places.push(Some((rows[0], self.full_marks(rows[0])?)));
                    continue;
                }
                0 => "is not in the gradebook".into(),
                1 => format!("is one of {rivals} submissions that fit the same row of the gradebook"),
                count => format!("fits {count} rows of the gradebook, and has no id that tells them apart"),
            };
            warnings.push(format!("{student} {cause}, so that mark is not entered"));
            self.places.push(None);
        }
        if self.places.iter().all(Option::is_none) {
            let cause = warnings.first().cloned().unwrap_or_default();
            return Err(Error::input(format!(
                "no mark could be entered. For example, {cause}. Are the gradebook and the submissions \
                 from the same course?"
            )));
        }
        for Listed { row, ids, .. } in
            roster.iter().filter(|one| !candidates.iter().flatten().any(|row| *row == one.row))
        {
            let name =
                Some(self.name(*row)).filter(|name| !name.is_empty()).unwrap_or_else(|| ids.join(", "));
            warnings.push(format!(
                "{} is in the gradebook but has no submission, so that cell is left as it was",
                printable(&name)
            ));
        }
        if self.places.iter().flatten().any(|&(row, _)| self.written_points(row).is_empty()) {
            warnings.push(
                "the gradebook does not say how many points the assignment has, so the marks are out of 100"
                    .into(),
            );
        }
        warnings.iter().for_each(|warning| settings.warn(warning));
        let (count, title) =
            (counted(self.places.iter().flatten().count() as u64, "mark"), &self.rows[0][self.column]);
        settings.note(&format!(
            "entering {count} in the column `{}` of a gradebook from {}",
            printable(title),
            self.platform.name()
        ));
        Ok(())
    }

    /// The rows that may be this student's.
    fn rows_for(&self, solution: &Solution, roster: &[Listed]) -> Vec<usize> {
        let (label, name) = (
            &solution.label,
            spellings(
                Some(&solution.label.student)
                    .filter(|name| !name.is_empty())
                    .map_or(solution.student(), |name| name),
            ),
        );
        let has_name = |one: &Listed| !one.spellings.is_disjoint(&name);
        // A folder or a file may be named after an id.
        let id = label.id.as_deref().unwrap_or(solution.student()).to_lowercase();
        // A download from Canvas or Moodle uses the id in the first id column of that platform's gradebook,
        // and that id is unique.
        let is_own_id = label.platform == Some(self.platform) && self.platform != D2l;
        let has_id = |one: &&Listed| match label.platform {
            _ if is_own_id => one.ids.first() == Some(&id),
            // D2L's download has an internal number, which may be equal to another student's id by chance.
            Some(D2l) => one.ids.contains(&id) && (has_name(one) || one.spellings.is_empty()),
            _ => one.ids.contains(&id),
        };
        let by_id = Vec::from_iter(roster.iter().filter(has_id).map(|one| one.row));
        if is_own_id || !by_id.is_empty() {
            by_id
        } else {
            roster.iter().filter(|one| has_name(one)).map(|one| one.row).collect()
        }
    }

    /// The table with the marks of `grades`, which are those of the solutions that it was read for.
    pub fn filled(mut self, grades: &[Grade]) -> String {
        for (grade, (row, points)) in grades
            .iter()
            .zip(&self.places)
            .filter_map(|(grade, place)| Some((grade, place.filter(|_| grade.unjudged.is_none())?)))
        {
            let mark = ((grade.mark * points).round() / 100.0).to_string();
            // A mark is written as the table writes its own numbers. Semicolons go with decimal commas.
            let written = self.written_points(row);
            let has_decimal_commas =
                written.contains(',') || self.delimiter == b';' && !written.contains('.');
            let cells = &mut self.rows[row];
            cells.resize(cells.len().max(self.column + 1), String::new());
            cells[self.column] = if has_decimal_commas { mark.replace('.', ",") } else { mark };
        }
        let ending =
            if self.has_carriage_returns { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(ending)
            .from_writer(Vec::from(start));
        self.rows.iter().for_each(|row| writer.write_record(row).expect("writing to memory cannot fail"));
        String::from_utf8(writer.into_inner().expect("writing to memory cannot fail"))
            .expect("every cell is text")
    }
}

/// A student's row.
struct Listed {
    row: usize,
    ids: Vec<String>,
    spellings: BTreeSet<String>,
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The name's letters, once for each rotation of its words. So `Lee, Ann`, `Ann Lee` and `leeann` have a
/// spelling in common.
fn spellings(name: &str) -> BTreeSet<String> {
    let name = String::from_iter(name.to_lowercase().nfc());
    let words =
        Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(10));
    (0..words.len()).map(|first| [&words[first..], &words[..first]].concat().concat()).collect()
}
