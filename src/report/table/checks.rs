use super::Page;
use crate::commands::Checkup;
use crate::report::{Style, ToTable};
use crate::text::counted;

impl ToTable for [Checkup] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        for checkup in self {
            let verdict = match (checkup.ok, checkup.rounds_tried) {
                (false, _) => "has problems".into(),
                (true, tried) if tried < checkup.conditions.rounds => {
                    format!("no problem in its first {}", counted(tried, "round"))
                }
                (true, _) => "ok".into(),
            };
            page.heading(&format!("{}: {verdict}", checkup.name));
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
