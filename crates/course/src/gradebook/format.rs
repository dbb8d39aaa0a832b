//! What each platform's gradebook looks like: where it has the students, the assignments and their points.

use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{excerpt, listed, printable};
use rps_lab_files::class::IdKind::{self, Of, School};
use rps_lab_files::class::Platform;

use self::Kind::{Blackboard, Canvas, D2l, Moodle};

use crate::people::{People, Person};
use crate::spreadsheet::Spreadsheet;

/// Canvas puts an assignment's number after its name.
static CANVAS_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?<name>.*?)\s*\(\d+\)$").expect("a valid pattern"));
static D2L_ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.*?) Points Grade(?:.*MaxPoints:(?<points>[\d.,]+))?").expect("a valid pattern")
});
/// A column that Blackboard calculates has `up to` before its points.
static BLACKBOARD_ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.*?)\s*\[Total Pts: (?<points>[\d.,]+)\s*(?<shown_as>[^\]]*)\]")
        .expect("a valid pattern")
});

/// The header of almost any gradebook has two of these.
pub const COMMON_TITLES: [&str; 8] =
    ["Student", "ID", "Identifier", "Grade", "Username", "OrgDefinedId", "First name", "Last name"];
/// A person's name is what these columns hold, in this order.
const NAME_TITLES: [&str; 4] = ["Student", "Full name", "First name", "Last name"];

/// The platforms whose gradebooks we know.
#[derive(Clone, Copy)]
enum Kind {
    Moodle,
    Canvas,
    D2l,
    Blackboard,
}

pub struct Format {
    kind: Kind,
    pub platform: Platform,
    /// Canvas gives each assignment's points in a row of their own.
    points_row: Option<usize>,
}

/// A column that marks can be entered in.
pub struct Assignment {
    pub column: usize,
    pub title: String,
    name: String,
    /// As the table writes them, if they are the same for every row.
    points: String,
    /// Whether its cells hold letters, words or percentages.
    is_on_a_scale: bool,
}

impl Format {
    pub fn of(table: &Spreadsheet) -> Result<Self> {
        let has = |titles: &[&str]| table.column(titles).is_some();
        let (kind, platform) = match () {
            () if has(&["Identifier"]) && has(&["Grade"]) => (Moodle, Platform::Moodle),
            () if has(&["ID"]) && has(&["Student", "LastName"]) => (Canvas, Platform::Canvas),
            () if has(&["Username"]) && table.titles().any(|title| title.contains("[Total Pts:")) => {
                (Blackboard, Platform::Blackboard)
            }
            () if has(&["Username", "OrgDefinedId"]) => (D2l, Platform::D2l),
            () => {
                return Err(Error::input(
                    "this is no gradebook that rps knows. Canvas's has the columns Student and ID, Moodle's grading \
                     worksheet has Identifier and Grade, Blackboard's has Username, and D2L's has Username or \
                     OrgDefinedId. Export it in English",
                ));
            }
        };
        let says_points = |cell: &str| cell.to_lowercase().split_whitespace().eq(["points", "possible"]);
        Ok(Self { kind, platform, points_row: table.rows().find(|&row| table.cells(row).any(says_points)) })
    }

