//! The table of marks that a course platform exports, filled in for its import.

mod format;
mod outcome;
#[cfg(test)]
mod tests;

use std::path::Path;

use format::{Assignment, COMMON_TITLES, Format};
use outcome::{Outcome, Tally};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::excerpt;
use rps_lab_files::class::{ParsedName, Platform, Timestamp};

use crate::grade::{Grade, Grading, Solution};
use crate::groups::Groups;
use crate::people::{Found, People};
use crate::spreadsheet::{Number, Spreadsheet};

/// What a platform puts in a cell that has no mark yet.
const NO_MARK: [&str; 4] = ["", "-", "needs grading", "in progress"];
/// What it puts in the cell of a student who need not do the assignment.
const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "n/a"];

pub struct Gradebook {
    table: Spreadsheet,
    platform: Platform,
    assignment: Assignment,
    /// For each solution, where its mark goes, or why it goes nowhere.
    places: Vec<std::result::Result<Place, Outcome>>,
    /// The students whom no solution fits.
    absent: Vec<String>,
}

#[derive(Clone, Copy)]
struct Place {
    row: usize,
    /// What a full mark is worth in that row.
    points: Number,
}

impl Gradebook {
    /// Finds the row of each solution. Moodle's worksheet also tells `grading` of groups and of late work.
    pub fn read(
        path: &Path,
        column: Option<&str>,
        grading: &mut Grading,
        settings: &Settings,
    ) -> Result<Self> {
        Spreadsheet::read(path, &COMMON_TITLES, |table| Self::of_table(table, column, grading, settings))
    }

    fn of_table(
        table: Spreadsheet,
        column: Option<&str>,
        grading: &mut Grading,
        settings: &Settings,
    ) -> Result<Self> {
        let format = Format::of(&table)?;
        table.check_widths()?;
        let assignment = format.assignment(&table, column)?;
        let (students, rows) = format.students(&table);
        if let Some(column) = table.column(&["Group"]).filter(|_| format.platform == Platform::Moodle) {
            let group_of = rows.iter().map(|&row| table.cell(row, column)).collect();
            Groups::new(&students, group_of).share(grading, false, settings);
        }
        let mut book =
            Self { table, platform: format.platform, assignment, places: Vec::new(), absent: Vec::new() };
        book.place(grading.solutions(), &students, &rows)?;
        for (solution, place) in grading.solutions_mut().zip(&book.places) {
            place.iter().for_each(|place| book.add_lateness(place.row, &mut solution.label));
        }
        if book.places.iter().flatten().any(|place| book.assignment.points(&book.table, place.row).is_empty())
        {
            settings.warn(
                "the gradebook does not say how many points the assignment has, so the marks are out of 100",
            );
        }
        Ok(book)
    }

    fn place(&mut self, solutions: &[Solution], students: &People, rows: &[usize]) -> Result<()> {
        let labels = Vec::from_iter(solutions.iter().map(Solution::identity));
        let found = students.find_each(&labels);
        let mut claims = vec![0; rows.len()];
        for one in &found {
            if let Found::One(student) = one {
                claims[*student] += 1;
            }
        }
        for (label, found) in labels.iter().zip(found) {
            let place = match found {
                Found::One(student) if claims[student] == 1 => {
                    Ok(Place { row: rows[student], points: self.points(rows[student])? })
                }
                Found::One(_) => Err(Outcome::SeveralSubmissions),
                _ if label.is_anonymous => Err(Outcome::Anonymous),
                Found::Nobody => Err(Outcome::NotListed),
                Found::Several(_) => Err(Outcome::SeveralRows),
                Found::OtherName(student) => Err(Outcome::OtherName(students.all[student].shown().into())),
            };
            self.places.push(place);
        }
        let unclaimed = students.all.iter().zip(claims).filter(|(_, claims)| *claims == 0);
        self.absent = unclaimed.map(|(student, _)| student.shown().into()).collect();
        match (self.places.iter().any(|place| place.is_ok()), solutions.iter().zip(&self.places).next()) {
            (false, Some((solution, Err(outcome)))) => Err(outcome.as_refusal(solution.student())),
            _ => Ok(()),
        }
    }

    fn points(&self, row: usize) -> Result<Number> {
        let written = Some(self.assignment.points(&self.table, row)).filter(|points| !points.is_empty());
        let place = format!("the points of `{}`", excerpt(&self.assignment.title));
        match self.table.number(written.unwrap_or("100")).map_err(|error| error.at(&place))? {
            points if points.value > 0.0 => Ok(points),
            _ => Err(Error::input(format!("{place} must be more than 0"))),
        }
    }

    /// Moodle's download does not say when work was handed in, but its worksheet does.
    fn add_lateness(&self, row: usize, label: &mut ParsedName) {
        let Some(status) = self.table.column(&["Status"]).filter(|_| self.platform == Platform::Moodle)
        else {
            return;
        };
        let status = Vec::from_iter(self.table.cell(row, status).split(" - ").map(str::trim));
        label.late = label.late.max(Some(status.iter().any(|part| part.ends_with(" late"))));
        // With an extension, only Moodle knows the student's own due date.
        let has_extension = status.iter().any(|part| part.starts_with("Extension granted"));
        let time = self.table.cell(row, self.table.column(&["Last modified (submission)"]));
        if !has_extension && time.contains(|c: char| c.is_ascii_digit()) {
            label.submitted.get_or_insert(Timestamp::read(time));
        }
    }

    /// The table with the marks of `grades`, which are those of the solutions that it was read for. It reports through
    /// `settings` what was entered, kept and not matched.
    pub fn filled(mut self, grades: &[Grade], replaces_marks: bool, settings: &Settings) -> String {
        let mut tally = Tally::default();
        for (grade, place) in grades.iter().zip(std::mem::take(&mut self.places)) {
            let outcome =
                place.map_or_else(|outcome| outcome, |place| self.enter(grade, place, replaces_marks));
            tally.add(&grade.student, outcome);
        }
        tally.report(&self.assignment.title, self.platform, &self.absent, settings);
        self.table.to_csv()
    }

    fn enter(&mut self, grade: &Grade, Place { row, points }: Place, replaces_marks: bool) -> Outcome {
        let mark = (grade.mark * points.value).round() / 100.0;
        let old = self.table.cell(row, self.assignment.column).to_owned();
        let is_one_of = |words: [&str; 4]| words.contains(&old.to_lowercase().as_str());
        let outcome = match () {
            () if is_one_of(EXCUSED) => return Outcome::Excused,
            () if grade.unjudged.is_some() => return Outcome::Unmarked,
            () if is_one_of(NO_MARK) => Outcome::Entered,
            () if self.table.number(&old).is_ok_and(|old| old.value == mark) => return Outcome::AlreadyThere,
            () if replaces_marks => Outcome::Replaced { old, new: mark },
            () => return Outcome::Kept { old, new: mark },
        };
        let decimal_mark = if points.has_decimal_comma { "," } else { "." };
        self.table.set(row, self.assignment.column, mark.to_string().replace('.', decimal_mark));
        outcome
    }
}
