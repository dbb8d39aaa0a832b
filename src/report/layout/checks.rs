use rps_lab_core::text::{counted, listed};

use crate::commands::{Checkup, ExtraStrategy, NextStep, SolutionCheck, StarterText};
use crate::report::document::{Block, Document, Layout, Table};
use crate::report::feedback::shown_score;

/// Lines of a remark that are indented this far line up with each other, so they are not wrapped.
const ALIGNED: &str = "      ";

impl Layout for [Checkup] {
    fn lay_out(&self, document: &mut Document) {
        for checkup in self {
            if let Some(solution) = &checkup.solution {
                document.solution(checkup, solution);
                continue;
            }
            let verdict = match (checkup.ok, checkup.rounds_tried) {
                (false, _) => "has problems".into(),
                (true, tried) if tried < checkup.conditions.rounds => {
                    format!("no problem in its first {}", counted(tried, "round"))
                }
                (true, _) => "ok".into(),
            };
            document.heading(format!("{}: {verdict}", checkup.name));
            let facts = [
                ("format", Some(checkup.format.clone())),
                ("file", checkup.file.clone()),
                ("interpreter", checkup.interpreter.clone()),
                ("time a move", checkup.time_a_move.map(|time| format!("{time:.1?}"))),
                (
                    "replays",
                    checkup.replays.map(|replays| {
                        if replays { "yes: the same seed gives the same moves" } else { "no" }.into()
                    }),
                ),
            ];
            let known = facts.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
            document.table(
                Table::of(known).text("", |(name, _)| format!("  {name}")).text("", |&(_, value)| value),
            );
            for problem in checkup.problems.iter().chain(&checkup.warnings) {
                document.bullet_with_evidence(problem);
            }
        }
    }
}

impl Document {
    fn wrapped_remarks(&mut self, remarks: &[String]) -> &mut Self {
        for remark in remarks {
            let mut lines = remark.lines();
            self.bullet(lines.next().unwrap_or_default());
            for line in lines {
                self.add(match line.strip_prefix(ALIGNED) {
                    Some(aligned) => Block::Quote(format!("  {aligned}")),
                    None => Block::UnderBullet(line.trim_start().trim_start_matches("- ").into()),
                });
            }
        }
        self
    }

    fn solution(&mut self, checkup: &Checkup, solution: &SolutionCheck) {
        let SolutionCheck { exercise, verdict, grade, strategies, next_steps } = solution;
        let file = checkup.file.as_deref().unwrap_or(&checkup.name);
        self.answer(format!("{file}: {verdict}")).say(format!("The exercise is “{exercise}”."));
        self.gap();
        match &grade.problem {
            // The compiler's lines point at each other, so they are not wrapped.
            Some(problem) => self.quote(problem),
            None => self.wrapped_remarks(&checkup.problems),
        };
        for ExtraStrategy { name, opponents, score, advice, code } in strategies {
            let (score, opponents) = (shown_score(*score), listed(opponents));
            self.gap().say(format!("{name} scores {score} a match against {opponents}. A score is the rounds won less the rounds lost. {advice}"));
            if let Some(code) = code {
                self.say(format!("To try that, put this at the start of {name}:")).quote(code);
            }
        }
        if !checkup.warnings.is_empty() {
            self.gap().wrapped_remarks(&checkup.warnings);
        }
        for NextStep { text, command } in next_steps {
            self.gap().say(text);
            if let Some(command) = command {
                self.quote(command);
            }
        }
    }
}

impl crate::report::ToTable for StarterText {
    fn to_table(&self, _: crate::report::Style) -> String {
        self.text.clone()
    }
}
