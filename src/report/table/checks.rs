use super::Page;
use crate::exercises::grade::{Failure, Grade};
use crate::report::{Style, ToTable};
use crate::runs::Checkup;

/// For each function; JSON has them all.
const FAILURES_SHOWN: usize = 2;

impl ToTable for [Checkup] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        for checkup in self {
            page.heading(&format!("{}: {}", checkup.name, if checkup.ok { "ok" } else { "has problems" }));
            let facts = [
                ("format", Some(checkup.format.clone())),
                ("interpreter", checkup.interpreter.clone()),
                ("time a move", checkup.time_a_move.map(|time| format!("{time:.1?}"))),
                (
                    "replays",
                    checkup
                        .replays
                        .map(|replays| if replays { "yes, from the same seed" } else { "no" }.into()),
                ),
            ];
            page.table(
                &["<", "<"],
                facts.into_iter().filter_map(|(name, value)| Some([format!("  {name}"), value?])),
            );
            for problem in checkup.problems.iter().chain(&checkup.warnings) {
                let (first, rest) = problem.split_once('\n').unwrap_or((problem, ""));
                page.bullet(first).quote(rest);
            }
        }
        page.text
    }
}

impl ToTable for [Grade] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        let functions =
            self.first().into_iter().flat_map(|grade| &grade.functions).map(|function| function.name);
        let rows = self.iter().map(|grade| {
            let parts = grade.functions.iter().map(|function| (function.passed, function.total));
            let counts = [(grade.passed, grade.total)]
                .into_iter()
                .chain(parts)
                .map(|(passed, total)| format!("{passed}/{total}"));
            [grade.program.clone()].into_iter().chain(counts).collect::<Vec<_>>()
        });
        page.table(&["<program", "passed"].into_iter().chain(functions).collect::<Vec<_>>(), rows);
        for grade in self.iter().filter(|grade| !grade.failures.is_empty()) {
            let shown = grade
                .failures
                .chunk_by(|a, b| a.function == b.function)
                .flat_map(|group| group.iter().take(FAILURES_SHOWN));
            page.heading(&format!("First failures of {}", grade.program));
            page.table(&["<function", "<input", "<expected", "<actual"], shown.map(failure_row));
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
