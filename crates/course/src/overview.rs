//! How a class did as a whole: its marks, its parts and the mistakes that students share.

use std::collections::HashMap;

use rps_lab_core::sort::Sort;
use rps_lab_core::text::counted;

use crate::grade::{Failure, FunctionGrade, Grade};

/// The marks are counted in bands of ten.
const BANDS: usize = 10;

/// How a class did, to plan the next lecture from.
///
/// ```
/// use rps_lab::{ClassOverview, Exercise, Settings};
///
/// let grades = rps_lab::grade(Exercise::Assignment, ["echo 0", "echo 00", "echo  0"], &Settings::new())?;
/// let class = ClassOverview::of(&grades);
/// assert_eq!((class.bands[0], class.mistakes[0].students.len()), (3, 2));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassOverview<'a> {
    /// The marks of the students who have one, from the lowest to the highest.
    pub marks: Vec<f64>,
    /// How many marks are below 10, below 20, and so on. The last band is from 90 up.
    pub bands: [usize; BANDS],
    /// The parts that are tested.
    pub parts: Vec<PassRate<'a>>,
    /// The commonest come first.
    pub mistakes: Vec<Mistake<'a>>,
}

/// How many students got one part right.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PassRate<'a> {
    /// The part's name.
    pub part: &'a str,
    /// The students who passed all of its cases.
    pub right: usize,
    /// The students whose work on it could be judged.
    pub judged: usize,
}

/// Students who have the same diagnosis, or else gave the same wrong answers.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mistake<'a> {
    /// The part's name. `None` if nothing could be tested.
    pub part: Option<&'a str>,
    /// What goes wrong, as a sentence with no capital and no full stop.
    pub diagnosis: String,
    /// A case that the first of the students failed, unless it is hidden.
    pub example: Option<&'a Failure>,
    /// Who made it.
    pub students: Vec<&'a str>,
}

/// What makes two students' mistakes the same.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Diagnosis(&'a str),
    /// Each failed input, with the answer that was given, unless the program crashed.
    Answers(Vec<(&'a str, Option<&'a str>)>),
}

impl<'a> ClassOverview<'a> {
    /// `grades` must all be for one exercise.
    pub fn of(grades: &'a [Grade]) -> Self {
        let mut marks =
            Vec::from_iter(grades.iter().filter(|one| one.unjudged.is_none()).map(|one| one.mark));
        marks.sort_by(f64::total_cmp);
        let mut bands = [0; BANDS];
        marks.iter().for_each(|mark| bands[((mark / 10.0) as usize).min(BANDS - 1)] += 1);
        let pass_rate = |(place, part): (usize, &'a FunctionGrade)| {
            let judged =
                || grades.iter().map(|one| &one.functions[place]).filter(|one| one.unjudged.is_none());
            let right = judged().filter(|one| one.passed == one.total).count();
            PassRate { part: &part.name, right, judged: judged().count() }
        };
        let parts = grades.iter().take(1).flat_map(|grade| &grade.functions).enumerate();
        let parts = parts.filter(|(_, part)| !part.by_hand).map(pass_rate).collect();
        Self { marks, bands, parts, mistakes: mistakes(grades) }
    }

    /// `None` if nobody has a mark.
    pub fn median(&self) -> Option<f64> {
        let last = self.marks.len().checked_sub(1)?;
        Some((self.marks[last / 2] + self.marks[last.div_ceil(2)]) / 2.0)
    }
}

fn mistakes(grades: &[Grade]) -> Vec<Mistake<'_>> {
    let (mut all, mut places) = (Vec::<Mistake>::new(), HashMap::new());
    for grade in grades {
        for (likeness, mistake) in mistakes_of(grade) {
            let place = *places.entry((mistake.part, likeness)).or_insert(all.len());
            match all.get_mut(place) {
                Some(known) => known.students.push(&grade.student),
                None => all.push(mistake),
            }
        }
    }
    all.order_by_key(|mistake| std::cmp::Reverse(mistake.students.len()));
    all
}

fn mistakes_of(grade: &Grade) -> Vec<(Likeness<'_>, Mistake<'_>)> {
    const NOT_RUN: &str = "the work does not build, or there is no program in it";
    let mistake = |part, diagnosis, example| Mistake {
        part,
        diagnosis,
        example,
        students: vec![grade.student.as_str()],
    };
    let failed = grade.functions.iter().filter(|part| part.unjudged.is_none() && part.passed < part.total);
    let failed = Vec::from_iter(failed);
    if grade.problem.is_some() && !failed.is_empty() {
        return vec![(Likeness::Diagnosis(NOT_RUN), mistake(None, NOT_RUN.into(), None))];
    }
    let mut found = Vec::new();
    for part in failed {
        let failures = grade.failures_of(part);
        let has_cases = part.missing.is_none() && part.share.is_none();
        let example = failures.iter().find(|failure| has_cases && !failure.hidden).copied();
        let (likeness, diagnosis) = diagnose(part, &failures);
        found.push((likeness, mistake(Some(part.name.as_str()), diagnosis, example)));
    }
    found
}

fn diagnose<'a>(part: &'a FunctionGrade, failures: &[&'a Failure]) -> (Likeness<'a>, String) {
    let crashes = |failure: &Failure| failure.problem.is_some() && !failure.detail.miss.has_timed_out;
    let always_crashes = failures.iter().all(|failure| crashes(failure));
    let diagnosis = match &part.pattern {
        _ if part.missing.is_some() => "it is missing, or cannot be called",
        _ if part.share.is_some() => "it does not reach the score that is needed",
        // The diagnosis of a crash has its line, which differs from one student to the next.
        Some(pattern) if !always_crashes => pattern,
        _ => {
            let answer =
                |&one: &&'a Failure| (one.input.as_str(), (!crashes(one)).then_some(one.actual.as_str()));
            let what = if always_crashes { "it crashes" } else { "it gives the same wrong answer" };
            let diagnosis = format!("{what} in {} of {}", failures.len(), counted(part.total as u64, "case"));
            return (Likeness::Answers(failures.iter().map(answer).collect()), diagnosis);
        }
    };
    (Likeness::Diagnosis(diagnosis), diagnosis.into())
}