    /// The students, and the row of each.
    pub fn students(&self, table: &Spreadsheet) -> (People, Vec<usize>) {
        let id_titles: &[(&str, IdKind)] = match self.kind {
            Moodle => &[("Identifier", Of(self.platform)), ("ID number", School), ("Username", School)],
            Canvas => &[("ID", Of(self.platform)), ("SIS User ID", School), ("SIS Login ID", School)],
            Blackboard => &[("Username", Of(self.platform)), ("Student ID", School)],
            D2l => &[("OrgDefinedId", School), ("Username", School)],
        };
        let (id_columns, id_kinds): (Vec<_>, Vec<_>) =
            id_titles.iter().filter_map(|&(title, kind)| Some((table.column(&[title])?, kind))).unzip();
        let name_columns = Vec::from_iter(NAME_TITLES.iter().filter_map(|title| table.column(&[title])));
        let person = |row: usize| {
            let name = Vec::from_iter(name_columns.iter().map(|&column| table.cell(row, column))).join(" ");
            // Moodle writes `Participant 1002`.
            let id = |&column: &usize| {
                table.cell(row, column).rsplit(char::is_whitespace).next().unwrap_or("").into()
            };
            Person { name: name.trim().into(), ids: id_columns.iter().map(id).collect() }
        };
        let rows = table.rows().filter(|&row| Some(row) != self.points_row);
        let (everyone, rows) =
            rows.map(|row| (person(row), row)).filter(|(one, _)| !one.shown().is_empty()).unzip();
        (People::new(everyone, id_kinds), rows)
    }

    /// The assignment that is called `wanted`, or else the only one.
    pub fn assignment(&self, table: &Spreadsheet, wanted: Option<&str>) -> Result<Assignment> {
        let titles = table.titles().enumerate();
        let mut all =
            Vec::from_iter(titles.filter_map(|(column, title)| self.assignment_in(table, column, title)));
        let choices = listed(&Vec::from_iter(all.iter().map(|one| format!("`{}`", printable(&one.title)))));
        let is_wanted =
            |text: &str| wanted.is_none_or(|wanted| text.to_lowercase() == wanted.trim().to_lowercase());
        all.retain(|one| is_wanted(&one.title) || is_wanted(&one.name));
        let message = match (all.as_slice(), wanted) {
            ([only], _) if only.is_on_a_scale => format!(
                "`{}` is not graded in points; change that in {}, and export the gradebook again",
                excerpt(&only.name),
                self.platform.name()
            ),
            ([_], _) => return Ok(all.remove(0)),
            _ if choices.is_empty() => {
                "it has no column for marks; make the assignment first, and export it again".into()
            }
            ([], Some(wanted)) => {
                format!("it has no column of marks called `{}`, only {choices}", excerpt(wanted))
            }
            _ => format!("it has several columns of marks; choose one of {choices} with `column`"),
        };
        Err(Error::input(message).about("column"))
    }

    fn assignment_in(&self, table: &Spreadsheet, column: usize, title: &str) -> Option<Assignment> {
        let part = |pattern: &Regex, group: &str| Some(pattern.captures(title)?.name(group)?.as_str());
        let (name, points, is_on_a_scale) = match self.kind {
            Moodle => (
                title.eq_ignore_ascii_case("Grade").then_some(title)?,
                "",
                table.column(&["Scale"]).is_some(),
            ),
            D2l => (part(&D2L_ITEM, "name")?, part(&D2L_ITEM, "points").unwrap_or_default(), false),
            Blackboard => {
                let is_score = matches!(part(&BLACKBOARD_ITEM, "shown_as")?, "Score" | "");
                (part(&BLACKBOARD_ITEM, "name")?, part(&BLACKBOARD_ITEM, "points")?, !is_score)
            }
            Canvas => {
                let points = self.points_row.map_or("", |row| table.cell(row, column));
                let has_points = points.starts_with(|c: char| c.is_ascii_digit());
                // A total has `(read only)` in place of points, and may have a grading period after its name.
                let name = part(&CANVAS_ITEM, "name").filter(|_| !points.starts_with('('));
                (name.or(has_points.then_some(title))?, points, false)
            }
        };
        Some(Assignment {
            column,
            title: title.into(),
            name: name.into(),
            points: points.into(),
            is_on_a_scale,
        })
    }
}

impl Assignment {
    /// Full marks for the student of this row, as the table writes them. Empty if it does not say.
    pub fn points<'a>(&'a self, table: &'a Spreadsheet, row: usize) -> &'a str {
        if self.points.is_empty() { table.cell(row, table.column(&["Maximum grade"])) } else { &self.points }
    }
}
