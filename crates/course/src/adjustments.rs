//! The table in which a teacher keeps marks by hand, corrections and comments.

use std::collections::HashMap;
use std::path::Path;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{excerpt, listed, suggestion};
use rps_lab_files::class::IdKind;

use crate::grade::{Adjustment, Grading, LATE_PENALTY, Solution};
use crate::people::{Found, People, Person, words};
use crate::spreadsheet::Spreadsheet;

/// What each of the four columns may be called.
const TITLES: [&[&str]; 4] =
    [&["student", "name", "id"], &["part"], &["marks", "mark"], &["comment", "comments"]];

impl Grading {
    /// Reads a table with the columns `student`, `part`, `marks` and `comment`. With a `part`, `marks` replaces that
    /// part's, and with none it is added. Both are in the exercise's own marks.
    ///
    /// Call it after [`groups`](Self::groups), since a row may name a group or one of its members.
    pub fn adjustments(mut self, file: impl AsRef<Path>) -> Result<Self> {
        let mut each =
            Spreadsheet::read(file.as_ref(), &TITLES.concat(), |table| Reader::new(&table, &self)?.read())?
                .into_iter();
        self.solutions_mut().for_each(|solution| solution.adjustments = each.next().unwrap_or_default());
        Ok(self)
    }
}

struct Reader<'a> {
    table: &'a Spreadsheet,
    student: usize,
    part: Option<usize>,
    marks: usize,
    comment: Option<usize>,
    /// The name and the marks of each of the exercise's parts.
    parts: Vec<(&'a str, f64)>,
    solutions: &'a [Solution],
    people: People,
    /// The places of each group's solutions.
    groups: HashMap<Vec<String>, Vec<usize>>,
}

/// Whom a row is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Group(&'a [usize]),
    Student(usize),
}

impl<'a> Reader<'a> {
    fn new(table: &'a Spreadsheet, grading: &'a Grading) -> Result<Self> {
        let columns = TITLES.map(|titles| table.column(titles));
        // A misspelt `part` would turn marks that replace into marks that are added.
        let has_unknown_column = table
            .titles()
            .enumerate()
            .any(|(column, title)| !title.is_empty() && !columns.contains(&Some(column)));
        let ([Some(student), part, Some(marks), comment], false) =
            (columns, has_unknown_column && columns.contains(&None))
        else {
            return Err(Error::input(
                "its first line must name the columns `student`, `part`, `marks` and `comment`",
            ));
        };
        table.check_widths()?;
        let solutions = grading.solutions();
        // The name that the table of marks shows is unique, so it serves as an id.
        let person = |solution: &Solution| Person {
            name: solution.identity().student,
            ids: vec![solution.label.id.clone().unwrap_or_default(), solution.student().into()],
        };
        let people = People::new(solutions.iter().map(person).collect(), vec![IdKind::Unknown; 2]);
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (place, solution) in solutions.iter().enumerate() {
            solution.group.iter().for_each(|group| groups.entry(words(group)).or_default().push(place));
        }
        Ok(Self { table, student, part, marks, comment, parts: grading.parts(), solutions, people, groups })
    }

    /// The adjustments of each solution.
    fn read(&self) -> Result<Vec<Vec<Adjustment>>> {
        let (mut rows, mut marked_in) = (Vec::new(), HashMap::new());
        for row in self.table.rows() {
            let at_line = |error: Error| error.at(format_args!("line {}", self.table.line_of(row)));
            let subject = self.subject(self.table.cell(row, self.student)).map_err(at_line)?;
            let adjustment = self.adjustment(row).map_err(at_line)?;
            if let (Some(part), Some(_)) = (&adjustment.part, adjustment.marks)
                && let Some(earlier) = marked_in.insert((subject, part.clone()), row)
            {
                return Err(at_line(Error::input(format!(
                    "line {} already gives this student marks for `{part}`; keep one of the two",
                    self.table.line_of(earlier)
                ))));
            }
            if adjustment.marks.is_some() || !adjustment.comment.is_empty() {
                rows.push((subject, adjustment));
            }
        }
        let mut each = vec![Vec::new(); self.solutions.len()];
        for (subject, adjustment) in rows {
            let has_own_marks = |&member: &usize| {
                adjustment
                    .part
                    .clone()
                    .is_some_and(|part| marked_in.contains_key(&(Subject::Student(member), part)))
            };
            match subject {
                Subject::Student(student) => each[student].push(adjustment),
                Subject::Group(members) => {
                    for &member in members.iter().filter(|member| !has_own_marks(member)) {
                        each[member].push(adjustment.clone());
                    }
                }
            }
        }
        Ok(each)
    }

    fn subject(&self, name: &str) -> Result<Subject<'_>> {
        let shown = excerpt(name);
        let message = match (self.people.called(name), self.groups.get(&words(name))) {
            _ if name.is_empty() => "it names no student".into(),
            (Found::One(student), None) => return Ok(Subject::Student(student)),
            (Found::Nobody, Some(members)) => return Ok(Subject::Group(members)),
            (Found::Nobody, None) => {
                let hint = suggestion(name, self.solutions.iter().map(Solution::student));
                format!("no student who handed in work is called `{shown}` or has that id.{hint}")
            }
            _ => format!(
                "`{shown}` fits several students; give the id, or the name as the table of marks shows it"
            ),
        };
        Err(Error::input(message))
    }

    fn adjustment(&self, row: usize) -> Result<Adjustment> {
        let all_marks: f64 = self.parts.iter().map(|(_, marks)| marks).sum();
        let part = self.part_called(self.table.cell(row, self.part), all_marks)?;
        let written = Some(self.table.cell(row, self.marks)).filter(|cell| !cell.is_empty());
        let marks = written.map(|cell| self.table.number(cell)).transpose()?.map(|number| number.value);
        match (part, marks) {
            (Some((name, most)), Some(marks)) if !(0.0..=most).contains(&marks) => {
                Err(Error::input(format!(
                    "the marks for `{name}` are from 0 to {most}, and not {marks}. To add or take off marks, leave the \
                 part empty"
                )))
            }
            (None, Some(marks)) if marks.abs() > all_marks => Err(Error::input(format!(
                "{marks} is more than the whole exercise, which has {all_marks} marks"
            ))),
            _ => Ok(Adjustment {
                part: part.map(|(name, _)| name.into()),
                marks: marks.map(|marks| 100.0 * marks / all_marks),
                comment: self.table.cell(row, self.comment).into(),
            }),
        }
    }

    /// The part's own name, and the most marks that it can be given.
    fn part_called(&self, name: &str, all_marks: f64) -> Result<Option<(&'a str, f64)>> {
        let parts = || self.parts.iter().copied().chain([(LATE_PENALTY, all_marks)]);
        let exact = parts().find(|part| part.0 == name);
        match exact.or_else(|| parts().find(|part| words(part.0) == words(name))) {
            _ if name.is_empty() => Ok(None),
            Some(part) => Ok(Some(part)),
            None => {
                let names = listed(&Vec::from_iter(self.parts.iter().map(|part| format!("`{}`", part.0))));
                Err(Error::input(format!("the exercise has no part `{}`, only {names}", excerpt(name))))
            }
        }
    }
}
