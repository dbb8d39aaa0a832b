use super::Page;
use crate::exercises::grade::{Failure, Grade};
use crate::report::{Style, ToTable};

/// For each function; JSON has them all.
const FAILURES_SHOWN: usize = 2;

impl ToTable for [Grade] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        let is_class = self.iter().any(|grade| grade.file.is_some());
        let name = |grade: &Grade| if is_class { grade.student.clone() } else { grade.program.clone() };
        let mut titles = vec![if is_class { "<student" } else { "<program" }, "mark", "passed"];
        titles.extend(
            self.first().into_iter().flat_map(|grade| &grade.functions).map(|function| function.name),
        );
        let row = |grade: &Grade| {
            let mut cells =
                vec![name(grade), format!("{:.1}", grade.mark), format!("{}/{}", grade.passed, grade.total)];
            cells.extend(
                grade.functions.iter().map(|function| format!("{}/{}", function.passed, function.total)),
            );
            cells
        };
        page.table(&titles, self.iter().map(row));
        for grade in self.iter().filter(|grade| !grade.failures.is_empty()) {
            if let Some(problem) = &grade.problem {
                page.heading(&format!("Not run: {}", name(grade))).quote(problem);
                continue;
            }
            page.heading(&format!("First failures of {}", name(grade)));
            let mut shown = Vec::new();
            for function in &grade.functions {
                shown.extend(grade.failures_of(function).into_iter().take(FAILURES_SHOWN).map(failure_row));
                if let Some(pattern) = &function.pattern {
                    page.bullet(&format!("{}: {pattern}", function.name));
                }
            }
            page.table(&["<function", "<input", "<expected", "<actual"], shown);
        }
        page.text
    }
}

fn failure_row(failure: &Failure) -> [String; 4] {
    let actual = match (&failure.problem, failure.actual.as_str()) {
        (None, "") => "(nothing)".into(),
        (None, actual) => actual.into(),
        (Some(problem), actual) => format!("{actual} ({problem})").trim_start().into(),
    };
    [failure.function.into(), failure.input.trim_end().replace('\n', " / "), failure.expected.clone(), actual]
}
