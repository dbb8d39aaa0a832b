use rps_lab_core::text::excerpt;
use rps_lab_course::grade::{Failure, FccTest, Grade};

use crate::report::document::{Document, Layout, Table};
use crate::report::feedback::{fcc_rule, will_it_pass, win_rate, worst_game};

/// For each function; JSON has them all.
const FAILURES_SHOWN: usize = 2;
/// With more programs than this, their failures and warnings would push the marks off the screen.
const MOST_IN_BRIEF: usize = 5;

impl Layout for [Grade] {
    fn lay_out(&self, document: &mut Document) {
        if let [only] = self
            && only.is_fcc()
        {
            document.fcc(only);
            return;
        }
        let is_class = self.iter().any(|grade| grade.file.is_some());
        let name = |grade: &Grade| if is_class { grade.student.clone() } else { grade.program.clone() };
        let mut table = Table::of(self)
            .text(if is_class { "student" } else { "program" }, |grade| name(grade))
            .number("mark", |grade| {
                if grade.unjudged.is_some() { "none".into() } else { format!("{:.1}", grade.mark) }
            })
            .number("passed", |grade| format!("{}/{}", grade.passed, grade.total));
        for (place, part) in self.iter().take(1).flat_map(|grade| &grade.functions).enumerate() {
            let passed = |grade: &&Grade| {
                format!("{}/{}", grade.functions[place].passed, grade.functions[place].total)
            };
            table = table.number(&part.name, passed);
        }
        document.table(table);
        let has_details =
            |grade: &&Grade| grade.is_fcc() || !grade.failures.is_empty() || !grade.warnings.is_empty();
        let in_detail = self.iter().filter(has_details).count() <= MOST_IN_BRIEF
            || document.wants(
                "each program's failures and warnings, or --feedback FOLDER to write them for the students",
            );
        let shown =
            self.iter().filter(|grade| in_detail || grade.problem.is_some() || grade.unjudged.is_some());
        for grade in
            shown.filter(|grade| grade.is_fcc() || !grade.failures.is_empty() || grade.unjudged.is_some())
        {
            if grade.is_fcc() {
                document.heading(name(grade)).fcc(grade);
                continue;
            }
            if let Some(reason) = &grade.unjudged {
                document.heading(format!("Could not be judged: {}", name(grade))).quote(reason);
                continue;
            } else if let Some(problem) = &grade.problem {
                document.heading(format!("Not run: {}", name(grade))).quote(problem);
                continue;
            }
            document.heading(format!("First failures of {}", name(grade)));
            let mut shown = Vec::new();
            for function in &grade.functions {
                if let Some(why) = &function.missing {
                    document.bullet(why);
                    continue;
                }
                shown.extend(grade.failures_of(function).into_iter().take(FAILURES_SHOWN));
                if let Some(pattern) = &function.pattern {
                    document.bullet(format!("{}: {pattern}", function.name));
                }
            }
            if !shown.is_empty() {
                document.table(failures(shown));
            }
        }
        for grade in self.iter().filter(|grade| in_detail && !grade.warnings.is_empty()) {
            document.heading(format!("The compiler's warnings about {}", name(grade)));
            for warning in &grade.warnings {
                document.bullet(warning);
            }
        }
    }
}

impl Document {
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
