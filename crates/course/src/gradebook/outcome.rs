//! What became of each mark, and the few lines that tell the teacher.

use std::collections::BTreeMap;

use rps_lab_core::error::Error;
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{counted, excerpt, listed, printable};
use rps_lab_files::class::Platform;

#[derive(Debug, Clone)]
pub enum Outcome {
    Entered,
    AlreadyThere,
    Replaced {
        old: String,
        new: f64,
    },
    Kept {
        old: String,
        new: f64,
    },
    Excused,
    Unmarked,
    NotListed,
    /// The gradebook has the id under this name.
    OtherName(String),
    SeveralRows,
    SeveralSubmissions,
    Anonymous,
}

impl Outcome {
    /// The words that stand before the names of the students with this outcome.
    fn heading(&self) -> &'static str {
        match self {
            Self::Entered | Self::AlreadyThere => "",
            Self::Replaced { .. } => "replaced",
            Self::Kept { .. } => "kept the mark that was there, which --replace-marks would replace",
            Self::Excused => "kept as excused",
            Self::Unmarked => "not entered, because there is no mark yet",
            Self::NotListed => "not entered, because the gradebook has no such student",
            Self::OtherName(_) => {
                "not entered, because the id has another name in the gradebook. If this is a group's work, add --groups"
            }
            Self::SeveralRows => "not entered, because the name fits several rows and no id tells them apart",
            Self::SeveralSubmissions => "not entered, because several submissions fit the same row",
            Self::Anonymous => {
                "not entered, because the download is anonymous, and so has neither the names nor the ids of the \
                 gradebook. Turn anonymous grading off, and download the submissions again"
            }
        }
    }

    fn with_name(&self, student: &str) -> String {
        let student = printable(student);
        match self {
            Self::Replaced { old, new } => format!("{student} ({} with {new})", excerpt(old)),
            Self::Kept { old, new } => format!("{student} (has {}, and earned {new})", excerpt(old)),
            Self::OtherName(name) => format!("{student} (the id of {})", excerpt(name)),
            _ => student,
        }
    }

    /// The error for a gradebook in which no student was found. This is what became of the first.
    pub fn as_refusal(&self, student: &str) -> Error {
        let question = match self {
            Self::NotListed => " Are the gradebook and the submissions from the same course?",
            _ => "",
        };
        let (student, cause) = (self.with_name(student), self.heading());
        Error::input(format!("no mark can be entered. For example, that of {student} is {cause}.{question}"))
    }
}

#[derive(Default)]
pub struct Tally {
    entered: u64,
    already_there: u64,
    /// The students under each heading, which is a warning unless the teacher chose that outcome.
    others: BTreeMap<(bool, &'static str), Vec<String>>,
}

impl Tally {
    pub fn add(&mut self, student: &str, outcome: Outcome) {
        self.entered += u64::from(matches!(outcome, Outcome::Entered | Outcome::Replaced { .. }));
        self.already_there += u64::from(matches!(outcome, Outcome::AlreadyThere));
        if !outcome.heading().is_empty() {
            let is_warning = !matches!(outcome, Outcome::Replaced { .. } | Outcome::Excused);
            self.others.entry((is_warning, outcome.heading())).or_default().push(outcome.with_name(student));
        }
    }

    pub fn report(&self, title: &str, platform: Platform, absent: &[String], settings: &Settings) {
        let unchanged = match self.already_there {
            0 => String::new(),
            count => format!(", and found {} there already", counted(count, "mark")),
        };
        settings.note(&format!(
            "entered {} in the column `{}` of a gradebook from {}{unchanged}",
            counted(self.entered, "mark"),
            printable(title),
            platform.name()
        ));
        for (&(is_warning, heading), students) in &self.others {
            // Every name is given, since the teacher has to act on each.
            let line = format!("{heading}: {}", students.join("; "));
            if is_warning { settings.warn(&line) } else { settings.note(&line) }
        }
        if !absent.is_empty() {
            let names = listed(&Vec::from_iter(absent.iter().map(|name| format!("“{}”", printable(name)))));
            let rows = if absent.len() == 1 { "that row is" } else { "those rows are" };
            settings.warn(&format!("no submission matches {names}, so {rows} unchanged"));
        }
    }
}
