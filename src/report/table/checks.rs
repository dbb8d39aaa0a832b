use super::Page;
use crate::commands::Checkup;
use crate::report::{Style, ToTable};

impl ToTable for [Checkup] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        for checkup in self {
            page.heading(&format!("{}: {}", checkup.name, if checkup.ok { "ok" } else { "has problems" }));
            let facts = [
                ("format", Some(checkup.format.clone())),
                ("file", checkup.file.clone()),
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
