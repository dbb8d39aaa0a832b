//! Gives each member of a group the work that the group handed in.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{counted, excerpt, listed, printable};
use rps_lab_files::class::{IdKind, ParsedName, Platform};
use unicode_normalization::UnicodeNormalization;

use crate::grade::{Grading, Solution};
use crate::people::{Found, People, Person, words};
use crate::spreadsheet::Spreadsheet;

const GROUP_TITLES: [&str; 3] = ["group_name", "group", "team"];
const NAME_TITLES: [&str; 3] = ["name", "student", "full name"];
const ID_TITLES: [(&str, IdKind); 5] = [
    ("canvas_user_id", IdKind::Of(Platform::Canvas)),
    ("id", IdKind::Unknown),
    ("user_id", IdKind::School),
    ("login_id", IdKind::School),
    ("username", IdKind::School),
];

/// Who is in which group.
pub struct Groups<'a> {
    people: &'a People,
    /// For each person. It is empty for someone who is in no group.
    group_of: Vec<&'a str>,
    members: BTreeMap<&'a str, Vec<usize>>,
    /// A platform drops the spaces and the punctuation from a group's name.
    by_letters: HashMap<String, Vec<&'a str>>,
}

/// A submission that is a group's.
#[derive(Clone, Copy)]
struct GroupWork<'a> {
    group: &'a str,
    /// The member under whose own name it was handed in, if it was.
    uploader: Option<usize>,
}

impl Grading {
    /// Reads a table of students and their groups, such as Canvas exports. Each member of a group then gets a grade for
    /// the work that the group, or one of its members, handed in.
    pub fn groups(mut self, file: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let titles = [GROUP_TITLES.as_slice(), &NAME_TITLES, &ID_TITLES.map(|(title, _)| title)].concat();
        Spreadsheet::read(file.as_ref(), &titles, |table| {
            let (people, group_of) = members_in(&table)?;
            match Groups::new(&people, group_of).share(&mut self, true, settings) {
                0 => Err(Error::input(
                    "no submission is named after one of its groups or students. Is it the table for this assignment?",
                )),
                _ => Ok(()),
            }
        })?;
        Ok(self)
    }
}

fn members_in(table: &Spreadsheet) -> Result<(People, Vec<&str>)> {
    let (group, name) = (table.column(&GROUP_TITLES), table.column(&NAME_TITLES));
    let (id_columns, id_kinds): (Vec<_>, Vec<_>) =
        ID_TITLES.iter().filter_map(|&(title, kind)| Some((table.column(&[title])?, kind))).unzip();
    if group.is_none() || name.is_none() && id_columns.is_empty() {
        return Err(Error::input("a table of groups needs the columns `student` and `group`"));
    }
    table.check_widths()?;
    let (mut everyone, mut group_of, mut rows) = (Vec::new(), Vec::new(), HashMap::new());
    let mut spellings = HashMap::new();
    for row in table.rows() {
        let ids = id_columns.iter().map(|&column| table.cell(row, column).to_owned()).collect();
        let person = Person { name: table.cell(row, name).into(), ids };
        if person.shown().is_empty() {
            continue;
        }
        // Someone who types the table may not keep to one case, or to one of Unicode's forms of a letter such as é.
        let written = table.cell(row, group);
        let group = *spellings.entry(String::from_iter(written.to_lowercase().nfkc())).or_insert(written);
        match rows.insert((words(&person.name), person.ids.clone()), (row, group)) {
            Some((earlier, other)) if other != group => {
                return Err(Error::input(format!(
                    "line {}: {} is in another group on line {}. If these are two students, add a column `id`",
                    table.line_of(row),
                    excerpt(person.shown()),
                    table.line_of(earlier)
                )));
            }
            Some(_) => {}
            None => {
                everyone.push(person);
                group_of.push(group);
            }
        }
    }
    Ok((People::new(everyone, id_kinds), group_of))
}

impl<'a> Groups<'a> {
    pub fn new(people: &'a People, group_of: Vec<&'a str>) -> Self {
        let (mut members, mut by_letters) = (BTreeMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (person, &group) in group_of.iter().enumerate().filter(|(_, group)| !group.is_empty()) {
            members.entry(group).or_default().push(person);
        }
        members.keys().for_each(|&group| by_letters.entry(words(group).concat()).or_default().push(group));
        Self { people, group_of, members, by_letters }
    }

    /// Replaces each group's solution with one for each member, and returns how many solutions were a group's.
    ///
    /// With `shares_uploads`, work under one member's own name counts for the others too.
    pub fn share(&self, grading: &mut Grading, shares_uploads: bool, settings: &Settings) -> usize {
        let labels = Vec::from_iter(grading.solutions().iter().map(Solution::identity));
        let work_of = |(label, found): (&ParsedName, Found)| match found {
            // In a table with no names, an id alone does not show that the work is under the member's own name.
            Found::One(person)
                if !self.people.all[person].name.is_empty() || self.named_in(label).is_none() =>
            {
                Some(GroupWork { group: self.group_of[person], uploader: Some(person) })
                    .filter(|work| shares_uploads && !work.group.is_empty())
            }
            _ => Some(GroupWork { group: self.named_in(label)?, uploader: None }),
        };
        let works = Vec::from_iter(labels.iter().zip(self.people.find_each(&labels)).map(work_of));
        let mut submissions = BTreeMap::<&str, usize>::new();
        works.iter().flatten().for_each(|work| *submissions.entry(work.group).or_default() += 1);
        let mut works_left = works.iter();
        grading.replace_solutions(|solution| match works_left.next() {
            Some(&Some(work)) if submissions[work.group] == 1 => self.for_each_member(&solution, work),
            _ => vec![solution],
        });
        let (shared, divided): (Vec<_>, Vec<_>) = submissions.iter().partition(|(_, count)| **count == 1);
        if !shared.is_empty() {
            settings.note(&format!(
                "each member of {} gets the group's mark",
                counted(shared.len() as u64, "group")
            ));
        }
        if !divided.is_empty() {
            let names = listed(&Vec::from_iter(divided.iter().map(|(group, _)| printable(group))));
            settings.warn(&format!(
                "there are several submissions from {names}, so none counts for the whole group"
            ));
        }
        works.iter().flatten().count()
    }

    /// The group that a submission is named after.
    fn named_in(&self, label: &ParsedName) -> Option<&'a str> {
        let mut groups = self.by_letters.get(&words(&label.student).concat())?.clone();
        // Canvas adds the id of one member. Moodle adds the group's own id, which says nothing of its members.
        let id = label.id.as_ref().filter(|_| label.platform == Some(Platform::Canvas));
        for (person, column) in id.into_iter().flat_map(|id| self.people.holders(id, label.id_kind)) {
            groups.retain(|&group| {
                self.people.id_kinds[column] != label.id_kind || group == self.group_of[person]
            });
        }
        if let &[only] = groups.as_slice() { Some(only) } else { None }
    }

    fn for_each_member(&self, solution: &Solution, work: GroupWork) -> Vec<Solution> {
        let label_of = |member: usize| {
            let person = &self.people.all[member];
            let id = person.ids.iter().zip(&self.people.id_kinds).find(|(id, _)| !id.is_empty());
            ParsedName {
                student: person.shown().into(),
                id: id.map(|(id, _)| id.clone()),
                id_kind: id.map_or(IdKind::Unknown, |(_, kind)| *kind),
                ..solution.label.clone()
            }
        };
        let for_member = |&member: &usize| {
            solution.for_member(work.group, (work.uploader != Some(member)).then(|| label_of(member)))
        };
        self.members[work.group].iter().map(for_member).collect()
    }
}
