use rps_lab_course::grade::{Failure, FccOpponent, FccTest, Grade};

use super::Page;
use crate::report::feedback::{fcc_rule, will_it_pass, win_rate, worst_game};
use crate::report::{Style, ToTable};

/// For each function; JSON has them all.
const FAILURES_SHOWN: usize = 2;
/// With more programs than this, their failures and warnings would push the marks off the screen.
const MOST_IN_BRIEF: usize = 5;

impl ToTable for [Grade] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        if let [only] = self
            && only.is_fcc()
        {
            page.fcc(only);
            return page.text;
        }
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
        let has_details =
            |grade: &&Grade| grade.is_fcc() || !grade.failures.is_empty() || !grade.warnings.is_empty();
        let in_detail = self.iter().filter(has_details).count() <= MOST_IN_BRIEF
            || page.wants(
                "each program's failures and warnings, or --feedback FOLDER to write them for the students",
            );
        let shown = self.iter().filter(|grade| in_detail || grade.problem.is_some());
        for grade in shown.filter(|grade| grade.is_fcc() || !grade.failures.is_empty()) {
            if grade.is_fcc() {
                page.heading(&name(grade)).fcc(grade);
                continue;
            }
            if let Some(problem) = &grade.problem {
                page.heading(&format!("Not run: {}", name(grade))).quote(problem);
                continue;
            }
            page.heading(&format!("First failures of {}", name(grade)));
            let mut shown = Vec::new();
            for function in &grade.functions {
                if let Some(why) = &function.missing {
                    page.bullet(why);
                    continue;
                }
                shown.extend(grade.failures_of(function).into_iter().take(FAILURES_SHOWN).map(failure_row));
                if let Some(pattern) = &function.pattern {
                    page.bullet(&format!("{}: {pattern}", function.name));
                }
            }
            if !shown.is_empty() {
                page.table(&["<function", "<input", "<expected", "<actual"], shown);
            }
        }
        for grade in self.iter().filter(|grade| in_detail && !grade.warnings.is_empty()) {
            page.heading(&format!("The compiler's warnings about {}", name(grade)));
            for warning in &grade.warnings {
                page.bullet(warning);
            }
        }
        page.text
    }
}

impl Page {
    fn fcc(&mut self, grade: &Grade) {
        let Some(test) = &grade.fcc else {
            self.say("No: the test cannot be run.").quote(grade.problem.as_deref().unwrap_or_default());
            return;
        };
        self.say(&will_it_pass(test)).gap();
        let rows = test.opponents.iter().map(|opponent| opponent_row(test, opponent));
        self.table(&["<opponent", "win rate", "lowest", "highest", "runs passed"], rows).gap();
        for failure in &grade.failures {
            self.bullet(&format!("{}: {}", failure.function, worst_game(failure)));
        }
        for note in &test.notes {
            self.gap().say(note);
        }
        if !grade.failures.is_empty() {
            self.gap().say(&fcc_rule(test));
        }
        self.text.truncate(self.text.trim_end().len());
        self.text.push('\n');
    }
}

fn opponent_row(test: &FccTest, opponent: &FccOpponent) -> [String; 5] {
    let [mean, lowest, highest] =
        [opponent.win_rate, opponent.range.map(|range| range[0]), opponent.range.map(|range| range[1])]
            .map(|rate| rate.map_or("-".into(), win_rate));
    [opponent.name.into(), mean, lowest, highest, format!("{}/{}", opponent.passes, test.runs)]
}

fn failure_row(failure: &Failure) -> [String; 4] {
    let actual = match (&failure.problem, failure.actual.as_str()) {
        (None, "") => "(nothing)".into(),
        (None, actual) => actual.into(),
        (Some(problem), actual) => format!("{actual} ({problem})").trim_start().into(),
    };
    let input = match (&failure.call, failure.input.trim_end()) {
        (_, "") => "(its score)".into(),
        (Some(_), numbers) => format!("({})", Vec::from_iter(numbers.split(' ').skip(1)).join(", ")),
        (None, lines) => lines.replace('\n', " / "),
    };
    [failure.function.into(), input, failure.expected.clone(), actual]
}
