//! Tells the teacher what the table of marks does not show.

use rps_lab_core::settings::Settings;
use rps_lab_core::text::{listed, printable};

use super::marks::Grade;
use super::solutions::Solution;
use crate::file::ExerciseFile;

pub fn warn_of_work(grades: &[Grade], solutions: &[Solution], settings: &Settings) {
    for (grade, solution) in grades.iter().zip(solutions) {
        let student = printable(&grade.student);
        if solution.callable().is_some() {
            let notes = &grade.notes[solution.notes.len()..];
            notes.iter().for_each(|note| settings.warn(&format!("{student}: {}", printable(note))));
        }
        // The web page has a list of its own for these.
        if let Some(reason) = grade.unjudged.as_ref().filter(|_| !grade.waits_for_teacher() && !cfg!(browser))
        {
            let reason = printable(reason.lines().next().unwrap_or_default());
            settings.warn(&format!("{student} has no mark, because {reason}"));
        }
    }
    let has_prompts =
        |grade: &Grade| grade.failures.iter().any(|failure| failure.detail.miss.is_only_prompts);
    if let Some(students) = students_where(grades, has_prompts) {
        settings.warn(&format!(
            "{students} lost marks for text around right answers; --ignore-prompts allows it"
        ));
    }
}

pub fn warn_of_marks(grades: &[Grade], exercise: &ExerciseFile, settings: &Settings) {
    if let Some(students) = students_where(grades, Grade::waits_for_teacher) {
        settings.warn(&format!(
            "there is no mark for {students} until --adjustments has each part that is marked by hand"
        ));
    }
    if let Some(students) = students_where(grades, |grade| grade.mark > 100.0) {
        settings.warn(&format!("the adjustments give {students} more than full marks"));
    }
    if exercise.lateness.penalty.is_none() {
        if let Some(students) = students_where(grades, |grade| grade.late == Some(true)) {
            settings.note(&format!(
                "{students} handed in late, which costs nothing, as the exercise has no late_penalty"
            ));
        }
    } else if grades.len() > 1 && grades.iter().all(|grade| grade.late.is_none()) {
        let remedy = match grades.iter().any(|grade| grade.submitted.is_some()) {
            true => "give the exercise its `due` date",
            false => "for Moodle, give the grading worksheet to --gradebook",
        };
        settings
            .warn(&format!("nothing says which work was late, so the late penalty is not used; {remedy}"));
    }
}

/// `None` if there are none.
fn students_where(grades: &[Grade], is_meant: impl Fn(&Grade) -> bool) -> Option<String> {
    let students =
        Vec::from_iter(grades.iter().filter(|one| is_meant(one)).map(|one| printable(&one.student)));
    (!students.is_empty()).then(|| listed(&students))
}
