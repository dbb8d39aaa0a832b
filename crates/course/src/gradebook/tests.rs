//! For any class, each cell holds that student's own mark or is unchanged.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rps_lab_files::Scratch;

use super::*;
use crate::file::ExerciseFile;

/// There are few of each, so that they often collide.
const FIRST_NAMES: [&str; 3] = ["Ada", "Bo", "Zoë"];
const LAST_NAMES: [&str; 3] = ["Lee", "Lee Wu", "Marsh"];
const GROUPS: [&str; 3] = ["Red", "Team 1", "Team 11"];
const OLD_CELLS: [&str; 5] = ["", "", "", "99.5", "EX"];
const MOST_STUDENTS: usize = 8;

#[derive(Debug, Clone)]
struct Student {
    first: &'static str,
    last: &'static str,
    /// The id of every platform, and the school's. Each student's are different from their classmates' of that kind,
    /// but may equal one of another kind.
    platform_id: usize,
    school_id: usize,
    group: usize,
    has_submitted: bool,
    is_listed: bool,
    old_cell: &'static str,
}

#[derive(Debug, Clone)]
struct Term {
    students: Vec<Student>,
    download: Platform,
    gradebook: Platform,
    has_groups: bool,
    replaces_marks: bool,
}

fn terms() -> impl Strategy<Value = Term> {
    use Platform::*;
    use prop::sample::select;
    let ids = || Just(Vec::from_iter(1..=MOST_STUDENTS)).prop_shuffle();
    let student =
        (select(&FIRST_NAMES[..]), select(&LAST_NAMES[..]), 0..GROUPS.len(), select(&OLD_CELLS[..]));
    let students = prop::collection::vec((student, [prop::bool::weighted(0.85); 2]), 1..=MOST_STUDENTS);
    let platforms = [Moodle, Canvas, D2l, Blackboard, Gradescope];
    (students, ids(), ids(), select(platforms.to_vec()), select(platforms[..4].to_vec()), any::<[bool; 2]>())
        .prop_map(
            |(students, platform_ids, school_ids, download, gradebook, [has_groups, replaces_marks])| {
                // Only Gradescope's and Blackboard's ids mean anything to another platform.
                let gradebook =
                    if matches!(download, Gradescope | Blackboard) { gradebook } else { download };
                let students = students.into_iter().zip(platform_ids.into_iter().zip(school_ids));
                let students = students.map(
                    |(
                        ((first, last, group, old_cell), [has_submitted, is_listed]),
                        (platform_id, school_id),
                    )| {
                        Student {
                            first,
                            last,
                            platform_id,
                            school_id,
                            group,
                            has_submitted,
                            is_listed,
                            old_cell,
                        }
                    },
                );
                let has_groups = has_groups && matches!(download, Moodle | Canvas | Gradescope);
                Term { students: students.collect(), download, gradebook, has_groups, replaces_marks }
            },
        )
}

impl Term {
    /// The student who hands in the work that counts for `student`. Its mark is their platform id.
    fn author_for<'a>(&'a self, student: &'a Student) -> Option<&'a Student> {
        let is_author = |one: &&Student| {
            if self.has_groups { one.group == student.group } else { one.platform_id == student.platform_id }
        };
        self.students.iter().filter(|one| one.has_submitted).find(is_author)
    }

    fn files(&self) -> Vec<(String, String)> {
        let (mut files, mut metadata) = (Vec::new(), String::new());
        let is_author =
            |one: &&Student| self.author_for(one).is_some_and(|author| author.platform_id == one.platform_id);
        for author in self.students.iter().filter(is_author) {
            let Student { first, last, platform_id: id, school_id, group, .. } = author;
            let run_together = |name: &str| name.to_lowercase().replace(' ', "");
            let name = match (self.download, self.has_groups) {
                (Platform::Moodle, true) => {
                    format!("{}_{}_assignsubmission_file/p.py", GROUPS[*group], group + 1)
                }
                (Platform::Moodle, false) => format!("{first} {last}_{id}_assignsubmission_file/p.py"),
                (Platform::Canvas, true) => format!("{}_{id}_900{id}_p.py", run_together(GROUPS[*group])),
                (Platform::Canvas, false) => {
                    format!("{}_{id}_900{id}_p.py", run_together(&format!("{last}{first}")))
                }
                (Platform::D2l, _) => {
                    format!("{id}-7 - {school_id} - {first} {last} - Sep 9, 2026 915 PM - p.py")
                }
                (Platform::Blackboard, _) => {
                    let attempt = format!("P_{school_id}_attempt_2026-09-09-21-15-00");
                    files.push((format!("{attempt}.txt"), format!("Name: {first} {last} ({school_id})")));
                    format!("{attempt}_p.py")
                }
                (Platform::Gradescope, _) => {
                    writeln!(metadata, "submission_{id}:\n  :submitters:").unwrap();
                    for one in self
                        .students
                        .iter()
                        .filter(|one| self.author_for(one).is_some_and(|it| it.platform_id == *id))
                    {
                        writeln!(
                            metadata,
                            "  - {{':name': {} {}, ':sid': {}}}",
                            one.first, one.last, one.school_id
                        )
                        .unwrap();
                    }
                    format!("submission_{id}/p.py")
                }
            };
            files.push((name, id.to_string()));
        }
        files.extend((!metadata.is_empty()).then(|| ("submission_metadata.yml".into(), metadata)));
        files
    }

