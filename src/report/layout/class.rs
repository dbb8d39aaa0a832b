use rps_lab_core::stats::Estimate;
use rps_lab_core::text::{counted, excerpt, listed};
use rps_lab_course::grade::Failure;
use rps_lab_course::overview::{ClassOverview, Mistake, PassRate};

use crate::report::document::{BarChart, Block, Detail, Document, Figure, Layout};

/// The mistakes that are shown under the table, and those that a lecture has time for.
const MOST_IN_BRIEF: usize = 3;
const MOST_ON_A_PAGE: usize = 10;
/// Each of the lines under the table names at most this many students, unless all details are asked for.
const NAMES_IN_BRIEF: usize = 5;

impl Layout for ClassOverview<'_> {
    fn lay_out(&self, document: &mut Document) {
        let shared = Vec::from_iter(self.mistakes.iter().filter(|mistake| mistake.students.len() > 1));
        if document.shows(Detail::Illustrated) {
            document
                .answer(on_marks(self))
                .figure(Figure::BarCharts(vec![marks_chart(self), parts_chart(self)]));
            document.heading("The commonest mistakes");
            document.note(shared.is_empty().then(|| "No two students made the same mistake.".into()));
            shared.iter().take(MOST_ON_A_PAGE).for_each(|mistake| document.mistake_for_a_lecture(mistake));
            return;
        }
        let bands =
            bands(self).filter(|(_, count)| *count > 0).map(|(band, count)| format!("{band}: {count}"));
        let bands = Vec::from_iter(bands).join("; ");
        let rate = |rate: &PassRate| format!("{} of {} got `{}` right", rate.right, rate.judged, rate.part);
        document.heading("The class").say(on_marks(self));
        document.say_each((!bands.is_empty()).then(|| format!("Students with a mark of {bands}.")));
        document.note(self.parts.first().map(|_| listed(&Vec::from_iter(self.parts.iter().map(rate))) + "."));
        let shows_all = document.shows(Detail::All);
        for mistake in shared.iter().take(if shows_all { usize::MAX } else { MOST_IN_BRIEF }) {
            let (named, others) = match mistake.students.split_at_checked(NAMES_IN_BRIEF) {
                Some((named, others)) if !shows_all && others.len() > 1 => {
                    (named, format!(" and {} more", others.len()))
                }
                _ => (mistake.students.as_slice(), String::new()),
            };
            document.bullet(format!("{} ({}{others})", headline(mistake), named.join(", ")));
        }
    }
}

impl Document {
    fn mistake_for_a_lecture(&mut self, mistake: &Mistake) {
        self.answer(format!("{}.", headline(mistake))).note(mistake.example.map(example));
        let blocks = vec![Block::Sentence(mistake.students.join("; "))];
        self.add(Block::Fold { summary: "Their names".into(), is_open: false, blocks });
    }
}

fn on_marks(class: &ClassOverview) -> String {
    let (Some(median), Some(lowest), Some(highest)) =
        (class.median(), class.marks.first(), class.marks.last())
    else {
        return "Nobody has a mark yet.".into();
    };
    let marks = counted(class.marks.len() as u64, "mark");
    format!(
        "The median of {marks} is {median:.1}, the lowest is {lowest:.1} and the highest is {highest:.1}."
    )
}

fn headline(mistake: &Mistake) -> String {
    let part = mistake.part.map(|part| format!(" in `{part}`")).unwrap_or_default();
    format!("{}{part}: {}", counted(mistake.students.len() as u64, "student"), mistake.diagnosis)
}

/// It has nothing that a student wrote or printed, which might show who they are.
fn example(failure: &Failure) -> String {
    let on_one_line = |text: &str| excerpt(&text.trim_end().replace('\n', " / "));
    let case = failure.call.clone().unwrap_or_else(|| on_one_line(&failure.input));
    format!("Try `{case}`. The right answer is `{}`.", on_one_line(&failure.expected))
}

/// Each band of marks with its count, from the highest down.
fn bands(class: &ClassOverview) -> impl Iterator<Item = (String, usize)> {
    let name = |band: usize| {
        if band == 9 { "90 or more".into() } else { format!("{} to {}", 10 * band, 10 * band + 9) }
    };
    class.bands.into_iter().enumerate().rev().map(move |(band, count)| (name(band), count))
}

fn marks_chart(class: &ClassOverview) -> BarChart {
    // The axis is marked at its quarters, which are to be whole numbers.
    let end = class.bands.into_iter().max().unwrap_or(0).max(1).next_multiple_of(4) as f64;
    let rows = bands(class).map(|(band, count)| (band, count as f64));
    bar_chart("Students with each mark", "marks", rows, end, |count| format!("{count}"))
}

fn parts_chart(class: &ClassOverview) -> BarChart {
    let rows =
        class.parts.iter().map(|rate| (rate.part.into(), rate.right as f64 / rate.judged.max(1) as f64));
    bar_chart("Students who got each part right", "parts", rows, 1.0, |share| {
        format!("{:.0}%", 100.0 * share)
    })
}

fn bar_chart(
    title: &str,
    file: &str,
    rows: impl Iterator<Item = (String, f64)>,
    end: f64,
    label: fn(f64) -> String,
) -> BarChart {
    let rows = rows.map(|(name, mean)| (name, vec![Estimate { mean, ci95: None }])).collect();
    BarChart { title: title.into(), file: file.into(), series: Vec::new(), rows, end, reference: None, label }
}
