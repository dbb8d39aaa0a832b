use rps_lab_core::text::excerpt;
use rps_lab_course::grade::{Failure, FccTest, Grade};
use rps_lab_course::overview::ClassOverview;

use crate::report::document::{Block, Detail, Document, Layout, Table};
use crate::report::feedback::{fcc_rule, will_it_pass, win_rate, worst_game};

/// For each function; JSON has them all.
const FAILURES_SHOWN: usize = 2;
/// With more programs than this, their failures and warnings would push the marks off the screen.
const MOST_IN_BRIEF: usize = 5;
/// Fewer programs than this can be taken in from the table alone.
const SMALLEST_CLASS: usize = 3;

impl Layout for [Grade] {
    fn lay_out(&self, document: &mut Document) {
        if document.shows(Detail::Illustrated) {
            // The page may be on a projector, so every name is in a fold.
            document.title = "How the class did".into();
            ClassOverview::of(self).lay_out(document);
            let blocks = document.nested(|document| {
                document.table(marks(self)).details(self);
            });
            document.add(Block::Fold {
                summary: "Each student's mark, with their names".into(),
                is_open: false,
                blocks,
            });
        } else if let [only] = self
            && only.is_fcc()
        {
            document.fcc(only);
        } else {
            document.table(marks(self));
            if self.len() >= SMALLEST_CLASS {
                ClassOverview::of(self).lay_out(document);
            }
            document.details(self);
        }
    }
}

fn is_class(grades: &[Grade]) -> bool {
    grades.iter().any(|grade| grade.file.is_some() || grade.group.is_some())
}

fn marks(grades: &[Grade]) -> impl Into<Table> {
    let is_class = is_class(grades);
    let shown = |marks: f64| if marks.is_nan() { "none".into() } else { format!("{marks:.1}") };
    let mut table = Table::of(grades)
        .text(if is_class { "student" } else { "program" }, |grade| {
            if is_class { &grade.student } else { &grade.program }
        })
        .number("mark", |grade| shown(grade.mark))
        .number("passed", |grade| format!("{}/{}", grade.passed, grade.total));
    for (place, part) in grades.iter().take(1).flat_map(|grade| &grade.functions).enumerate() {
        table = table.number(&part.name, |grade| match &grade.functions[place] {
            part if part.by_hand => shown(part.earned),
            part => format!("{}/{}", part.passed, part.total),
        });
    }
    let lost = |grade: &&Grade| grade.late_penalty.map_or(String::new(), |lost| shown(-lost));
    table.when(grades.iter().any(|grade| grade.late_penalty.is_some()), |table| table.number("late", lost))
}

impl Document {
    /// What went wrong for each of them.
    fn details(&mut self, grades: &[Grade]) {
        let is_class = is_class(grades);
        let name = |grade: &Grade| if is_class { grade.student.clone() } else { grade.program.clone() };
        let is_unjudged = |grade: &Grade| grade.unjudged.is_some() && !grade.waits_for_teacher();
        let has_details =
            |grade: &&Grade| grade.is_fcc() || !grade.failures.is_empty() || !grade.warnings.is_empty();
        let in_detail = grades.iter().filter(has_details).count() <= MOST_IN_BRIEF
            || self.wants(
                "each program's failures and warnings, or --feedback FOLDER to write them for the students",
            );
        let shown = grades.iter().filter(|grade| in_detail || grade.problem.is_some() || is_unjudged(grade));
        for grade in shown.filter(|grade| grade.is_fcc() || !grade.failures.is_empty() || is_unjudged(grade))
        {
            if grade.is_fcc() {
                self.heading(name(grade)).fcc(grade);
                continue;
            }
            if let Some(reason) = grade.unjudged.as_ref().filter(|_| is_unjudged(grade)) {
                self.heading(format!("Could not be judged: {}", name(grade))).quote(reason);
                continue;
            } else if let Some(problem) = &grade.problem {
                self.heading(format!("Not run: {}", name(grade))).quote(problem);
                continue;
            }
            self.heading(format!("First failures of {}", name(grade)));
            let mut shown = Vec::new();
            for function in &grade.functions {
                if let Some(why) = &function.missing {
                    self.bullet(why);
                    continue;
                }
                shown.extend(grade.failures_of(function).into_iter().take(FAILURES_SHOWN));
                if let Some(pattern) = &function.pattern {
                    self.bullet(format!("{}: {pattern}", function.name));
                }
            }
            if !shown.is_empty() {
                self.table(failures(shown));
            }
        }
        for grade in grades.iter().filter(|grade| in_detail && !grade.warnings.is_empty()) {
            self.heading(format!("The compiler's warnings about {}", name(grade)));
            for warning in &grade.warnings {
                self.bullet(warning);
            }
        }
    }

    fn fcc(&mut self, grade: &Grade) {
        let Some(test) = &grade.fcc else {
            self.say("No: the test cannot be run.").quote(grade.problem.as_deref().unwrap_or_default());
            return;
        };
        self.say(will_it_pass(test)).gap();
        self.table(opponents(test)).gap();
        for failure in &grade.failures {
            self.bullet(format!("{}: {}", failure.function, worst_game(failure)));
        }
        for note in &test.notes {
            self.gap().say(note);
        }
        if !grade.failures.is_empty() {
            self.gap().say(fcc_rule(test));
        }
    }
}

fn opponents(test: &FccTest) -> impl Into<Table> {
    let shown = |rate: Option<f64>| rate.map_or("-".into(), win_rate);
    Table::of(&test.opponents)
        .text("opponent", |one| one.name)
        .number("win rate", |one| shown(one.win_rate))
        .number("lowest", |one| shown(one.range.map(|[lowest, _]| lowest)))
        .number("highest", |one| shown(one.range.map(|[_, highest]| highest)))
        .number("runs passed", |one| format!("{}/{}", one.passes, test.runs))
}

fn failures(shown: Vec<&Failure>) -> impl Into<Table> {
    Table::of(shown)
        .text("function", |failure| &failure.function)
        .text("input", |failure| match (&failure.detail.arguments, failure.input.trim_end()) {
            (Some(_), "") => "(its score)".into(),
            (Some(arguments), _) => arguments.clone(),
            (None, lines) => excerpt(&lines.replace('\n', " / ")),
        })
        .text("expected", |failure| excerpt(&failure.expected.replace('\n', " / ")))
        .text("actual", |failure| match (&failure.problem, failure.actual.as_str()) {
            (None, "") => "(nothing)".to_owned(),
            (None, actual) => actual.into(),
            (Some(problem), actual) => format!("{actual} ({problem})").trim_start().into(),
        })
}