    /// The marks go in the last column.
    fn table(&self) -> String {
        let mut text = String::from(match self.gradebook {
            Platform::Moodle => "Identifier,Full name,ID number,Group,Maximum grade,Grade\n",
            Platform::Canvas => "Student,ID,SIS User ID,P (7)\nPoints Possible,,,100\n",
            Platform::D2l => "OrgDefinedId,Last Name,First Name,P Points Grade <Numeric MaxPoints:100>\n",
            _ => "Last Name,First Name,Username,P [Total Pts: 100 Score] |7\n",
        });
        for Student { first, last, platform_id, school_id, group, old_cell, .. } in self.listed() {
            let group = if self.has_groups { GROUPS[*group] } else { "" };
            text += &match self.gradebook {
                Platform::Moodle => {
                    format!("Participant {platform_id},{first} {last},{school_id},{group},100")
                }
                Platform::Canvas => format!("\"{last}, {first}\",{platform_id},{school_id}"),
                Platform::D2l => format!("#{school_id},{last},{first}"),
                _ => format!("{last},{first},{school_id}"),
            };
            writeln!(text, ",{old_cell}").unwrap();
        }
        text
    }

    fn listed(&self) -> impl Iterator<Item = &Student> {
        self.students.iter().filter(|one| one.is_listed)
    }

    /// `None` if the gradebook is refused.
    fn filled(&self) -> Option<String> {
        let (scratch, settings) = (Scratch::new().unwrap(), Settings::new());
        let (zip, groups) = (scratch.path().join("class.zip"), scratch.path().join("groups.csv"));
        let files = self.files().into_iter().map(|(name, text)| (name, text.into_bytes()));
        std::fs::write(&zip, crate::feedback_folder::zipped(files).unwrap()).unwrap();
        let grading = Grading::empty(Some(ExerciseFile::from_toml(ONE_PART).unwrap()));
        let mut grading = grading.with_programs([zip.to_str().unwrap()], &settings).ok()?;
        if self.has_groups && self.download == Platform::Canvas {
            let row = |one: &Student| {
                format!("{} {},{},{}\n", one.first, one.last, one.platform_id, GROUPS[one.group])
            };
            let rows = String::from_iter(self.students.iter().map(row));
            std::fs::write(&groups, format!("name,canvas_user_id,group_name\n{rows}")).unwrap();
            grading = grading.groups(&groups, &settings).unwrap();
        }
        let table = Spreadsheet::parse(self.table().as_bytes(), &COMMON_TITLES).unwrap();
        let book = Gradebook::of_table(table, None, &mut grading, &settings).ok()?;
        let grade = |solution: &Solution| {
            let not_built = Result::<rps_lab_bots::CommandProgram>::Err(Error::input("it is not run"));
            let mark = String::from_utf8_lossy(&solution.source().unwrap().files["p.py"]).parse().unwrap();
            Grade { mark, ..grading.grade(solution, not_built, &settings).unwrap() }
        };
        Some(book.filled(
            &Vec::from_iter(grading.solutions().iter().map(grade)),
            self.replaces_marks,
            &settings,
        ))
    }
}

const ONE_PART: &str = "[[parts]]\nfunction = 'winner'\nlike = 'score_round'\nmarks = 1";

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_cell_holds_that_students_own_mark_or_is_unchanged(term in terms()) {
        let (before, after) = (term.table(), term.filled().unwrap_or(term.table()));
        let rows = before.lines().rev().zip(after.lines().rev());
        for (student, (before, after)) in Vec::from_iter(term.listed()).into_iter().rev().zip(rows) {
            let (rest, cell) = after.rsplit_once(',').unwrap();
            prop_assert_eq!(rest, before.rsplit_once(',').unwrap().0);
            let may_be_filled = student.old_cell.is_empty() || term.replaces_marks && student.old_cell != "EX";
            let own_mark = term.author_for(student).filter(|_| may_be_filled).map(|author| author.platform_id.to_string());
            // Every student here has a name and an id that agree, so no mark may be left out either.
            prop_assert_eq!(cell, own_mark.as_deref().unwrap_or(student.old_cell), "{:?}", student);
        }
    }
}
